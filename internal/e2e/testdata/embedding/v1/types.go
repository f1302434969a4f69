// Package v1 is one version of an importer's API.
//
// +groupName=example.com
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// Tenant is a resource of the importer's own.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
type Tenant struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec TenantSpec `json:"spec"`
}

// TenantSpec holds a control plane.
type TenantSpec struct {
	Karmada v1alpha1.KarmadaSpec `json:"karmada"`
}
