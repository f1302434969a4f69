package validation_test

import (
	"crypto/x509"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/validation"
)

var (
	storeCA     = fixture.CA("store", nil)
	storeClient = storeCA.Issue("client", nil, fixture.Usages(x509.ExtKeyUsageClientAuth))
)

func onStore(fields string) *v1alpha1.Karmada {
	return fixture.Spec(`components: {etcd: {external: {endpoints: ["https://etcd.example.test:2379"], ` + fields + `}}}`)
}

func TestTheErrorSuggestsTheKeysThatThenWork(t *testing.T) {
	ca, cert, key, peer := storeCA.CertPEM(), storeClient.CertPEM(), storeClient.KeyPEM(), storeCA.Issue("peer", nil)
	for installer, tc := range map[string]struct {
		data map[string][]byte
		want string
	}{
		"Bitnami": {data: map[string][]byte{"ca.crt": ca, "cert.pem": cert, "key.pem": key},
			want: "{ca: ca.crt, cert: cert.pem, key: key.pem}"},
		"CoreOS": {
			data: map[string][]byte{"etcd-client-ca.crt": ca, "etcd-client.crt": cert, "etcd-client.key": key},
			want: "{ca: etcd-client-ca.crt, cert: etcd-client.crt, key: etcd-client.key}",
		},
		"kubeadm, with its whole folder": {
			data: map[string][]byte{
				"a.crt": peer.CertPEM(), "a.key": peer.KeyPEM(), "ca.crt": ca, "ca.key": storeCA.KeyPEM(),
				"other.crt":                 fixture.CA("other", nil).CertPEM(),
				"apiserver-etcd-client.crt": cert, "apiserver-etcd-client.key": key,
			},
			want: "{ca: ca.crt, cert: apiserver-etcd-client.crt, key: apiserver-etcd-client.key}",
		},
	} {
		have := []corev1.Secret{fixture.Secret("s", tc.data)}
		_, errs := validation.ValidateSecrets(onStore(`secretRef: {name: s}`), have, time.Time{})
		if !strings.Contains(fmt.Sprint(errs), "secretKeys: "+tc.want) {
			t.Errorf("%s: %v", installer, errs)
		}
		if _, errs := validation.ValidateSecrets(onStore(`secretRef: {name: s}, secretKeys: `+tc.want), have, time.Time{}); len(errs) > 0 {
			t.Errorf("%s, as suggested: %v", installer, errs)
		}
	}
}

func TestCredentialsInTwoObjectsAreChecked(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	expired := fixture.CA("expired", nil, fixture.Valid(now.AddDate(-2, 0, 0), now.AddDate(-1, 0, 0)))
	pair := func(name string, p fixture.Pair) corev1.Secret {
		return fixture.Secret(name, map[string][]byte{"tls.crt": p.CertPEM(), "tls.key": p.KeyPEM()})
	}
	weak := storeCA.Issue("weak", nil, func(c *x509.Certificate) { c.SignatureAlgorithm = x509.ECDSAWithSHA1 })
	secrets := []corev1.Secret{pair("client", storeClient), pair("authority", storeCA), pair("expired", expired), pair("weak", weak)}
	configMaps := []corev1.ConfigMap{{
		ObjectMeta: metav1.ObjectMeta{Namespace: fixture.Namespace, Name: "trust"},
		Data:       map[string]string{"ca.crt": string(storeCA.CertPEM()), "text": "no PEM"},
		BinaryData: map[string][]byte{"old": expired.CertPEM()},
	}}
	const client = `secretRef: {name: client}, `
	for fields, want := range map[string]string{
		client: "holds the CA in caRef",
		client + `caRef: {name: authority, key: tls.crt}`:        "",
		client + `caRef: {name: authority}`:                      "suggest caRef.key: tls.crt",
		client + `caRef: {name: expired, key: tls.crt}`:          "tls.crt in the Secret tenant-a/expired expired",
		`secretRef: {name: weak}, caRef: {name: absent}`:         "SHA-1",
		client + `caRef: {kind: ConfigMap, name: trust}`:         "",
		`caRef: {kind: ConfigMap, name: absent}`:                 "",
		`caRef: {kind: ConfigMap, name: trust, key: text}`:       "supply a PEM certificate",
		`caRef: {kind: ConfigMap, name: trust, key: old}`:        "old in the ConfigMap tenant-a/trust expired",
		`caRef: {kind: ConfigMap, name: trust, key: bundle.pem}`: "has no bundle.pem",
	} {
		_, errs := validation.ValidateSecrets(onStore(fields), secrets, now)
		_, more := validation.ValidateConfigMaps(onStore(fields), configMaps, now)
		if errs = append(errs, more...); (len(errs) == 0) != (want == "") || !strings.Contains(fmt.Sprint(errs), want) {
			t.Errorf("%s: want %q, got %v", fields, want, errs)
		}
	}
}

func TestTenantsOfOneEtcd(t *testing.T) {
	copied := fixture.TLS("copy", storeCA, storeCA.Issue("client", fixture.Key("another")))
	have := []corev1.Secret{fixture.TLS("a", storeCA, storeClient), copied, fixture.TLS("b", storeCA, storeCA.Issue("b", nil))}
	for fields, want := range map[string]struct{ bySpecs, bySecrets string }{
		`secretRef: {name: b}, compactionInterval: 300s`:            {},
		`secretRef: {name: b}, compactionInterval: 0s`:              {bySpecs: "[0s] and [5m0s]", bySecrets: "compactionInterval"},
		`secretRef: {name: a}`:                                      {bySpecs: "one client identity", bySecrets: "one client identity"},
		`secretRef: {name: copy}`:                                   {bySecrets: "items[1].spec.components.etcd.external.secretRef.name"},
		`secretRef: {name: a}, secretKeys: {cert: b.crt, key: b.k}`: {},
	} {
		fleet := []*v1alpha1.Karmada{onStore(`prefix: /a, secretRef: {name: a}`), onStore(`prefix: /b, ` + fields)}
		fleet[1].Name = "other"
		bySpecs, _ := validation.ValidateFleet(fleet)
		bySecrets, _ := validation.ValidateFleetSecrets(fleet, have)
		for wanted, got := range map[*string][]string{&want.bySpecs: bySpecs, &want.bySecrets: bySecrets} {
			if (len(got) == 0) != (*wanted == "") || !strings.Contains(fmt.Sprint(got), *wanted) {
				t.Errorf("%s: want %q, got %q", fields, *wanted, got)
			}
		}
	}
}

func TestTwoBackupsOfOneFile(t *testing.T) {
	const backup = `components: {etcd: {local: {backups: [{name: daily, schedule: "@daily", claimName: shared}]}}}`
	fleet := []*v1alpha1.Karmada{fixture.Spec(backup), fixture.Spec(backup)}
	fleet[1].Name = "other"
	if _, errs := validation.ValidateFleet(fleet); len(errs) != 1 || !strings.Contains(errs[0].Error(), "daily.db in the claim shared") {
		t.Errorf("got %v", errs)
	}
}
