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

// StandbyName starts the names of the files of a root's generation that does not sign.
func (c *Credential) StandbyName() string { return c.Name + "-standby" }

// During a rotation what signs and what is trusted differ, and these end the names of two more files.
const (
	// SignerSuffix marks the certificate of the CA that signs, for a program that exits on a bundle.
	SignerSuffix = "-signer.crt"
	// PublicSuffix marks the public keys that a token may be signed with.
	PublicSuffix = ".pub"
)

// SignerFile is the key of the one certificate that goes with KeyFile.
func (c *Credential) SignerFile(k *v1alpha1.Karmada) string {
	if c.Rotating(k) && slices.ContainsFunc(c.Uses, func(use Use) bool { return use.CertFlag != "" }) {
		return c.Name + SignerSuffix
	}
	return c.CertFile()
}

// TrustFile is the key of what a verifier reads: a CA's certificates, or the keys that tokens may be signed with.
func (c *Credential) TrustFile(k *v1alpha1.Karmada) string {
	switch {
	case c.Kind != TokenKey:
		return c.CertFile()
	case c.Rotating(k):
		return c.Name + PublicSuffix
	}
	return c.KeyFile()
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
