package karmadagen_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// exported is a render as a file would give it back.
func exported(m *karmadagen.Manifests) (live []karmadagen.Object) {
	for _, object := range fixture.Must(v1alpha1.DecodeObjects(asYAML(m))) {
		live = append(live, object)
	}
	return live
}

func differences(m *karmadagen.Manifests, live []karmadagen.Object) (lines []string) {
	for _, d := range karmadagen.Diff(m, live) {
		lines = append(lines, strings.ReplaceAll(strings.ReplaceAll(d.String(), "tenant-a/", ""), "demo-karmada-", ""))
	}
	return lines
}

func TestDiff(t *testing.T) {
	const (
		scheduler = "update Deployment scheduler: "
		pod       = "spec.template.spec."
		container = pod + "containers[karmada-scheduler]."
		rolls     = "; its pods roll: their template changes"
	)
	for _, c := range []struct{ before, after, want string }{
		{before: `extraArgs: {kube-api-qps: "50"}`, after: `extraArgs: {kube-api-qps: "50"}`},
		{before: `extraArgs: {kube-api-qps: "50"}`, want: scheduler + container + "command[--kube-api-qps]" + rolls},
		{after: `extraArgs: {v: "4"}`, want: scheduler + container + "command[--v]" + rolls},
		{after: `replicas: 3`, want: scheduler + "spec.replicas"},
		{before: `nodeSelector: {disk: ssd}`, want: scheduler + pod + "nodeSelector.disk" + rolls},
		{before: `imagePullPolicy: Always`, want: scheduler + container + "imagePullPolicy" + rolls},
		{before: `env: [{name: A, value: b}]`, want: scheduler + container + "env[A]" + rolls},
		{before: `resources: {limits: {memory: 1Gi}}`, after: `resources: {limits: {memory: 1024Mi}}`},
		{after: `podDisruptionBudgetConfig: {maxUnavailable: 1}`, want: "create PodDisruptionBudget scheduler"},
		{before: `podDisruptionBudgetConfig: {maxUnavailable: 1}`, want: "delete PodDisruptionBudget scheduler"},
	} {
		before := render(t, fixture.Spec(`components: {karmadaScheduler: {`+c.before+`}}`), options())
		after := render(t, fixture.Spec(`components: {karmadaScheduler: {`+c.after+`}}`), running(before))
		for _, live := range [][]karmadagen.Object{exported(before), running(before).Live} {
			if got := strings.Join(differences(after, live), "\n"); got != c.want {
				t.Errorf("from {%s} to {%s}:\n got %s\nwant %s", c.before, c.after, got, c.want)
			}
		}
	}
}

func TestDiffSaysWhyANewNameRollsTheAPIServer(t *testing.T) {
	before := render(t, fixture.Spec(``), options())
	after := render(t, fixture.Spec(`components: {karmadaAPIServer: {certSANs: [karmada.example.com]}}`), running(before))
	rolls := map[string][]string{}
	for _, d := range karmadagen.Diff(after, exported(before)) {
		if d.Kind == "Secret" && !slices.Contains(d.Fields, "data[apiserver.crt]") || len(d.String()) > 300 {
			t.Errorf("unexpected: %s", d)
		}
		if d.Rolls != nil {
			rolls[d.Name] = d.Rolls
		}
	}
	want := map[string][]string{"demo-karmada-apiserver": {"demo-karmada-cert/apiserver.crt: names changed"}}
	if diff := cmp.Diff(want, rolls); diff != "" {
		t.Error(diff)
	}
}

func TestDiffTellsDroppedFieldsFromOtherPeoples(t *testing.T) {
	m := render(t, fixture.Spec(``), options())
	i := slices.IndexFunc(m.Host, func(o karmadagen.Object) bool { return kindAndName(o) == "Deployment demo-karmada-scheduler" })
	const lastApplied = `{"metadata": {"labels": {"dropped": "x"}}, "spec": {"paused": true}}`
	const managed = `{"f:metadata": {"f:labels": {"f:app.kubernetes.io/managed-by": {}, "f:dropped": {}}}, "f:spec": {"f:paused": {}}}`
	for about, c := range map[string]struct {
		mark func(*appsv1.Deployment)
		want string
	}{
		"no record": {mark: func(*appsv1.Deployment) {}, want: "spec.minReadySeconds spec.paused"},
		"client-side apply": {want: "metadata.labels[dropped] spec.paused", mark: func(d *appsv1.Deployment) {
			d.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: lastApplied}
		}},
		"server-side apply": {want: "metadata.labels[dropped] spec.paused", mark: func(d *appsv1.Deployment) {
			d.ManagedFields = []metav1.ManagedFieldsEntry{{Operation: "Apply", FieldsV1: metav1.NewFieldsV1(managed)}}
		}},
	} {
		live := m.Host[i].(*appsv1.Deployment).DeepCopy()
		live.TypeMeta = metav1.TypeMeta{}
		live.Labels["dropped"], live.Labels["theirs"], live.Spec.Paused, live.Spec.MinReadySeconds = "x", "x", true, 5
		c.mark(live)
		got := karmadagen.Diff(&karmadagen.Manifests{Host: m.Host[i : i+1]}, []karmadagen.Object{nil, live})
		if len(got) != 1 || strings.Join(got[0].Fields, " ") != c.want {
			t.Errorf("%s: %v, want %s", about, got, c.want)
		}
	}
}

func BenchmarkDiff(b *testing.B) {
	for _, variables := range []int{0, 1000, 10000} {
		k := fixture.Spec(`components: {karmadaScheduler: {}}`)
		for i := range variables {
			k.Spec.Components.KarmadaScheduler.Env = append(k.Spec.Components.KarmadaScheduler.Env, corev1.EnvVar{Name: fmt.Sprint("V", i)})
		}
		m := render(b, k, options())
		live := exported(m)
		b.Run(fmt.Sprint(variables, " variables"), func(b *testing.B) {
			for b.Loop() {
				if found := karmadagen.Diff(m, live); len(found) > 0 {
					b.Fatal(found)
				}
			}
		})
	}
}

func TestTheServerFillsInHalfOfAStrategy(t *testing.T) {
	k := fixture.Spec(`components: {karmadaScheduler: {strategy: {rollingUpdate: {maxUnavailable: 0}}}}`)
	wanted := fixture.Find[*appsv1.Deployment](fixture.Must(karmadagen.Render(k, karmadagen.Options{OmitSecrets: true})).Host,
		"demo-karmada-scheduler")
	for surge, differences := range map[string]int{"25%": 0, "50%": 1} {
		stored := wanted.DeepCopy()
		stored.Spec.Strategy.RollingUpdate.MaxSurge = new(intstr.FromString(surge))
		found := karmadagen.Diff(&karmadagen.Manifests{Host: []karmadagen.Object{wanted}}, []karmadagen.Object{stored})
		if len(found) != differences {
			t.Errorf("a live maxSurge of %s gives %v", surge, found)
		}
	}
}
