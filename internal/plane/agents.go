package plane

import (
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
)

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
