package validation_test

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/validation"
)

var (
	now    = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	ca     = fixture.CA("ca", nil)
	client = ca.Issue("client", nil)
)

func days(from, to int) fixture.Edit {
	return fixture.Valid(now.AddDate(0, 0, from), now.AddDate(0, 0, to))
}

func TestSuppliedSecrets(t *testing.T) {
	const (
		etcd     = `components: {etcd: {external: {endpoints: ["https://a:2379"], secretRef: {name: s}}}}`
		customCA = `customCertificate: {apiServerCACert: {name: s}}`
		volume   = `components: {karmadaWebhook: {extraVolumes: [{name: a, secret: {secretName: s, items: [{key: absent, path: a}]}}]}}`
	)
	with := func(key string, value []byte) corev1.Secret {
		secret := fixture.TLS("s", ca, client)
		secret.Data[key] = value
		return secret
	}
	holding := func(p fixture.Pair) corev1.Secret { return fixture.TLS("s", ca, p) }
	expiredCA := fixture.CA("old", nil, days(-9, -1))
	for _, tc := range []struct {
		spec            string
		secret          corev1.Secret
		refused, warned string
	}{
		{etcd, holding(client), "", ""},
		{etcd, fixture.Secret("unrelated", nil), "", ""},
		{etcd, holding(ca.Issue("any use", nil, fixture.Usages())), "", ""},
		{etcd, holding(fixture.CA("another", nil).Issue("client", nil)), "", ""},
		{etcd, with("ca.crt", append(expiredCA.CertPEM(), ca.CertPEM()...)), "", ""},
		{etcd, with("ca.crt", nil), "has no ca.crt", ""},
		{etcd, with("ca.crt", expiredCA.CertPEM()), "ca.crt in the Secret tenant-a/s expired", ""},
		{etcd, with("tls.crt", []byte("hunter2")), "holds no PEM certificate", ""},
		{etcd, with("tls.crt", base64.StdEncoding.AppendEncode(nil, client.CertPEM())), "once too often", ""},
		{etcd, with("tls.key", ca.KeyPEM()), "does not match", ""},
		{etcd, with("tls.key", pem.EncodeToMemory(&pem.Block{Type: "ENCRYPTED PRIVATE KEY"})), "passphrase", ""},
		{etcd, holding(ca.Issue("server", nil, fixture.Usages(x509.ExtKeyUsageServerAuth))), "clientAuth", ""},
		{etcd, holding(ca.Issue("expired", nil, days(-9, -1))), "expired", ""},
		{etcd, holding(ca.Issue("early", nil, days(1, 99))), "not valid before", ""},
		{etcd, holding(ca.Issue("soon", nil, days(-9, 5))), "", "expires soon"},
		{customCA, holding(ca), "", ""},
		{customCA, holding(client), "is not a CA", ""},
		{customCA, holding(expiredCA), "expired", ""},
		{customCA, holding(fixture.CA("edwards", ed25519.NewKeyFromSeed(make([]byte, 32)))), "neither RSA", ""},
		{customCA, with("tls.crt", ca.CertPEM()), "does not match", ""},
		{customCA, with("tls.key", nil), "has no tls.key", ""},
		{volume, holding(client), "has no absent", ""},
	} {
		warnings, errs := validation.ValidateSecrets(fixture.Spec(tc.spec), []corev1.Secret{tc.secret}, now)
		refused, warned := strings.Join(texts(errs), "\n"), strings.Join(warnings, "\n")
		if len(errs) > 1 || (refused == "") != (tc.refused == "") || (warned == "") != (tc.warned == "") ||
			!strings.Contains(refused, tc.refused) || !strings.Contains(warned, tc.warned) || strings.Contains(refused, "hunter2") {
			t.Errorf("want %q and %q, got %q and %q", tc.refused, tc.warned, refused, warned)
		}
	}
}

func TestInlineCredentialsAreDatedOnlyWithAClock(t *testing.T) {
	k, expired := fixture.Spec(external("a", "", "")), ca.Issue("expired", nil, days(-9, -1))
	e := k.ExternalEtcd()
	e.CAData, e.CertData, e.KeyData = ca.CertPEM(), expired.CertPEM(), expired.KeyPEM()
	warnings, errs := validation.Validate(k)
	_, undated := validation.ValidateSecrets(k, nil, time.Time{})
	_, dated := validation.ValidateSecrets(k, nil, now)
	if len(errs)+len(undated) > 0 || !about(warnings, "keyData") || len(dated) != 1 || !about(texts(dated), "certData") {
		t.Error(warnings, errs, undated, dated)
	}
}
