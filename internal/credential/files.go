package credential

import (
	"slices"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
)

// The ends of the Secrets' names.
const (
	RootSecret    = "cert"
	EtcdSecret    = "etcd-cert"
	WebhookSecret = "webhook-cert"
	AdminSecret   = "admin-config"
)

// KubeconfigKey is the key of a kubeconfig in its Secret.
const KubeconfigKey = "karmada.config"

// KubeconfigSecret is the end of the name of a component's kubeconfig Secret.
func KubeconfigSecret(c v1alpha1.Component) string { return component.Find(c).Suffix() + "-config" }

// CertFile is the key of a leaf's certificate, or of all the certificates that are trusted for a CA.
func (c *Credential) CertFile() string {
	if c.Kind == Kubeconfig {
		return KubeconfigKey
	}
	return c.Name + ".crt"
}

// KeyFile is the key of the private key. For a CA and the token key, that is the one that signs.
func (c *Credential) KeyFile() string {
	if c.Kind == Kubeconfig {
		return KubeconfigKey
	}
	return c.Name + ".key"
}

// SignerFile is the key of the one certificate that goes with KeyFile.
func (c *Credential) SignerFile(*v1alpha1.Karmada) string { return c.CertFile() }

// TrustFile is the key of what a verifier reads: a CA's certificates, or the keys that tokens may be signed with.
func (c *Credential) TrustFile(*v1alpha1.Karmada) string {
	if c.Kind == TokenKey {
		return c.KeyFile()
	}
	return c.CertFile()
}

// Keys lists what the credential's Secret must hold for it.
func (c *Credential) Keys(k *v1alpha1.Karmada) []string {
	keys := []string{c.TrustFile(k), c.KeyFile()}
	if c.Kind == CA {
		keys = append(keys, c.SignerFile(k))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
