package pki

import (
	"crypto/x509"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
)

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

// checkKeptLeaves refuses a CA of the user's that was renewed with constraints which rule out a live leaf.
func (p *plan) checkKeptLeaves() error {
	for _, l := range p.leaves {
		if l.reason == "" && l.issuer.signer.foreign && !l.verified() && p.now.Before(l.end) {
			if err := l.issuer.permits(l.cert); err != nil {
				return err
			}
		}
	}
	return nil
}

// tally counts the certificates that a CA signed, and those that name another issuer.
type tally struct{ agree, disagree int }

// checkForStrayRoots refuses a CA that came from another install. If the CA signed some of the
// stored leaves, the others are at fault, and are issued again. If it signed none, the CA is at
// fault, and using it would lock out all that trusts the live one.
func (p *plan) checkForStrayRoots() error {
	for _, r := range p.roots {
		if r.Kind != credential.CA || len(r.stored) == 0 {
			continue
		}
		// A whole root Secret from elsewhere brings its own leaves, so those outside it are also counted alone.
		var all, outside tally
		var witness string
		count := func(in *secret, key string, agrees bool) {
			all.add(agrees)
			if in != p.root {
				outside.add(agrees)
			}
			if !agrees {
				witness = in.slot.Name() + "/" + key
			}
		}
		for _, l := range p.leaves {
			if l.issuer != r || l.cert == nil {
				continue
			}
			if agrees := l.signed || r.hasIssued(l.cert); agrees || !r.isNamedBy(l.cert) {
				count(l.in, l.CertFile(), agrees)
			}
		}
		if copied := p.secret(r.CopiedTo); copied != nil && !copied.verified {
			if other, err := pemfile.LoadAuthority("", copied.data[r.CertFile()], "", copied.data[r.KeyFile()]); err == nil {
				count(copied, r.CertFile(), slices.ContainsFunc(r.stored, func(g *generation) bool { return pemfile.Matches(g.chain[0], other.Key) }))
			}
		}
		if all.agree == 0 && all.disagree > 0 || outside.agree == 0 && outside.disagree > 1 {
			return fmt.Errorf("%w: %s in the Secret %s is not the CA of %s, so it may be from another install or an old backup: "+
				"restore the one that the control plane runs on", ErrDamaged, r.CertFile(), p.root.slot, witness)
		}
	}
	return nil
}

func (t *tally) add(agrees bool) {
	if agrees {
		t.agree++
	} else {
		t.disagree++
	}
}

func (r *root) hasIssued(cert *x509.Certificate) bool {
	return slices.ContainsFunc(r.stored, func(g *generation) bool { return pemfile.Issued(g.chain[0], cert) })
}

// isNamedBy tells a damaged leaf from another CA's. A damaged one still carries
// this CA's key id, all but a byte or two, or has lost it.
func (r *root) isNamedBy(cert *x509.Certificate) bool {
	return slices.ContainsFunc(r.stored, func(g *generation) bool {
		id, named := g.chain[0].SubjectKeyId, cert.AuthorityKeyId
		if len(named) != len(id) || len(id) == 0 {
			return len(named) < len(id)
		}
		differing := 0
		for i := range id {
			if id[i] != named[i] {
				differing++
			}
		}
		return differing <= 2
	})
}
