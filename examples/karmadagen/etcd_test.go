package main

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/internal/fixture"
)

func TestEtcdGrantsQuotesWhatUsersNamed(t *testing.T) {
	ca := fixture.CA("ca", nil)
	existing := file(t, string(fixture.Must(json.Marshal(fixture.TLS("client", ca, ca.Issue("it's $(me)", nil))))))
	spec := fixture.Document(`components: {etcd: {external: {endpoints: ["https://a:2379"], prefix: "/a b", secretRef: {name: client}}}}`)
	stdout, stderr := tool(t, 0, spec, "etcd", "grants", "-f", "-", "--existing", existing)
	contains(t, stdout, `etcdctl role grant-permission --prefix=true -- 'it'\''s $(me)' readwrite '/a b/'`+"\n")
	contains(t, stderr, "compactionInterval: ")

	_, stderr = tool(t, 1, spec, "etcd", "grants", "-f", "-")
	contains(t, stderr, "tenant-a/client was not supplied")
	_, stderr = tool(t, 1, "", "etcd", "grants", "-f", localSpec)
	contains(t, stderr, "no external etcd")
}

func TestEtcdNext(t *testing.T) {
	const claim = `volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}`
	spec := fixture.Document(`components: {etcd: {local: {` + claim + `}}}`)
	rendered, _ := tool(t, 0, spec, "render", "--no-secrets", "-f", "-")
	next := func(code int, spec, members string) (stdout, stderr string) {
		return tool(t, code, spec, "etcd", "next", "-f", "-", "--existing", file(t, rendered), "--members", file(t, members))
	}
	stdout, _ := next(0, spec, "\n")
	contains(t, stdout, "# wait: etcd gives no member list")
	const peerURL = "https://demo-karmada-etcd-0.demo-karmada-etcd.tenant-a.svc.cluster.local:2380"
	stdout, _ = next(0, spec, `{"members": [{"ID": 1, "peerURLs": ["`+peerURL+`"]}]}`)
	contains(t, stdout, "# create: note the members", "kubectl create -f - <<'EOF'\n", "initial-cluster-state: existing\n")
	_, stderr := next(1, spec, "Error: context deadline exceeded")
	contains(t, stderr, "input.yaml: not a member list")
	_, stderr = next(1, fixture.Document(``), "")
	contains(t, stderr, "spec.components.etcd.local.volumeData: ")
	_, stderr = tool(t, exitUsage, spec, "etcd", "next", "-f", "-", "--existing", file(t, rendered))
	contains(t, stderr, "--members")
}

// fakeEtcd answers preflight's two GET requests, and no gRPC.
func fakeEtcd(release string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"etcdserver": "`+release+`", "health": "true"}`)
	}
}

func externalSpec(url, more string) string {
	return fixture.Document(`components: {etcd: {external: {endpoints: ["` + url + `"], ` + more + `}}}`)
}

func TestPreflightSaysWhatItCouldNotCheck(t *testing.T) {
	server := httptest.NewServer(fakeEtcd("3.6.6"))
	defer server.Close()
	stdout, stderr := tool(t, 0, externalSpec(server.URL, ""), "preflight", "-f", "-")
	contains(t, stdout, "etcd 3.6.6, healthy")
	contains(t, stderr, "rights went unchecked", "upgrade to 3.6.12")

	closed := fixture.Must(os.Create(file(t, "")))
	_ = closed.Close()
	var errs bytes.Buffer
	if code := run([]string{"preflight", "-f", "-"}, strings.NewReader(externalSpec(server.URL, "")), closed, &errs); code != exitFailure {
		t.Errorf("with no way to write, it exits with %d:\n%s", code, &errs)
	}
}

func TestPreflightNamesACutOffReplyAndAWeakSignature(t *testing.T) {
	cutting := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		_, _ = io.WriteString(w, `{"etcdserver"`)
	}))
	defer cutting.Close()
	_, stderr := tool(t, 1, externalSpec(cutting.URL, ""), "preflight", "-f", "-")
	contains(t, stderr, ": reply cut off: ")

	ca := fixture.CA("ca", nil)
	leaf := ca.Issue("etcd", nil, fixture.Names("127.0.0.1"), func(c *x509.Certificate) { c.SignatureAlgorithm = x509.ECDSAWithSHA1 })
	weak := httptest.NewUnstartedServer(fakeEtcd("3.6.17"))
	weak.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{leaf.Cert.Raw}, PrivateKey: leaf.Key}}}
	weak.Config.ErrorLog = log.New(io.Discard, "", 0)
	weak.StartTLS()
	defer weak.Close()
	_, stderr = tool(t, 1, externalSpec(weak.URL, "caData: "+string(fixture.Must(json.Marshal(ca.CertPEM())))), "preflight", "-f", "-")
	contains(t, stderr, ": weak signature: ")
}
