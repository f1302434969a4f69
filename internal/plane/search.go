package plane

func (p *Plane) search() Program {
	program := aggregated("k8s-certs", nil)
	// Search lists its own API through its own Service, and /readyz and /livez fail until that works. One
	// would keep it out of that Service, and the other would kill it while it waits for its APIService.
	program.Readiness = Probe{Port: securePort.Number}
	program.Liveness = program.Readiness
	return p.withEtcd(program)
}
