// Package naming gives every object of a control plane its name, labels and
// DNS name, and plans its Secrets. Names and selectors are those of Karmada's
// operator, and never change between releases.
//
// Use it to find a control plane's objects, or to learn which Secrets to read before
// a render. Its functions take a spec with or without defaults.
package naming

import (
	"strings"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
)

// The labels on generated objects.
const (
	// LabelName holds the component's usual name.
	LabelName = "app.kubernetes.io/name"
	// LabelInstance holds the control plane's name.
	LabelInstance = "app.kubernetes.io/instance"
	// LabelManagedBy names whoever renders the control plane.
	LabelManagedBy = "app.kubernetes.io/managed-by"
)

const (
	// DefaultManagedBy is the value of [LabelManagedBy] unless the caller picks another.
	DefaultManagedBy = "karmadagen"
	// AnnotationChecksum, on a pod template, changes with the Secret keys that the pod reads.
	AnnotationChecksum = "karmadagen/secrets-checksum"
	// SystemNamespace is Karmada's own namespace inside the new API server.
	SystemNamespace = "karmada-system"
)

// App is the component's usual name, and the value of its [LabelName].
func App(c v1alpha1.Component) string {
	if c == v1alpha1.ComponentSchedulerEstimator {
		return "karmada-scheduler-estimator"
	}
	return component.Find(c).App
}

// Name is the name of a component's workload, Service and disruption budget.
// It starts with the spec's name, and "-karmada" unless that contains "karmada".
func Name(k *v1alpha1.Karmada, c v1alpha1.Component) string { return prefixed(k, suffix(c)) }

// EtcdClientService is the Service through which the API servers reach a local etcd.
func EtcdClientService(k *v1alpha1.Karmada) string { return prefixed(k, "etcd-client") }

// Estimator is the name of the workload and the Service of a member cluster's scheduler estimator.
func Estimator(k *v1alpha1.Karmada, cluster string) string { return prefixed(k, "estimator-"+cluster) }

// Selector matches a component's pods.
func Selector(k *v1alpha1.Karmada, c v1alpha1.Component) map[string]string {
	if k == nil {
		return nil
	}
	selector := map[string]string{LabelName: App(c), LabelInstance: k.Name}
	if c == v1alpha1.ComponentSearch {
		selector["apiserver"] = "true"
	}
	return selector
}

// Host is the full DNS name of a Service in the control plane's namespace.
func Host(k *v1alpha1.Karmada, service string) string {
	if k == nil {
		return ""
	}
	return service + "." + k.Namespace + ".svc." + Domain(k)
}

// Domain is the host cluster's DNS domain, in lower case and without a final dot.
func Domain(k *v1alpha1.Karmada) string {
	if k == nil || k.Spec.HostCluster == nil || k.Spec.HostCluster.Networking == nil || k.Spec.HostCluster.Networking.DNSDomain == nil {
		return "cluster.local"
	}
	return strings.ToLower(strings.TrimSuffix(*k.Spec.HostCluster.Networking.DNSDomain, "."))
}

func suffix(c v1alpha1.Component) string { return component.Find(c).Suffix() }

func prefixed(k *v1alpha1.Karmada, suffix string) string {
	if k == nil {
		return ""
	}
	return component.Prefix(k.Name) + suffix
}
