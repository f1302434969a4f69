package plane

import "github.com/karmadagen/karmadagen/internal/flags"

func (p *Plane) aggregatedAPIServer() Program {
	gates := flags.Gates(p.Spec.FeatureGates, p.Spec.Components.KarmadaAggregatedAPIServer.FeatureGates)
	return p.withEtcd(aggregated("apiserver-cert", pairs("feature-gates", gates)))
}
