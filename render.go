package karmadagen

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/workload"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

// Object is any Kubernetes object. It satisfies controller-runtime's client.Object.
type Object = interface {
	metav1.Object
	runtime.Object
}

// Options are the inputs beside the spec.
type Options struct {
	// Now is the time of the render.
	Now time.Time
	// Seed is 32 random bytes, read only when a key is issued. Draw a fresh one for each call.
	Seed pki.Seed
	// Existing is what the cluster holds under the names of [naming.Secrets],
	// generated and referenced. Without the generated ones, the result is a new
	// control plane with a new CA: so stop if a read fails, and write Secrets by
	// create or by resource version, in order.
	Existing []corev1.Secret
	// Live is the control plane's other objects as the clusters hold them, with their
	// status, typed or unstructured, with etcd's claims and the ConfigMaps that its pods read. It is
	// optional, and counts for more than what the root Secret remembers.
	Live []Object
	// Old is the spec that was rendered last. It is optional. The change from it is
	// checked as [validation.ValidateUpdate] does.
	Old *v1alpha1.Karmada
	// OmitSecrets leaves out the Secrets, and needs no Seed and no Now. The
	// output is safe to commit.
	OmitSecrets bool
	// Adopt takes over the Secrets of Karmada's operator, or of another ManagedBy, and
	// [Writes] then replaces their other objects. Keep it set until every stage is written.
	Adopt bool
	// EtcdSteps says that the caller resizes and restores a local etcd, and grows its claims, with etcd.Next.
	// Such a change is then not refused: etcd is rendered as its StatefulSet in Live
	// runs it, and that StatefulSet is left out while the steps are changing it.
	EtcdSteps bool
	// Server is the API server's URL from outside the host cluster. It goes into
	// the administrator's kubeconfig and the serving certificate, and is remembered.
	// The spec's externalURL says the same.
	Server string
	// CRDs are Karmada's, from the bases folder of a release's crds.tar.gz.
	CRDs []*unstructured.Unstructured
	// ManagedBy is the managed-by label, which also marks Secrets as ours. The default is karmadagen.
	ManagedBy string
	// ManagerPods are the caller's own. Where the spec asks for NetworkPolicies,
	// those let them reach a local etcd's members and the API server.
	ManagerPods []networkingv1.NetworkPolicyPeer
	// Patch, unless it is nil, may change each object of both clusters before the checksums and
	// the stages are made. A change to a name, a selector, a Secret's data or the place
	// where a server stores is refused: the spec has fields for those, which are checked.
	Patch func(Object) error
}

// Manifests are a control plane.
type Manifests struct {
	// Host goes to the cluster that runs the pods, and Karmada into the new API
	// server. Each is in apply order, with TypeMeta set.
	Host, Karmada []Object
	// Warnings read "path: text".
	Warnings []string
	// Stages are Host and Karmada again, cut where one must wait. They leave out
	// Karmada while the API server has no replicas.
	Stages []Stage
	// Obsolete is what the control plane could own and now does not, in the order
	// in which to delete it. Delete only what exists and is yours, as [Writes] does.
	// Dropped estimators, CronJobs and roles are found in Options.Live and Old. It never
	// holds a claim, etcd's StatefulSet, the root Secret or a Secret that the spec names.
	Obsolete []Ref
	// KarmadaWarnings are those of Warnings that concern only the objects in Karmada.
	KarmadaWarnings []string
	// NewCA means that Existing had no root Secret, so that this is a new control plane.
	NewCA bool
	// EtcdChanging, with Options.EtcdSteps, means that etcd is not yet as the spec says.
	EtcdChanging bool
	// Changes say what was issued, and why.
	Changes []pki.Change
	// RenewAt is when to render again. It is zero with OmitSecrets.
	RenewAt time.Time
	// Rendered are Host and Karmada as Render gave them. By these, [Writes] tells an
	// object that you have replaced from the one that it replaces. Leave the list as it is.
	// It is exported because go-cmp panics on a struct with a hidden field.
	Rendered []Object
}

// Render validates a spec and builds its control plane. It refuses a change that
// would lose data, as far as Existing, Live and Old show what runs.
//
// An invalid spec, a refused change or an invalid referenced Secret gives an error
// for which apierrors.IsInvalid holds, with one cause for each fault. Someone else's
// object under one of the plane's names gives [pki.ErrNotOwned].
func Render(k *v1alpha1.Karmada, o Options) (*Manifests, error) {
	if err := workload.CheckManagerPods(o.ManagerPods); err != nil {
		return nil, err
	}
	spec, warnings, errs := validation.AcceptLive(k, validation.Live{
		Secrets: o.Existing, Objects: o.Live, Old: o.Old, Now: o.Now, Server: o.Server, ManagedBy: o.ManagedBy,
		OmitSecrets: o.OmitSecrets, Adopt: o.Adopt, EtcdSteps: o.EtcdSteps,
	})
	if len(errs) > 0 {
		return nil, rejection(k, errs)
	}
	m := &Manifests{Warnings: warnings}
	if err := m.build(spec, o); err != nil {
		return nil, refusal(k, err)
	}
	if err := m.finish(accepted.Open(spec), earlier(k, o.Old), o); err != nil {
		return nil, err
	}
	return m, nil
}
