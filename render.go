package karmadagen

import (
	"cmp"
	"errors"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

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
	// OmitSecrets leaves out the Secrets, and needs no Seed and no Now. The
	// output is safe to commit.
	OmitSecrets bool
	// Adopt takes over the Secrets of Karmada's operator.
	Adopt bool
	// Server is the API server's URL from outside the host cluster. It goes into
	// the administrator's kubeconfig and the serving certificate.
	Server string
	// CRDs are Karmada's, from the bases folder of a release's crds.tar.gz.
	CRDs []*unstructured.Unstructured
	// ManagedBy is the managed-by label, which also marks Secrets as ours. The default is karmadagen.
	ManagedBy string
}

// Manifests are a control plane.
type Manifests struct {
	// Host goes to the cluster that runs the pods, and Karmada into the new API
	// server. Each is in apply order, with TypeMeta set.
	Host, Karmada []Object
	// Warnings read "path: text". Those that start with "CRDs:" or "caBundle:"
	// concern only the objects in Karmada.
	Warnings []string
	// Changes say what was issued, and why.
	Changes []pki.Change
	// RenewAt is when to render again. It is zero with OmitSecrets.
	RenewAt time.Time
}

// Render validates a spec and builds its control plane. An invalid spec, or an
// invalid Secret that it references, gives an error for which
// apierrors.IsInvalid holds, with one cause for each fault.
func Render(k *v1alpha1.Karmada, o Options) (*Manifests, error) {
	spec, warnings, errs := validation.Accept(k)
	if k != nil && (len(o.Existing) > 0 || k.ExternalEtcd() != nil) {
		secretWarnings, secretErrs := validation.ValidateSecrets(k, o.Existing, o.Now)
		warnings, errs = append(warnings, secretWarnings...), append(errs, secretErrs...)
	}
	if len(errs) > 0 {
		return nil, invalid(k, errs)
	}
	o.ManagedBy = cmp.Or(o.ManagedBy, naming.DefaultManagedBy)
	secrets, err := renderSecrets(spec, o)
	if fault, ok := errors.AsType[*field.Error](err); ok {
		return nil, invalid(k, field.ErrorList{fault})
	} else if err != nil {
		return nil, err
	}

	known := knownSecrets{plane.Of(spec), secrets.Secrets, o.Existing}
	m := &Manifests{
		Host:     host(spec, known, o.ManagedBy),
		Warnings: append(warnings, secrets.Warnings...),
		Changes:  secrets.Changes,
		RenewAt:  secrets.RenewAt,
	}
	ca := known.rootCA()
	m.Karmada, err = apiserver.Registrations(spec, apiserver.Options{CA: ca, CRDs: o.CRDs, ManagedBy: o.ManagedBy})
	if err != nil {
		return nil, err
	}
	if len(o.CRDs) == 0 {
		m.Warnings = append(m.Warnings, "CRDs: Karmada's CRDs are missing, and its controllers do not start without them: pass those of the release")
	}
	if ca == nil {
		m.Warnings = append(m.Warnings, "caBundle: the CA is not known, so the webhooks and APIServices have no CA bundle and will fail: supply the root Secret, of which ca.crt is enough")
	}
	return m, nil
}

// invalid is apierrors.NewInvalid, but in linear time: that joins its errors in quadratic.
func invalid(k *v1alpha1.Karmada, errs field.ErrorList) error {
	name := ""
	if k != nil {
		name = k.Name
	}
	err := apierrors.NewInvalid(schema.GroupKind{Group: v1alpha1.Group, Kind: v1alpha1.Kind}, name, nil)
	status, faults := &err.ErrStatus, make([]string, len(errs))
	for i, fault := range errs {
		cause := metav1.StatusCause{Type: metav1.CauseType(fault.Type), Field: fault.Field, Message: fault.ErrorBody()}
		status.Details.Causes, faults[i] = append(status.Details.Causes, cause), cause.Field+": "+cause.Message
	}
	all := strings.Join(faults, ", ")
	if len(faults) > 1 {
		all = "[" + all + "]"
	}
	status.Message += ": " + all
	return err
}
