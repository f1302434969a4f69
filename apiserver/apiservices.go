package apiserver

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

func (b builder) appendAPIServices(objects []object) []object {
	for _, c := range aggregated {
		program := b.plane.Program(c)
		// An APIService with no server behind it blocks the deletion of every namespace.
		if program == nil || *program.Replicas == 0 {
			continue
		}
		server := component.Find(c).Serves
		service := &corev1.Service{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
			ObjectMeta: b.meta(program.Name),
			Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeExternalName, ExternalName: serviceHost(b.plane, program)},
		}
		service.Namespace = naming.SystemNamespace
		objects = append(objects, service)
		for _, api := range server.APIs {
			objects = append(objects, b.apiService(server, program, api))
		}
	}
	return objects
}

// apiService is unstructured: its Go type would cost importers k8s.io/kube-aggregator.
func (b builder) apiService(server component.Registration, program *plane.Program, api string) *unstructured.Unstructured {
	group, version, _ := strings.Cut(api, "/")
	meta := b.meta(version + "." + group)
	if server.Labelled {
		meta.Labels["apiserver"], meta.Labels["app"] = "true", program.Container
	}
	service := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "apiregistration.k8s.io/v1",
		"kind":       "APIService",
		"metadata":   map[string]any{"name": meta.Name},
		"spec": b.withCA(map[string]any{
			"group":                group,
			"version":              version,
			"groupPriorityMinimum": server.GroupPriority,
			"versionPriority":      server.VersionPriority,
			"service":              map[string]any{"namespace": naming.SystemNamespace, "name": program.Name, "port": int64(443)},
		}),
	}}
	service.SetLabels(meta.Labels)
	return service
}

func (b builder) withCA(fields map[string]any) map[string]any {
	if b.ca != nil {
		fields["caBundle"] = b.encodedCA
	}
	return fields
}
