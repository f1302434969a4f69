package plane

import "github.com/karmadagen/karmadagen/internal/flags"

func (p *Plane) scheduler() Program {
	own := pairs(
		"enable-scheduler-estimator", "true",
		"feature-gates", flags.Gates(p.Spec.FeatureGates, p.Spec.Components.KarmadaScheduler.FeatureGates),
	)
	return controller(10351, append(own, p.schedulingFlags()...))
}
