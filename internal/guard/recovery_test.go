package guard_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// savedRoot is the root Secret alone, as it is once a render has seen etcd's notes.
func savedRoot(t *testing.T, spec, notesKey string) karmadagen.Options {
	o := installed(t, spec)
	o.Live = append(o.Live, notes(map[string]string{notesKey: "existing"}))
	root := fixture.Find[*corev1.Secret](fixture.Must(karmadagen.Render(fixture.Spec(spec), o)).Host, "demo-karmada-cert")
	o.Existing, o.Live = []corev1.Secret{*root}, nil
	return o
}

func notes(data map[string]string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "demo-karmada-etcd-state"}, Data: data}
}

func firstClaim(restores string) *corev1.PersistentVolumeClaim {
	marks := map[string]string{plane.EtcdRestoresAnnotation: restores}
	return &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "etcd-data-demo-karmada-etcd-0", Annotations: marks}}
}

func sized(size string) string { return strings.Replace(local(``), "1Gi", size, 1) }

func TestAClusterWithOnlyTheRootSecret(t *testing.T) {
	const plain, restored = "initial-cluster-state", "restore-a"
	elsewhere := strings.Replace(local(`replicas: 3, `+restore("b")), "accessModes", "storageClassName: other, accessModes", 1)
	for name, tc := range map[string]struct {
		was, key, now string
		live          karmadagen.Object
		want          string
	}{
		"a restore":                         {was: local(``), key: plain, now: local(restore("a")), want: "accepted"},
		"a restore into another shape":      {was: local(restore("a")), key: restored, now: elsewhere, want: "accepted"},
		"no restore":                        {was: local(``), key: plain, now: local(``), want: "would start empty"},
		"a restore that had finished":       {was: local(restore("a")), key: restored, now: local(restore("a")), want: "go back to the snapshot"},
		"a restore that was cut short":      {was: local(restore("a")), key: plain, now: local(restore("a")), want: "accepted"},
		"an install that was cut short":     {was: local(``), key: "none", now: local(``), want: "accepted"},
		"the claims are there":              {local(``), plain, local(``), firstClaim(""), "accepted"},
		"the notes are there":               {local(``), plain, local(``), notes(map[string]string{plain: "existing"}), "accepted"},
		"the claims have moved on":          {local(``), plain, local(``), firstClaim("a"), "must have the id a"},
		"the claims have moved on more":     {local(restore("a")), restored, local(restore("a")), firstClaim("a b"), "must have the id b"},
		"the claims are of a later cluster": {local(restore("a")), restored, local(restore("a")), firstClaim("b"), "must have the id b"},
		"and the spec too":                  {local(restore("a")), restored, local(restore("b")), firstClaim("b"), "accepted"},
		"the spec has moved on too":         {local(``), plain, local(restore("b")), firstClaim("a b"), "accepted"},
	} {
		for _, steps := range []bool{false, true} {
			o := savedRoot(t, tc.was, tc.key)
			if o.EtcdSteps = steps; tc.live != nil {
				o.Live = append(o.Live, tc.live)
			}
			if got := verdict(tc.now, o); !strings.Contains(got, tc.want) {
				t.Errorf("%s: got %s", name, got)
			}
		}
	}
}

func TestARestoreOnAnEarlierClusterIsNotRepeated(t *testing.T) {
	o := savedRoot(t, local(restore("a")), "restore-a")
	o.EtcdSteps = true
	o = after(t, o, local(restore("b")))
	if got := verdict(local(restore("a")), o); !strings.Contains(got, "put the id b back") {
		t.Errorf("got %s", got)
	}
}

