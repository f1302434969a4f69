package pki

import (
	"bytes"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/pemfile"
)

// leaf is a certificate that the spec wants, and what becomes of it.
type leaf struct {
	*credential.Credential
	in     *secret
	issuer *root
	groups []string
	// hosts are normal, sorted and unique.
	hosts []string

	// stored is what the Secret holds. Only a kubeconfig has a server, a user and a CA.
	stored kubeconfig.Config
	// cert is the stored certificate, or nil if it is missing or damaged.
	cert *x509.Certificate
	// signed means that the issuer's signing key signed cert.
	signed bool
	// reason says why it is to be issued. It is empty if the stored one stays.
	reason Reason
	// end is when it will expire.
	end time.Time
}

func (p *plan) decideLeaf(row *credential.Credential) *leaf {
	l := &leaf{Credential: row, in: p.secret(row.Secret), issuer: p.rootOf(row.Issuer), groups: p.plane.Groups(row)}
	l.hosts = hostsOf(row, newNamer(p.plane, p.root.data))
	l.reason = p.judge(l, l.read())

	start, ca := p.now.Add(-backdate), l.issuer.signer
	if l.reason == "" {
		start, l.end = l.cert.NotBefore, l.cert.NotAfter
		p.checkClock(l.in, l.CertFile(), l.cert)
	} else if l.end = p.daysFromNow(p.leafDays()); l.end.After(ca.end) {
		l.end = ca.end
	}
	if l.end.Before(ca.end) {
		p.renewBy(renewalTime(start, l.end))
	}
	return l
}

// filesOf finds a leaf's certificate and key in its Secret's data.
func filesOf(row *credential.Credential, data map[string][]byte) kubeconfig.Config {
	if file := data[row.CertFile()]; row.Kind == credential.Kubeconfig && len(file) > 0 {
		return kubeconfig.Parse(file)
	}
	return kubeconfig.Config{Cert: data[row.CertFile()], Key: data[row.KeyFile()]}
}

// read fills in what the Secret holds, and returns the number of certificates in the leaf's file.
func (l *leaf) read() (certificates int) {
	l.stored = filesOf(l.Credential, l.in.data)
	certs, err := pemfile.Certificates(l.stored.Cert)
	if err != nil {
		return 0
	}
	if ca := l.issuer.signer; l.verified() {
		l.cert, l.signed = certs[0], true
	} else if key, err := pemfile.Key(l.stored.Key); err == nil && pemfile.Matches(certs[0], key) {
		l.cert, l.signed = certs[0], ca.key != nil && pemfile.Issued(ca.chain[0], certs[0])
	}
	return len(certs)
}

// verified reports whether an earlier render checked these very bytes, under the CA that still signs.
func (l *leaf) verified() bool {
	ca := l.issuer
	return l.in.verified && len(ca.stored) > 0 && ca.signer == ca.stored[0] && !ca.signer.replaced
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

// judge gives the first reason to replace a leaf, read from the certificate alone.
func (p *plan) judge(l *leaf, certificates int) Reason {
	cert, ca := l.cert, l.issuer.signer
	if len(l.in.data[l.CertFile()])+len(l.in.data[l.KeyFile()]) == 0 {
		return ReasonNew
	} else if cert == nil {
		return ReasonDamaged
	}
	chain := ca.intermediates()
	// A leaf that ends with its CA is as long as it can be. To renew it would loop.
	capped := cert.NotAfter.Equal(ca.end)
	excess := cert.NotAfter.Unix() - cert.NotBefore.Add(backdate).Unix() - p.leafDays()*day
	switch {
	case !l.signed, !bytes.HasSuffix(l.stored.Cert, chain), certificates > 1 && chain == nil:
		return ReasonIssuer
	case !capped && !p.now.Before(renewalTime(cert.NotBefore, cert.NotAfter)):
		return p.age(cert)
	case cert.Subject.CommonName != l.CommonName, !slices.Equal(cert.Subject.Organization, l.groups), !slices.Equal(names(cert), l.hosts):
		return ReasonNames
	case cert.IsCA, !slices.Equal(cert.ExtKeyUsage, l.Usages):
		return ReasonUsages
	case cert.NotAfter.After(ca.end), excess > day/2, excess < -day/2 && !capped:
		return ReasonValidity
	}
	return ""
}

func (w *writer) writeLeaf(l *leaf) error {
	cert, key := l.stored.Cert, l.stored.Key
	if l.reason != "" {
		var err error
		if cert, key, err = w.issue(l); err != nil {
			return err
		}
		w.changed(l.in, l.CertFile(), l.reason)
	}
	if l.Kind == credential.Kubeconfig {
		w.writeKubeconfig(l, cert, key)
	} else {
		l.in.data[l.CertFile()], l.in.data[l.KeyFile()] = cert, key
	}
	return nil
}

// issue returns a new certificate with a new key.
func (w *writer) issue(l *leaf) (certPEM, keyPEM []byte, err error) {
	key, keyPEM, err := w.newKey(l.Secret+"/"+l.Name, l.stored.Cert)
	if err != nil {
		return nil, nil, err
	}
	template := &x509.Certificate{
		SerialNumber:          serial(keyPEM, w.now),
		Subject:               pkix.Name{CommonName: l.CommonName, Organization: l.groups},
		NotBefore:             w.now.Add(-backdate),
		NotAfter:              l.end,
		KeyUsage:              x509.KeyUsageDigitalSignature,
		ExtKeyUsage:           l.Usages,
		BasicConstraintsValid: true,
	}
	for _, host := range l.hosts {
		if address, err := netip.ParseAddr(host); err == nil {
			template.IPAddresses = append(template.IPAddresses, address.AsSlice())
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	ca := l.issuer.signer
	der, err := x509.CreateCertificate(nil, template, ca.chain[0], key.Public(), ca.key)
	if err != nil {
		return nil, nil, fmt.Errorf("issuing the certificate of %s: %w", l.CommonName, err)
	}
	if ca.foreign && w.now.Before(l.end) {
		cert, err := x509.ParseCertificate(der)
		if err == nil {
			err = l.issuer.permits(cert)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return append(pemfile.EncodeCertificate(der), ca.intermediates()...), keyPEM, nil
}
