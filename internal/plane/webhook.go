package plane

import "github.com/karmadagen/karmadagen/internal/flags"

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
