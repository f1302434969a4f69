package etcd_test

import (
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/validation"
)

const secure = `endpoints: ["https://a:2379"], `

func TestEveryFileThatAFlagNamesIsMountedAndRead(t *testing.T) {
	ca := fixture.CA("ca", nil)
	client := ca.Issue("client", nil)
	secrets := []corev1.Secret{
		fixture.Secret("s", map[string][]byte{
			"root": ca.CertPEM(), "tls.crt": client.CertPEM(), "tls.key": client.KeyPEM(),
			"both": append(client.CertPEM(), client.KeyPEM()...),
		}),
		fixture.TLS("authority", ca, ca),
	}
	configMaps := []corev1.ConfigMap{{ObjectMeta: metav1.ObjectMeta{Name: "s"}, Data: map[string]string{"ca.crt": string(ca.CertPEM())}}}
	for fields, want := range map[string]string{
		`secretRef: {name: s}, secretKeys: {ca: root, cert: both, key: both}`: "s/root s/both s/both",
		`secretRef: {name: s}, caRef: {name: authority, key: tls.crt}`:        "authority/tls.crt s/tls.crt s/tls.key",
		`secretRef: {name: s}, caRef: {name: s, key: root}`:                   "s/root s/tls.crt s/tls.key",
		`secretRef: {name: s}, caRef: {kind: ConfigMap, name: s}`:             "ConfigMap:s/ca.crt s/tls.crt s/tls.key",
		`caRef: {kind: ConfigMap, name: s}`:                                   "ConfigMap:s/ca.crt",
	} {
		spec := accept(t, `external: {`+secure+fields+`}`)
		wiring, sources := etcd.Client(spec), map[string]string{}
		for i, volume := range wiring.Volumes {
			var name string
			var items []corev1.KeyToPath
			if volume.Secret != nil {
				name, items = volume.Secret.SecretName, volume.Secret.Items
			} else {
				name, items = "ConfigMap:"+volume.ConfigMap.Name, volume.ConfigMap.Items
			}
			for _, item := range items {
				sources[wiring.VolumeMounts[i].MountPath+"/"+item.Path] += name + "/" + item.Key
			}
		}
		var got []string
		for _, arg := range wiring.Args[1:] {
			_, file, _ := strings.Cut(arg, "=")
			got = append(got, sources[file])
		}
		if strings.Join(got, " ") != want || len(sources) != len(slices.Compact(got)) {
			t.Errorf("%s mounts %v for %v", fields, sources, wiring.Args)
		}
		config, err := etcd.TLSConfigWith(spec, secrets, configMaps)
		if err != nil || config.RootCAs == nil || len(config.Certificates) != strings.Count(fields, "secretRef") {
			t.Errorf("%s gives %v", fields, err)
		}
		if _, err := etcd.TLSConfig(spec, secrets); (err != nil) != strings.Contains(fields, "ConfigMap") {
			t.Errorf("without the ConfigMap, %s gives %v", fields, err)
		}
	}
}

func TestGrants(t *testing.T) {
	ca := fixture.CA("ca", nil)
	grant := func(commonName, external, others string) (etcd.Grant, error) {
		k := fixture.Spec(`components: {etcd: {external: {` + secure + external + `}}, ` + others + `}`)
		spec, _, _ := validation.Accept(k)
		return etcd.Grants(spec, []corev1.Secret{fixture.Secret("s", map[string][]byte{"tls.crt": ca.Issue(commonName, nil).CertPEM()})})
	}
	const tenant = `secretRef: {name: s}, prefix: "tenants//$a/", `
	got, err := grant("blue", tenant+`compactionInterval: "0"`, `karmadaSearch: {extraArgs: {etcd-prefix: /search}}`)
	if err != nil || got.User != "blue" || got.Role != "blue" || !slices.Equal(got.Prefixes, []string{"/search/", "/tenants/$a/"}) ||
		len(got.Warnings) > 0 {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, _ := grant("blue", tenant, ``); len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], "compactionInterval: ") {
		t.Errorf("got %+v", got)
	}
	for want, given := range map[string][2]string{
		"names root":        {"root", tenant},
		"no printable":      {"a\nb", tenant},
		"common name":       {"", tenant},
		"root of the key":   {"blue", `secretRef: {name: s}, prefix: /`},
		"was not supplied":  {"blue", `secretRef: {name: other}`},
		"secretRef: is not": {"blue", `caRef: {name: s}`},
	} {
		if _, err := grant(given[0], given[1], ``); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestVerdictsOnReleasesAndReplies(t *testing.T) {
	healthy := etcd.Reply{Status: 200, Body: []byte(`{"health":"true"}`)}
	for release, want := range map[string]string{
		"3.4.30": "3.4.31", "3.4.31": "", "3.5.12": "3.5.13", "3.5.13": "", "3.6.0": "3.6.12", "3.6.11": "3.6.12", "3.6.12": "",
		"3.7.0": "",
	} {
		got := etcd.Probe{}.Verdict(etcd.Reply{Status: 200, Body: []byte(`{"etcdserver":"` + release + `"}`)}, healthy)
		if got.Cause != "" || (got.Warning == "") != (want == "") || !strings.Contains(got.Warning, want) {
			t.Errorf("%s gives %+v", release, got)
		}
	}
	chatter := strings.Repeat("é", 5000)
	for want, reply := range map[etcd.Cause]etcd.Reply{
		etcd.CauseCutOff:        {Status: 200, Err: io.ErrUnexpectedEOF},
		etcd.CauseWeakSignature: {Err: fmt.Errorf("tls: %w", x509.InsecureAlgorithmError(x509.SHA1WithRSA))},
		etcd.CauseUnreachable:   {Err: errors.New("malformed HTTP response " + chatter)},
	} {
		if got := (etcd.Probe{}).Verdict(reply, healthy); got.Cause != want || len([]rune(got.Detail)) > 200 {
			t.Errorf("want %q, got %+v", want, got)
		}
	}
}

func TestVerdictsOnReads(t *testing.T) {
	for _, tc := range []struct {
		reply     etcd.Reply
		cause     etcd.Cause
		unchecked bool
	}{
		{reply: etcd.Reply{GRPCStatus: "0"}},
		{reply: etcd.Reply{GRPCStatus: "7"}, cause: etcd.CauseNoRights},
		{reply: etcd.Reply{GRPCStatus: "3", GRPCMessage: "etcdserver: user%20name is empty"}, cause: etcd.CauseNoRights},
		{reply: etcd.Reply{GRPCStatus: "14", GRPCMessage: strings.Repeat("a", 5000)}, unchecked: true},
		{reply: etcd.Reply{Status: 200}, unchecked: true},
		{reply: etcd.Reply{Err: io.EOF}, unchecked: true},
	} {
		got := etcd.Read{}.Verdict(tc.reply)
		if got.Cause != tc.cause || strings.Contains(got.Warning, "rights went unchecked") != tc.unchecked || len(got.Warning) > 250 {
			t.Errorf("%.40v gives %+v", tc.reply, got)
		}
	}
}
