// Package bootstrap builds what goes inside the new API server to make it a
// Karmada: the system namespace, the CRDs, RBAC, the APIServices and the webhook
// configurations.
package bootstrap

import (
	"encoding/base64"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

// Object is any Kubernetes object.
type Object = interface {
	metav1.Object
	runtime.Object
}

type builder struct {
	plane     *plane.Plane
	managedBy string
	// ca is nil when the CA is not known.
	ca         []byte
	encodedCA  string
	webhookURL string
}

// Objects are in an order in which a plain apply succeeds before any of
// Karmada's components runs: the webhooks, which fail closed, come last.
func Objects(p *plane.Plane, managedBy string, ca []byte, crds []*unstructured.Unstructured) ([]Object, error) {
	b := builder{
		plane: p, managedBy: managedBy, ca: ca, encodedCA: base64.StdEncoding.EncodeToString(ca),
		webhookURL: "https://" + serviceHost(p, p.Program(v1alpha1.ComponentWebhook)) + ":443",
	}
	const fixed = 16
	objects := append(make([]Object, 0, fixed+len(crds)), &corev1.Namespace{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"},
		ObjectMeta: b.meta(naming.SystemNamespace),
	})
	objects, err := b.appendCRDs(objects, crds)
	if err != nil {
		return nil, err
	}
	return append(b.appendAPIServices(b.appendRBAC(objects)), b.mutatingWebhooks(), b.validatingWebhooks()), nil
}

// meta takes more labels as names and values in turn.
func (b builder) meta(name string, labels ...string) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Name: name, Labels: map[string]string{naming.LabelManagedBy: b.managedBy}}
	for i := 0; i < len(labels); i += 2 {
		meta.Labels[labels[i]] = labels[i+1]
	}
	return meta
}

// serviceHost is how karmada-apiserver's pod reaches a program, through its search path.
func serviceHost(p *plane.Plane, r *plane.Program) string { return r.Name + "." + p.Namespace + ".svc" }
