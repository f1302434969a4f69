package pki

import (
	"bytes"
	"cmp"
	"crypto"
	"crypto/x509"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/record"
)

// root is a CA or the token key.
type root struct {
	*credential.Credential
	// signer signs. standby is trusted beside it during a rotation, and is nil otherwise.
	signer, standby *generation
	// stored are the generations that the Secret held, the signer first.
	stored []*generation
	// others are certificates that someone else added to a CA's file.
	others []*x509.Certificate
	// trustChanged means that a CA's file of trusted certificates has been rewritten.
	trustChanged bool
}

// generation is one key of a root, with its certificate if the root is a CA.
type generation struct {
	// key is nil until a new one is written.
	key    crypto.Signer
	keyPEM []byte
	// chain starts with the CA's own certificate.
	chain []*x509.Certificate
	// foreign marks a CA that is not ours to sign again.
	foreign bool
	// reason says why it is to be made, or its certificate signed. It is empty if it stays.
	reason Reason
	// replaced means that its chain is not the stored one.
	replaced bool
	// end is when the first certificate of the chain will expire.
	end time.Time
}

// chainFile holds the whole chain of a CA of the user's. That it exists marks the CA as theirs.
func chainFile(name string) string { return name + "-chain.crt" }

func (r *root) generations() []*generation {
	if r.standby == nil {
		return []*generation{r.signer}
	}
	return []*generation{r.signer, r.standby}
}

func (p *plan) decideRoot(row *credential.Credential) (*root, error) {
	r := &root{Credential: row}
	given, err := p.suppliedAuthority(r)
	if err != nil {
		return nil, err
	}
	if !p.mustExist(r) {
		if p.phase(r) == v1alpha1.RotationTrust {
			return nil, field.Invalid(field.NewPath(rotationPath, "keys"), r.RotationKey,
				"is new with this change, so there is no old key to replace: list only the other keys, or rotate after this change")
		}
		r.signer = cmp.Or(given, &generation{reason: ReasonNew})
	} else if err := p.loadRoot(r); err != nil {
		return nil, err
	} else if err := p.rotate(r, given); err != nil {
		return nil, err
	}
	if r.Kind == credential.TokenKey {
		return r, nil
	}
	if err := p.takeSupplied(r, given); err != nil {
		return nil, err
	}
	for _, g := range r.generations() {
		if err := p.decideAuthority(r, g); err != nil {
			return nil, err
		}
	}
	return r, p.checkOthers(r)
}

func (p *plan) mustExist(r *root) bool {
	if p.root.data[r.CertFile()] != nil || p.root.data[r.KeyFile()] != nil {
		return true
	}
	if r.CopiedTo != "" {
		// A root Secret that was made for an external etcd never had etcd's CA. Workloads that were applied
		// ahead of it show a local etcd, but name no such CA among their signers, and have no ready member.
		external, known := p.was.ExternalEtcd.From(record.Workloads, record.RootSecret)
		madeForExternal, _ := p.was.ExternalEtcd.From(record.RootSecret)
		_, signs := record.SignerIn(p.was.Signers, r.Credential)
		ahead := p.was.Recorded && madeForExternal && !signs && !p.was.EtcdIsUp
		ran := p.root.found != nil && !p.seeded && known && !external && !ahead
		return ran || p.secret(r.CopiedTo).found != nil
	}
	return p.root.found != nil && !p.seeded
}

// loadRoot reads what the root Secret holds.
func (p *plan) loadRoot(r *root) error {
	read := p.storedAuthority
	if r.Kind == credential.TokenKey {
		read = p.storedTokenKey
	}
	names := []string{r.Name}
	if _, held := p.root.data[r.StandbyName()+".key"]; held && p.isOver(r) {
		// A server-side apply leaves a key that another manager owns too.
		p.warn(rotationPath, "the Secret %s still holds %s.key, which is no longer used: if applying it does not remove that key, do so by hand",
			p.root.slot, r.StandbyName())
	} else if held {
		names = append(names, r.StandbyName())
	}
	for _, name := range names {
		g, err := read(r, name)
		if err != nil {
			return err
		}
		r.stored = append(r.stored, g)
	}
	if r.signer = r.stored[0]; len(r.stored) > 1 {
		r.standby = r.stored[1]
	}
	if r.Kind == credential.CA {
		r.others = p.otherCertificates(r)
	}
	return nil
}

func (w *writer) writeRoot(r *root) error {
	before := w.root.data[r.CertFile()]
	create, publish := w.signAuthority, w.writeAuthority
	if r.Kind == credential.TokenKey {
		create, publish = w.newTokenKey, w.writeTokenKey
	}
	for _, g := range r.generations() {
		if g.reason == "" {
			continue
		}
		if err := create(r, g); err != nil {
			return err
		}
	}
	if err := publish(r); err != nil {
		return err
	}
	r.trustChanged = before != nil && !bytes.Equal(before, w.root.data[r.CertFile()])
	if r.Credential == credential.EtcdCA && r.trustChanged {
		w.keys.EtcdTrustChanged = true
	}
	return nil
}

// lineage sets the key of a rotation apart from the one before it, even under one seed.
func (w *writer) lineage(r *root) []byte {
	if len(r.stored) == 0 {
		return nil
	}
	public, _ := x509.MarshalPKIXPublicKey(r.stored[0].key.Public()) // it was checked when it was read
	return append(public, w.plane.Spec.KeyRotation.ID...)
}
