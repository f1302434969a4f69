package plane

// descheduler gets no feature gates: it has no such flag.
func (p *Plane) descheduler() Program {
	return controller(10358, p.schedulingFlags())
}
