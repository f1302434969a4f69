package flagcheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/internal/release"
)

// notWebhook holds for the programs that serve through Kubernetes' libraries. The webhook's TLS flags are its own.
func notWebhook(c *command) bool { return c.Program != "karmada-webhook" }

// sharedRules are for the flags that Kubernetes' libraries give to many programs.
var sharedRules = []rule{
	{flags: "logging-format", want: oneOf("text", "json")},
	{flags: "min-compatibility-version", want: matches("a minor release, such as 1.34", `\s*(kube=)?v?1\.\d+(\.0)?\s*`)},
	{flags: "log-flush-frequency", want: positive},
	{flags: "tls-min-version", want: oneOf("VersionTLS10", "VersionTLS11", "VersionTLS12", "VersionTLS13").orEmpty(), when: notWebhook},
	{flags: "tls-cipher-suites", want: cipherSuite},
	{
		flags: "requestheader-allowed-names requestheader-extra-headers-prefix requestheader-group-headers " +
			"requestheader-uid-headers requestheader-username-headers",
		want: notEmpty,
	},
	{flags: "authorization-always-allow-paths", want: matches("a path, with a * at its end at most", `[^*]*\*?`)},
	{flags: "leader-elect-resource-lock", want: oneOf("leases"), when: electsLeader},
	{flags: "leader-elect-lease-duration leader-elect-renew-deadline leader-elect-retry-period", want: positive, when: electsLeader},
}

func electsLeader(c *command) bool { return c.boolean("leader-elect", true) }

func (c *command) checkShared() {
	c.refuseIf(c.boolean("help", false), "makes the program print its help and exit: remove it", "help")
	c.refuseIf(c.boolean("version", false) || c.text("version") == "raw", "makes the program print its version and exit: remove it", "version")
	c.refuseIf(c.set("vmodule") && c.text("logging-format") == "json", "--vmodule works only with --logging-format=text: keep one",
		"vmodule", "logging-format")
	c.together("tls-cert-file", "tls-private-key-file")
	if c.Project == release.Kubernetes && c.Named {
		const hidden = "show-hidden-metrics-for-version"
		previous := fmt.Sprintf("1.%d", c.Version.Minor-1)
		c.refuseIf(c.set(hidden) && c.text(hidden) != previous, "must be "+previous+", the release before this one", hidden)
		c.checkEmulation()
	}

	c.checkHTTP2("tls-cipher-suites", c.text("tls-min-version") != "VersionTLS13" && !c.boolean("disable-http2-serving", false))
	if headers := c.items("requestheader-uid-headers"); len(headers) > 0 {
		c.refuseIf(!slices.ContainsFunc(headers, func(header string) bool { return strings.EqualFold(header, "X-Remote-Uid") }),
			"must include X-Remote-Uid", "requestheader-uid-headers")
	}
	if electsLeader(c) {
		c.checkLease("leader-elect", 1.2)
	}
	c.checkLease("coordinated-leadership", 1)
}

// checkHTTP2 refuses a list of cipher suites without the one that HTTP/2 needs below TLS 1.3.
func (c *command) checkHTTP2(flag string, applies bool) {
	suites := c.items(flag)
	served := slices.Contains(suites, "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256") ||
		slices.Contains(suites, "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256")
	c.refuseIf(applies && len(suites) > 0 && !served,
		"must include TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, which HTTP/2 needs below TLS 1.3", flag)
}

// checkLease holds a lease's three durations in order. The retry period is stretched by up to jitter.
func (c *command) checkLease(prefix string, jitter float64) {
	lease, renew, retry := prefix+"-lease-duration", prefix+"-renew-deadline", prefix+"-retry-period"
	c.refuseIf(c.number(lease, 15) <= c.number(renew, 10),
		fmt.Sprintf("--%s (15s by default) must be longer than --%s (10s by default)", lease, renew), lease, renew)
	c.refuseIf(c.number(renew, 10) <= jitter*c.number(retry, 2),
		fmt.Sprintf("--%s (10s by default) must be longer than %v times --%s (2s by default)", renew, jitter, retry), renew, retry)
}

// checkEmulation allows the three minor releases before the binary's, and none before 1.31, which brought the flag.
func (c *command) checkEmulation() {
	const flag = "emulated-version"
	oldest, emulated := max(c.Version.Minor-3, 31), c.Version.Minor
	for _, item := range c.items(flag) {
		text := strings.TrimPrefix(strings.TrimSpace(item), "kube=")
		version, ok := release.Parse(text)
		c.refuseIf(!ok || version.Major != 1 || version.Minor < oldest || version.Minor > c.Version.Minor || version.Patch != 0,
			fmt.Sprintf("must be a minor release from 1.%d to 1.%d", oldest, c.Version.Minor), flag)
		emulated = version.Minor
	}
	for _, name := range []string{"emulation-forward-compatible", "runtime-config-emulation-forward-compatible"} {
		c.refuseIf(c.boolean(name, false) && emulated == c.Version.Minor, "--"+name+" needs an older --"+flag, name, flag)
	}
}
