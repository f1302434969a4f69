// Package controllers builds the components that are no API servers and store nothing: both
// controller managers, the scheduler and its estimators, the descheduler and the webhook.
package controllers

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/workload"
)

var components = append(component.Keys[v1alpha1.Component](component.Controller), v1alpha1.ComponentSchedulerEstimator)

// Deployments run those that are on.
func Deployments(p *plane.Plane) []*appsv1.Deployment {
	return workload.Each(p, components, workload.Deployment)
}

// Services expose those that serve something.
func Services(p *plane.Plane) []*corev1.Service {
	return workload.Each(p, components, workload.Service)
}

// DisruptionBudgets are those that the spec asks for.
func DisruptionBudgets(p *plane.Plane) []*policyv1.PodDisruptionBudget {
	return workload.Each(p, components, workload.Budget)
}
