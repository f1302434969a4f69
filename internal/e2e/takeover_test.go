//go:build linux

package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

// operatorsObjects are what the operator makes for a plane called demo, as far as an update must respect it: the names,
// all that cannot change, and some fields of its own that must not be left behind.
func operatorsObjects(k *v1alpha1.Karmada) (objects []karmadagen.Object) {
	meta := func(suffix string) metav1.ObjectMeta {
		return metav1.ObjectMeta{
			Namespace: k.Namespace, Name: "demo-karmada-" + suffix, Labels: map[string]string{naming.LabelManagedBy: "karmada-operator"},
		}
	}
	selector := func(app string) map[string]string {
		labels := map[string]string{"app.kubernetes.io/instance": "demo", "app.kubernetes.io/name": app}
		if app == "karmada-search" {
			labels["apiserver"] = "true"
		}
		return labels
	}
	pod := func(app string) corev1.PodTemplateSpec {
		return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: selector(app)}, Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Name: app, Image: app, Env: []corev1.EnvVar{{Name: "SET_BY", Value: "karmada-operator"}},
		}}}}
	}
	service := func(suffix, app, address string, port int32) *corev1.Service {
		return &corev1.Service{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: meta(suffix), Spec: corev1.ServiceSpec{
			Selector: selector(app), ClusterIP: address, Ports: []corev1.ServicePort{{Port: port}},
		}}
	}
	for app, port := range map[string]int32{
		"karmada-apiserver": 5443, "karmada-aggregated-apiserver": 443, "karmada-metrics-adapter": 443, "karmada-search": 443,
		"karmada-webhook": 443, "kube-controller-manager": 0, "karmada-controller-manager": 0, "karmada-scheduler": 0,
	} {
		suffix := strings.TrimPrefix(app, "karmada-")
		objects = append(objects, &appsv1.Deployment{
			TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}, ObjectMeta: meta(suffix),
			Spec: appsv1.DeploymentSpec{Selector: &metav1.LabelSelector{MatchLabels: selector(app)}, Template: pod(app)},
		})
		if port != 0 {
			objects = append(objects, service(suffix, app, "", port))
		}
	}
	local := v1alpha1.Defaulted(k).Spec.Components.Etcd.Local
	set := &appsv1.StatefulSet{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"}, ObjectMeta: meta("etcd"),
		Spec: appsv1.StatefulSetSpec{
			Selector: &metav1.LabelSelector{MatchLabels: selector("etcd")}, Template: pod("etcd"), Replicas: local.Replicas,
			ServiceName: "demo-karmada-etcd", PodManagementPolicy: appsv1.ParallelPodManagement,
		},
	}
	if claim := local.VolumeData.VolumeClaim; claim != nil {
		set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "etcd-data"}, Spec: claim.Spec}}
	}
	return append(objects, set, service("etcd", "etcd", corev1.ClusterIPNone, 2380), service("etcd-client", "etcd", "", 2379))
}

// TestOurObjectsReplaceTheOperators follows docs/tasks/migration.md.
func TestOurObjectsReplaceTheOperators(t *testing.T) {
	takeTurn(t)
	host := bareServer(t).admin
	host.createNamespace(fixture.Namespace)
	in := " -n " + fixture.Namespace
	for _, etcd := range []string{"", "replicas: 3, plaintextPeers: true, " + claim} {
		k := fixture.Spec(`components: {etcd: {local: {` + etcd + `}}, karmadaSearch: {}, karmadaAPIServer: {labels: {part: server}}}`)
		host.kubectl(fixture.Must(karmadagen.Marshal(operatorsObjects(k))), "create --field-manager=karmada-operator -f -").must(t)
		identities := func() string {
			return host.kubectl(nil, "get deployments,statefulsets,services"+in, "-o=custom-columns=:metadata.uid,:spec.clusterIP").must(t)
		}
		before := identities()

		adoption := karmadagen.Options{Adopt: true, OmitSecrets: true}
		ours := fixture.Must(karmadagen.Marshal(render(t, k, adoption).Host))
		for complaint := range strings.Lines(host.kubectl(ours, "replace --save-config -f -").stderr) {
			if !strings.Contains(complaint, "(NotFound)") {
				t.Error(complaint)
			}
		}
		host.kubectl(ours, "apply -f -").must(t)
		if identities() != before {
			t.Errorf("with etcd {%s}, an object is new or was recreated, or a Service changed its address", etcd)
		}
		if left := host.kubectl(nil, "get deployments,statefulsets -o yaml"+in).must(t); strings.Contains(left, "karmada-operator") {
			t.Errorf("with etcd {%s}, something of the operator's is left", etcd)
		}
		k.Settings(v1alpha1.ComponentAPIServer).Labels = nil
		host.kubectl(fixture.Must(karmadagen.Marshal(render(t, k, adoption).Host)), "apply -f -").must(t)
		if left := host.kubectl(nil, "get deployments -o name -l part=server"+in).must(t); left != "" {
			t.Errorf("a later render leaves a dropped label on %s", left)
		}
		host.kubectl(nil, "delete deployments,statefulsets,services --all --wait=false"+in).must(t)
	}
}

