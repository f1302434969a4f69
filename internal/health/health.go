// Package health says whether a control plane works and, if not, what the first cause is.
// The causes are tried from the bottom up, since each hides those above it behind symptoms:
// certificates, etcd, the API server, the CRDs, the other programs, the APIServices and the backups.
package health

import (
	"cmp"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// Seen is what a caller has found out about one control plane. The lists may hold a whole namespace.
type Seen struct {
	Now time.Time
	// Observed holds etcd's member list, and the namespace's Secrets, pods and more.
	etcd.Observed
	Deployments []appsv1.Deployment
	// Events are the namespace's warnings. They only add detail, and may be missing.
	Events []corev1.Event

	// Statuses are the answers of etcd's members, by pod.
	Statuses map[string]MemberStatus
	// EtcdErr says why a member that runs could not be asked.
	EtcdErr error

	// Readyz is the API server's answer to /readyz?verbose, even if it is not ready.
	Readyz string
	// Karmada holds the CRDs and our objects in the API server, unless KarmadaErr says why they could not be read.
	Karmada    []*unstructured.Unstructured
	KarmadaErr error
}

// Fault is a cause, and what to do about it.
type Fault struct {
	// Reason is one word for programs, which stays the same while the details change.
	Reason string `json:"reason"`
	Cause  string `json:"cause"`
	Next   string `json:"next"`
}

func fault(reason, next, cause string, args ...any) *Fault {
	return &Fault{Reason: reason, Cause: fmt.Sprintf(cause, args...), Next: next}
}

// Report is what karmadagen status prints.
type Report struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Healthy   bool   `json:"healthy"`
	// Fault is the first cause, or nil.
	Fault     *Fault     `json:"fault,omitempty"`
	Workloads []Workload `json:"workloads,omitempty"`
	// Etcd is nil for an external one.
	Etcd        *Etcd        `json:"etcd,omitempty"`
	APIServices []APIService `json:"apiServices,omitempty"`
	RenewAt     time.Time    `json:"renewAt,omitzero"`
	// Rotation and Restore describe one that is under way.
	Rotation string   `json:"rotation,omitempty"`
	Restore  string   `json:"restore,omitempty"`
	Backups  []Backup `json:"backups,omitempty"`
}

// Workload counts the pods of one program.
type Workload struct {
	Name   string `json:"name"`
	Ready  int32  `json:"ready"`
	Wanted int32  `json:"wanted"`
}

// APIService is one of Karmada's aggregated APIs.
type APIService struct {
	Name      string `json:"name"`
	Available bool   `json:"available"`
}

// Backup is one of the spec's. LastGood is zero if none has succeeded.
type Backup struct {
	Name     string    `json:"name"`
	LastGood time.Time `json:"lastGood,omitzero"`
}

const runApply = "run karmadagen apply"

// checkup examines one control plane, and fills in its report.
type checkup struct {
	*Seen
	spec   *validation.Spec
	plane  *plane.Plane
	report Report
}

func newCheckup(spec *validation.Spec, seen *Seen) *checkup {
	p := accepted.Plane(spec)
	return &checkup{Seen: seen, spec: spec, plane: p, report: Report{Namespace: p.Namespace, Name: p.Name}}
}

// Check examines a control plane whose spec was accepted.
func Check(spec *validation.Spec, seen *Seen) Report {
	c := newCheckup(spec, seen)
	// Every part runs, since each also fills in the report.
	c.report.Fault = cmp.Or(c.installed(), c.certificates(), c.etcd(), c.apiServer(), c.crds(), c.programs(), c.apiServices(), c.backups())
	c.report.Healthy = c.report.Fault == nil
	return c.report
}

// Unread is the report of a control plane whose namespace could not be read.
func Unread(spec *validation.Spec, err error) Report {
	report := newCheckup(spec, nil).report
	report.Fault = fault("CouldNotAsk", "check the context, and your rights in that namespace", "%v", err)
	return report
}

// Explain gives the cause that keeps a workload's pods from being ready, or nil if they only need time.
func Explain(spec *validation.Spec, seen *Seen, workload string) *Fault {
	c := newCheckup(spec, seen)
	for i := range c.plane.Programs {
		if program := &c.plane.Programs[i]; program.Name == workload && (program.Component != v1alpha1.ComponentEtcd || !c.awaitsSnapshot()) {
			return c.podsOf(program)
		}
	}
	return nil
}

func (c *checkup) installed() *Fault {
	name := c.plane.SecretName(naming.RoleRoot)
	root := live.Named(c.Secrets, c.plane.Namespace, name)
	switch {
	case root == nil && c.workload(c.plane.Program(v1alpha1.ComponentAPIServer)) == nil:
		return fault("NotInstalled", "check the namespace and the context; for a new control plane, "+runApply+" --init",
			"the cluster has neither the Secret %s nor an API server of this control plane", name)
	case root == nil:
		return fault("RootSecretMissing", "restore that Secret from your backup, and restart no pod before then",
			"the Secret %s, which holds the CAs, does not exist", name)
	}
	if stored, err := record.Parse(root.Data[record.Key]); err == nil && stored.Keys.Rotation.UnderWay() {
		c.report.Rotation = fmt.Sprintf("%s is at the phase %s", stored.Keys.Rotation.ID, stored.Keys.Rotation.Phase)
	}
	return nil
}

// inNamespace gives kubectl's arguments for an object of the control plane.
func (c *checkup) inNamespace(object string) string { return "-n " + c.plane.Namespace + " " + object }

// Add sorts an object of the host cluster into its list. It ignores the kinds that have none.
func (s *Seen) Add(object live.Object) error {
	switch live.KindOf(object) {
	case "Secret":
		return add(&s.Secrets, object)
	case "ConfigMap":
		return add(&s.ConfigMaps, object)
	case "StatefulSet":
		return add(&s.StatefulSets, object)
	case "Deployment":
		return add(&s.Deployments, object)
	case "Pod":
		return add(&s.Pods, object)
	case "PersistentVolumeClaim":
		return add(&s.Claims, object)
	case "Job":
		return add(&s.Jobs, object)
	case "CronJob":
		return add(&s.CronJobs, object)
	case "StorageClass":
		return add(&s.StorageClasses, object)
	case "Event":
		return add(&s.Events, object)
	}
	return nil
}

func add[T any](list *[]T, object live.Object) error {
	typed, err := live.As[T](object)
	if err == nil {
		*list = append(*list, *typed)
	}
	return err
}
