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

func (p *Plane) aggregatedAPIServer() Program {
	gates := flags.Gates(p.Spec.FeatureGates, p.Spec.Components.KarmadaAggregatedAPIServer.FeatureGates)
	return p.withEtcd(aggregated("apiserver-cert", pairs("feature-gates", gates)))
}

func (p *Plane) metricsAdapter() Program {
	program := aggregated("karmada-cert", pairs("client-ca-file", fromTable, "metrics-bind-address", ":8080"))
	program.Ports = append(program.Ports, metricsPort)
	program.TolerateMaster = true
	program.CPURequest = "100m"
	return program
}

func (p *Plane) search() Program {
	program := aggregated("k8s-certs", nil)
	// Search lists its own API through its own Service, and /readyz and /livez fail until that works. One
	// would keep it out of that Service, and the other would kill it while it waits for its APIService.
	program.Readiness = Probe{Port: securePort.Number}
	program.Liveness = program.Readiness
	return p.withEtcd(program)
}
