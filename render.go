package karmadagen

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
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
	// status, typed or unstructured, and the ConfigMaps that its pods read. It is
	// optional, and counts for more than what the root Secret remembers.
	Live []Object
	// Old is the spec that was rendered last. It is optional. The change from it is
	// checked as [validation.ValidateUpdate] does.
	Old *v1alpha1.Karmada
	// OmitSecrets leaves out the Secrets, and needs no Seed and no Now. The
	// output is safe to commit.
	OmitSecrets bool
	// Adopt takes over the Secrets of Karmada's operator, or of another ManagedBy.
	Adopt bool
	// EtcdSteps says that the caller resizes and restores a local etcd with etcd.Next.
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
}

// Render validates a spec and builds its control plane. It refuses a change that
// would lose data, as far as Existing, Live and Old show what runs.
//
// An invalid spec, a refused change or an invalid referenced Secret gives an error
// for which apierrors.IsInvalid holds, with one cause for each fault.
func Render(k *v1alpha1.Karmada, o Options) (*Manifests, error) {
	o.ManagedBy = cmp.Or(o.ManagedBy, naming.DefaultManagedBy)
	if err := plane.CheckManagerPods(o.ManagerPods); err != nil {
		return nil, err
	}
	if o.EtcdSteps {
		return renderBetweenSteps(k, o)
	}
	return render(k, o)
}

func render(k *v1alpha1.Karmada, o Options) (*Manifests, error) {
	checked, err := admit(k, o)
	if err != nil {
		return nil, refusal(k, err)
	}
	spec, p := checked.spec(), checked.plane
	secrets, err := renderSecrets(spec, o)
	if err != nil {
		return nil, refusal(k, err)
	}
	known := newKnowledge(p, secrets.Secrets, o.Existing, checked.live)
	checked.checkSigners(known)
	if len(checked.Errs) > 0 {
		return nil, invalid(k, checked.Errs)
	}
	m := &Manifests{
		Host:     host(spec, secrets.Secrets, o.ManagerPods),
		Warnings: append(checked.Warnings, secrets.Warnings...),
		Changes:  secrets.Changes,
		RenewAt:  secrets.RenewAt,
		NewCA:    !o.OmitSecrets && !checked.hasRoot,
	}
	known.stamp(m.Host, o.ManagedBy)

	ca := known.rootCA()
	m.Karmada, err = apiserver.Registrations(spec, apiserver.Options{CA: ca, CRDs: o.CRDs, ManagedBy: o.ManagedBy})
	if err != nil {
		return nil, err
	}
	m.KarmadaWarnings = p.CheckCRDs(o.CRDs)
	if len(o.CRDs) == 0 {
		m.KarmadaWarnings = append(m.KarmadaWarnings,
			"CRDs: Karmada's CRDs are missing, and its controllers do not start without them: pass those of the release")
	}
	if ca == nil {
		m.KarmadaWarnings = append(m.KarmadaWarnings, "caBundle: the CA is not known, so the webhooks and APIServices "+
			"have no CA bundle and will fail: supply the root Secret, of which ca.crt is enough")
	}
	var leftovers []string
	m.Obsolete, leftovers = findObsolete(p, m, checked.live, o)
	m.Stages, m.Warnings = stages(p, m, checked.live), slices.Concat(m.Warnings, leftovers, m.KarmadaWarnings)
	return m, nil
}

func renderSecrets(spec *validation.Spec, o Options) (*pki.Result, error) {
	options := pki.Options{Now: o.Now, Seed: o.Seed, Existing: o.Existing, Adopt: o.Adopt, ManagedBy: o.ManagedBy}
	if !o.OmitSecrets {
		return pki.Secrets(spec, options)
	}
	result := &pki.Result{}
	if len(o.Existing) > 0 {
		result.Warnings = pki.Check(spec, options)
	}
	err := plane.CheckManagedBy(o.ManagedBy)
	if err == nil && o.Adopt {
		err = plane.Of(spec).CheckAdoption()
	}
	return result, err
}
