//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

// TestOurObjectsReplaceTheOperators follows docs/migration.md on the operator's own output.
func TestOurObjectsReplaceTheOperators(t *testing.T) {
	needUpstream(t)
	host := hostCluster(t).admin
	for _, name := range []string{"minimal", "apiserver-extras", "external-etcd", "ha-local"} {
		dir := filepath.Join(upstream, "reference", name)
		k := fixture.Must(v1alpha1.Decode(fixture.Must(os.ReadFile(filepath.Join(dir, "spec.yaml")))))[0]
		theirs := slices.DeleteFunc(typed(t, fixture.Must(os.ReadFile(filepath.Join(dir, "host.yaml")))), func(object karmadagen.Object) bool {
			object.SetOwnerReferences(nil)
			_, isNamespace := object.(*corev1.Namespace)
			return isNamespace
		})
		host.createNamespace(k.Namespace)
		host.kubectl(fixture.Must(karmadagen.Marshal(theirs)), "create --field-manager=karmada-operator -f -").must(t)
		identities := func() string {
			return host.kubectl(nil, "get deployments,statefulsets,services -n "+k.Namespace, "-o=custom-columns=:metadata.uid,:spec.clusterIP").must(t)
		}
		before := identities()

		if local := k.Settings(v1alpha1.ComponentEtcd); local != nil && local.Replicas != nil {
			k.Spec.Components.Etcd.Local.PlaintextPeers = true
		}
		ours := fixture.Must(karmadagen.Marshal(render(t, k, karmadagen.Options{}).Host))
		host.kubectl(ours, "replace --save-config -f -").must(t)
		host.kubectl(ours, "apply -f -").must(t)
		if identities() != before {
			t.Errorf("%s: an object was recreated, or a Service changed its address", name)
		}
		if left := host.kubectl(nil, "get deployments,statefulsets -o yaml -n "+k.Namespace).must(t); strings.Contains(left, "karmada-operator") {
			t.Errorf("%s: something of the operator's is left", name)
		}
		if server := k.Settings(v1alpha1.ComponentAPIServer); server != nil && server.Labels != nil {
			server.Labels = nil
			host.kubectl(fixture.Must(karmadagen.Marshal(render(t, k, karmadagen.Options{OmitSecrets: true}).Host)), "apply -f -").must(t)
			if left := host.kubectl(nil, "get deployments -o name -l example.com/part=apiserver -n "+k.Namespace).must(t); left != "" {
				t.Errorf("%s: a later render leaves a dropped label on %s", name, left)
			}
		}
		host.kubectl(nil, "delete deployments,statefulsets,services,secrets,poddisruptionbudgets --all --wait=false -n "+k.Namespace).must(t)
	}
}

// TestOlderSelectorsNeedARecreate covers the documented step for planes made before v1.13.1.
func TestOlderSelectorsNeedARecreate(t *testing.T) {
	host, k := hostCluster(t).admin, example("local-etcd")[0]
	host.createNamespace(k.Namespace)
	objects := render(t, k, karmadagen.Options{OmitSecrets: true}).Host
	ours := objects[slices.IndexFunc(objects, func(o karmadagen.Object) bool { _, ok := o.(*appsv1.Deployment); return ok })].(*appsv1.Deployment)
	older := ours.DeepCopy()
	older.Spec.Selector.MatchLabels = map[string]string{"karmada-app": naming.App(v1alpha1.ComponentAPIServer)}
	older.Spec.Template.Labels = older.Spec.Selector.MatchLabels
	host.kubectl(fixture.Must(karmadagen.Marshal([]karmadagen.Object{older})), "create -f -").must(t)

	manifest := fixture.Must(karmadagen.Marshal([]karmadagen.Object{ours}))
	if got := host.kubectl(manifest, "replace -f -"); !strings.Contains(got.stderr, "immutable") {
		t.Errorf("replacing a selector gave %v %s", got.err, got.stderr)
	}
	host.kubectl(manifest, "delete -f -").must(t)
	host.kubectl(manifest, "apply -f -").must(t)
}
