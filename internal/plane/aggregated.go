package plane

import (
	"slices"

	"github.com/karmadagen/karmadagen/internal/flags"
)

// securePort stands behind a Service's 443, which a non-root user cannot bind.
var securePort = Port{Name: "https", Number: 8443, Flag: "secure-port", Service: 443}

var aggregatedFlags = pairs(
	"audit-log-maxage", "0",
	"audit-log-maxbackup", "0",
	"audit-log-path", "-",
	"authentication-kubeconfig", kubeconfigFile,
	"authorization-kubeconfig", kubeconfigFile,
	"bind-address", anyAddress,
	"kubeconfig", kubeconfigFile,
	"secure-port", "8443",
	"tls-cert-file", fromTable,
	"tls-min-version", "VersionTLS13",
	"tls-private-key-file", fromTable,
)

// aggregated is what the servers behind karmada-apiserver have in common.
func aggregated(rootVolume string, own flags.List) Program {
	return Program{
		Managed:    slices.Concat(aggregatedFlags, own),
		RootVolume: rootVolume,
		Ports:      []Port{securePort},
		Liveness:   Probe{Port: securePort.Number, Path: livezWithoutEtcd, TLS: true},
		Readiness:  Probe{Port: securePort.Number, Path: "/readyz", TLS: true},
	}
}
