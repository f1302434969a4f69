package karmadagen_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

func kindAndName(object karmadagen.Object) string {
	return object.GetObjectKind().GroupVersionKind().Kind + " " + object.GetName()
}

func TestStagesHoldEachObjectOnce(t *testing.T) {
	for _, file := range fixture.Must(filepath.Glob("examples/specs/*.yaml")) {
		m := render(t, specFile(file), karmadagen.Options{OmitSecrets: true})
		left := map[karmadagen.Cluster][]karmadagen.Object{karmadagen.ClusterHost: m.Host, karmadagen.ClusterKarmada: m.Karmada}
		for _, stage := range m.Stages {
			for _, object := range stage.Objects {
				i := slices.Index(left[stage.Cluster], object)
				if i < 0 {
					t.Fatalf("%s: %s is in the stage %q twice, or in the wrong cluster", file, kindAndName(object), stage.Name)
				}
				left[stage.Cluster] = slices.Delete(left[stage.Cluster], i, i+1)
			}
		}
		if missed := slices.Concat(left[karmadagen.ClusterHost], left[karmadagen.ClusterKarmada]); len(missed) > 0 {
			t.Errorf("%s: no stage holds %s", file, kindAndName(missed[0]))
		}
	}
}

func TestStagesPutWhatIsNeededFirst(t *testing.T) {
	m := render(t, fixture.Spec(`networkPolicy: {}, schedulerEstimators: [{cluster: one, kubeconfigSecretRef: {name: one}}],
		components: {karmadaSearch: {}, etcd: {local: {defragSchedule: "0 3 * * 0"}}}`), options())
	place := map[string]int{}
	for i, stage := range m.Stages {
		for _, object := range stage.Objects {
			place[strings.Replace(kindAndName(object), "demo-karmada-", "", 1)] = i + 1
		}
	}
	if first := kindAndName(m.Stages[0].Objects[0]); first != "Secret demo-karmada-cert" {
		t.Errorf("the first object is the %s", first)
	}
	for _, chain := range [][]string{
		{"StatefulSet etcd", "Deployment apiserver", "ClusterRole karmada-edit", "Deployment aggregated-apiserver",
			"APIService v1alpha1.cluster.karmada.io", "Deployment metrics-adapter", "APIService v1beta1.metrics.k8s.io"},
		{"Namespace karmada-system", "Deployment webhook", "ValidatingWebhookConfiguration validating-config", "Deployment scheduler"},
		{"Secret search-config", "Deployment search", "APIService v1alpha1.search.karmada.io"},
		{"ClusterRoleBinding karmadagen:karmada-scheduler", "Deployment scheduler", "Deployment estimator-one"},
		{"APIService v1alpha1.search.karmada.io", "CronJob etcd-defrag"},
		{"NetworkPolicy apiserver", "Deployment apiserver", "Deployment kube-controller-manager"},
	} {
		for i := 1; i < len(chain); i++ {
			if before, after := place[chain[i-1]], place[chain[i]]; before == 0 || before >= after {
				t.Errorf("%s is in stage %d, and %s in stage %d", chain[i-1], before, chain[i], after)
			}
		}
	}
}

func TestAStoppedAPIServerHoldsUpNoStage(t *testing.T) {
	for _, stage := range render(t, fixture.Spec(`components: {karmadaAPIServer: {replicas: 0}}`), options()).Stages {
		if stage.Cluster != karmadagen.ClusterHost {
			t.Errorf("the stage %q needs an API server", stage.Name)
		}
	}
}

func TestRolesComeFirstWhenARunningPlaneNarrowsItsIdentities(t *testing.T) {
	narrow := fixture.Spec(`leastPrivilege: true`)
	m := render(t, narrow, steady(t, fixture.Spec(`leastPrivilege: false`)))
	isSchedulers := func(object karmadagen.Object) bool { return object.GetName() == "karmadagen:karmada-scheduler" }
	if first := m.Stages[0]; first.Cluster != karmadagen.ClusterKarmada || !slices.ContainsFunc(first.Objects, isSchedulers) {
		t.Errorf("the first stage is %s", first.Name)
	}
	// A new plane has no API server yet, and a narrow one has its roles.
	// Nor can they come first while the administrator's kubeconfig is lost, or the API server is down.
	wide := render(t, fixture.Spec(`leastPrivilege: false`), options())
	noAdmin := slices.DeleteFunc(fixture.Secrets(wide.Host), func(s corev1.Secret) bool { return s.Name == "demo-karmada-admin-config" })
	for _, o := range []karmadagen.Options{options(), options(fixture.Secrets(m.Host)...), options(noAdmin...), running(wide)} {
		if first := render(t, narrow, o).Stages[0]; first.Cluster != karmadagen.ClusterHost {
			t.Errorf("the first stage is %s", first.Name)
		}
	}
}
