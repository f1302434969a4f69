// Package v1alpha1 holds the Karmada spec: its types, its defaults and its
// decoding. It reads everything that Karmada's operator stores under
// operator.karmada.io/v1alpha1.
//
// Use it to read a spec, with [Decode] from a file or [FromObject] from a cluster,
// or to embed [KarmadaSpec] in a resource of your own.
//
// Fields marked "karmadagen only" are additions that the operator's CRD
// refuses. All of them are optional.
//
// +kubebuilder:object:generate=true
// +groupName=operator.karmada.io
package v1alpha1

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.21.0 object paths=.
