package plane

import (
	"cmp"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/naming"
)

func (p *Plane) controllerManager() Program {
	settings := p.Spec.Components.KarmadaControllerManager
	return controller(10357, pairs(
		"cluster-status-update-frequency", "10s",
		"controllers", strings.Join(settings.Controllers, ","),
		"feature-gates", flags.Gates(p.Spec.FeatureGates, settings.FeatureGates),
		"leader-elect-resource-namespace", naming.SystemNamespace,
	))
}

// The volume that stands in for the image's /etc.
const (
	EtcVolume = "writable-etc"
	EtcDir    = "/etc"
	// PublicCADir is where Karmada's images keep the CAs that the links in /etc/ssl lead to.
	PublicCADir = "/usr/share/ca-certificates/mozilla"
)

// NeedsEtcVolume reports whether a program writes into /etc and could not
// otherwise. Cluster API discovery keeps each cluster's kubeconfig there.
func (p *Plane) NeedsEtcVolume(program *Program) bool {
	if program.Component != v1alpha1.ComponentControllerManager {
		return false
	}
	discovery, _ := program.Flags.Get("cluster-api-kubeconfig")
	mounted := slices.ContainsFunc(program.ExtraVolumeMounts, func(m corev1.VolumeMount) bool {
		return path.Join("/", m.MountPath) == EtcDir
	})
	if discovery == "" || mounted {
		return false
	}
	container := program.Security()
	user := cmp.Or(container.RunAsUser, p.PodSecurity(program).RunAsUser)
	readOnly := container.ReadOnlyRootFilesystem != nil && *container.ReadOnlyRootFilesystem
	// With no user named, the platform may assign one.
	return readOnly || user == nil || *user != 0
}
