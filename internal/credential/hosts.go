package credential

import (
	"slices"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
)

// These functions fill the table's Hosts column. They are given a spec with its defaults.

// Loopback are the names under which a server is reached through a forwarded port.
var Loopback = []string{"localhost", "127.0.0.1", "::1"}

func serviceName(k *v1alpha1.Karmada, c v1alpha1.Component) string {
	return component.Prefix(k.Name) + component.Find(c).Suffix()
}

// serviceHosts are the spellings of a Service that a pod's search path allows.
func serviceHosts(k *v1alpha1.Karmada, n Names, service string) []string {
	qualified := service + "." + k.Namespace
	return []string{service, qualified, qualified + ".svc", fullName(k, n, service)}
}

func fullName(k *v1alpha1.Karmada, n Names, service string) string {
	return service + "." + k.Namespace + ".svc." + n.Domain
}

// hostsOf suits a component that is reached through its own Service alone.
func hostsOf(c v1alpha1.Component) func(*v1alpha1.Karmada, Names) []string {
	return func(k *v1alpha1.Karmada, n Names) []string { return serviceHosts(k, n, serviceName(k, c)) }
}

func apiServerHosts(k *v1alpha1.Karmada, n Names) []string {
	return slices.Concat(
		Loopback,
		[]string{"kubernetes", "kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc." + n.Domain},
		serviceHosts(k, n, serviceName(k, v1alpha1.ComponentAPIServer)),
		k.Spec.Components.KarmadaAPIServer.CertSANs,
		n.Outside,
	)
}

// aggregatedHosts includes servers that are off, so that turning one on restarts no other.
func aggregatedHosts(k *v1alpha1.Karmada, n Names) []string {
	hosts := slices.Clone(k.Spec.Components.KarmadaAggregatedAPIServer.CertSANs)
	for _, c := range aggregatedServers {
		service := serviceName(k, c)
		// The API server verifies the name of the ExternalName Service inside the control plane.
		hosts = append(hosts, service+".karmada-system.svc", service+"."+k.Namespace+".svc", fullName(k, n, service))
	}
	return hosts
}

// memberHosts includes the headless Service's own name. A member checks a caller's
// address against the lookup of each plain name, so this works without reverse DNS.
func memberHosts(k *v1alpha1.Karmada, n Names) []string {
	headless := fullName(k, n, serviceName(k, v1alpha1.ComponentEtcd))
	return []string{headless, "*." + headless}
}

func etcdServerHosts(k *v1alpha1.Karmada, n Names) []string {
	clients := serviceName(k, v1alpha1.ComponentEtcd) + "-client"
	return slices.Concat(Loopback, memberHosts(k, n), serviceHosts(k, n, clients), k.Spec.Components.Etcd.Local.ServerCertSANs)
}

func etcdPeerHosts(k *v1alpha1.Karmada, n Names) []string {
	return append(memberHosts(k, n), k.Spec.Components.Etcd.Local.PeerCertSANs...)
}
