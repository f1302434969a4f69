package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The identity of the resource.
const (
	// Group is the API group.
	Group = "operator.karmada.io"
	// Version is the API version within it.
	Version = "v1alpha1"
	// APIVersion is what a document's apiVersion holds.
	APIVersion = Group + "/" + Version
	// Kind is what its kind holds.
	Kind = "Karmada"
)

// AddToScheme registers [Karmada] and [KarmadaList].
func AddToScheme(scheme *runtime.Scheme) error {
	version := schema.GroupVersion{Group: Group, Version: Version}
	scheme.AddKnownTypes(version, &Karmada{}, &KarmadaList{})
	metav1.AddToGroupVersion(scheme, version)
	return nil
}
