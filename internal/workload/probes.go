package workload

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// timing is how often a probe asks and how long it waits, in seconds, and how many failures in a row count.
type timing struct{ period, timeout, failures int32 }

var (
	// Five minutes to start, as a cold etcd may need. Each stage of an install waits for this probe, so it asks often.
	startupTiming  = timing{period: 1, timeout: 15, failures: 300}
	livenessTiming = timing{period: 10, timeout: 15, failures: 8}
	// The kubelet asks for readiness as soon as the startup probe passes. Where both ask the same, that answer is yes.
	readinessTiming = timing{period: 5, timeout: 15, failures: 3}
	// Elsewhere it may be no, and a long period would then keep a pod waiting that is ready.
	eagerReadinessTiming = timing{period: 1, timeout: 5, failures: 10}
)

// Probes are those of a program's container.
func Probes(program *plane.Program) (startup, liveness, readiness *corev1.Probe) {
	usual, given := readinessTiming, cmp.Or(program.Probes, &v1alpha1.Probes{})
	if program.Readiness != program.Liveness {
		usual = eagerReadinessTiming
	}
	return probe(program.Liveness, startupTiming, given.Startup), probe(program.Liveness, livenessTiming, given.Liveness),
		probe(program.Readiness, usual, given.Readiness)
}

func probe(p plane.Probe, usual timing, given *v1alpha1.ProbeTiming) *corev1.Probe {
	given = cmp.Or(given, &v1alpha1.ProbeTiming{})
	out := &corev1.Probe{
		InitialDelaySeconds: given.InitialDelaySeconds,
		PeriodSeconds:       cmp.Or(given.PeriodSeconds, usual.period),
		TimeoutSeconds:      cmp.Or(given.TimeoutSeconds, usual.timeout),
		SuccessThreshold:    cmp.Or(given.SuccessThreshold, 1),
		FailureThreshold:    cmp.Or(given.FailureThreshold, usual.failures),
	}
	port := intstr.FromInt32(p.Port)
	switch {
	case p.Path == "":
		out.TCPSocket = &corev1.TCPSocketAction{Port: port}
	case p.TLS:
		out.HTTPGet = &corev1.HTTPGetAction{Path: p.Path, Port: port, Scheme: corev1.URISchemeHTTPS}
	default:
		out.HTTPGet = &corev1.HTTPGetAction{Path: p.Path, Port: port, Scheme: corev1.URISchemeHTTP}
	}
	return out
}
