package plane

import (
	"slices"
	"strconv"

	"github.com/karmadagen/karmadagen/internal/flags"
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
