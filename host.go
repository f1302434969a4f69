package karmadagen

import (
	appsv1 "k8s.io/api/apps/v1"

	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/checksum"
	"github.com/karmadagen/karmadagen/internal/controllers"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// host lists the objects for the host cluster, in apply order.
func host(spec *validation.Spec, known knownSecrets, managedBy string) []Object {
	p := plane.Of(spec)
	deployments := append([]*appsv1.Deployment{apiserver.Deployment(spec)}, apiserver.AggregatedDeployments(spec)...)
	deployments = append(deployments, controllers.Deployments(p)...)
	// etcd gets no checksum: it reloads its leaves, and a roll may cost its data.
	for _, d := range deployments {
		checksum.Stamp(&d.Spec.Template, known.data)
	}

	objects := add(nil, known.generated...)
	objects = add(objects, etcd.Services(spec)...)
	objects = add(objects, apiserver.Services(spec)...)
	objects = add(objects, controllers.Services(p)...)
	objects = add(objects, etcd.StatefulSet(spec))
	objects = add(objects, deployments...)
	objects = add(objects, etcd.DisruptionBudget(spec))
	objects = add(objects, apiserver.DisruptionBudgets(spec)...)
	objects = add(objects, controllers.DisruptionBudgets(p)...)
	for _, object := range objects {
		object.GetLabels()[naming.LabelManagedBy] = managedBy
	}
	return objects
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
