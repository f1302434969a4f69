package pki

import (
	"crypto/x509"
	"fmt"
	"slices"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
)

// tally counts the certificates that a CA signed, and those that name another issuer.
type tally struct{ agree, disagree int }

// checkForStrayRoots refuses a CA that came from another install. One leaf from
// another CA is itself the stray, and is issued again. If no leaf is this CA's, then
// it is the CA that is wrong, and to go on would cut off all that trusts the live one.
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
