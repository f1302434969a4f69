// Package workload turns a program into its pods, Deployment, Service and
// disruption budget. Nothing that it returns shares memory with the plane.
package workload

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

// Each builds an object for each running program of the components, leaving out those for which build returns nil.
func Each[T any](p *plane.Plane, components []v1alpha1.Component, build func(*plane.Plane, *plane.Program) *T) (objects []*T) {
	if p == nil {
		return nil
	}
	for i := range p.Programs {
		if !slices.Contains(components, p.Programs[i].Component) {
			continue
		}
		if object := build(p, &p.Programs[i]); object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// Deployment runs a program.
func Deployment(p *plane.Plane, program *plane.Program) *appsv1.Deployment {
	return &appsv1.Deployment{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: Meta(p, program),
		Spec: appsv1.DeploymentSpec{
			Replicas: new(*program.Replicas), Selector: Selector(program), Strategy: strategy(program), Template: Template(p, program),
		},
	}
}

// Service exposes a program. It is nil for one that serves nothing.
func Service(p *plane.Plane, program *plane.Program) *corev1.Service {
	var ports []corev1.ServicePort
	for _, port := range program.Ports {
		if port.Service != 0 {
			ports = append(ports, corev1.ServicePort{
				Name: port.Name, Port: port.Service, TargetPort: intstr.FromInt32(port.Number), Protocol: corev1.ProtocolTCP,
			})
		}
	}
	switch len(ports) {
	case 0:
		return nil
	case 1:
		ports[0].Name = ""
	}
	labels := maps.Clone(program.Selector)
	labels[naming.LabelManagedBy] = naming.DefaultManagedBy
	return &corev1.Service{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, Name: program.Name, Labels: labels},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeClusterIP, Ports: ports, Selector: maps.Clone(program.Selector)},
	}
}

// Budget limits evictions. It is nil unless the spec asks for one.
func Budget(p *plane.Plane, program *plane.Program) *policyv1.PodDisruptionBudget {
	config := program.PodDisruptionBudgetConfig.DeepCopy()
	if config == nil {
		return nil
	}
	meta := Meta(p, program)
	meta.Annotations = nil
	return &policyv1.PodDisruptionBudget{
		TypeMeta:   metav1.TypeMeta{APIVersion: "policy/v1", Kind: "PodDisruptionBudget"},
		ObjectMeta: meta,
		Spec: policyv1.PodDisruptionBudgetSpec{
			MinAvailable:   config.MinAvailable,
			MaxUnavailable: config.MaxUnavailable,
			Selector:       &metav1.LabelSelector{MatchLabels: podLabels(program)},
		},
	}
}

// Meta is the metadata of a program's workload.
func Meta(p *plane.Plane, program *plane.Program) metav1.ObjectMeta {
	labels := podLabels(program)
	labels[naming.LabelManagedBy] = naming.DefaultManagedBy
	return metav1.ObjectMeta{Namespace: p.Namespace, Name: program.Name, Labels: labels, Annotations: maps.Clone(program.Annotations)}
}

// Selector matches a program's pods.
func Selector(program *plane.Program) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: maps.Clone(program.Selector)}
}

func podLabels(program *plane.Program) map[string]string {
	labels := maps.Clone(program.Selector)
	maps.Copy(labels, program.Labels)
	return labels
}
