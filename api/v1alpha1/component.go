package v1alpha1

import "k8s.io/apimachinery/pkg/util/validation/field"

// Component is one of the ten programs. Its value is its key under spec.components.
type Component string

// The components.
const (
	ComponentEtcd                  Component = "etcd"
	ComponentAPIServer             Component = "karmadaAPIServer"
	ComponentAggregatedAPIServer   Component = "karmadaAggregatedAPIServer"
	ComponentMetricsAdapter        Component = "karmadaMetricsAdapter"
	ComponentSearch                Component = "karmadaSearch"
	ComponentWebhook               Component = "karmadaWebhook"
	ComponentKubeControllerManager Component = "kubeControllerManager"
	ComponentControllerManager     Component = "karmadaControllerManager"
	ComponentScheduler             Component = "karmadaScheduler"
	ComponentDescheduler           Component = "karmadaDescheduler"
)

// Path is where the component's settings are in a spec.
func (c Component) Path() *field.Path {
	if c == ComponentEtcd {
		return field.NewPath("spec", "components", "etcd", "local")
	}
	return field.NewPath("spec", "components", string(c))
}

// Enabled lists the components that run, in apply order. It needs no defaults.
func (k *Karmada) Enabled() []Component {
	enabled := make([]Component, 0, len(componentDefaults))
	for _, d := range componentDefaults {
		off := d.optional && k.Settings(d.component) == nil ||
			d.component == ComponentEtcd && k.ExternalEtcd() != nil
		if !off {
			enabled = append(enabled, d.component)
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
	switch all := k.Spec.Components; {
	case c == ComponentEtcd && all.Etcd != nil && all.Etcd.Local != nil:
		return &all.Etcd.Local.CommonSettings
	case c == ComponentAPIServer && all.KarmadaAPIServer != nil:
		return &all.KarmadaAPIServer.CommonSettings
	case c == ComponentAggregatedAPIServer && all.KarmadaAggregatedAPIServer != nil:
		return &all.KarmadaAggregatedAPIServer.CommonSettings
	case c == ComponentMetricsAdapter && all.KarmadaMetricsAdapter != nil:
		return &all.KarmadaMetricsAdapter.CommonSettings
	case c == ComponentSearch && all.KarmadaSearch != nil:
		return &all.KarmadaSearch.CommonSettings
	case c == ComponentWebhook && all.KarmadaWebhook != nil:
		return &all.KarmadaWebhook.CommonSettings
	case c == ComponentKubeControllerManager && all.KubeControllerManager != nil:
		return &all.KubeControllerManager.CommonSettings
	case c == ComponentControllerManager && all.KarmadaControllerManager != nil:
		return &all.KarmadaControllerManager.CommonSettings
	case c == ComponentScheduler && all.KarmadaScheduler != nil:
		return &all.KarmadaScheduler.CommonSettings
	case c == ComponentDescheduler && all.KarmadaDescheduler != nil:
		return &all.KarmadaDescheduler.CommonSettings
	}
	return nil
}
