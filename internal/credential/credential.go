// Package credential is the table of a control plane's CAs, certificates and
// keys. A Secret's keys, a pod's mounts and the paths in its flags all derive
// from it, and pki issues what it lists.
package credential

import (
	"cmp"
	"crypto/x509"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// Kind says what a row stands for.
type Kind int

// The kinds.
const (
	// Leaf is a certificate and its key, as two files.
	Leaf Kind = iota
	// Kubeconfig is a client certificate and its key, inside a kubeconfig.
	Kubeconfig
	// CA signs leaves. It cannot be rebuilt.
	CA
	// TokenKey signs service-account tokens. It cannot be rebuilt.
	TokenKey
)

// Credential is one row of the table.
type Credential struct {
	Kind Kind
	// Name starts the names of its files. A kubeconfig has none.
	Name string
	// Secret is the end of its Secret's name, and CopiedTo that of a second Secret that repeats it.
	Secret, CopiedTo string
	// When says whether a spec has it. Nil means always.
	When func(*v1alpha1.Karmada) bool

	Issuer     *Credential
	CommonName string
	Groups     []string
	// Narrow means that it leaves its groups under least privilege.
	Narrow bool
	Usages []x509.ExtKeyUsage
	// Hosts lists the names and addresses in a serving certificate.
	Hosts func(*v1alpha1.Karmada, Names) []string

	// Component is the one that logs in with a kubeconfig.
	Component v1alpha1.Component
	// Uses say which programs read it, and through which flags.
	Uses []Use

	// RotationKey names a root in spec.keyRotation.keys.
	RotationKey v1alpha1.RotationKey
	// Supplied finds the user's own CA, and SuppliedAt is that field.
	Supplied   func(*v1alpha1.CustomCertificate) *v1alpha1.LocalSecretReference
	SuppliedAt *field.Path
}

// Names are what a certificate's hosts depend on, beside the spec's own fields.
type Names struct {
	// Domain is the host cluster's DNS domain.
	Domain string
	// Outside are the hosts under which the API server is reached from outside the host cluster.
	Outside []string
}

// Of lists the rows that a spec has, in the order of the table. The spec needs no defaults.
func Of(k *v1alpha1.Karmada) []*Credential {
	rows := make([]*Credential, 0, len(table))
	for _, c := range table {
		if c.When == nil || c.When(k) {
			rows = append(rows, c)
		}
	}
	return append(rows, estimators(k)...)
}

// SuppliedBy is a copy of the spec's reference to the user's own CA, with its namespace filled in, or nil.
func (c *Credential) SuppliedBy(k *v1alpha1.Karmada) *v1alpha1.LocalSecretReference {
	if c.Supplied == nil || k.Spec.CustomCertificate == nil {
		return nil
	}
	ref := c.Supplied(k.Spec.CustomCertificate).DeepCopy()
	if ref != nil {
		ref.Namespace = cmp.Or(ref.Namespace, k.Namespace)
	}
	return ref
}

// SuppliedCA is the key under which a user's Secret usually holds a CA's certificate.
const SuppliedCA = "ca.crt"

// InlineEtcd is the Secret data for an external etcd's credentials that the spec
// itself holds. It is nil if there are none, or if secretRef takes their place.
func InlineEtcd(k *v1alpha1.Karmada) map[string][]byte {
	e := k.ExternalEtcd()
	if e == nil || e.SecretRef != nil && e.SecretRef.Name != "" || len(e.CAData)+len(e.CertData)+len(e.KeyData) == 0 {
		return nil
	}
	data := map[string][]byte{}
	if len(e.CAData) > 0 {
		data[SuppliedCA] = e.CAData
	}
	if len(e.CertData)+len(e.KeyData) > 0 {
		data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey] = e.CertData, e.KeyData
	}
	return data
}
