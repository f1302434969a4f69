package pki

import (
	"bytes"
	"crypto/x509"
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
	found, err := p.existing.Find(ref.Namespace, ref.Name)
	if err != nil {
		return nil, refuse(err)
	}
	if found == nil {
		const why = "the Secret %s/%s was not supplied, and no self-signed CA will stand in for it: add it to the existing Secrets"
		return nil, supplied.Missing(refuse(fmt.Errorf(why, ref.Namespace, ref.Name)))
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
		if !bytes.Equal(current.chain[0].SubjectKeyId, given.chain[0].SubjectKeyId) {
			p.warn(r.SuppliedAt.String(), "has a new key identifier, so its leaves are issued again, and clients that use OpenSSL "+
				"need the new %s at once", r.CertFile())
		}
		current.replaced = !current.foreign || !slices.EqualFunc(current.chain, given.chain, (*x509.Certificate).Equal)
		current.chain, current.foreign = given.chain, true
	}
	return nil
}

func (p *plan) replacedError(r *root) error {
	how := fmt.Sprintf("to move to it step by step, set spec.keyRotation to {id: A-NEW-ID, phase: Trust, keys: [%s]}", r.RotationKey)
	switch {
	case r.Credential == credential.EtcdCA && p.plane.Etcd.Local.VolumeData.EmptyDir != nil:
		how = "supply the live CA: on an emptyDir etcd cannot restart, so its CA is not rotated"
	case p.phase(r) == v1alpha1.RotationSign, p.rotationBefore.PhaseOf(r.RotationKey) == v1alpha1.RotationSign:
		how = "supply the CA that this rotation began with, or step back to the phase Trust with it and then begin again under a new id"
	case p.rotationBefore.UnderWay() && p.rotationBefore.IsAt(v1alpha1.RotationSign):
		how = "take this field out until the present rotation is at Retire, then put it back and rotate this CA under a new id"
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
	if top := g.chain[len(g.chain)-1]; g.replaced && r.Credential == credential.RootCA && !pemfile.SelfIssued(top) {
		p.warn(r.SuppliedAt.String(), "lacks the root above %q, without which clients that use OpenSSL, such as Python's, refuse the "+
			"API server: put it in that Secret's ca.crt", top.Subject.CommonName)
	}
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

// intermediates follow each leaf of a CA: its chain, short of a root.
func (g *generation) intermediates() []byte {
	return pemfile.EncodeCertificates(slices.DeleteFunc(slices.Clone(g.chain), pemfile.SelfIssued))
}

// withIssuers adds the CAs above the root's own to a bundle for people's clients. OpenSSL, and so Python, trusts no intermediate alone.
func (r *root) withIssuers(bundle []byte) []byte {
	for _, g := range r.generations() {
		bundle = slices.Concat(bundle, pemfile.EncodeCertificates(g.chain[1:]))
	}
	return bundle
}

// withChain is the file of a leaf that this CA signed.
func (g *generation) withChain(der []byte) []byte {
	return append(pemfile.EncodeCertificate(der), g.intermediates()...)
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
