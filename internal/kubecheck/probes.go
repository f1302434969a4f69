package kubecheck

import (
	"cmp"
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func (c *Checker) probes(at *field.Path, container *corev1.Container) {
	c.Probe(at.Child("livenessProbe"), container.LivenessProbe, true)
	c.Probe(at.Child("startupProbe"), container.StartupProbe, true)
	c.Probe(at.Child("readinessProbe"), container.ReadinessProbe, false)
	if l := container.Lifecycle; l != nil {
		c.hook(at.Child("lifecycle", "postStart"), l.PostStart)
		c.hook(at.Child("lifecycle", "preStop"), l.PreStop)
		if l.StopSignal != nil {
			c.Refuse(at.Child("lifecycle", "stopSignal"), "needs the pod's os field, which a spec cannot set: remove it")
		}
	}
}

// Probe checks one that may be nil. restarts means that it is no readiness probe.
func (c *Checker) Probe(at *field.Path, p *corev1.Probe, restarts bool) {
	if p == nil {
		return
	}
	c.exactlyOne(at, "exec, httpGet, tcpSocket and grpc", p.Exec != nil, p.HTTPGet != nil, p.TCPSocket != nil, p.GRPC != nil)
	c.actions(at, p.Exec, p.HTTPGet, p.TCPSocket)
	if p.GRPC != nil {
		c.port(at.Child("grpc", "port"), intstr.FromInt32(p.GRPC.Port))
	}
	c.Range(at.Child("initialDelaySeconds"), int64(p.InitialDelaySeconds), 0, math.MaxInt32)
	c.Range(at.Child("timeoutSeconds"), int64(p.TimeoutSeconds), 0, math.MaxInt32)
	c.Range(at.Child("periodSeconds"), int64(p.PeriodSeconds), 0, math.MaxInt32)
	c.Range(at.Child("failureThreshold"), int64(p.FailureThreshold), 0, math.MaxInt32)
	if restarts {
		c.Range(at.Child("successThreshold"), int64(p.SuccessThreshold), 0, 1)
		optionalRange(c, at.Child("terminationGracePeriodSeconds"), p.TerminationGracePeriodSeconds, 1, math.MaxInt64)
		return
	}
	c.Range(at.Child("successThreshold"), int64(p.SuccessThreshold), 0, math.MaxInt32)
	if p.TerminationGracePeriodSeconds != nil {
		c.Refuse(at.Child("terminationGracePeriodSeconds"), "has no meaning on a readiness probe: remove it")
	}
}

func (c *Checker) hook(at *field.Path, h *corev1.LifecycleHandler) {
	if h == nil {
		return
	}
	c.exactlyOne(at, "exec, httpGet, tcpSocket and sleep", h.Exec != nil, h.HTTPGet != nil, h.TCPSocket != nil, h.Sleep != nil)
	c.actions(at, h.Exec, h.HTTPGet, h.TCPSocket)
	if h.Sleep != nil {
		grace := cmp.Or(c.GracePeriod, new(int64(corev1.DefaultTerminationGracePeriodSeconds)))
		c.Range(at.Child("sleep", "seconds"), h.Sleep.Seconds, 0, *grace)
	}
}

func (c *Checker) actions(at *field.Path, exec *corev1.ExecAction, get *corev1.HTTPGetAction, tcp *corev1.TCPSocketAction) {
	if exec != nil && len(exec.Command) == 0 {
		c.Add(field.Required(at.Child("exec", "command"), "set it"))
	}
	if tcp != nil {
		c.port(at.Child("tcpSocket", "port"), tcp.Port)
	}
	if get != nil {
		at := at.Child("httpGet")
		c.port(at.Child("port"), get.Port)
		OneOf(c, at.Child("scheme"), get.Scheme, "", corev1.URISchemeHTTP, corev1.URISchemeHTTPS)
		for i, header := range get.HTTPHeaders {
			if len(validation.IsHTTPHeaderName(header.Name)) > 0 {
				c.Refuse(at.Child("httpHeaders").Index(i).Child("name"), "must be letters, digits and hyphens")
			}
		}
	}
}

func (c *Checker) port(at *field.Path, port intstr.IntOrString) {
	if port.Type == intstr.Int {
		c.Range(at, int64(port.IntVal), 1, math.MaxUint16)
	} else {
		c.Format(at, port.StrVal, validation.IsValidPortName)
	}
}
