package karmadagen

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/controllers"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/workload"
	"github.com/karmadagen/karmadagen/validation"
)

// host lists the objects for the host cluster, in apply order.
func host(spec *validation.Spec, secrets []*corev1.Secret, managerPods []networkingv1.NetworkPolicyPeer) []Object {
	p := plane.Of(spec)
	objects := add(nil, secrets...)
	objects = add(objects, workload.NetworkPolicies(p, managerPods)...)
	objects = add(objects, etcd.Services(spec)...)
	objects = add(objects, apiserver.Services(spec)...)
	objects = add(objects, controllers.Services(p)...)
	objects = add(objects, etcd.StatefulSet(spec))
	objects = add(objects, apiserver.Deployment(spec))
	objects = add(objects, apiserver.AggregatedDeployments(spec)...)
	objects = add(objects, controllers.Deployments(p)...)
	objects = add(objects, etcd.DisruptionBudget(spec))
	objects = add(objects, apiserver.DisruptionBudgets(spec)...)
	objects = add(objects, controllers.DisruptionBudgets(p)...)
	return add(objects, etcd.CronJobs(spec)...)
}

// add appends the objects that are not nil.
func add[T any, P interface {
	*T
	Object
}](objects []Object, more ...P) []Object {
	for _, object := range more {
		if object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}