// TestOlderSelectorsNeedARecreate covers the documented step for planes made before v1.13.1.
func TestOlderSelectorsNeedARecreate(t *testing.T) {
	takeTurn(t)
	host, k := bareServer(t).admin, example("local-etcd")[0]
	host.createNamespace(k.Namespace)
	objects := render(t, k, karmadagen.Options{OmitSecrets: true}).Host
	name := naming.Name(k, v1alpha1.ComponentAPIServer)
	i := slices.IndexFunc(objects, func(o karmadagen.Object) bool { return templateOf(o) != nil && o.GetName() == name })
	ours := objects[i].(*appsv1.Deployment)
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
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.spec(`components: {etcd: {local: {plaintextPeers: true, ` + ns.rootOwnedClaim() + `}}}`)
	objects := render(t, k, karmadagen.Options{OmitSecrets: true}).Host
	for _, object := range objects {
		if template := templateOf(object); template != nil {
			asTheOperatorRunsIt(&template.Spec)
		}
	}
	for _, secret := range fixture.OperatorSecrets(k, time.Now(), "karmada.example.test", rsaKey) {
		objects = append(objects, &secret)
	}
	p := boot(ns, k, objects, v1alpha1.ComponentEtcd)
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
	user := new(int64(65532))
	k.Settings(v1alpha1.ComponentEtcd).PodSecurityContext = &corev1.PodSecurityContext{RunAsUser: user, FSGroup: user}
	p.apply(render(t, k, karmadagen.Options{Existing: p.secrets}).Host)
	eventually(t, "etcd's failure as another user", func() error {
		var logs string
		for _, pod := range p.pods(v1alpha1.ComponentEtcd) {
			logs += lastExit(pod).Message
		}
		return contains(logs, "permission denied")
	})
}

// leaveTheOperator follows the page, with an idle pod in the operator's place.
func (person onCall) leaveTheOperator(k *v1alpha1.Karmada) {
	t, ns := person.t, person.ns
	t.Helper()
	steps := person.under(migration, "From Karmada's operator")
	ns.kubectl([]byte(`---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: karmada-operator},
 spec: {selector: {matchLabels: {app.kubernetes.io/name: karmada-operator}}, template: {
  metadata: {labels: {app.kubernetes.io/name: karmada-operator}},
  spec: {terminationGracePeriodSeconds: 3, containers: [{name: idle, image: "`+testpodImage+`", command: [sleep, inf]}]}}}}`),
		"create -f -").must(t)
	ns.waitReady("deployments", "karmada-operator")
	person.run(steps[0])
	if left := ns.kubectl(nil, "get pods -o name -l app.kubernetes.io/name=karmada-operator").must(t); left != "" {
		t.Errorf("the operator still runs: %s", left)
	}

	// The resource is on a server of its own, since on the host the operator of another test would serve it.
	server := bareServer(t).admin
	server.createNamespace(ns.name)
	crd := operatorSource + "/config/crd.yaml"
	server.kubectl(nil, "create -f", crd).must(t)
	k = k.DeepCopy()
	k.APIVersion, k.Kind, k.Finalizers = v1alpha1.APIVersion, v1alpha1.Kind, []string{"operator.karmada.io/finalizer"}
	server.create(karmadasPath(k), k)
	person.saveKubeconfig("resource.config", server)
	person.run(steps[1].with("kubectl ", "kubectl --kubeconfig resource.config "))
}

func TestAnEtcdWithAnOlderSelectorKeepsItsPod(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.etcdAlone("plaintextPeers: true")
	objects := asTheOperatorInstallsIt(t, k, "karmada.example.test")
	for _, object := range objects {
		if set, ok := object.(*appsv1.StatefulSet); ok {
			set.Spec.Selector.MatchLabels = map[string]string{"karmada-app": "etcd"}
			set.Spec.Template.Labels = set.Spec.Selector.MatchLabels
		}
	}
	ns.apply(objects...)
	ns.waitPod(memberName(k, 0), "is ready", isReady)
	before := ns.pods("karmada-app=etcd")[0]

	person := newOnCall(ns)
	person.follow(migration, "Selectors from before v1.13.1")
	person.apply(k, "--adopt --crds crds.tar.gz")
	if after := ns.plane(k).pods(v1alpha1.ComponentEtcd)[0]; after.UID != before.UID || metav1.GetControllerOf(&after) == nil {
		t.Error("the new StatefulSet has not taken over the pod, which holds the only copy of the data")
	}
}