func TestTheClaimsCountBesideEverySecret(t *testing.T) {
	o := installed(t, local(``))
	o.Live = []karmadagen.Object{firstClaim("a")}
	for spec, want := range map[string]string{local(``): "must have the id a", local(restore("a")): "accepted"} {
		if got := verdict(spec, o); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestACopyOfTheRootSecretStartsAPlaneUnderANewName(t *testing.T) {
	o, k := savedRoot(t, local(``), "initial-cluster-state"), fixture.Spec(local(restore("a")))
	k.Name, o.Existing[0].ObjectMeta = "moved", metav1.ObjectMeta{Name: "moved-karmada-cert"}
	if _, err := karmadagen.Render(k, o); err == nil {
		t.Error("it was taken without Adopt")
	}
	o.Adopt = true
	root := fixture.Find[*corev1.Secret](fixture.Must(karmadagen.Render(k, o)).Host, "moved-karmada-cert")
	for key, kept := range map[string]bool{"ca.key": true, "sa.key": true, "apiserver.crt": false} {
		if bytes.Equal(root.Data[key], o.Existing[0].Data[key]) != kept {
			t.Errorf("%s is kept: %t", key, !kept)
		}
	}
}

func TestNotesOfAnEarlierPlaneAreNamed(t *testing.T) {
	o := installed(t, local(``))
	o.Existing, o.Live = nil, []karmadagen.Object{notes(map[string]string{"initial-cluster-state": "existing"})}
	if got := verdict(local(``), o); !strings.Contains(got, "demo-karmada-etcd-state is left from an earlier control plane") {
		t.Errorf("got %s", got)
	}
}

func TestNoTokenIsOfferedForAnotherClaimTemplate(t *testing.T) {
	all := installed(t, local(``))
	for spec, want := range map[string]string{sized("2Gi"): "karmadagen apply", sized("500Mi"): "cannot shrink", ``: "cannot change"} {
		for _, o := range []karmadagen.Options{all, {Existing: all.Existing, OmitSecrets: true}} {
			if got := verdict(spec, o); !strings.Contains(got, want) || strings.Contains(got, finding.AllowAnnotation) {
				t.Errorf("%s gives %s", spec, got)
			}
		}
	}
	// Format 2 gave this one.
	k := fixture.Spec(``)
	k.Annotations = map[string]string{finding.AllowAnnotation: "etcd-storage-d330016e"}
	if _, err := karmadagen.Render(k, all); err != nil {
		t.Error(err)
	}
}

func TestClaimsGrowOnlyOnceTheStatefulSetIsGone(t *testing.T) {
	o := installed(t, local(``))
	o.EtcdSteps = true
	for _, want := range []string{"1Gi", "2Gi"} {
		m := fixture.Must(karmadagen.Render(fixture.Spec(sized("2Gi")), o))
		template := fixture.Find[*appsv1.StatefulSet](m.Host, "demo-karmada-etcd").Spec.VolumeClaimTemplates[0]
		if got := template.Spec.Resources.Requests.Storage().String(); got != want || m.EtcdChanging != (want == "1Gi") {
			t.Errorf("got %s, want %s", got, want)
		}
		o.Live = slices.DeleteFunc(o.Live, func(object karmadagen.Object) bool { return live.KindOf(object) == "StatefulSet" })
	}
}

func TestANewPrefixSaysWhatWillNotRead(t *testing.T) {
	for prefix, says := range map[string]bool{"/registry": false, "/new": true} {
		o := installed(t, encrypting+`}`)
		got := verdict(strings.Replace(external(prefix), "components: {", encrypting, 1), o)
		if strings.Contains(got, "aesgcm") != says || !strings.Contains(got, "Move to another etcd") {
			t.Errorf("%s gives %s", prefix, got)
		}
	}
}

func TestAClaimThatAGrowthMissedIsNamed(t *testing.T) {
	for _, tc := range []struct {
		runs, claim string
		named       bool
	}{{"2Gi", "1Gi", true}, {"2Gi", "2Gi", false}, {"2Gi", "3Gi", false}, {"1Gi", "1Gi", false}} {
		o, claim := installed(t, sized(tc.runs)), firstClaim("")
		claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(tc.claim)}
		o.EtcdSteps, o.Live = true, append(o.Live, claim)
		got := verdict(sized("2Gi"), o)
		if !strings.HasPrefix(got, "accepted") || strings.Contains(got, "the 1Gi of the claim "+claim.Name) != tc.named {
			t.Errorf("a template of %s and a claim of %s give %s", tc.runs, tc.claim, got)
		}
	}
}
