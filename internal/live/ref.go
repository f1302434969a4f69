package live

import (
	"maps"
	"path"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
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

// The two clusters of a control plane.
const (
	Host    = "host"
	Karmada = "karmada"
)

// Ref names an object in one of the two clusters.
type Ref struct{ Cluster, APIVersion, Kind, Namespace, Name string }

// String reads like "Deployment tenant-a/demo-karmada-search".
func (ref Ref) String() string { return ref.Kind + " " + path.Join(ref.Namespace, ref.Name) }

// Object holds only what identifies it.
func (ref Ref) Object() *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: map[string]any{"apiVersion": ref.APIVersion, "kind": ref.Kind}}
	object.SetNamespace(ref.Namespace)
	object.SetName(ref.Name)
	return object
}

const (
	// RBACVersion is that of roles and bindings.
	RBACVersion      = "rbac.authorization.k8s.io/v1"
	admissionVersion = "admissionregistration.k8s.io/v1"
)

// knownKinds says how each kind that a plane has is served, and in which cluster it usually is.
var knownKinds = map[string]Ref{
	"Secret":                         {Cluster: Host, APIVersion: "v1"},
	"Service":                        {Cluster: Host, APIVersion: "v1"},
	"ConfigMap":                      {Cluster: Host, APIVersion: "v1"},
	"PersistentVolumeClaim":          {Cluster: Host, APIVersion: "v1"},
	"Deployment":                     {Cluster: Host, APIVersion: "apps/v1"},
	"StatefulSet":                    {Cluster: Host, APIVersion: "apps/v1"},
	"Job":                            {Cluster: Host, APIVersion: "batch/v1"},
	"CronJob":                        {Cluster: Host, APIVersion: "batch/v1"},
	"PodDisruptionBudget":            {Cluster: Host, APIVersion: "policy/v1"},
	"NetworkPolicy":                  {Cluster: Host, APIVersion: "networking.k8s.io/v1"},
	"Namespace":                      {Cluster: Karmada, APIVersion: "v1"},
	"CustomResourceDefinition":       {Cluster: Karmada, APIVersion: "apiextensions.k8s.io/v1"},
	"APIService":                     {Cluster: Karmada, APIVersion: "apiregistration.k8s.io/v1"},
	"Role":                           {Cluster: Karmada, APIVersion: RBACVersion},
	"RoleBinding":                    {Cluster: Karmada, APIVersion: RBACVersion},
	"ClusterRole":                    {Cluster: Karmada, APIVersion: RBACVersion},
	"ClusterRoleBinding":             {Cluster: Karmada, APIVersion: RBACVersion},
	"MutatingWebhookConfiguration":   {Cluster: Karmada, APIVersion: admissionVersion},
	"ValidatingWebhookConfiguration": {Cluster: Karmada, APIVersion: admissionVersion},
}

// Kinds lists those that a render may put into a cluster, but for Secrets.
func Kinds(cluster string) (kinds []schema.GroupVersionKind) {
	for _, kind := range slices.Sorted(maps.Keys(knownKinds)) {
		known, inBoth := knownKinds[kind], kind == "Service" || kind == "ConfigMap"
		// No render makes a Job or a claim.
		listed := kind != "Secret" && kind != "Job" && kind != "PersistentVolumeClaim"
		if listed && (known.Cluster == cluster || inBoth && cluster == Karmada) {
			kinds = append(kinds, schema.FromAPIVersionAndKind(known.APIVersion, kind))
		}
	}
	return kinds
}

// NewRef names an object of a known kind, in the cluster where that usually is.
func NewRef(kind, namespace, name string) Ref {
	ref := knownKinds[kind]
	ref.Kind, ref.Namespace, ref.Name = kind, namespace, name
	return ref
}

// RefOf tells the clusters apart by the object alone. A plane in karmada-system
// has two Services of one name, and only their type says which is which.
func RefOf(object Object) Ref {
	ref := NewRef(KindOf(object), object.GetNamespace(), object.GetName())
	if version := object.GetObjectKind().GroupVersionKind().GroupVersion(); !version.Empty() {
		ref.APIVersion = version.String()
	}
	if ref.Kind == "Service" && isExternalName(object) || ref.Kind == "ConfigMap" && ref.Name == "cluster-info" {
		ref.Cluster = Karmada
	}
	return ref
}

// isKnown is false for a kind of another group that has the same name as one of ours.
func (ref Ref) isKnown() bool { return ref.APIVersion == knownKinds[ref.Kind].APIVersion }

// KindOf also serves typed objects from a client, which have no TypeMeta.
func KindOf(object Object) string {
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

// IsNil also holds for a nil pointer inside the interface.
func IsNil(object Object) bool {
	value := reflect.ValueOf(object)
	return !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil()
}

// Named finds an object in a list, or nil.
func Named[T any, P interface {
	*T
	metav1.Object
}](objects []T, namespace, name string) P {
	for i := range objects {
		if object := P(&objects[i]); object.GetName() == name && object.GetNamespace() == namespace {
			return object
		}
	}
	return nil
}
