package karmadagen

import (
	"crypto/tls"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/health"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/validation"
)

// Evidence is what [Diagnose] goes by. The lists may hold a whole namespace.
type Evidence struct {
	// Now is the time at which certificates must be valid.
	Now time.Time
	// Secrets are those of the control plane's namespace.
	Secrets []corev1.Secret
	// Host holds that namespace's objects of ClusterHost.Kinds(), and its pods, Jobs and claims. Warning Events add detail.
	Host []Object
	// Karmada holds the CRDs and APIServices in the control plane's API server.
	Karmada []Object
	// KarmadaErr says why those could not be read.
	KarmadaErr error
	// Ask sends one HTTPS request to a pod: a POST of the JSON in body, or a GET if that is nil. url has
	// the pod's IP address. An error means that there was no answer. Ask should give up after some seconds.
	Ask func(pod *corev1.Pod, url string, login *tls.Config, body []byte) (status int, reply []byte, err error)
}

// Fault is the first cause for which a control plane does not work.
type Fault struct {
	// Reason is one word, such as ImagePull or DatabaseFull. Releases may add more.
	Reason string
	// Cause is a sentence for people.
	Cause string
	// Passing means that a good rollout may show this for a while, as when a workload does not exist yet.
	Passing bool
}

var passingReasons = []string{
	"NotInstalled", "NoQuorum", "Restoring", "EtcdChanging", "WorkloadMissing", "ScaledDown", "NotReady", "CouldNotAsk",
	"CRDsMissing", "APIServiceUnavailable", "BackupMissing",
}

// Diagnose gives the fault that karmadagen status would print, or nil for a healthy control plane.
// It looks from the bottom up, since a broken etcd also breaks all above it. An error means that the evidence is unusable.
func Diagnose(spec *validation.Spec, e Evidence) (*Fault, error) {
	switch {
	case accepted.Open(spec) == nil:
		return nil, accepted.ErrNotAccepted
	case e.Ask == nil || slices.ContainsFunc(slices.Concat(e.Host, e.Karmada), live.IsNil):
		return nil, errors.New("the evidence has no Ask, or an object that is nil")
	}
	seen := &health.Seen{Now: e.Now, KarmadaErr: e.KarmadaErr}
	seen.Secrets = slices.Clip(e.Secrets)
	for _, object := range e.Host {
		if err := seen.Add(object); err != nil {
			return nil, err
		}
	}
	for _, object := range e.Karmada {
		seen.Karmada = append(seen.Karmada, &unstructured.Unstructured{Object: live.Fields(object)})
	}
	report := health.Prober{Seen: seen, Spec: spec, Ask: e.Ask}.Examine()
	if report.Healthy {
		return nil, nil
	}
	return &Fault{Reason: report.Fault.Reason, Cause: report.Fault.Cause, Passing: slices.Contains(passingReasons, report.Fault.Reason)}, nil
}
