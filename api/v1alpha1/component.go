package v1alpha1

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/component"
)

// Component is one of the programs. Its value is its key under spec.components.
type Component string

// ComponentSchedulerEstimator stands for every entry of spec.schedulerEstimators.
// [Karmada.Enabled] never lists it, and it has no [Karmada.Settings].
const ComponentSchedulerEstimator Component = "schedulerEstimators"

// Path is where the component's settings are in a spec.
func (c Component) Path() *field.Path {
	switch c {
	case ComponentEtcd:
		return field.NewPath("spec", "components", "etcd", "local")
	case ComponentSchedulerEstimator:
		return field.NewPath("spec", string(c))
	}
	return field.NewPath("spec", "components", string(c))
}

// Enabled lists the components that run, in apply order. It needs no defaults.
func (k *Karmada) Enabled() []Component {
	enabled := make([]Component, 0, len(component.All))
	for _, row := range component.All {
		c := Component(row.Key)
		leftOut := row.Optional && k.Settings(c) == nil
		external := c == ComponentEtcd && k.ExternalEtcd() != nil
		if !leftOut && !external {
			enabled = append(enabled, c)
		}
	}
	return enabled
}

// ExternalEtcd points at spec.components.etcd.external, or is nil.
func (k *Karmada) ExternalEtcd() *ExternalEtcd {
	if k == nil || k.Spec.Components == nil || k.Spec.Components.Etcd == nil {
		return nil
	}
	return k.Spec.Components.Etcd.External
}

// Settings points at a component's settings inside k. It is nil if the spec
// has no entry for the component.
func (k *Karmada) Settings(c Component) *CommonSettings {
	if k == nil || k.Spec.Components == nil {
		return nil
	}
	return k.Spec.Components.settings(c, false)
}

// common is promoted to every type that embeds CommonSettings.
func (s *CommonSettings) common() *CommonSettings { return s }

func entry[T any, P interface {
	*T
	common() *CommonSettings
}](field **T, create bool) *CommonSettings {
	if *field == nil && !create {
		return nil
	}
	return P(ensure(field)).common()
}
