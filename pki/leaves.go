package pki

import (
	"bytes"
	"crypto/x509"
	"slices"
	"strings"
	"time"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

// leaf is a certificate that the spec wants, and what becomes of it.
type leaf struct {
	*credential.Credential
	in     *secret
	issuer *root
	groups []string
	// hosts are normal, sorted and unique.
	hosts []string

	// parsed is nil until files is called.
	parsed *kubeconfig.Config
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
	l.hosts = hostsOf(p.plane, row, p.outside)
	l.reason = p.judge(l, l.read())

	start, ca := p.now.Add(-backdate), l.issuer.signer
	if l.cert != nil {
		p.checkClock(l.in, l.CertFile(), l.cert)
	}
	if l.reason == "" {
		start, l.end = l.cert.NotBefore, l.cert.NotAfter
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

// files are what the Secret holds. Only a kubeconfig has a server, a user and a CA.
func (l *leaf) files() kubeconfig.Config {
	if l.parsed == nil {
		l.parsed = new(filesOf(l.Credential, l.in.data))
	}
	return *l.parsed
}

// read finds the stored certificate, and reports whether the CA's chain follows it, and nothing else.
func (l *leaf) read() (chained bool) {
	if l.verified() && l.Kind == credential.Kubeconfig {
		l.cert, _ = x509.ParseCertificate(l.in.clientCert) // it parsed when it was verified
		l.signed = true
		return true
	}
	stored, ca := l.files(), l.issuer.signer
	certs, err := pemfile.Certificates(stored.Cert)
	if err != nil {
		return false
	}
	if l.verified() {
		l.cert, l.signed = certs[0], true
		return true
	}
	if key, err := pemfile.Key(stored.Key); err == nil && pemfile.Matches(certs[0], key) {
		l.cert, l.signed = certs[0], ca.key != nil && pemfile.Issued(ca.chain[0], certs[0])
	}
	chain := ca.intermediates()
	return bytes.HasSuffix(stored.Cert, chain) && (len(certs) == 1 || chain != nil)
}

// verified reports whether an earlier render checked these very bytes, under the CA that still signs.
func (l *leaf) verified() bool {
	ca := l.issuer
	return l.in.verified && len(ca.stored) > 0 && ca.signer == ca.stored[0] && !ca.signer.replaced
}

// judge gives the first reason to replace a leaf, read from the certificate alone.
func (p *plan) judge(l *leaf, chained bool) Reason {
	cert, ca := l.cert, l.issuer.signer
	if len(l.in.data[l.CertFile()])+len(l.in.data[l.KeyFile()]) == 0 {
		return ReasonNew
	} else if cert == nil {
		return ReasonDamaged
	}
	// A leaf that ends with its CA is as long as it can be. To renew it would loop.
	capped := cert.NotAfter.Equal(ca.end)
	excess := cert.NotAfter.Unix() - cert.NotBefore.Add(backdate).Unix() - p.leafDays()*day
	switch {
	// OpenSSL finds a leaf's CA by this identifier, which a renewal of the CA may change.
	case !l.signed, !chained, len(cert.AuthorityKeyId) > 0 && !bytes.Equal(cert.AuthorityKeyId, ca.chain[0].SubjectKeyId):
		return ReasonIssuer
	// A clock that is behind even the CA is more likely wrong than the one that issued the leaf.
	case p.now.Before(cert.NotBefore) && !p.now.Before(ca.chain[0].NotBefore):
		return ReasonValidity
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

// outsideHosts are the outside address's host, and those that the root Secret keeps from before.
func outsideHosts(p *plane.Plane, root map[string][]byte) []string {
	_, host, _ := endpoint.Server(p.Server()) // empty if there is none
	return append(strings.Fields(string(root[adoptedNames])), host)
}

// hostsOf lists the hosts that a certificate should have, in the form that names gives.
func hostsOf(p *plane.Plane, row *credential.Credential, outside []string) (hosts []string) {
	if row.Hosts == nil {
		return nil
	}
	for _, text := range row.Hosts(p.Karmada, credential.Names{Domain: naming.Domain(p.Karmada), Outside: outside}) {
		if host, _ := endpoint.SAN(text); host != "" {
			hosts = append(hosts, host)
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// names lists a certificate's host names and addresses, sorted.
func names(cert *x509.Certificate) []string {
	all := slices.Clone(cert.DNSNames)
	for _, address := range cert.IPAddresses {
		all = append(all, address.String())
	}
	slices.Sort(all)
	return slices.Compact(all)
}
