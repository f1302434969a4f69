//go:build linux

package podrun

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestExpand(t *testing.T) {
	variables := map[string]string{"A": "1", "REF": "$(A)", "EMPTY": ""}
	for text, want := range map[string]string{
		"$(A)-$(A)": "1-1", "$(EMPTY)": "", "$(REF)": "$(A)", "$(NONE)": "$(NONE)", "$()": "$()",
		"$$(A)": "$(A)", "$$$(A)": "$1", "$$$$": "$$", "a$": "a$", "$A ${A}": "$A ${A}",
		"$(A": "$(A", "$(A$$": "$(A$", "$($(A))": "$($(A))", "$(A$$B)": "$(A$$B)", "$x$(A))": "$x1)",
	} {
		if got := expand(text, variables); got != want {
			t.Errorf("expand(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestVariables(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	c.Apply(secret("s", `{token: "a$$b"}`), deployment("app", "", `
		args: [$(NAME).$(NAMESPACE), $(IP), $$(IP), $(TOKEN), $(LATE), $(HOSTNAME)]
		env:
		- {name: NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
		- {name: NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
		- {name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
		- {name: TOKEN, valueFrom: {secretKeyRef: {name: s, key: token}}}
		- {name: ABSENT, valueFrom: {secretKeyRef: {name: s, key: absent, optional: true}}}
		- {name: MIXED, value: $(NAMESPACE)/$(LATE)}
		- {name: LATE, value: late}`))
	p := readyPod(c, "app")
	expect(p, "args", "", "/bin/inspector "+p.Name+".test "+p.IP+" $(IP) a$$b late $(HOSTNAME)")
	expect(p, "env", "MIXED", "test/$(LATE)")
	expect(p, "env", nodeVariable, "")
	expect(p, "hostname", "", p.Name)
}

func TestSidecarRunsItsImageAndSharesTheNetwork(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	c.Apply(deployment("app", `containers: [{name: side, image: "example.com:5000/team/greeter:v1@sha256:00", args: [hello]}]`, ""))
	p := readyPod(c, "app")
	eventually(t, "the sidecar answers", func() bool { return ask(p, "get", "http://localhost:9090") == "greeter hello" })
}

func TestBinariesComeFromTheHost(t *testing.T) {
	t.Parallel()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	link := t.TempDir() + "/other-name"
	if err := os.Symlink(self, link); err != nil {
		t.Fatal(err)
	}
	c := New(t, Config{Binaries: map[string]string{"inspector": link, "greeter": os.DevNull}})
	c.Apply(deployment("app", "", ""), deployment("broken", "", "command: [greeter]"))
	expectPart(readyPod(c, "app"), "read", self, "no such file")
	expectStatus(c.Pods(ns, "broken")[0], "exec greeter: permission denied")
}

func TestRestrictedContainer(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	c.Apply(deployment("app", `securityContext: {runAsNonRoot: true, runAsUser: 1, runAsGroup: 2000, fsGroup: 3000}`, `
		securityContext:
			runAsUser: 65532
			readOnlyRootFilesystem: true
			allowPrivilegeEscalation: false
			capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}`))
	p := readyPod(c, "app")
	if EnforcesOwnership() {
		expect(p, "ids", "", "65532 2000 [2000 3000]")
	}
	expectPart(p, "write", "/tmp/x", "read-only file system")
	expectPart(p, "listen", ":443", "permission denied")
	expect(p, "listen", ":1024", "ok")
	expectPart(p, "read", "/proc/self/status", "CapEff:\t0000000000000000\nCapBnd:\t0000000000000400\n")
	expectPart(p, "read", "/proc/self/status", "NoNewPrivs:\t1")
}

func TestRootContainers(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	c.Apply(
		deployment("plain", "", ""),
		deployment("dropped", "", "securityContext: {capabilities: {drop: [ALL]}}"),
		deployment("refused", "securityContext: {runAsNonRoot: true}", ""),
	)
	plain := readyPod(c, "plain")
	expect(plain, "write", "/tmp/x", "ok")
	expect(plain, "listen", ":443", "ok")
	expectPart(plain, "read", "/proc/self/status", "CapEff:\t00000000a80425fb")
	expectPart(plain, "read", "/proc/self/status", "NoNewPrivs:\t0")
	expectPart(readyPod(c, "dropped"), "listen", ":443", "permission denied")
	expectStatus(c.Pods(ns, "refused")[0], "runAsNonRoot")
}

func TestProbes(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	c.Apply(deployment("app", "", `
		startupProbe: {httpGet: {path: "/read?arg=/tmp/started", port: 8443, scheme: HTTPS}}
		livenessProbe: {tcpSocket: {port: http}}`))
	p := c.Pods(ns, "app")[0]
	expectStatus(p, "startup probe: https://")
	if p.Ready() {
		t.Error("ready before the startup probe passed")
	}
	expect(p, "write", "/tmp/started", "ok")
	c.WaitReady(ns, "app")
	if logs := p.Logs("main"); !strings.HasPrefix(logs, "inspector started\n") {
		t.Errorf("logs = %q", logs)
	}
}

func TestWrongLivenessProbeFailsWaitReady(t *testing.T) {
	t.Parallel()
	expectFatal(t, Config{ReadyTimeout: time.Second}, `0 restarts, liveness probe: no port named "typo"`, func(c *Cluster) {
		c.Apply(deployment("app", "", "livenessProbe: {tcpSocket: {port: typo}}"))
		eventually(t, "the pod is ready", func() bool { return c.Ready(ns, "app") == 1 })
		c.WaitReady(ns, "app")
	})
}
