// These tests pin what follows from the table: names, which never change between releases, and the apply order.

package component

import (
	"slices"
	"testing"
)

func TestObjectsAreNamedAsKarmadasOperatorNamesThem(t *testing.T) {
	for _, tc := range []struct{ plane, key, want string }{
		{"blue", "etcd", "blue-karmada-etcd"},
		{"blue", "karmadaAPIServer", "blue-karmada-apiserver"},
		{"blue-karmada", "karmadaAPIServer", "blue-karmada-apiserver"},
		{"mykarmada1", "karmadaSearch", "mykarmada1-search"},
		{"karmada", "karmadaControllerManager", "karmada-controller-manager"},
		{"karmada", "kubeControllerManager", "karmada-kube-controller-manager"},
	} {
		if got := Prefix(tc.plane) + Find(tc.key).Suffix(); got != tc.want {
			t.Errorf("%s of %s is named %s, want %s", tc.key, tc.plane, got, tc.want)
		}
	}
}

func TestKeysComeInApplyOrderWhateverTheOrderOfTheRoles(t *testing.T) {
	want := []string{"etcd", "karmadaAggregatedAPIServer", "karmadaMetricsAdapter", "karmadaSearch"}
	if got := Keys[string](Aggregated, Store); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhoLogsInAndWhoRegistersAnAPI(t *testing.T) {
	for _, tc := range []struct {
		key         string
		logsIn      bool
		apiServices []string
	}{
		{"etcd", false, nil},
		{"karmadaAPIServer", false, nil},
		{"karmadaWebhook", true, nil},
		{"karmadaAggregatedAPIServer", true, []string{"v1alpha1.cluster.karmada.io"}},
		{"karmadaMetricsAdapter", true, []string{"v1beta1.metrics.k8s.io", "v1beta1.custom.metrics.k8s.io", "v1beta2.custom.metrics.k8s.io"}},
		{"unknown", false, nil},
	} {
		if c := Find(tc.key); c.HasKubeconfig() != tc.logsIn || !slices.Equal(c.APIServices(), tc.apiServices) {
			t.Errorf("%s: has a kubeconfig: %t; registers %v", tc.key, c.HasKubeconfig(), c.APIServices())
		}
	}
}
