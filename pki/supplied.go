package pki

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/supplied"
)

// suppliedAuthority reads the user's own CA from the Secret that the spec names.
func (p *plan) suppliedAuthority(r *root, ref *v1alpha1.LocalSecretReference) (*generation, error) {
	refuse := func(why error) error { return field.Invalid(r.SuppliedAt.Child("name"), ref.Name, why.Error()) }
	namespace := cmp.Or(ref.Namespace, p.plane.Namespace)
	found, err := p.existing.Find(namespace, ref.Name)
	if err != nil {
		return nil, refuse(err)
	}
	if found == nil {
		const why = "the Secret %s/%s was not supplied, and no self-signed CA will stand in for it: add it to the existing Secrets"
		return nil, supplied.Missing(refuse(fmt.Errorf(why, namespace, ref.Name)))
	}
	const crt, key = corev1.TLSCertKey, corev1.TLSPrivateKeyKey
	a, err := pemfile.LoadAuthority(crt, found.Data[crt], key, found.Data[key])
	if err != nil {
		return nil, refuse(err)
	}
	return &generation{key: a.Key, keyPEM: a.KeyPEM, chain: a.Chain}, nil
}

func (p *plan) decideSupplied(r *root, ref *v1alpha1.LocalSecretReference) error {
	given, err := p.suppliedAuthority(r, ref)
	if err != nil {
		return err
	}
	r.signer = given
	if p.root.found == nil {
		return p.useForeign(r, given)
	}
	live, err := p.storedAuthority(r)
	if err != nil {
		return err
	}
	if !sameAuthority(live, given) {
		return fmt.Errorf("%s: %w: %s has another key or subject than %s in %s, which every kubeconfig and member cluster trusts; "+
			"supply the live CA, or make a new control plane", r.SuppliedAt, ErrCAReplaced, ref.Name, r.CertFile(), p.root.slot)
	}
	if len(live.chain) > 1 {
		p.warn(r.SuppliedAt.String(),
			"%s is cut down to the signing CA, so client certificates that the CAs above it issued no longer log in", r.CertFile())
	}
	given.keyPEM = live.keyPEM
	return p.useForeign(r, given)
}

// sameAuthority holds for a CA and its renewal.
func sameAuthority(a, b *generation) bool {
	return pemfile.Matches(a.chain[0], b.key) && bytes.Equal(a.chain[0].RawSubject, b.chain[0].RawSubject)
}

func (p *plan) useForeign(r *root, g *generation) error {
	g.foreign = true
	g.end = slices.MinFunc(g.chain, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) }).NotAfter
	if !p.now.Before(g.end) {
		return fmt.Errorf("%s: the CA expired at %s: renew it with the same key and subject", r.SuppliedAt, moment(g.end))
	}
	p.renewBy(g.end)
	return nil
}

// intermediates follow each leaf of a CA: its chain, short of a root.
func (g *generation) intermediates() (file []byte) {
	for _, link := range g.chain {
		if !pemfile.SelfIssued(link) {
			file = append(file, pemfile.EncodeCertificate(link.Raw)...)
		}
	}
	return file
}

// warnOfEndingAuthorities names each CA of the user's that cuts a leaf's life short.
func (p *plan) warnOfEndingAuthorities() {
	for _, r := range p.roots {
		cutShort := func(l *leaf) bool { return l.issuer == r && !l.end.Before(r.signer.end) }
		if r.signer.foreign && slices.ContainsFunc(p.leaves, cutShort) {
			p.warn(r.SuppliedAt.String(),
				"the CA expires at %s, and no renewal can take a leaf past that: renew the CA with the same key and subject", moment(r.signer.end))
		}
	}
}

// permits catches a CA of the user's whose constraints rule out a leaf that it signed.
func (r *root) permits(cert *x509.Certificate) error {
	options := x509.VerifyOptions{Roots: x509.NewCertPool(), CurrentTime: cert.NotAfter, KeyUsages: cert.ExtKeyUsage[:1]}
	options.Roots.AddCert(r.signer.chain[0])
	if _, err := cert.Verify(options); err != nil {
		return fmt.Errorf("%s: clients would refuse it under this CA's constraints: %w", r.SuppliedAt, err)
	}
	return nil
}
