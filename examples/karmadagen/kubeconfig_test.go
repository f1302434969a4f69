package main

import (
	"testing"
	"time"

	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/pemfile"
)

func TestKubeconfig(t *testing.T) {
	const outside = "https://karmada.example.com:5443"
	live, _ := tool(t, 0, "", "render", "--init", "-f", localSpec, "--server", outside, someTime)
	issue := func(code int, more ...string) (kubeconfig.Config, string) {
		stdout, stderr := tool(t, code, live, append([]string{"kubeconfig", "-f", localSpec, "--existing", "-", someTime}, more...)...)
		return kubeconfig.Parse([]byte(stdout)), stderr
	}
	config, stderr := issue(0, "--user", "ada", "--group", "dev", "--group", "ops", "--ttl", "8h")
	cert := fixture.Must(pemfile.Certificates(config.Cert))[0]
	if config.Server != outside || cert.Subject.String() != "CN=ada,O=dev+O=ops" || stderr != "" ||
		!cert.NotAfter.Equal(time.Date(2030, time.January, 1, 8, 0, 0, 0, time.UTC)) {
		t.Errorf("got %s for %s until %v; %s", config.Server, cert.Subject, cert.NotAfter, stderr)
	}

	config, stderr = issue(0, "--user", "ada", "--group", "system:masters", "--inside")
	contains(t, config.Server+stderr, "demo-karmada-apiserver.tenant-a.svc", "warning: --group: system:masters")
	_, stderr = issue(1, "--user", "ada", "--server", "https://elsewhere.example.com")
	contains(t, stderr, "not valid for elsewhere.example.com")
	_, stderr = issue(2, "--user", "ada", "--ttl", "7d")
	contains(t, stderr, "168h for a week")
	_, stderr = issue(1, "--user", "ada", "--group", "")
	contains(t, stderr, "each --group must be")
	_, stderr = issue(1, "--user", "ada", "-f", file(t, named("other", "")))
	contains(t, stderr, "kubeconfig is for one control plane")
	_, stderr = tool(t, 1, emptyList, "kubeconfig", "--user", "ada", "-f", localSpec, "--existing", "-")
	contains(t, stderr, "tenant-a/demo-karmada-cert")
}
