package plane

import (
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/naming"
)

// kubeControllers are the few of Kubernetes' controllers that make sense without nodes and pods.
var kubeControllers = []string{
	"namespace", "garbagecollector", "serviceaccount-token", "ttl-after-finished",
	"bootstrapsigner", "csrcleaner", "csrsigning", "clusterrole-aggregation",
}

func (p *Plane) kubeControllerManager() Program {
	const port = 10257
	settings := p.Spec.Components.KubeControllerManager
	controllers := settings.Controllers
	if len(controllers) == 0 {
		controllers = slices.Concat(kubeControllers, p.registrationControllers())
	}
	return Program{
		Binary: "kube-controller-manager",
		Managed: pairs(
			"allocate-node-cidrs", "true",
			"authentication-kubeconfig", kubeconfigFile,
			"authorization-kubeconfig", kubeconfigFile,
			"bind-address", anyAddress,
			"client-ca-file", fromTable,
			"cluster-cidr", "10.244.0.0/16",
			"cluster-name", "karmada",
			"cluster-signing-cert-file", fromTable,
			"cluster-signing-key-file", fromTable,
			"controllers", strings.Join(controllers, ","),
			"feature-gates", flags.Gates(nil, settings.FeatureGates),
			"kubeconfig", kubeconfigFile,
			"leader-elect", "true",
			"node-cidr-mask-size", "24",
			"root-ca-file", fromTable,
			"service-account-private-key-file", fromTable,
			"service-cluster-ip-range", p.ServiceSubnet(),
			"use-service-account-credentials", "true",
			"v", "2",
		),
		Ports:     []Port{{Name: "https", Number: port, Flag: "secure-port"}},
		Liveness:  Probe{Port: port, Path: "/healthz", TLS: true},
		Readiness: Probe{Port: port, Path: "/healthz", TLS: true},
	}
}

// AgentsAreNodes reports whether pull-mode agents pass for kubelets. They do in
// Karmada v1.11, which approves no certificate requests itself.
func (p *Plane) AgentsAreNodes() bool {
	c := v1alpha1.ComponentControllerManager
	return p.Release(&Program{CommonSettings: p.Settings(c), Container: naming.App(c)}).Before(1, 12)
}

// registrationControllers are those of Kubernetes that only pull mode needs.
func (p *Plane) registrationControllers() (controllers []string) {
	if p.AgentsAreNodes() {
		controllers = append(controllers, "csrapproving")
	}
	if p.Server() != "" {
		controllers = append(controllers, "tokencleaner")
	}
	return controllers
}

// nodeRestriction names that admission plugin, unless it would deny the agents their leases.
func (p *Plane) nodeRestriction() string {
	if p.Server() != "" && p.AgentsAreNodes() {
		return ""
	}
	return "NodeRestriction"
}
