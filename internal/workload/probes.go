package workload

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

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

func addProbes(c *corev1.Container, program *plane.Program) {
	readiness := readinessTiming
	if program.Readiness != program.Liveness {
		readiness = eagerReadinessTiming
	}
	c.StartupProbe = probe(program.Liveness, startupTiming)
	c.LivenessProbe = probe(program.Liveness, livenessTiming)
	c.ReadinessProbe = probe(program.Readiness, readiness)
}

func probe(p plane.Probe, t timing) *corev1.Probe {
	out := &corev1.Probe{PeriodSeconds: t.period, FailureThreshold: t.failures, SuccessThreshold: 1, TimeoutSeconds: t.timeout}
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
