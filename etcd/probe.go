package etcd

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/validation"
)

// Probe is the two GET requests that check one member of an external etcd. The
// caller makes them, and gives the replies to [Probe.Verdict].
type Probe struct {
	// Endpoint is the member's URL.
	Endpoint string
	// VersionURL and HealthURL are the two requests.
	VersionURL, HealthURL string
}

// Probes lists one for each of httpEndpoints, or else endpoints. There are none with a local etcd.
func Probes(s *validation.Spec) []Probe {
	p := accepted.Plane(s)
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

const externalPath = "spec.components.etcd.external"

var errNotExternal = errors.New("the spec has no external etcd")

// TLSConfig holds the credentials that the API servers show their etcd. The Secret
// that they come from, referenced or generated, must be in have. For a CA in a
// ConfigMap, use [TLSConfigWith].
func TLSConfig(s *validation.Spec, have []corev1.Secret) (*tls.Config, error) {
	return TLSConfigWith(s, have, nil)
}

// TLSConfigWith is [TLSConfig], and also takes the ConfigMap that caRef may name.
func TLSConfigWith(s *validation.Spec, secrets []corev1.Secret, configMaps []corev1.ConfigMap) (*tls.Config, error) {
	p := accepted.Plane(s)
	if p == nil {
		return nil, accepted.ErrNotAccepted
	}
	index := supplied.NewIndex(secrets, p.Namespace)
	config, files := &tls.Config{MinVersion: tls.VersionTLS12}, p.EtcdClientFiles()
	if files.CA != nil {
		ca, err := files.CA.Read(p.Namespace, index, configMaps)
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(ca) {
			return nil, fmt.Errorf("%s: the CA is not a PEM certificate", files.CA.At)
		}
	}
	if files.Cert == nil {
		return config, nil
	}
	cert, certErr := files.Cert.Read(p.Namespace, index, nil)
	key, keyErr := files.Key.Read(p.Namespace, index, nil)
	if err := cmp.Or(certErr, keyErr); err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(cert, key)
	if err != nil {
		return nil, fmt.Errorf("%s: the client certificate and key do not form a pair", files.Cert.At)
	}
	// As etcd's client does, show it even if the server asks for another CA's.
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, nil }
	config.Certificates = []tls.Certificate{pair}
	return config, nil
}
