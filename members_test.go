package karmadagen_test

import (
	"crypto/x509"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

func init() {
	samples["schedulerEstimators"] = sample{value: "[{cluster: a, kubeconfigSecretRef: {name: a}}]"}
}

const oneEstimator = `schedulerEstimators: [{cluster: member1, kubeconfigSecretRef: {name: member}}], components: {karmadaDescheduler: {}}`

// flagOf is empty for a flag that is not set.
func flagOf(objects []karmadagen.Object, deployment, name string) string {
	for _, arg := range find[*appsv1.Deployment](objects, deployment).Spec.Template.Spec.Containers[0].Command {
		if value, found := strings.CutPrefix(arg, "--"+name+"="); found {
			return value
		}
	}
	return ""
}

func TestTheSchedulersDialANameThatTheEstimatorServes(t *testing.T) {
	host := render(t, fixture.Spec(oneEstimator+`, hostCluster: {networking: {dnsDomain: corp.test}}`), options()).Host
	for _, client := range []string{"demo-karmada-scheduler", "demo-karmada-descheduler"} {
		name := flagOf(host, client, "scheduler-estimator-service-prefix") + "-member1"
		namespace := flagOf(host, client, "scheduler-estimator-service-namespace")
		service := find[*corev1.Service](host, name)
		if service == nil || service.Namespace != namespace || service.Spec.Ports[0].Port != 10352 {
			t.Fatalf("%s dials %s in %s, and finds %v", client, name, namespace, service)
		}
		cert := fixture.Must(pemfile.Certificates(find[*corev1.Secret](host, name+"-cert").Data["tls.crt"]))[0]
		for _, ending := range []string{".svc", ".svc.cluster.local"} {
			if err := cert.VerifyHostname(name + "." + namespace + ending); err != nil {
				t.Error(err)
			}
		}
	}
	plain := render(t, fixture.Spec(``), options()).Host
	for _, flag := range []string{"scheduler-estimator-service-prefix", "scheduler-estimator-service-namespace"} {
		if got := flagOf(plain, "demo-karmada-scheduler", flag); got != "" {
			t.Errorf("with no estimators --%s is %s, and the add-on would not be found", flag, got)
		}
	}
}

func TestAnOldSchedulerFindsItsEstimatorThroughAnAlias(t *testing.T) {
	const name = "demo-karmada-estimator-member1"
	old := render(t, fixture.Spec(oneEstimator+`, karmadaVersion: v1.11.9`), options())
	alias := find[*corev1.Service](old.Karmada, name)
	if alias == nil || alias.Namespace != naming.SystemNamespace || alias.Spec.ExternalName != name+".tenant-a.svc" {
		t.Errorf("the alias is %v", alias)
	}
	if flagOf(old.Host, "demo-karmada-scheduler", "scheduler-estimator-service-namespace") != "" {
		t.Error("v1.11 gets a flag that it lacks")
	}
	if find[*corev1.Service](render(t, fixture.Spec(oneEstimator), options()).Karmada, name) != nil {
		t.Error("a later release gets an alias")
	}
}

func TestEachEstimatorsServiceSelectsOnlyItsOwnPods(t *testing.T) {
	var fleet []*v1alpha1.Karmada
	var objects []karmadagen.Object
	for _, name := range []string{"blue", "green"} {
		k := fixture.Spec(`schedulerEstimators: [
			{cluster: a, kubeconfigSecretRef: {name: a}}, {cluster: b, kubeconfigSecretRef: {name: b}}]`)
		k.Name = name
		fleet, objects = append(fleet, k), append(objects, render(t, k, options()).Host...)
	}
	if _, errs := validation.ValidateFleet(fleet); len(errs) > 0 {
		t.Error(errs)
	}
	for _, name := range []string{"blue-karmada-estimator-a", "blue-karmada-estimator-b", "green-karmada-estimator-a"} {
		selector := labels.SelectorFromSet(find[*corev1.Service](objects, name).Spec.Selector)
		for _, object := range objects {
			if d, ok := object.(*appsv1.Deployment); ok && selector.Matches(labels.Set(d.Spec.Template.Labels)) != (d.Name == name) {
				t.Errorf("the Service %s is wrong about the pods of %s", name, d.Name)
			}
		}
	}

	// The one way for names to meet: a plane that is named like another's estimator.
	fleet[0].Spec.SchedulerEstimators[0].Cluster, fleet[1].Name = "x-webhook", "blue-karmada-estimator-x"
	if _, errs := validation.ValidateFleet(fleet); len(errs) == 0 {
		t.Error("two planes may share blue-karmada-estimator-x-webhook")
	}
}

func TestAnEstimatorRollsOnlyWithItsOwnKubeconfig(t *testing.T) {
	k, o := fixture.Spec(oneEstimator), options(fixture.Secret("member", map[string][]byte{"kubeconfig": []byte("old")}))
	first := render(t, k, o).Host
	o.Existing = append(o.Existing, fixture.Secrets(first)...)
	second := k.Spec.SchedulerEstimators[0]
	second.Cluster = "member0"
	k.Spec.SchedulerEstimators = slices.Insert(k.Spec.SchedulerEstimators, 0, second)
	if got := rolled(first, render(t, k, o).Host); got != nil {
		t.Errorf("another estimator rolls %v", got)
	}
	o.Existing[0].Data["kubeconfig"] = []byte("new")
	if got := rolled(first, render(t, k, o).Host); !slices.Equal(got, []string{"demo-karmada-estimator-member1"}) {
		t.Errorf("a new kubeconfig rolls %v", got)
	}
	delete(o.Existing[0].Data, "kubeconfig")
	if _, err := karmadagen.Render(k, o); err == nil || !strings.Contains(err.Error(), "kubeconfigSecretRef.name") {
		t.Errorf("a Secret without the key gives %v", err)
	}
}

func TestPullModeFollowsTheAddressAndTheRelease(t *testing.T) {
	const outside = `components: {karmadaAPIServer: {externalURL: "https://karmada.example.com"}}`
	for _, tc := range []struct{ spec, lastController, admission, agents string }{
		{spec: ``, lastController: "clusterrole-aggregation", admission: "NodeRestriction"},
		{spec: `karmadaVersion: v1.11.9`, lastController: "csrapproving", admission: "NodeRestriction"},
		{spec: outside, lastController: "tokencleaner", admission: "NodeRestriction", agents: "karmadagen:agents"},
		{
			spec:           outside + `, karmadaVersion: v1.12.0`,
			lastController: "tokencleaner", admission: "NodeRestriction", agents: "karmadagen:agents",
		},
		{spec: outside + `, karmadaVersion: v1.11.9`, lastController: "csrapproving,tokencleaner", agents: "karmadagen:node-agents"},
	} {
		m := render(t, fixture.Spec(tc.spec), options())
		controllers := flagOf(m.Host, "demo-karmada-kube-controller-manager", "controllers")
		admission := flagOf(m.Host, "demo-karmada-apiserver", "enable-admission-plugins")
		if !strings.HasSuffix(controllers, tc.lastController) || admission != tc.admission {
			t.Errorf("{%s} runs %s, and admits by %q", tc.spec, controllers, admission)
		}
		for _, role := range []string{"karmadagen:agents", "karmadagen:node-agents"} {
			if has := find[*rbacv1.ClusterRoleBinding](m.Karmada, role) != nil; has != (role == tc.agents) {
				t.Errorf("{%s} has %s: %t", tc.spec, role, has)
			}
		}
		if has := find[*corev1.ConfigMap](m.Karmada, "cluster-info") != nil; has != (tc.agents != "") {
			t.Errorf("{%s} has cluster-info: %t", tc.spec, has)
		}
	}
}

func TestClusterInfoFollowsARotation(t *testing.T) {
	k, o := fixture.Spec(`components: {karmadaAPIServer: {externalURL: "https://karmada.example.com"}}`), options()
	var trusted [][]*x509.Certificate
	for _, phase := range []v1alpha1.RotationPhase{"", "Trust", "Sign", "Retire"} {
		if phase != "" {
			k.Spec.KeyRotation = &v1alpha1.KeyRotation{ID: "first", Phase: phase}
		}
		o.Seed[0]++
		m := render(t, k, o)
		o.Existing = fixture.Secrets(m.Host)
		info := kubeconfig.Parse([]byte(find[*corev1.ConfigMap](m.Karmada, "cluster-info").Data["kubeconfig"]))
		trusted = append(trusted, fixture.Must(pemfile.Certificates(info.CA)))
	}
	old, fresh := trusted[0][0], trusted[3][0]
	if len(trusted[0]) != 1 || len(trusted[3]) != 1 || old.Equal(fresh) {
		t.Error("Retire did not replace the one CA by another")
	}
	for _, both := range trusted[1:3] {
		if !slices.ContainsFunc(both, old.Equal) || !slices.ContainsFunc(both, fresh.Equal) {
			t.Error("one of the CAs is missing while both are trusted")
		}
	}
}

func TestTheSchedulersRoleFollowsItsLease(t *testing.T) {
	const role = "karmadagen:karmada-scheduler"
	moved := render(t, fixture.Spec(`components: {karmadaScheduler: {extraArgs:
		{leader-elect-resource-namespace: mine, leader-elect-resource-name: second}}}`), options()).Karmada
	rules := find[*rbacv1.ClusterRole](moved, role).Rules
	if find[*rbacv1.Role](moved, role) != nil || !slices.Equal(rules[len(rules)-1].ResourceNames, []string{"second"}) {
		t.Errorf("the rules are %v", rules)
	}
	if find[*rbacv1.ClusterRole](render(t, fixture.Spec(`leastPrivilege: false`), options()).Karmada, role) != nil {
		t.Error("an administrator gets a role")
	}
}
