package apiserver

import (
	"cmp"
	"encoding/base64"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// object is any Kubernetes object.
type object = interface {
	metav1.Object
	runtime.Object
}

// Options are the inputs of [Registrations] beside the spec.
type Options struct {
	// CA is the root Secret's ca.crt. Without it the CA bundles are left empty.
	CA []byte
	// CRDs are Karmada's, from the bases folder of a release's crds.tar.gz.
	CRDs []*unstructured.Unstructured
	// ManagedBy is the managed-by label. The default is karmadagen.
	ManagedBy string
}

type builder struct {
	plane     *plane.Plane
	managedBy string
	// ca is nil when the CA is not known.
	ca         []byte
	encodedCA  string
	webhookURL string
}

// Registrations are what goes inside the new API server to make it a Karmada:
// the system namespace, the CRDs, RBAC, what pull mode needs, the APIServices and
// the webhook configurations. A plain apply in this order succeeds before any of
// Karmada's components runs, because the webhooks, which fail closed, come last.
func Registrations(s *validation.Spec, o Options) ([]interface {
	metav1.Object
	runtime.Object
}, error) {
	p := accepted.Plane(s)
	if p == nil {
		return nil, accepted.ErrNotAccepted
	}
	// Only certificates get through, so that a key pasted beside them never reaches Git.
	ca := pemfile.OnlyCertificates(o.CA)
	b := builder{
		plane: p, managedBy: cmp.Or(o.ManagedBy, naming.DefaultManagedBy), ca: ca, encodedCA: base64.StdEncoding.EncodeToString(ca),
		webhookURL: "https://" + serviceHost(p, p.Program(v1alpha1.ComponentWebhook)) + ":443",
	}
	objects, err := b.appendCRDs([]object{b.namespace(naming.SystemNamespace)}, o.CRDs)
	if err != nil {
		return nil, err
	}
	pullMode, err := b.pullMode()
	if err != nil {
		return nil, err
	}
	objects = slices.Concat(objects, b.userRoles(), b.componentRoles(), pullMode, b.estimatorAliases())
	return append(b.appendAPIServices(objects), b.mutatingWebhooks(), b.validatingWebhooks()), nil
}

// meta takes more labels as names and values in turn.
func (b builder) meta(name string, labels ...string) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Name: name, Labels: map[string]string{
		naming.LabelManagedBy: b.managedBy, record.LabelPlane: b.plane.Name, record.LabelManager: b.managedBy,
	}}
	for i := 0; i < len(labels); i += 2 {
		meta.Labels[labels[i]] = labels[i+1]
	}
	return meta
}

// namespace is never to be pruned, since all that users keep in it would go too.
func (b builder) namespace(name string) *corev1.Namespace {
	namespace := &corev1.Namespace{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}, ObjectMeta: b.meta(name)}
	namespace.Annotations = record.KeepFromPruning(nil)
	return namespace
}

// serviceHost is how karmada-apiserver's pod reaches a program, through its search path.
func serviceHost(p *plane.Plane, program *plane.Program) string {
	return program.Name + "." + p.Namespace + ".svc"
}
