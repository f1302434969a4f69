package plane

import (
	"strings"

	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/naming"
)

func (p *Plane) controllerManager() Program {
	settings := p.Spec.Components.KarmadaControllerManager
	return controller(10357, pairs(
		"cluster-status-update-frequency", "10s",
		"controllers", strings.Join(settings.Controllers, ","),
		"feature-gates", flags.Gates(p.Spec.FeatureGates, settings.FeatureGates),
		"leader-elect-resource-namespace", naming.SystemNamespace,
	))
}
