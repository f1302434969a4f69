package plane

func (p *Plane) search() Program {
	program := aggregated("k8s-certs", nil)
	// Search lists its own API through its own Service. An HTTP readiness or
	// startup probe would keep it out of that Service, and so never pass.
	program.Readiness = Probe{Port: securePort.Number}
	program.Startup = program.Readiness
	return p.withEtcd(program)
}
