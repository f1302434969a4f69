package pki_test

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

const custom = `customCertificate: {apiServerCACert: {name: ca}}`

func rsaKey() crypto.Signer { return fixture.Must(rsa.GenerateKey(rand.Reader, 2048)) }

func caSecret(key []byte, certs ...[]byte) corev1.Secret {
	return fixture.Secret("ca", map[string][]byte{"tls.crt": slices.Concat(certs...), "tls.key": key})
}

func TestCustomCAsInEveryForm(t *testing.T) {
	root := fixture.CA("corporate", nil)
	for _, key := range []crypto.Signer{rsaKey(), fixture.Must(ecdsa.GenerateKey(elliptic.P384(), rand.Reader))} {
		ca := root.Issue("team", key, fixture.AsCA)
		expired := root.Issue("team", key, fixture.AsCA, fixture.Valid(start.Add(-9*day), start.Add(-day)))
		for _, secret := range []corev1.Secret{
			caSecret(ca.KeyPEM(), ca.CertPEM(), root.CertPEM()),
			caSecret(ca.PKCS8(), root.CertPEM(), ca.CertPEM()),
			caSecret(bytes.ReplaceAll(ca.PKCS8(), []byte("PRIVATE"), []byte("EC PRIVATE")), expired.CertPEM(), ca.CertPEM()),
		} {
			c := installed(t, custom, secret)
			c.isSound()
			c.isSteady()
			if data := c.data("cert"); !bytes.Equal(data["ca.crt"], ca.CertPEM()) || !bytes.HasSuffix(data["apiserver.crt"], ca.CertPEM()) {
				t.Error("ca.crt is not the signer alone, or the leaf lacks its chain")
			}
			if key := c.data("cert")["ca.key"]; !bytes.Equal(key, ca.KeyPEM()) && !bytes.Equal(key, ca.PKCS8()) {
				t.Error("ca.key is mislabelled")
			}
			if !maps.EqualFunc(installed(t, custom, secret).data("cert"), c.data("cert"), bytes.Equal) {
				t.Error("equal inputs give other bytes")
			}
		}
	}
}

func TestACustomCAThatCannotBeUsed(t *testing.T) {
	newCluster(t, custom).fails(nil, "was not supplied")
	narrow := fixture.CA("narrow", nil, func(c *x509.Certificate) { c.PermittedDNSDomains = []string{"example.test"} })
	newCluster(t, custom, caSecret(narrow.KeyPEM(), narrow.CertPEM())).fails(nil, "constraints")

	other := fixture.CA("other", nil)
	c := installed(t, ``, caSecret(other.KeyPEM(), other.CertPEM()))
	c.spec = fixture.Spec(custom)
	c.fails(pki.ErrCAReplaced, "every kubeconfig")
}

func TestLeavesEndWithACustomCAUntilItIsRenewed(t *testing.T) {
	short := fixture.CA("team", nil, fixture.Valid(start.Add(-day), start.Add(90*day)))
	c := installed(t, custom, caSecret(short.KeyPEM(), short.CertPEM()))
	c.Now = start.Add(89 * day)
	if result := c.apply(); len(result.Changes) > 0 || len(result.Warnings) != 1 || !result.RenewAt.Equal(short.Cert.NotAfter) {
		t.Errorf("near the CA's end: %v, %v, %s", result.Changes, result.Warnings, result.RenewAt)
	}
	c.Now = start.Add(90 * day)
	c.fails(nil, "expired")

	long := fixture.CA("team", nil)
	c.Existing[0] = caSecret(long.KeyPEM(), long.CertPEM())
	result := c.apply()
	if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "has a new certificate") ||
		c.rootCert("apiserver.crt").NotAfter != c.Now.Add(365*day) {
		t.Errorf("after the CA's renewal: %v, %v", result.Changes, result.Warnings)
	}
	c.isSound()

	// Dropping the reference neither replaces the CA nor makes it ours to sign.
	c.spec, c.Now = fixture.Spec(``), start.AddDate(80, 0, 0)
	if result := c.apply(); !bytes.Equal(c.data("cert")["ca.crt"], long.CertPEM()) || !strings.Contains(result.Warnings[0], "stays in use") {
		t.Errorf("without the reference: %v", result.Warnings)
	}
}

