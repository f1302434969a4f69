package pki

import (
	"bytes"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/karmadagen/karmadagen/internal/pemfile"
)

const (
	// backdate lets a node whose clock is behind accept a fresh certificate.
	backdate = 10 * time.Minute
	// Lifetimes are counted in seconds: a time.Duration ends at 292 years.
	day = 24 * 60 * 60
)

// pair is a certificate and its key, in PEM.
type pair struct{ cert, key []byte }

// ensure keeps a leaf or issues it anew. name is its key in the Secret.
func (r *run) ensure(d *draft, name string, l leaf, old pair) (_ pair, issued bool, _ error) {
	ca := r.issuers[l.issuer]
	cert, reason := r.judge(l, old)
	if reason != "" {
		var err error
		if cert, old, err = r.issue(l, old.cert); err != nil {
			return pair{}, false, err
		}
		r.changed(d, name, reason)
	}
	r.checkClock(d, name, cert)
	if cert.NotAfter.Before(ca.end) {
		r.renewBy(renewalTime(cert))
	} else if ca.foreign && !ca.warned {
		ca.warned = true
		r.warn(customCAPath, "the CA expires at %s, and no renewal can take a leaf past that: renew the CA with the same key and subject", ca.end.UTC().Format(time.RFC3339))
	}
	return old, reason != "", nil
}

// judge gives the first reason to replace a leaf, read from the certificate alone.
func (r *run) judge(l leaf, old pair) (*x509.Certificate, Reason) {
	if len(old.cert) == 0 && len(old.key) == 0 {
		return nil, ReasonNew
	}
	certs, certErr := pemfile.Certificates(old.cert)
	key, keyErr := pemfile.Key(old.key)
	if certErr != nil || keyErr != nil || !pemfile.Matches(certs[0], key) {
		return nil, ReasonDamaged
	}
	cert, ca := certs[0], r.issuers[l.issuer]
	// A leaf that ends with its CA is as long as it can be. To renew it would loop.
	capped := cert.NotAfter.Equal(ca.end)
	excess := cert.NotAfter.Unix() - cert.NotBefore.Add(backdate).Unix() - r.leafDays()*day
	switch {
	case !pemfile.Issued(ca.cert, cert), !bytes.HasSuffix(old.cert, ca.chain), len(certs) > 1 && ca.chain == nil:
		return nil, ReasonIssuer
	case r.Now.After(cert.NotAfter), !capped && !r.Now.Before(renewalTime(cert)):
		return nil, r.age(cert)
	case cert.Subject.CommonName != l.commonName, !slices.Equal(cert.Subject.Organization, l.groups), !slices.Equal(names(cert), l.names):
		return nil, ReasonNames
	case cert.IsCA, !slices.Equal(cert.ExtKeyUsage, l.usages):
		return nil, ReasonUsages
	case cert.NotAfter.After(ca.end), excess > day/2, excess < -day/2 && !capped:
		return nil, ReasonValidity
	}
	return cert, ""
}

// issue returns a new leaf with a new key, and its template.
func (r *run) issue(l leaf, replaced []byte) (*x509.Certificate, pair, error) {
	role, ca := string(l.secret)+"/"+l.stem, r.issuers[l.issuer]
	key, keyPEM, err := r.newKey(role, replaced)
	if err != nil {
		return nil, pair{}, err
	}
	template := &x509.Certificate{
		SerialNumber:          r.serial(keyPEM),
		Subject:               pkix.Name{CommonName: l.commonName, Organization: l.groups},
		NotBefore:             r.Now.Add(-backdate),
		NotAfter:              r.daysFromNow(r.leafDays()),
		KeyUsage:              x509.KeyUsageDigitalSignature,
		ExtKeyUsage:           l.usages,
		BasicConstraintsValid: true,
	}
	if template.NotAfter.After(ca.end) {
		template.NotAfter = ca.end
	}
	for _, name := range l.names {
		if address, err := netip.ParseAddr(name); err == nil {
			template.IPAddresses = append(template.IPAddresses, address.AsSlice())
		} else {
			template.DNSNames = append(template.DNSNames, name)
		}
	}
	der, err := x509.CreateCertificate(nil, template, ca.cert, key.Public(), ca.key)
	if err == nil && ca.foreign {
		err = ca.permits(der, l.usages[0])
	}
	if err != nil {
		return nil, pair{}, fmt.Errorf("issuing the certificate of %s: %w", l.commonName, err)
	}
	return template, pair{append(pemfile.EncodeCertificate(der), ca.chain...), keyPEM}, nil
}

// permits catches a custom CA whose constraints rule out a leaf that it just signed.
func (ca *issuer) permits(der []byte, usage x509.ExtKeyUsage) error {
	cert, err := x509.ParseCertificate(der)
	if err != nil {
		return err
	}
	roots := x509.NewCertPool()
	roots.AddCert(ca.cert)
	if _, err := cert.Verify(x509.VerifyOptions{Roots: roots, CurrentTime: cert.NotAfter, KeyUsages: []x509.ExtKeyUsage{usage}}); err != nil {
		return fmt.Errorf("%s: clients would refuse it under this CA's constraints: %w", customCAPath, err)
	}
	return nil
}

func (r *run) checkClock(d *draft, name string, cert *x509.Certificate) {
	if r.Now.Before(cert.NotBefore) {
		r.warn("Now", "%s/%s is not valid before %s: either this clock is behind, or the one that issued it was ahead and the Secrets from before that must be restored", d.slot.Name(), name, cert.NotBefore.UTC().Format(time.RFC3339))
	}
}

func (r *run) age(cert *x509.Certificate) Reason {
	if r.Now.After(cert.NotAfter) {
		return ReasonExpired
	}
	return ReasonDue
}

func (r *run) leafDays() int64 { return int64(*r.plane.Spec.CustomCertificate.LeafCertValidityDays) }

func (r *run) daysFromNow(days int64) time.Time { return time.Unix(r.Now.Unix()+days*day, 0).UTC() }

// renewalTime is when two thirds of a certificate's life have passed.
func renewalTime(cert *x509.Certificate) time.Time {
	start, end := cert.NotBefore.Unix(), cert.NotAfter.Unix()
	return time.Unix(start+(end-start)*2/3, 0).UTC()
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
