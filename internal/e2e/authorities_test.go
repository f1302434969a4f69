//go:build linux

package e2e

import (
	"net/http"
	"os"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/pki"
)

func TestTheCertManagerExampleBoots(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	corporate := fixture.CA("corporate root", rsaKey())
	platform := corporate.Issue("platform intermediate", nil, fixture.AsCA)
	var secrets []corev1.Secret
	for _, certificate := range fixture.Must(v1alpha1.DecodeObjects(fixture.Must(os.ReadFile(exampleFile("cert-manager/certificates"))))) {
		spec := certificate.Object["spec"].(map[string]any)
		// cert-manager puts the chain in tls.crt, and the root alone in ca.crt.
		secret := fixture.TLS(spec["secretName"].(string), corporate, platform.Issue(spec["commonName"].(string), nil, fixture.AsCA))
		secret.Data["tls.crt"] = append(secret.Data["tls.crt"], platform.CertPEM()...)
		secret.Namespace = ns.name
		secrets = append(secrets, secret)
	}
	k := ns.own(example("cert-manager/karmada")[0])
	p := boot(ns, k, render(t, k, karmadagen.Options{Existing: secrets}).Host, core...)
	p.admin.store("first")
	for _, secret := range p.secrets {
		for _, cert := range pki.Inspect(&secret) {
			if cert.Subject == cert.Issuer && cert.Subject != corporate.Cert.Subject.String() {
				t.Errorf("%s/%s is self-signed", secret.Name, cert.Key)
			}
		}
	}

	// The administrator is under the same intermediate as etcd's clients, and is not one of them.
	config := p.etcd().config
	check(t, p.etcd().do("GET", "/version", nil, nil))
	config.Cert, config.Key = p.admin.config.Cert, p.admin.config.Key
	if connect(t, config).do("GET", "/version", nil, nil) == nil {
		t.Error("etcd takes the administrator's certificate")
	}
}

func TestAPublicCertificateIsServedForItsNameAlone(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	const name = "karmada.example.com"
	public, k := fixture.CA("public", nil), ns.own(example("public-certificate")[0])
	ns.apply(new(fixture.TLS("karmada-example-com", public, public.Issue(name, nil, fixture.Names(name)))))
	p := boot(ns, k, render(t, k, karmadagen.Options{}).Host, core...)

	for host, ca := range map[string][]byte{name: public.CertPEM(), "agents." + name: p.admin.config.CA} {
		config := p.admin.config
		config.Server, config.CA = p.insideURL(), ca
		outside := connect(t, config)
		outside.http.Transport.(*http.Transport).TLSClientConfig.ServerName = host
		outside.is("system:admin")
	}
}
