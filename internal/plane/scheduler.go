package plane

import (
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/naming"
)

var estimatorFlags = pairs(
	"leader-elect-resource-namespace", naming.SystemNamespace,
	"scheduler-estimator-ca-file", fromTable,
	"scheduler-estimator-cert-file", fromTable,
	"scheduler-estimator-key-file", fromTable,
)

func (p *Plane) scheduler() Program {
	own := pairs(
		"enable-scheduler-estimator", "true",
		"feature-gates", flags.Gates(p.Spec.FeatureGates, p.Spec.Components.KarmadaScheduler.FeatureGates),
	)
	return controller(10351, append(own, estimatorFlags...))
}
