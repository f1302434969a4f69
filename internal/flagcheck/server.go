package flagcheck

import (
	"regexp"
	"slices"
	"strings"
)

// serverRules are for kube-apiserver and the aggregated servers.
var serverRules = []rule{
	{
		flags: "livez-grace-period max-mutating-requests-inflight max-requests-inflight min-request-timeout request-timeout " +
			"shutdown-delay-duration shutdown-watch-termination-grace-period storage-initialization-timeout " +
			"etcd-healthcheck-timeout etcd-readycheck-timeout",
		want: notNegative,
	},
	{flags: "goaway-chance", want: between(0, 0.02)},
	{flags: "apiserver-count", want: positive},
	{flags: "kubernetes-service-node-port", want: between(0, 65535)},
	{flags: "endpoint-reconciler-type", want: oneOf("lease", "master-count", "none").orEmpty()},
	{flags: "storage-backend", want: oneOf("etcd3").orEmpty()},
	{flags: "storage-media-type", want: oneOf("application/json", "application/yaml", "application/vnd.kubernetes.protobuf").orEmpty()},
	{flags: "etcd-servers-overrides", want: matches("GROUP/RESOURCE#URL;URL", `[^#/]*/[^#/]*#[^#;]+(;[^#;]+)*`)},
	{
		flags: "watch-cache-sizes", want: matches("RESOURCE.GROUP#SIZE", `[^#]*#\+?\d+`),
		when: func(c *command) bool { return c.boolean("watch-cache", true) },
	},
	{flags: "strict-transport-security-directives", want: matches("max-age=SECONDS, includeSubDomains or preload", hstsDirective)},
	{
		flags: "cors-allowed-origins",
		want:  format{words: `a regular expression that pins both ends of the host, as //a\.example$ does`, holds: isOrigin},
	},
}

const hstsDirective = `max-age=[^=]*|includeSubDomains|preload`

func isOrigin(pattern string) bool {
	_, err := regexp.Compile(pattern)
	return err == nil && (strings.Contains(pattern, "^") || strings.Contains(pattern, "//")) && strings.ContainsAny(pattern, "$:")
}

// auditRules apply to each backend while it is on.
var auditRules = slices.Concat(
	backendRules("log", "audit-log-path", "blocking"),
	backendRules("webhook", "audit-webhook-config-file", "batch"),
	[]rule{
		{flags: "audit-log-format", want: oneOf("json", "legacy"), when: whenSet("audit-log-path")},
		{flags: "audit-log-maxage audit-log-maxbackup audit-log-maxsize", want: notNegative, when: whenSet("audit-log-path")},
	},
)

func backendRules(backend, switchFlag, defaultMode string) []rule {
	prefix, on := "audit-"+backend+"-", whenSet(switchFlag)
	batches := func(c *command) bool {
		return on(c) && (c.text(prefix+"mode") == "batch" || !c.given(prefix+"mode") && defaultMode == "batch")
	}
	throttles := func(c *command) bool {
		return batches(c) && c.boolean(prefix+"batch-throttle-enable", defaultMode == "batch")
	}
	return []rule{
		{flags: prefix + "mode", want: oneOf("batch", "blocking", "blocking-strict"), when: on},
		{flags: prefix + "version", want: oneOf("audit.k8s.io/v1"), when: on},
		{flags: prefix + "truncate-max-event-size", want: positive, when: on},
		{flags: prefix + "batch-buffer-size " + prefix + "batch-max-size", want: positive, when: batches},
		{flags: prefix + "batch-throttle-qps " + prefix + "batch-throttle-burst", want: positive, when: throttles},
	}
}

func (c *command) checkServer() {
	c.together("etcd-certfile", "etcd-keyfile")
	c.together("proxy-client-cert-file", "proxy-client-key-file")
	const reload, encryption = "encryption-provider-config-automatic-reload", "encryption-provider-config"
	c.refuseIf(c.boolean(reload, false) && !c.set(encryption), "--"+reload+" needs --"+encryption, reload, encryption)

	const reading, writing = "max-requests-inflight", "max-mutating-requests-inflight"
	c.refuseIf(c.boolean("enable-priority-and-fairness", true) && c.number(reading, 400)+c.number(writing, 200) <= 0,
		"--"+reading+" and --"+writing+" may not both be 0 while --enable-priority-and-fairness is on", reading, writing)

	for _, backend := range [][2]string{{"log", "audit-log-path"}, {"webhook", "audit-webhook-config-file"}} {
		batch, event := "audit-"+backend[0]+"-truncate-max-batch-size", "audit-"+backend[0]+"-truncate-max-event-size"
		c.refuseIf(c.set(backend[1]) && c.number(batch, 10<<20) < c.number(event, 100<<10),
			"--"+batch+" (10 MiB by default) may not be less than --"+event+" (100 KiB by default)", batch, event)
	}
	const throttle, rate, burst = "audit-log-batch-throttle-enable", "audit-log-batch-throttle-qps", "audit-log-batch-throttle-burst"
	rated := c.set(rate) && c.set(burst)
	c.refuseIf(c.set("audit-log-path") && c.text("audit-log-mode") == "batch" && c.boolean(throttle, false) && !rated,
		"--"+throttle+" needs --"+rate+" and --"+burst, throttle, rate, burst)
}
