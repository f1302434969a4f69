//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/e2e/podrun"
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

// TestAnAdoptedEtcdStartsWithoutFSGroup has the operator's etcd write, as root, a claim such as kind, k3s and NFS provide.
func TestAnAdoptedEtcdStartsWithoutFSGroup(t *testing.T) {
	if !podrun.EnforcesOwnership() {
		t.Skip("skipped: only root can run containers as different users")
	}
	k := fixture.Spec(`components: {etcd: {local: {plaintextPeers: true, ` + claim + `}}}`)
	objects := render(t, k, karmadagen.Options{OmitSecrets: true}).Host
	for _, object := range objects {
		if template := templateOf(object); template != nil {
			asTheOperatorRunsIt(&template.Spec)
		}
	}
	for _, secret := range fixture.OperatorSecrets(k, time.Now(), "karmada.example.test", rsaKey) {
		objects = append(objects, &secret)
	}
	p := boot(t, newCluster(t, podrun.Config{ClaimsIgnoreFSGroup: true}), k, objects, v1alpha1.ComponentEtcd)
	const key = "aW5oZXJpdGVk" // "inherited"
	eventually(t, "a write", func() error { return p.etcd().do("POST", "/v3/kv/put", `{"key":"`+key+`","value":"`+key+`"}`, nil) })

	p.apply(render(t, k, karmadagen.Options{Existing: p.secrets, Adopt: true}).Host)
	p.wait(v1alpha1.ComponentEtcd)
	member := p.uids(v1alpha1.ComponentEtcd)
	p.apply(render(t, k, karmadagen.Options{Existing: p.secrets}).Host)
	p.wait(v1alpha1.ComponentEtcd)
	if !slices.Equal(member, p.uids(v1alpha1.ComponentEtcd)) || p.etcd().etcdKeys("inherited")["inherited"] == nil {
		t.Error("the render after the adoption replaced etcd's pod, or the data is gone")
	}

	// The volume does keep out the user that a new etcd runs as.
	k.Settings(v1alpha1.ComponentEtcd).PodSecurityContext = &corev1.PodSecurityContext{RunAsUser: new(int64(65532)), FSGroup: new(int64(65532))}
	p.apply(render(t, k, karmadagen.Options{Existing: p.secrets}).Host)
	eventually(t, "etcd's failure as another user", func() error {
		var logs string
		for _, pod := range p.pods(v1alpha1.ComponentEtcd) {
			logs += pod.Logs("etcd")
		}
		return contains(logs, "permission denied")
	})
}
