package plane

import (
	"slices"
	"strconv"
	"strings"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/release"
	"github.com/karmadagen/karmadagen/naming"
)

const (
	// EstimatorPort is where an estimator answers the scheduler and the descheduler.
	EstimatorPort = 10352

	// clusterLabel tells the estimators of one plane apart.
	clusterLabel = "karmadagen/cluster"
	memberDir    = "/etc/karmada/member"

	estimatorNamespaceFlag = "scheduler-estimator-service-namespace"
)

// describeEstimators gives a program for each entry of spec.schedulerEstimators.
func (p *Plane) describeEstimators() []Program {
	const healthPort = 10351
	programs := make([]Program, len(p.Spec.SchedulerEstimators))
	for i := range p.Spec.SchedulerEstimators {
		entry, c := &p.Spec.SchedulerEstimators[i], v1alpha1.ComponentSchedulerEstimator
		ref := entry.KubeconfigSecretRef
		programs[i] = Program{
			CommonSettings: &entry.CommonSettings,
			Component:      c,
			Path:           c.Path().Index(i),
			Name:           naming.Estimator(p.Karmada, entry.Cluster),
			Selector:       naming.Selector(p.Karmada, c),
			Managed: pairs(
				"cluster-name", entry.Cluster,
				"feature-gates", flags.Gates(p.Spec.FeatureGates, nil),
				"health-probe-bind-address", ":"+strconv.Itoa(healthPort),
				"kubeconfig", memberDir+"/"+ref.Key,
				"metrics-bind-address", ":8080",
				"v", "2",
			),
			Mounts: []Mount{{Volume: "member-kubeconfig", Path: memberDir, Secret: ref.Name, Keys: []string{ref.Key}}},
			Ports: []Port{
				{Name: "grpc", Number: EstimatorPort, Flag: "server-port", Service: EstimatorPort},
				metricsPort,
				{Name: "health", Number: healthPort, Flag: "health-probe-bind-address"},
			},
			Liveness: Probe{Port: healthPort, Path: "/healthz"},
			// /healthz answers at once, but the port opens only when the member has been read.
			Readiness:      Probe{Port: EstimatorPort},
			TolerateMaster: true,
		}
		programs[i].Selector[clusterLabel] = entry.Cluster
		p.finish(&programs[i], credential.Estimator(entry.Cluster))
	}
	return programs
}

// schedulingFlags are those that the scheduler and the descheduler share. With no
// estimators in the spec, they look where Karmada's add-on would put some.
func (p *Plane) schedulingFlags() flags.List {
	shared := pairs(
		"leader-elect-resource-namespace", naming.SystemNamespace,
		"scheduler-estimator-ca-file", fromTable,
		"scheduler-estimator-cert-file", fromTable,
		"scheduler-estimator-key-file", fromTable,
	)
	if len(p.Spec.SchedulerEstimators) == 0 {
		return shared
	}
	// Karmada joins the prefix and the cluster's name with a hyphen.
	prefix := strings.TrimSuffix(naming.Estimator(p.Karmada, ""), "-")
	return append(shared, pairs(estimatorNamespaceFlag, p.Namespace, "scheduler-estimator-service-prefix", prefix)...)
}

// NeedsEstimatorAliases reports whether a scheduler is of a release that cannot be told the estimators' namespace.
func (p *Plane) NeedsEstimatorAliases() bool {
	schedulers := []v1alpha1.Component{v1alpha1.ComponentScheduler, v1alpha1.ComponentDescheduler}
	return slices.ContainsFunc(schedulers, func(c v1alpha1.Component) bool {
		program := p.Program(c)
		return program != nil && p.Release(program).Lacks(release.Flag, estimatorNamespaceFlag)
	})
}

func (p *Plane) scheduler() Program {
	own := pairs(
		"enable-scheduler-estimator", "true",
		"feature-gates", flags.Gates(p.Spec.FeatureGates, p.Spec.Components.KarmadaScheduler.FeatureGates),
	)
	return controller(10351, append(own, p.schedulingFlags()...))
}

// descheduler gets no feature gates: it has no such flag.
func (p *Plane) descheduler() Program {
	return controller(10358, p.schedulingFlags())
}
