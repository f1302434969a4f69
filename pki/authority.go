package pki

import (
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"time"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
)

func (p *plan) decideAuthority(r *root) error {
	if ref := r.SuppliedBy(p.plane.Karmada); ref != nil {
		return p.decideSupplied(r, ref)
	}
	if !p.mustExist(r) {
		r.signer = &generation{}
		p.sign(r.signer, ReasonNew)
		return nil
	}
	stored, err := p.storedAuthority(r)
	if err != nil {
		return err
	}
	r.signer = stored
	cert := stored.chain[0]
	if cert.CheckSignature(cert.SignatureAlgorithm, cert.RawTBSCertificate, cert.Signature) != nil {
		const why = "%s is not signed by its own key (if it is a custom CA, name it in %s again)"
		return p.damaged(fmt.Errorf(why, r.CertFile(), credential.RootCA.SuppliedAt), r.CertFile())
	}
	switch due := renewalTime(cert.NotBefore, cert.NotAfter); {
	case r.Credential == credential.RootCA && cert.Subject.CommonName != r.CommonName:
		p.warn(r.SuppliedAt.String(), "is not set, but the control plane runs on the custom CA %q, "+
			"which stays in use and is not renewed: name it again", cert.Subject.CommonName)
		return p.useForeign(r, stored)
	case p.now.Before(due):
		stored.end = cert.NotAfter
		p.renewBy(due)
		p.checkClock(p.root, r.CertFile(), cert)
	default:
		p.announceNewCertificate(r, cert.NotAfter.UTC().Format(time.DateOnly))
		p.sign(stored, p.age(cert))
	}
	return nil
}

func (p *plan) mustExist(r *root) bool {
	if r.CopiedTo == "" {
		return p.root.found != nil
	}
	// A root Secret that was made for an external etcd never had etcd's CA.
	return p.secret(r.CopiedTo).found != nil || p.root.data[r.CertFile()] != nil || p.root.data[r.KeyFile()] != nil
}

func (p *plan) storedAuthority(r *root) (*generation, error) {
	crt, key := r.CertFile(), r.KeyFile()
	a, err := pemfile.LoadAuthority(crt, p.root.data[crt], key, p.root.data[key])
	if err != nil {
		return nil, p.damaged(err, crt+" and "+key)
	}
	return &generation{key: a.Key, keyPEM: p.root.data[key], chain: a.Chain}, nil
}

// sign decides that a CA of ours gets a new certificate.
func (p *plan) sign(g *generation, reason Reason) {
	g.reason, g.end = reason, p.daysFromNow(caDays)
	p.renewBy(renewalTime(p.now.Add(-backdate), g.end))
}

// announceNewCertificate names those who go on trusting a CA's old certificate until it ends.
func (p *plan) announceNewCertificate(r *root, end string) {
	switch r.Credential {
	case credential.RootCA:
		p.warn("spec", "the root CA was signed again: before %s, apply the objects for the new API server, "+
			"and give the new ca.crt to those who hold kubeconfigs", end)
	case credential.EtcdCA:
		how := "one at a time"
		if p.plane.Etcd.Local.VolumeData.EmptyDir != nil {
			how = "by ending their processes; deleting a pod would lose its emptyDir"
		}
		p.warn("spec.components.etcd.local",
			"etcd's CA was signed again, and etcd reads it only at start: before %s, restart the members, %s", end, how)
	}
}

func (w *writer) writeAuthority(r *root) error {
	g := r.signer
	if g.reason != "" {
		if err := w.signAuthority(r, g); err != nil {
			return fmt.Errorf("signing %s: %w", r.CertFile(), err)
		}
		w.root.data[r.CertFile()] = pemfile.EncodeCertificate(g.chain[0].Raw)
		w.changed(w.root, r.CertFile(), g.reason)
	} else if r.SuppliedBy(w.plane.Karmada) != nil {
		// The signer alone is trusted. With its chain, anything under the same corporate root could log in.
		w.set(w.root, r.CertFile(), pemfile.EncodeCertificate(g.chain[0].Raw))
	}
	w.root.data[r.KeyFile()] = g.keyPEM
	return nil
}

func (w *writer) signAuthority(r *root, g *generation) error {
	template := &x509.Certificate{
		NotBefore: w.now.Add(-backdate), NotAfter: g.end,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	if g.key == nil {
		key, keyPEM, err := w.newKey(r.Name, w.root.data[r.CertFile()])
		if err != nil {
			return err
		}
		g.key, g.keyPEM = key, keyPEM
		template.Subject, template.SubjectKeyId = pkix.Name{CommonName: r.CommonName}, keyID(key)
	} else {
		// The same key and subject: old and new leaves verify under either certificate.
		old := g.chain[0]
		template.RawSubject, template.SubjectKeyId, template.DNSNames = old.RawSubject, old.SubjectKeyId, old.DNSNames
		if len(old.SubjectKeyId) == 0 {
			sum := sha256.Sum256(old.RawSubjectPublicKeyInfo)
			template.SubjectKeyId = sum[:20]
		}
	}
	template.SerialNumber = serial(g.keyPEM, w.now)
	// With no reader the signature is deterministic.
	der, err := x509.CreateCertificate(nil, template, template, g.key.Public(), g.key)
	if err != nil {
		return err
	}
	cert, err := x509.ParseCertificate(der)
	g.chain = []*x509.Certificate{cert}
	return err
}
