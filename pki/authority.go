package pki

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
)

// storedAuthority reads one generation of a CA. name starts the names of its own files.
func (s *state) storedAuthority(r *root, name string) (*generation, error) {
	crt, key, data := r.CertFile(), name+".key", s.root.data
	a, err := pemfile.LoadAuthority(crt, data[crt], key, data[key])
	if err != nil {
		return nil, s.damaged(err, crt+" and "+key)
	}
	g, cert := &generation{key: a.Key, keyPEM: data[key], chain: a.Chain}, a.Chain[0]
	file, supplied := data[chainFile(name)]
	if certs, err := pemfile.Certificates(file); err == nil {
		g.chain = pemfile.Chain(cert, certs)
	}
	g.foreign = !issuedByUs(cert, g.keyPEM) && (supplied || !s.isTheOperators(r, cert))
	if supplied || s.root.verified || r.SuppliedBy(s.plane.Karmada) != nil {
		return g, nil
	}
	if cert.CheckSignature(cert.SignatureAlgorithm, cert.RawTBSCertificate, cert.Signature) != nil {
		return nil, s.damaged(fmt.Errorf("%s is not signed by its own key (if it is a custom CA, name it in %s again)", crt, r.SuppliedAt), crt)
	}
	return g, nil
}

// isTheOperators holds for a CA that Karmada's operator made: a bare root for ten
// years, which loses nothing when it is signed again.
func (s *state) isTheOperators(r *root, cert *x509.Certificate) bool {
	days := (cert.NotAfter.Unix() - cert.NotBefore.Unix()) / day
	unconstrained := cert.MaxPathLen < 0 && !slices.ContainsFunc(cert.Extensions, func(e pkix.Extension) bool {
		return !slices.Contains(plainExtensions, e.Id.String())
	})
	// A CA that an earlier render judged to be the user's has a chain file. So with a record and no such file, it may be the operator's.
	adopted := s.seeded || s.was.Adopted || s.was.Recorded
	tenYears := days >= caDays && days < caDays+5
	return adopted && unconstrained && tenYears && pemfile.SelfIssued(cert) && cert.Subject.String() == "CN="+r.CommonName
}

// plainExtensions are the subject's key id, key usage, alternative names, basic constraints and the authority's key id.
var plainExtensions = []string{"2.5.29.14", "2.5.29.15", "2.5.29.17", "2.5.29.19", "2.5.29.35"}

// otherCertificates are those in a CA's file that belong to none of its keys.
func (s *state) otherCertificates(r *root) []*x509.Certificate {
	file := s.root.data[r.CertFile()]
	if bytes.Count(file, []byte("-----BEGIN")) <= len(r.stored) {
		return nil
	}
	certs, _ := pemfile.Certificates(file) // it has been read once already
	return slices.DeleteFunc(certs, func(cert *x509.Certificate) bool {
		if slices.ContainsFunc(r.stored, func(g *generation) bool { return pemfile.Matches(cert, g.key) }) {
			return true
		}
		// The operator stores a custom CA's whole chain, and so lets in anything under the same corporate root.
		above := slices.ContainsFunc(r.signer.chain, cert.Equal) && s.root.fromOperator
		if above {
			s.warn(r.SuppliedAt.String(), "%s is cut down to the signing CA, so client certificates that %q issued no longer log in",
				r.CertFile(), cert.Subject.CommonName)
		}
		return above
	})
}

// checkOthers refuses a second certificate where a program would exit on it. Elsewhere it is kept.
func (p *plan) checkOthers(r *root) error {
	if len(r.others) == 0 || r.Credential != credential.RootCA {
		return nil
	}
	signing, _ := p.plane.Program(v1alpha1.ComponentKubeControllerManager).Flags.Get("cluster-signing-cert-file")
	if !strings.HasSuffix(signing, "/pki/"+r.CertFile()) {
		return nil
	}
	return fmt.Errorf("%w: in the Secret %s, %s also holds the certificate of %q, and kube-controller-manager exits on a second one: "+
		"take it out; to let another CA's clients in, mount a bundle of your own for the API server's client-ca-file",
		ErrDamaged, p.root.slot, r.CertFile(), r.others[0].Subject.CommonName)
}

// decideAuthority keeps a CA's certificate, or has it signed.
func (p *plan) decideAuthority(r *root, g *generation) error {
	if g.foreign {
		return p.useForeign(r, g)
	}
	if g.reason == "" {
		cert := g.chain[0]
		if due := renewalTime(cert.NotBefore, cert.NotAfter); p.now.Before(due) {
			g.end = cert.NotAfter
			p.renewBy(due)
			p.checkClock(p.root, r.CertFile(), cert)
			return nil
		}
		p.announceNewCertificate(r, cert)
		g.reason = p.age(cert)
	}
	g.end = p.daysFromNow(caDays)
	p.renewBy(renewalTime(p.now.Add(-backdate), g.end))
	return nil
}

// announceNewCertificate is for those who go on trusting a CA's old certificate until it ends.
func (p *plan) announceNewCertificate(r *root, old *x509.Certificate) {
	switch {
	case r.Credential == credential.RootCA:
		p.warn("spec", "the root CA has a new certificate: before %s, apply the objects for the new API server, "+
			"and give the new %s to those who hold kubeconfigs", old.NotAfter.UTC().Format(time.DateOnly), r.CertFile())
	case r.Credential == credential.EtcdCA && p.plane.Etcd.Local.VolumeData.EmptyDir != nil:
		p.keys.RestartEtcdBy = old.NotAfter.UTC()
	}
}

// remindOfEtcdsRestart warns at every render until the old CA expires, since nothing shows whether etcd was restarted.
func (p *plan) remindOfEtcdsRestart() {
	by := p.keys.RestartEtcdBy
	if by.IsZero() || p.plane.Etcd.Local == nil || p.now.After(by) && p.rootOf(credential.EtcdCA).signer.reason == "" {
		return
	}
	p.warn(v1alpha1.ComponentEtcd.Path().String(), "etcd's CA has a new certificate, which etcd reads only at start, and on an emptyDir "+
		"no render restarts it: before %s, restart the members by ending their processes; deleting a pod would lose its data",
		by.Format(time.DateOnly))
}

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
