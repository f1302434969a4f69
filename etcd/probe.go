package etcd

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// Probe is the two GET requests that check one member of an external etcd. The
// caller makes them, and gives the replies to [Probe.Verdict].
type Probe struct {
	Endpoint              string
	VersionURL, HealthURL string
}

// Probes lists one for each of httpEndpoints, or else endpoints. There are none with a local etcd.
func Probes(s *validation.Spec) []Probe {
	p := plane.Of(s)
	if p == nil || p.Etcd.Local != nil {
		return nil
	}
	urls := endpoint.List(p.ExternalEtcd().HTTPEndpoints)
	if len(urls) == 0 {
		urls = p.Etcd.Endpoints
	}
	probes := make([]Probe, len(urls))
	for i, u := range urls {
		probes[i] = Probe{Endpoint: u.String(), VersionURL: u.String() + "/version", HealthURL: u.String() + "/health"}
	}
	return probes
}

// TLSConfig holds the credentials that the API servers will show an external
// etcd. A Secret that the spec references must be in have.
func TLSConfig(s *validation.Spec, have []corev1.Secret) (*tls.Config, error) {
	p := plane.Of(s)
	if p == nil || p.Etcd.Local != nil {
		return nil, errors.New("the spec has no external etcd")
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if p.Etcd.Credentials == nil {
		return config, nil
	}
	e, source := p.ExternalEtcd(), "spec.components.etcd.external"
	ca, cert, key := e.CAData, e.CertData, e.KeyData
	_, inline := p.Secrets.Slot(naming.RoleInlineEtcd)
	if !inline {
		source += ".secretRef"
		secret, err := supplied.Find(have, p.Namespace, p.Namespace, e.SecretRef.Name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		if secret == nil {
			return nil, fmt.Errorf("%s: the Secret %s/%s was not supplied: add it to the existing Secrets", source, p.Namespace, e.SecretRef.Name)
		}
		ca, cert, key = secret.Data["ca.crt"], secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey]
	}
	if len(ca) > 0 || !inline {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(ca) {
			return nil, fmt.Errorf("%s: the CA is not a PEM certificate", source)
		}
	}
	if len(cert) > 0 || !inline {
		pair, err := tls.X509KeyPair(cert, key)
		if err != nil {
			return nil, fmt.Errorf("%s: the client certificate and key do not form a pair", source)
		}
		// As etcd's client does, show it even if the server asks for another CA's.
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, nil }
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
