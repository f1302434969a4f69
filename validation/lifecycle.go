package validation

import (
	"math"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/workload"
	"github.com/karmadagen/karmadagen/naming"
)

// lifecycle checks how a program's pods start, stop and are replaced.
func (v *verdict) lifecycle(at *field.Path, program *plane.Program) {
	if program.Probes != nil {
		v.probes(at.Child("probes"), program)
	}
	if program.TerminationGracePeriodSeconds != nil {
		v.gracePeriod(at.Child("terminationGracePeriodSeconds"), program)
	}
	switch strategy := program.Strategy; {
	case strategy == nil:
	case program.Component == v1alpha1.ComponentEtcd:
		v.Refuse(at.Child("strategy"), "is for Deployments: etcd's members restart one at a time, which keeps their quorum; remove it")
	default:
		v.Strategy(at.Child("strategy"), strategy)
		if strategy.Type == appsv1.RecreateDeploymentStrategyType {
			v.Warn(at.Child("strategy", "type"), "stops all pods of %s before a new one starts. A server-side apply cannot switch "+
				"a live Deployment to it, but karmadagen apply can", program.Container)
		}
	}
}

func (v *verdict) gracePeriod(at *field.Path, program *plane.Program) {
	switch grace, listening := *program.TerminationGracePeriodSeconds, program.Shutdown().Listening; {
	case grace < 0:
		v.Range(at, grace, 0, math.MaxInt64)
	case grace == 0 && program.Component == v1alpha1.ComponentEtcd:
		v.Refuse(at, "of 0 lets a new pod start while the old one still writes the member's data: use 1 or more")
	case listening > 0 && float64(grace) <= listening.Seconds():
		v.Warn(at, "ends within the %s for which %s goes on listening, so it is killed with requests open: raise it",
			listening, program.Container)
	}
}

func (v *verdict) probes(at *field.Path, program *plane.Program) {
	startup, liveness, readiness := workload.Probes(program)
	v.Probe(at.Child("startup"), startup, true)
	v.Probe(at.Child("liveness"), liveness, true)
	v.Probe(at.Child("readiness"), readiness, false)

	const shortestStart, longestLag = 30, 60
	window := func(probe *corev1.Probe) int64 { return int64(probe.PeriodSeconds) * int64(probe.FailureThreshold) }
	if seconds := int64(startup.InitialDelaySeconds) + window(startup); seconds < shortestStart {
		v.Warn(at.Child("startup"), "kills %s unless it starts within %d seconds, which a busy node may never allow",
			program.Container, seconds)
	}
	if seconds := window(readiness); program.Component == v1alpha1.ComponentEtcd && seconds > longestLag {
		v.Refuse(at.Child("readiness"), "counts a failed member as ready for %d seconds, in which a rollout or a drain could stop "+
			"another and lose the quorum: keep periodSeconds times failureThreshold within %d", seconds, longestLag)
	}
}

func (v *verdict) nameResolution(at *field.Path, program *plane.Program) {
	if program.DNSConfig != nil {
		v.DNSConfig(at.Child("dnsConfig"), program.DNSConfig)
	}
	if len(program.HostAliases) == 0 {
		return
	}
	at = at.Child("hostAliases")
	v.HostAliases(at, program.HostAliases)
	members := "." + naming.Host(v.plane.Karmada, program.Name)
	for i, alias := range program.HostAliases {
		isMember := func(name string) bool { return strings.HasSuffix("."+name, members) }
		if program.Component == v1alpha1.ComponentEtcd && slices.ContainsFunc(alias.Hostnames, isMember) {
			v.Refuse(at.Index(i).Child("hostnames"),
				"pins a member's name to an address that changes with each pod, so the members would lose each other: remove it")
		}
	}
}
