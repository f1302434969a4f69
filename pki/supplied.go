package pki

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/supplied"
)

// suppliedAuthority reads the user's own CA from the Secret that the spec names. It is nil if the spec names none.
func (p *plan) suppliedAuthority(r *root) (*generation, error) {
	ref := r.SuppliedBy(p.plane.Karmada)
	if ref == nil {
		return nil, nil
	}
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
	// cert-manager leaves the root out of tls.crt, and puts it in ca.crt. Its constraints count too.
	roots, _ := pemfile.Certificates(found.Data[credential.SuppliedCA])
	roots = slices.DeleteFunc(roots, func(c *x509.Certificate) bool { return !pemfile.SelfIssued(c) })
	last := len(a.Chain) - 1
	chain := append(a.Chain[:last], pemfile.Chain(a.Chain[last], roots)...)
	return &generation{key: a.Key, keyPEM: a.KeyPEM, chain: chain, foreign: true, replaced: true}, nil
}

// takeSupplied holds the user's CA against the live one, and takes its certificate if that was renewed.
func (p *plan) takeSupplied(r *root, given *generation) error {
	current := p.newest(r)
	switch {
	case given == current:
	case given == nil && current.foreign:
		p.warn(r.SuppliedAt.String(), "is not set, but the control plane runs on the custom CA %q, which stays in use and is not renewed: "+
			"name it again, or move to a generated CA with spec.keyRotation", current.chain[0].Subject.CommonName)
	case given == nil:
	case !sameAuthority(current, given):
		return p.replacedError(r)
	case isStale(given.chain[0], current.chain[0]):
		current.foreign = true
		p.warn(r.SuppliedAt.String(), "holds an older certificate of the CA than the control plane has, so it is not used: "+
			"supply the Secret as the cluster holds it")
	default:
		if !current.chain[0].Equal(given.chain[0]) {
			p.announceNewCertificate(r, current.chain[0])
		}
		current.replaced = !current.foreign || !slices.EqualFunc(current.chain, given.chain, (*x509.Certificate).Equal)
		current.chain, current.foreign = given.chain, true
	}
	return nil
}

func (p *plan) replacedError(r *root) error {
	how := fmt.Sprintf("to move to it with no outage, set spec.keyRotation to {id: A-NEW-ID, phase: Trust, keys: [%s]}", r.RotationKey)
	if p.phase(r) == v1alpha1.RotationSign {
		how = "supply the CA that this rotation began with, or step back to the phase Trust with it and then begin again under a new id"
	} else if r.Credential == credential.EtcdCA && p.plane.Etcd.Local.VolumeData.EmptyDir != nil {
		how = "supply the live CA: on an emptyDir etcd cannot restart, so its CA is not rotated"
	}
	return fmt.Errorf("%s: %w: the Secret %s has another key or subject than %s in %s, which every kubeconfig or client of it trusts; %s",
		r.SuppliedAt, ErrCAReplaced, r.SuppliedBy(p.plane.Karmada).Name, r.CertFile(), p.root.slot, how)
}

// sameAuthority holds for a CA and its renewal.
func sameAuthority(a, b *generation) bool {
	return a.key != nil && pemfile.Matches(a.chain[0], b.key) && bytes.Equal(a.chain[0].RawSubject, b.chain[0].RawSubject)
}

// isStale holds for a certificate from before another's renewal. One that was issued later for a shorter time is not.
func isStale(given, stored *x509.Certificate) bool {
	return given.NotAfter.Before(stored.NotAfter) && !given.NotBefore.After(stored.NotBefore) ||
		given.NotAfter.Equal(stored.NotAfter) && given.NotBefore.Before(stored.NotBefore)
}

func (p *plan) useForeign(r *root, g *generation) error {
	g.end = earliestEnd(g.chain)
	switch {
	case p.now.Before(g.end):
		p.renewBy(g.end)
	case g == p.newest(r):
		return fmt.Errorf("%s: the CA expired at %s: renew it, or move to another with spec.keyRotation", r.SuppliedAt, moment(g.end))
	case g == r.signer:
		// To refuse would bar the way out.
		p.warn(rotationPath, "the old %s expired at %s, and nothing that it signed works: go on to the phase Sign", r.CertFile(), moment(g.end))
	}
	return nil
}

func earliestEnd(chain []*x509.Certificate) time.Time {
	return slices.MinFunc(chain, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) }).NotAfter
}

// checkSeparateAuthorities refuses CAs that vouch for each other's clients. Any
// kubeconfig could then read etcd, or pass as the front proxy.
func (p *plan) checkSeparateAuthorities() error {
	for _, r := range p.roots {
		for _, other := range p.roots {
			if r != other && r.SuppliedBy(p.plane.Karmada) != nil && (r.isUnder(other) || other.isUnder(r)) {
				return field.Invalid(r.SuppliedAt.Child("name"), r.SuppliedBy(p.plane.Karmada).Name, fmt.Sprintf(
					"is the same CA as %s, or one issued the other, so the clients of one would pass as clients of both: give each its own CA",
					other.CertFile()))
			}
		}
	}
	return nil
}

// isUnder reports whether a key of another root is in one of r's chains, or signed the last link of one.
func (r *root) isUnder(other *root) bool {
	for _, g := range r.generations() {
		for _, above := range other.generations() {
			if len(g.chain) == 0 || len(above.chain) == 0 {
				continue
			}
			top := g.chain[len(g.chain)-1]
			inChain := slices.ContainsFunc(g.chain, func(link *x509.Certificate) bool { return pemfile.Matches(link, above.key) })
			if inChain || !pemfile.SelfIssued(top) && pemfile.Issued(above.chain[0], top) {
				return true
			}
		}
	}
	return false
}

// intermediates follow each leaf of a CA: its chain, short of a root.
func (g *generation) intermediates() []byte {
	return pemfile.EncodeCertificates(slices.DeleteFunc(slices.Clone(g.chain), pemfile.SelfIssued))
}

// warnOfEndingAuthorities names each CA of the user's that cuts a leaf's life short.
func (p *plan) warnOfEndingAuthorities() {
	for _, r := range p.roots {
		cutShort := func(l *leaf) bool { return l.issuer == r && !l.end.Before(r.signer.end) }
		if r.signer.foreign && r.signer == p.newest(r) && slices.ContainsFunc(p.leaves, cutShort) {
			p.warn(r.SuppliedAt.String(), "the CA expires at %s, and no renewal can take a leaf past that: renew the CA", moment(r.signer.end))
		}
	}
}

// permits catches a CA of the user's, or one above it, whose constraints rule out a leaf.
func (r *root) permits(cert *x509.Certificate) error {
	chain := r.signer.chain
	for _, usage := range cert.ExtKeyUsage {
		// The control plane's own programs trust the signer, and others may trust the top of the chain.
		for _, anchor := range slices.Compact([]int{0, len(chain) - 1}) {
			options := x509.VerifyOptions{
				Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool(), CurrentTime: cert.NotAfter, KeyUsages: []x509.ExtKeyUsage{usage},
			}
			options.Roots.AddCert(chain[anchor])
			for _, link := range chain[:anchor] {
				options.Intermediates.AddCert(link)
			}
			// An extension that Go does not know, above the signer, stops none of the control plane's programs.
			if _, err := cert.Verify(options); err != nil && (anchor == 0 || !errors.As(err, &x509.UnhandledCriticalExtension{})) {
				return fmt.Errorf("%s: clients would refuse the certificate of %s under this CA's constraints: %w",
					r.SuppliedAt, cert.Subject.CommonName, err)
			}
		}
	}
	return nil
}
