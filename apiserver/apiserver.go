// Package apiserver builds karmada-apiserver, the servers behind it (the
// aggregated server, the metrics adapter and search), and what is registered in
// them.
//
// Use it to build those servers without the rest of a control plane. A controller
// that calls karmadagen.Render needs only [Admin], [OutsideURL] and [DecodeCRDs].
//
// Its functions take a spec from [validation.Accept], and return nothing for
// any other. The pods carry no checksum of their Secrets; karmadagen.Render adds
// that.
package apiserver

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/workload"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

var (
	aggregated = component.Keys[v1alpha1.Component](component.Aggregated)
	servers    = component.Keys[v1alpha1.Component](component.APIServer, component.Aggregated)
)

// Deployment runs karmada-apiserver.
func Deployment(s *validation.Spec) *appsv1.Deployment {
	p := accepted.Plane(s)
	if p == nil {
		return nil
	}
	server := workload.Deployment(p, p.Program(v1alpha1.ComponentAPIServer))
	if p.Etcd.Local == nil {
		metav1.SetMetaDataAnnotation(&server.ObjectMeta, record.AnnotationDomain, naming.Domain(p.Karmada))
	}
	if address := p.Server(); address != "" {
		metav1.SetMetaDataAnnotation(&server.ObjectMeta, record.AnnotationServer, address)
	}
	return server
}

// AggregatedDeployments run the aggregated server, the metrics adapter and, if it is on, search.
func AggregatedDeployments(s *validation.Spec) []*appsv1.Deployment {
	return workload.Each(accepted.Plane(s), aggregated, workload.Deployment)
}

// Services expose the servers, karmada-apiserver first.
func Services(s *validation.Spec) []*corev1.Service {
	return workload.Each(accepted.Plane(s), servers, service)
}

// DisruptionBudgets are those that the servers ask for.
func DisruptionBudgets(s *validation.Spec) []*policyv1.PodDisruptionBudget {
	return workload.Each(accepted.Plane(s), servers, workload.Budget)
}

func service(p *plane.Plane, program *plane.Program) *corev1.Service {
	service := workload.Service(p, program)
	if program.Component != v1alpha1.ComponentAPIServer {
		return service
	}
	settings := p.Spec.Components.KarmadaAPIServer
	service.Labels = labels.Merge(settings.ServiceLabels, service.Labels)
	service.Annotations = maps.Clone(settings.ServiceAnnotations)
	service.Spec.Type = settings.ServiceType
	service.Spec.ExternalTrafficPolicy = settings.ExternalTrafficPolicy
	service.Spec.LoadBalancerSourceRanges = slices.Clone(settings.LoadBalancerSourceRanges)
	service.Spec.Ports[0].Name = "client"
	if settings.NodePort != nil {
		service.Spec.Ports[0].NodePort = *settings.NodePort
	}
	if settings.LoadBalancerClass != nil {
		service.Spec.LoadBalancerClass = new(*settings.LoadBalancerClass)
	}
	return service
}
