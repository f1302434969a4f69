package karmadagen

import (
	"path"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Ref names an object in one of the two clusters.
type Ref struct {
	// Cluster is where the object is.
	Cluster Cluster
	// APIVersion and Kind are as in its manifest.
	APIVersion, Kind string
	// Namespace is empty for an object that is in none.
	Namespace string
	// Name is the object's name.
	Name string
}

// String reads like "Deployment tenant-a/demo-karmada-search".
func (ref Ref) String() string { return ref.Kind + " " + path.Join(ref.Namespace, ref.Name) }

// object holds only what identifies it.
func (ref Ref) object() *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: map[string]any{"apiVersion": ref.APIVersion, "kind": ref.Kind}}
	object.SetNamespace(ref.Namespace)
	object.SetName(ref.Name)
	return object
}

const (
	rbacVersion      = "rbac.authorization.k8s.io/v1"
	admissionVersion = "admissionregistration.k8s.io/v1"
)

// knownKinds says how each kind that a plane has is served, and in which cluster it usually is.
var knownKinds = map[string]Ref{
	"Secret":                         {Cluster: ClusterHost, APIVersion: "v1"},
	"Service":                        {Cluster: ClusterHost, APIVersion: "v1"},
	"ConfigMap":                      {Cluster: ClusterHost, APIVersion: "v1"},
	"Deployment":                     {Cluster: ClusterHost, APIVersion: "apps/v1"},
	"StatefulSet":                    {Cluster: ClusterHost, APIVersion: "apps/v1"},
	"Job":                            {Cluster: ClusterHost, APIVersion: "batch/v1"},
	"CronJob":                        {Cluster: ClusterHost, APIVersion: "batch/v1"},
	"PodDisruptionBudget":            {Cluster: ClusterHost, APIVersion: "policy/v1"},
	"NetworkPolicy":                  {Cluster: ClusterHost, APIVersion: "networking.k8s.io/v1"},
	"Namespace":                      {Cluster: ClusterKarmada, APIVersion: "v1"},
	"CustomResourceDefinition":       {Cluster: ClusterKarmada, APIVersion: "apiextensions.k8s.io/v1"},
	"APIService":                     {Cluster: ClusterKarmada, APIVersion: "apiregistration.k8s.io/v1"},
	"Role":                           {Cluster: ClusterKarmada, APIVersion: rbacVersion},
	"RoleBinding":                    {Cluster: ClusterKarmada, APIVersion: rbacVersion},
	"ClusterRole":                    {Cluster: ClusterKarmada, APIVersion: rbacVersion},
	"ClusterRoleBinding":             {Cluster: ClusterKarmada, APIVersion: rbacVersion},
	"MutatingWebhookConfiguration":   {Cluster: ClusterKarmada, APIVersion: admissionVersion},
	"ValidatingWebhookConfiguration": {Cluster: ClusterKarmada, APIVersion: admissionVersion},
}

func newRef(kind, namespace, name string) Ref {
	ref := knownKinds[kind]
	ref.Kind, ref.Namespace, ref.Name = kind, namespace, name
	return ref
}

// refOf tells the clusters apart by the object alone. A plane in karmada-system
// has two Services of one name, and only their type says which is which.
func refOf(object Object) Ref {
	ref := newRef(kindOf(object), object.GetNamespace(), object.GetName())
	if version := object.GetObjectKind().GroupVersionKind().GroupVersion(); !version.Empty() {
		ref.APIVersion = version.String()
	}
	if ref.Kind == "Service" && isExternalName(object) || ref.Kind == "ConfigMap" && ref.Name == "cluster-info" {
		ref.Cluster = ClusterKarmada
	}
	return ref
}

// kindOf also serves typed objects from a client, which have no TypeMeta.
func kindOf(object Object) string {
	if kind := object.GetObjectKind().GroupVersionKind().Kind; kind != "" {
		return kind
	}
	return reflect.Indirect(reflect.ValueOf(object)).Type().Name()
}

func isExternalName(service Object) bool {
	switch service := service.(type) {
	case *corev1.Service:
		return service.Spec.Type == corev1.ServiceTypeExternalName
	case *unstructured.Unstructured:
		serviceType, _, _ := unstructured.NestedString(service.Object, "spec", "type")
		return serviceType == string(corev1.ServiceTypeExternalName)
	}
	return false
}

func isAbsent(object Object) bool {
	value := reflect.ValueOf(object)
	return !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil()
}

func byRef(objects []Object) map[Ref]Object {
	index := make(map[Ref]Object, len(objects))
	for _, object := range objects {
		if !isAbsent(object) {
			index[refOf(object)] = object
		}
	}
	return index
}
