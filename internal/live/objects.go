// Package live works out what is running: from a control plane's workloads, from
// the record in its root Secret, and from its certificates.
package live

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Object is any Kubernetes object, typed or unstructured.
type Object = interface {
	metav1.Object
	runtime.Object
}

// Objects are a control plane's objects on the host cluster, by name. They share memory with the caller's.
type Objects struct {
	Deployments  map[string]*appsv1.Deployment
	StatefulSets map[string]*appsv1.StatefulSet
	Services     map[string]*corev1.Service
	ConfigMaps   map[string]*corev1.ConfigMap
}

// Sort picks out the objects in a namespace. One without a namespace counts as in it.
func Sort(namespace string, all []Object) (Objects, error) {
	var sorted Objects
	for i, object := range all {
		if object == nil || reflect.ValueOf(object).Kind() == reflect.Pointer && reflect.ValueOf(object).IsNil() {
			return Objects{}, fmt.Errorf("object %d is nil", i)
		}
		if cmp.Or(object.GetNamespace(), namespace) != namespace {
			continue
		}
		err := errors.Join(
			keep(&sorted.Deployments, object, appsv1.SchemeGroupVersion.WithKind("Deployment")),
			keep(&sorted.StatefulSets, object, appsv1.SchemeGroupVersion.WithKind("StatefulSet")),
			keep(&sorted.Services, object, corev1.SchemeGroupVersion.WithKind("Service")),
			keep(&sorted.ConfigMaps, object, corev1.SchemeGroupVersion.WithKind("ConfigMap")),
		)
		if err != nil {
			return Objects{}, err
		}
	}
	return sorted, nil
}

// keep files an object, if it is of the kind that the map holds.
func keep[T any, P interface {
	*T
	Object
}](in *map[string]P, object Object, kind schema.GroupVersionKind) error {
	typed, ok := object.(P)
	if loose, isLoose := object.(*unstructured.Unstructured); isLoose && loose.GroupVersionKind() == kind {
		typed, ok = new(T), true
		// The converter's own message may quote the data.
		if runtime.DefaultUnstructuredConverter.FromUnstructured(loose.Object, typed) != nil {
			return fmt.Errorf("the %s %s is malformed: pass it as the cluster holds it", kind.Kind, object.GetName())
		}
	}
	if !ok {
		return nil
	}
	// Inside Karmada, an ExternalName Service can have the name and the namespace of the host's.
	if service, isService := Object(typed).(*corev1.Service); isService && service.Spec.Type == corev1.ServiceTypeExternalName {
		return nil
	}
	if other, twice := (*in)[object.GetName()]; twice && !equality.Semantic.DeepEqual(other, typed) {
		return fmt.Errorf("the %s %s is given twice, with different contents: keep the one that the cluster holds", kind.Kind, object.GetName())
	}
	if *in == nil {
		*in = map[string]P{}
	}
	(*in)[object.GetName()] = typed
	return nil
}

// Workload finds the Deployment or StatefulSet of a name, and its pods. Both are nil if there is none.
func (o Objects) Workload(name string) (Object, *corev1.PodTemplateSpec) {
	if deployment := o.Deployments[name]; deployment != nil {
		return deployment, &deployment.Spec.Template
	}
	if set := o.StatefulSets[name]; set != nil {
		return set, &set.Spec.Template
	}
	return nil, nil
}