func TestAdoption(t *testing.T) {
	theirs := fixture.OperatorSecrets(fixture.Spec(``), start.Add(-30*day), "192.0.2.7", rsaKey)
	c := newCluster(t, `components: {etcd: {local: {replicas: 3}}}`, slices.Clone(theirs)...)
	c.fails(pki.ErrNotOwned, "adopt it")
	c.Adopt = true
	c.fails(nil, "plaintextPeers")

	c.spec.Spec.Components.Etcd.Local.PlaintextPeers = true
	result := c.apply()
	if c.adminServer() != "https://192.0.2.7:30443" || !strings.Contains(fmt.Sprint(result.Warnings), "estimators") {
		t.Errorf("the outside address is %s, or the estimators are not mentioned: %v", c.adminServer(), result.Warnings)
	}
	for _, secret := range theirs {
		for key, value := range secret.Data {
			now := c.data(strings.TrimPrefix(secret.Name, "demo-karmada-"))[key]
			if len(now) == 0 || strings.Contains(key, "ca.") && !bytes.Equal(now, value) {
				t.Errorf("%s/%s was removed, or is a CA and changed", secret.Name, key)
			}
		}
	}
	if !bytes.Equal(c.data("cert")["sa.key"], theirs[0].Data["karmada.key"]) {
		t.Error("karmada.key is not the service-account key")
	}
	c.Adopt = false
	c.isSound()
	c.isSteady()

	// Years on, the RSA CA is signed again, and old kubeconfigs still find their name.
	c.Now = start.AddDate(8, 0, 0)
	c.apply()
	c.isSound()
	oldCA := fixture.Must(pemfile.Certificates(kubeconfig.Parse(theirs[len(theirs)-1].Data[naming.KubeconfigKey]).CA))[0]
	if serving := c.rootCert("apiserver.crt"); serving.VerifyHostname("192.0.2.7") != nil || !pemfile.Issued(oldCA, serving) {
		t.Errorf("an old kubeconfig would refuse %v", serving.IPAddresses)
	}
	if !bytes.Equal(c.data("cert")["etcd-server.crt"], c.data("etcd-cert")["etcd-server.crt"]) {
		t.Error("the root's copy of etcd's leaf went stale")
	}

	// An adoption that was cut off after the root goes on from there.
	resumed := newCluster(t, ``, append(fixture.Secrets(result.Secrets[:1]), theirs[1:]...)...)
	resumed.spec, resumed.Seed, resumed.Adopt = c.spec, pki.Seed{2}, true
	resumed.apply()
	resumed.isSound()
	if !bytes.Equal(resumed.data("cert")["sa.key"], theirs[0].Data["karmada.key"]) {
		t.Error("the resumed adoption lost the service-account key")
	}
}

func TestClientsThatUseOpenSSLGetARootAndAMatchingKeyIdentifier(t *testing.T) {
	root, key := fixture.CA("corporate", nil), fixture.Key("team")
	ca := root.Issue("team", key, fixture.AsCA)
	warnings := fmt.Sprint(newCluster(t, custom, caSecret(ca.KeyPEM(), ca.CertPEM())).apply().Warnings)
	if !strings.Contains(warnings, "lacks the root") {
		t.Errorf("an intermediate alone gives %s", warnings)
	}

	c := installed(t, custom, caSecret(ca.KeyPEM(), ca.CertPEM(), root.CertPEM()))
	spec, _, _ := validation.Accept(c.spec)
	issued := fixture.Must(pki.Kubeconfig(spec, pki.Identity{User: "ada"}, c.Options))
	for _, file := range [][]byte{issued, c.data("admin-config")[naming.KubeconfigKey]} {
		if !bytes.Equal(kubeconfig.Parse(file).CA, slices.Concat(ca.CertPEM(), root.CertPEM())) {
			t.Error("a person's kubeconfig lacks the root")
		}
	}

	renewed := root.Issue("team", key, fixture.AsCA, func(cert *x509.Certificate) { cert.SubjectKeyId = []byte("another identifier") })
	c.Existing[0] = caSecret(ca.KeyPEM(), renewed.CertPEM(), root.CertPEM())
	warnings = fmt.Sprint(c.apply().Warnings)
	if string(c.rootCert("apiserver.crt").AuthorityKeyId) != "another identifier" || !strings.Contains(warnings, "new key identifier") {
		t.Errorf("the leaves stay, or nobody is told: %s", warnings)
	}
	c.isSteady()
}

func TestAChainThatGainsItsRootIsAChange(t *testing.T) {
	root := fixture.CA("corporate", nil)
	ca := root.Issue("proxy", nil, fixture.AsCA)
	supplied := caSecret(ca.KeyPEM(), ca.CertPEM())
	c := installed(t, `customCertificate: {frontProxyCACert: {name: `+supplied.Name+`}}`, supplied)
	c.Existing[0] = caSecret(ca.KeyPEM(), ca.CertPEM(), root.CertPEM())
	if changes := fmt.Sprint(c.apply().Changes); !strings.Contains(changes, "front-proxy-ca-chain.crt") {
		t.Errorf("the changes are %s", changes)
	}
	c.isSteady()
}
