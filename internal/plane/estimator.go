package plane

func (p *Plane) describeEstimators() []Program { return nil }
