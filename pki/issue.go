package pki

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"net/netip"

	"github.com/karmadagen/karmadagen/internal/credential"
)

func (w *writer) writeLeaf(l *leaf) error {
	if l.reason == "" && l.Kind != credential.Kubeconfig {
		return nil
	}
	if l.reason == "" {
		l.in.clientCert = l.cert.Raw
		// A verified kubeconfig is as it should be, unless this render changes what it trusts.
		if !l.verified() || l.issuer.trustChanged {
			w.writeKubeconfig(l, l.files().Cert, l.files().Key)
		}
		return nil
	}
	der, key, err := w.issue(l)
	if err != nil {
		return err
	}
	w.changed(l.in, l.CertFile(), l.reason)
	if cert := l.issuer.signer.withChain(der); l.Kind == credential.Kubeconfig {
		l.in.clientCert = der
		w.writeKubeconfig(l, cert, key)
	} else {
		l.in.data[l.CertFile()], l.in.data[l.KeyFile()] = cert, key
	}
	return nil
}

// issue returns a new certificate with a new key.
func (w *writer) issue(l *leaf) (der, keyPEM []byte, err error) {
	key, keyPEM, err := w.newKey(l.Secret+"/"+l.Name, l.files().Cert)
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
	der, err = x509.CreateCertificate(nil, template, ca.chain[0], key.Public(), ca.key)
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
	return der, keyPEM, nil
}
