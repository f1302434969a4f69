package pki

import (
	"fmt"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
)

// checkForStrayRoots refuses a root Secret that belongs to another install. One
// kubeconfig that trusts another CA is damaged itself. If all of them do, it is
// the root Secret that is wrong.
func (p *plan) checkForStrayRoots() error {
	var agree, disagree int
	ca := p.rootOf(credential.RootCA).signer
	for _, l := range p.leaves {
		if trusted, err := pemfile.Certificates(l.stored.CA); err == nil && pemfile.Matches(trusted[0], ca.key) {
			agree++
		} else if err == nil {
			disagree++
		}
	}
	if agree == 0 && disagree > 1 {
		return fmt.Errorf("%w: every surviving kubeconfig trusts another CA than ca.crt in the Secret %s, which may be from another install: "+
			"restore the right one, or, to move to this CA, delete the other generated Secrets", ErrDamaged, p.root.slot)
	}
	return nil
}
