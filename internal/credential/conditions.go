package credential

import (
	"maps"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// These functions fill the table's When columns. They are given a spec with or without its defaults.

func hasLocalEtcd(k *v1alpha1.Karmada) bool { return k.ExternalEtcd() == nil }

func hasEtcdJobs(k *v1alpha1.Karmada) bool {
	if !hasLocalEtcd(k) || k.Settings(v1alpha1.ComponentEtcd) == nil {
		return false
	}
	local := k.Spec.Components.Etcd.Local
	return len(local.Backups) > 0 || local.DefragSchedule != ""
}

func hasTLSPeers(k *v1alpha1.Karmada) bool {
	return k.Settings(v1alpha1.ComponentEtcd) == nil || !k.Spec.Components.Etcd.Local.PlaintextPeers
}

// OwnFrontProxy reports whether the API server logs in to the aggregated servers as
// we set it up. If the user's flags change that, only the API server knows how.
func OwnFrontProxy(k *v1alpha1.Karmada) bool {
	settings := k.Settings(v1alpha1.ComponentAPIServer)
	if settings == nil {
		return true
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(settings.ExtraArgs)), maps.Keys(settings.RepeatedArgs))
	return !slices.ContainsFunc(names, func(name string) bool {
		return strings.HasPrefix(name, "requestheader") || strings.HasPrefix(strings.ReplaceAll(name, "_", "-"), "proxy-client-")
	})
}

// Rotating reports whether the spec's rotation covers a root.
func (c *Credential) Rotating(k *v1alpha1.Karmada) bool {
	rotation := k.Spec.KeyRotation
	if rotation == nil || c.RotationKey == "" || c.RotationKey == v1alpha1.RotateEtcdCA && !hasDurableEtcd(k) {
		return false
	}
	return len(rotation.Keys) == 0 || slices.Contains(rotation.Keys, c.RotationKey)
}

func hasDurableEtcd(k *v1alpha1.Karmada) bool {
	if !hasLocalEtcd(k) || k.Settings(v1alpha1.ComponentEtcd) == nil {
		return false
	}
	data := k.Spec.Components.Etcd.Local.VolumeData
	return data != nil && (data.VolumeClaim != nil || data.HostPath != nil)
}
