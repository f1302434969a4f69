package plane

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/naming"
)

// controller is what Karmada's controllers and its webhook have in common.
func controller(healthPort int32, own flags.List) Program {
	return Program{
		Managed: slices.Concat(pairs(
			"kubeconfig", kubeconfigFile,
			"health-probe-bind-address", ":"+strconv.Itoa(int(healthPort)),
			"metrics-bind-address", ":8080",
			"v", "2",
		), own),
		Ports:          []Port{metricsPort, {Name: "health", Number: healthPort, Flag: "health-probe-bind-address"}},
		Liveness:       Probe{Port: healthPort, Path: "/healthz"},
		Readiness:      Probe{Port: healthPort, Path: "/healthz"},
		TolerateMaster: true,
	}
}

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

func (p *Plane) webhook() Program {
	program := controller(8000, pairs(
		"bind-address", anyAddress,
		"cert-dir", fromTable,
		"feature-gates", flags.Gates(p.Spec.FeatureGates, nil),
		"secure-port", "8443",
	))
	program.Ports = append(program.Ports, securePort)
	// Its health port serves no check.
	program.Readiness = Probe{Port: securePort.Number, Path: "/readyz", TLS: true}
	program.Liveness = program.Readiness
	return program
}
