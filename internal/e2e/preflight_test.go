//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"os/exec"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// startSplitEtcd runs etcd on loopback with its gRPC, HTTP, peer and metrics
// ports from first on.
func startSplitEtcd(t *testing.T, scheme string, first int) {
	t.Helper()
	url := func(scheme string, offset int) string { return fmt.Sprintf("%s://127.0.0.1:%d", scheme, first+offset) }
	args := []string{
		"--data-dir", t.TempDir(), "--listen-client-urls", url(scheme, 0), "--advertise-client-urls", url(scheme, 0),
		"--listen-client-http-urls", url(scheme, 1), "--listen-peer-urls", url("http", 2), "--listen-metrics-urls", url("http", 3),
	}
	if scheme == "https" {
		etcdServer := etcdCA.Issue("etcd", nil, fixture.Names("127.0.0.1"))
		args = append(args, "--client-cert-auth", "--trusted-ca-file", writeFile(t, "ca", etcdCA.CertPEM()),
			"--cert-file", writeFile(t, "crt", etcdServer.CertPEM()), "--key-file", writeFile(t, "key", etcdServer.KeyPEM()))
	}
	cmd := exec.Command(binary(t, "etcd"), args...)
	check(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	eventually(t, "starting etcd", func() error {
		conn, err := net.Dial("tcp", fmt.Sprintf("127.0.0.1:%d", first+3))
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

func TestPreflight(t *testing.T) {
	tool := binary(t, "karmadagen")
	startSplitEtcd(t, "https", 12379)
	startSplitEtcd(t, "http", 22379)
	otherCA := fixture.CA("other CA", nil)
	var secrets []string
	for _, secret := range []any{
		fixture.TLS("good", etcdCA, etcdClient),
		fixture.TLS("wrong-ca", otherCA, etcdClient),
		fixture.TLS("wrong-client", etcdCA, otherCA.Issue("stranger", nil)),
	} {
		secrets = append(secrets, string(fixture.Must(json.Marshal(secret))))
	}
	existing := writeFile(t, "secrets.json", []byte(strings.Join(secrets, "\n")))
	preflight := func(external string) outcome {
		spec := fixture.Document(`components: {etcd: {external: {prefix: /demo, ` + external + `}}}`)
		return execute([]byte(spec), tool, "preflight", "-f", "-", "--existing", existing)
	}

	const good, secure = `secretRef: {name: good}, `, `endpoints: ["https://127.0.0.1:12379"]`
	const split = secure + `, httpEndpoints: ["https://127.0.0.1:12380"]`
	for _, tc := range []struct {
		name, external string
		cause          etcd.Cause
	}{
		{"split ports", good + split, ""},
		{"split ports over http", `endpoints: ["http://127.0.0.1:22379"], httpEndpoints: ["http://127.0.0.1:22380"]`, ""},
		{"http beside https", good + secure + `, httpEndpoints: ["http://127.0.0.1:22380"]`, ""},
		{"gRPC port", good + secure, etcd.CauseGRPCOnly},
		{"gRPC port over http", `endpoints: ["http://127.0.0.1:22379"]`, etcd.CauseGRPCOnly},
		{"nothing there", good + `endpoints: ["https://127.0.0.1:12399"]`, etcd.CauseRefused},
		{"another CA", `secretRef: {name: wrong-ca}, ` + split, etcd.CauseUnknownAuthority},
		{"system roots", split, etcd.CauseUnknownAuthority},
		{"another name", good + `endpoints: ["https://localhost:12380"]`, etcd.CauseWrongName},
		{"CA alone", fmt.Sprintf(`caData: %s, `, fixture.Must(json.Marshal(etcdCA.CertPEM()))) + split, etcd.CauseNoClientCert},
		{"a stranger's certificate", `secretRef: {name: wrong-client}, ` + split, etcd.CauseNoClientCert},
		{"http to TLS", `endpoints: ["http://127.0.0.1:12380"]`, etcd.CauseWrongScheme},
		{"http to the TLS gRPC port", `endpoints: ["http://127.0.0.1:12379"]`, etcd.CauseWrongScheme},
		{"TLS to http", good + `endpoints: ["https://127.0.0.1:22380"]`, etcd.CauseWrongScheme},
		{"TLS to the plain gRPC port", good + `endpoints: ["https://127.0.0.1:22379"]`, etcd.CauseWrongScheme},
		{"peer port", `endpoints: ["http://127.0.0.1:22381"]`, etcd.CauseNotEtcd},
		{"metrics port", `endpoints: ["http://127.0.0.1:22382"]`, etcd.CauseNotEtcd},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got := preflight(tc.external)
			if tc.cause == "" && (got.err != nil || !strings.Contains(got.stdout, "etcd 3.6.")) ||
				tc.cause != "" && (got.err == nil || !strings.Contains(got.stderr, ": "+string(tc.cause)+": ")) {
				t.Errorf("want %q, got %v\n%s%s", tc.cause, got.err, got.stdout, got.stderr)
			}
		})
	}

	got := preflight(good + secure + `, httpEndpoints: ["https://127.0.0.1:12399", "https://127.0.0.1:12380"]`)
	if got.err == nil || !strings.Contains(got.stdout, ":12380") || !strings.Contains(got.stderr, ":12399") {
		t.Errorf("a dead endpoint beside a live one gave %v\n%s%s", got.err, got.stdout, got.stderr)
	}
}
