package bootstrap

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

type api struct{ group, version string }

type aggregatedServer struct {
	component                      v1alpha1.Component
	groupPriority, versionPriority int64
	labelled                       bool
	apis                           []api
}

var aggregatedServers = []aggregatedServer{
	{v1alpha1.ComponentAggregatedAPIServer, 2000, 10, true, []api{{"cluster.karmada.io", "v1alpha1"}}},
	{v1alpha1.ComponentMetricsAdapter, 100, 200, false, []api{
		{"metrics.k8s.io", "v1beta1"}, {"custom.metrics.k8s.io", "v1beta1"}, {"custom.metrics.k8s.io", "v1beta2"},
	}},
	{v1alpha1.ComponentSearch, 2000, 10, true, []api{{"search.karmada.io", "v1alpha1"}}},
}

func (b builder) appendAPIServices(objects []Object) []Object {
	for _, server := range aggregatedServers {
		r := b.plane.Program(server.component)
		if r == nil {
			continue
		}
		service := &corev1.Service{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
			ObjectMeta: b.meta(r.Name),
			Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeExternalName, ExternalName: serviceHost(b.plane, r)},
		}
		service.Namespace = naming.SystemNamespace
		objects = append(objects, service)
		for _, api := range server.apis {
			objects = append(objects, b.apiService(server, r, api))
		}
	}
	return objects
}

// apiService is unstructured: its Go type would cost importers k8s.io/kube-aggregator.
func (b builder) apiService(server aggregatedServer, r *plane.Program, api api) *unstructured.Unstructured {
	labels := map[string]any{naming.LabelManagedBy: b.managedBy}
	if server.labelled {
		labels["apiserver"], labels["app"] = "true", r.Container
	}
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "apiregistration.k8s.io/v1",
		"kind":       "APIService",
		"metadata":   map[string]any{"name": api.version + "." + api.group, "labels": labels},
		"spec": b.withCA(map[string]any{
			"group":                api.group,
			"version":              api.version,
			"groupPriorityMinimum": server.groupPriority,
			"versionPriority":      server.versionPriority,
			"service":              map[string]any{"namespace": naming.SystemNamespace, "name": r.Name, "port": int64(443)},
		}),
	}}
}

func (b builder) withCA(fields map[string]any) map[string]any {
	if b.ca != nil {
		fields["caBundle"] = b.encodedCA
	}
	return fields
}
