package pki

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"slices"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
)

func (w *writer) writeAuthority(r *root) error {
	// A CA of the user's is trusted without its chain, which would let in anything under the same corporate root.
	var trusted []byte
	for _, g := range r.generations() {
		trusted = append(trusted, pemfile.EncodeCertificates(g.chain[:1])...)
	}
	trusted = append(trusted, pemfile.EncodeCertificates(r.others)...)
	if stored := w.root.data[r.CertFile()]; !bytes.Equal(stored, trusted) && !bytes.Equal(pemfile.OnlyCertificates(stored), trusted) {
		reason := ReasonUpdated
		if stored == nil {
			reason = ReasonNew
		} else if r.signer != r.stored[0] || len(r.generations()) != len(r.stored) || r.standby != nil && !slices.Contains(r.stored, r.standby) {
			reason = ReasonRotated
		}
		w.root.data[r.CertFile()] = trusted
		w.changed(w.root, r.CertFile(), cmp.Or(r.signer.reason, reason))
	}
	w.storeGeneration(r.Name, r.signer)
	w.storeGeneration(r.StandbyName(), r.standby)
	w.writeDerived(r.Name+credential.SignerSuffix, r.SignerFile(w.plane.Karmada), func() []byte {
		return pemfile.EncodeCertificates(r.signer.chain[:1])
	})
	return nil
}

// storeGeneration writes a generation's own files, or removes them if g is nil.
func (w *writer) storeGeneration(name string, g *generation) {
	delete(w.root.data, name+".key")
	delete(w.root.data, chainFile(name))
	if g != nil {
		w.root.data[name+".key"] = g.keyPEM
	}
	if g != nil && g.foreign {
		w.root.data[chainFile(name)] = pemfile.EncodeCertificates(g.chain)
	}
}

// writeDerived writes a file that pods mount only during a rotation. Once it exists
// it is kept up to date, since pods that have not restarted yet still mount it.
func (w *writer) writeDerived(key, mounted string, contents func() []byte) {
	if _, exists := w.root.data[key]; exists || key == mounted {
		w.set(w.root, key, contents())
	}
}

func (w *writer) signAuthority(r *root, g *generation) error {
	template := &x509.Certificate{
		NotBefore: w.now.Add(-backdate), NotAfter: g.end,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	if g.key == nil {
		key, keyPEM, err := w.newKey(r.Name, w.lineage(r))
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
	template.SerialNumber = serial(pemfile.TidyKey(g.keyPEM), w.now)
	// With no reader the signature is deterministic.
	der, err := x509.CreateCertificate(nil, template, template, g.key.Public(), g.key)
	if err != nil {
		return fmt.Errorf("signing %s: %w", r.CertFile(), err)
	}
	cert, err := x509.ParseCertificate(der)
	g.chain = []*x509.Certificate{cert}
	return err
}
