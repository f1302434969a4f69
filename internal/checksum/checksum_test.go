// These tests pin which changes to Secrets restart a pod, and what a live pod's checksum then says of them.

package checksum_test

import (
	"maps"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/checksum"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

const (
	root, etcd, own = "demo-karmada-cert", "demo-karmada-etcd-cert", "own"
	durable         = "components: {etcd: {local: {volumeData: {hostPath: {path: /data}}}}}"
)

// secrets holds each Secret's keys and values by its name.
type secrets map[string]map[string]string

func (all secrets) contents(spec string, running ...live.Object) checksum.Contents {
	var list []corev1.Secret
	for name, data := range all {
		list = append(list, fixture.Secret(name, nil))
		list[len(list)-1].StringData = data
	}
	snapshot := fixture.Must(live.New(live.Plane{Namespace: fixture.Namespace, Name: "demo"}, list, running))
	return checksum.After(plane.New(fixture.Spec(spec)), snapshot)
}

// reader is a workload of the plane demo, whose pods mount the key a of each Secret.
func reader(object live.Object, name string, secrets ...string) *live.Workload {
	object.SetName(name)
	object.SetLabels(map[string]string{record.LabelPlane: "demo"})
	w := fixture.Must(live.AsWorkload(object))
	for _, secret := range secrets {
		source := &corev1.SecretVolumeSource{SecretName: secret, Items: []corev1.KeyToPath{{Key: "a"}}}
		w.Pods.Spec.Volumes = append(w.Pods.Spec.Volumes, corev1.Volume{VolumeSource: corev1.VolumeSource{Secret: source}})
	}
	return w
}

func TestHowAStampedDeploymentComparesWithLaterSecrets(t *testing.T) {
	one, two := map[string]string{"a": "1"}, map[string]string{"a": "2"}
	both, generated, all := []string{root, own}, []string{root}, secrets{root: one, own: one}
	for name, tc := range map[string]struct {
		reads     []string
		then, now secrets
		want      checksum.Match
	}{
		"nothing has changed":               {both, all, all, checksum.Current},
		"a key that it does not read":       {both, all, secrets{root: {"a": "1", "b": "2"}, own: one}, checksum.Current},
		"it reads generated Secrets alone":  {generated, all, secrets{root: two}, checksum.GeneratedDiffer},
		"it reads the user's too":           {both, all, secrets{root: one, own: two}, checksum.AnyDiffer},
		"a Secret is not given":             {both, all, secrets{root: two}, checksum.Unknown},
		"a key is not given":                {both, all, secrets{root: one, own: {}}, checksum.Unknown},
		"no checksum could be made":         {both, nil, all, checksum.Unstamped},
		"stamped without the user's":        {both, secrets{root: one}, secrets{root: one, own: two}, checksum.Current},
		"renewed, and stamped without them": {both, secrets{root: one}, secrets{root: two}, checksum.GeneratedDiffer},
	} {
		w := reader(&appsv1.Deployment{}, "demo-karmada-apiserver", tc.reads...)
		tc.then.contents("").Stamp(w)
		if got := tc.now.contents("").Compare(w); got != tc.want {
			t.Errorf("%s: got %d, want %d", name, got, tc.want)
		}
	}
}

func TestARenderWithFewerSecretsKeepsTheLiveChecksum(t *testing.T) {
	running, next := reader(&appsv1.Deployment{}, "demo-karmada-search", own), reader(&appsv1.Deployment{}, "demo-karmada-search", own)
	secrets{own: {"a": "1"}}.contents("").Stamp(running)
	secrets{}.contents("", running.Object).Stamp(next)
	if len(running.Pods.Annotations) == 0 || !maps.Equal(next.Pods.Annotations, running.Pods.Annotations) {
		t.Errorf("got %v, where %v runs", next.Pods.Annotations, running.Pods.Annotations)
	}
}

func TestEtcdRestartsOnlyForANewCAAndOnlyIfItsDataSurvives(t *testing.T) {
	stored := func(trustChanged bool, ca, leaf string) secrets {
		r := record.Record{Format: record.Format, Name: "demo", Keys: &record.Keys{EtcdTrustChanged: trustChanged}}
		return secrets{root: {record.Key: string(r.Marshal())}, etcd: {"etcd-ca.crt": ca, "a": leaf}}
	}
	for name, tc := range map[string]struct {
		spec      string
		then, now secrets
		want      checksum.Match
	}{
		"a new leaf":                {durable, stored(false, "1", "1"), stored(false, "1", "2"), checksum.Current},
		"a new leaf after a new CA": {durable, stored(true, "2", "1"), stored(true, "2", "2"), checksum.Current},
		"a new CA":                  {durable, stored(false, "1", "1"), stored(true, "2", "1"), checksum.GeneratedDiffer},
		"a new CA on an emptyDir":   {"", stored(false, "1", "1"), stored(true, "2", "1"), checksum.Current},
	} {
		w := reader(&appsv1.StatefulSet{}, "demo-karmada-etcd", etcd)
		tc.then.contents(tc.spec).Stamp(w)
		if got := tc.now.contents(tc.spec).Compare(w); got != tc.want {
			t.Errorf("%s: got %d, want %d", name, got, tc.want)
		}
	}
}
