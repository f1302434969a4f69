package flagcheck

import (
	"net"
	"net/netip"
	"regexp"
	"strings"

	"github.com/karmadagen/karmadagen/internal/release"
)

var inKubeControllers = in("kube-controller-manager")

// controllerRules are for both controller managers, the scheduler, the descheduler and the estimators.
var controllerRules = []rule{
	{
		flags: "concurrent-cron-job-syncs concurrent-daemonset-syncs concurrent-device-taint-eviction-syncs concurrent-job-syncs " +
			"concurrent-ephemeralvolume-syncs concurrent-horizontal-pod-autoscaler-syncs concurrent-statefulset-syncs",
		want: positive,
	},
	{flags: "concurrent-service-endpoint-syncs mirroring-concurrent-service-endpoint-syncs", want: between(1, 50)},
	{flags: "max-endpoints-per-slice mirroring-max-endpoints-per-subset", want: between(1, 1000)},
	{flags: "attach-detach-reconcile-sync-period", want: numeric("at least 1s", func(seconds float64) bool { return seconds >= 1 })},
	{flags: "cloud-provider", want: oneOf("external").orEmpty(), when: hasNoCloud},
	{flags: "cidr-allocator-type", want: oneOf("RangeAllocator").orEmpty(), when: hasNoCloud},

	{
		flags: "cluster-monitor-grace-period cluster-monitor-period cluster-startup-grace-period cluster-status-update-frequency " +
			"federated-resource-quota-sync-period",
		want: positive,
	},
	{flags: "descheduling-interval resource-eviction-rate scheduler-estimator-timeout unschedulable-threshold", want: notNegative},
	{flags: "metrics-bind-address", want: bindAddress},
	{flags: "profiling-bind-address", want: bindAddress, when: func(c *command) bool { return c.boolean("enable-pprof", false) }},
	{flags: "scheduler-estimator-port server-port", want: between(0, 65535)},
	{flags: "scheduler-name cluster-name", want: notEmpty, when: in("karmada-scheduler", "karmada-scheduler-estimator")},
	{flags: "skipped-propagating-namespaces", want: parses("a regular expression", func(pattern string) (*regexp.Regexp, error) {
		return regexp.Compile("^" + pattern + "$")
	})},
	{flags: "skipped-propagating-apis", want: matches("a list of GROUP/VERSION/KIND,KIND joined by semicolons", skippedAPIs)},
	{
		flags: "no-execute-taint-eviction-purge-mode", want: oneOf("Gracefully", "Directly"),
		when: func(c *command) bool { return c.boolean("enable-no-execute-taint-eviction", false) },
	},
}

var bindAddress = format{words: "HOST:PORT or :PORT, or 0 to turn it off", holds: func(value string) bool {
	_, _, err := net.SplitHostPort(value)
	return err == nil || value == "0" || value == ""
}}

// skippedAPIs allows two slashes in each entry.
const skippedAPIs = `([^;/]*(/[^;/]*){0,2}(;|$))*`

// hasNoCloud holds from the release that dropped the built-in cloud providers.
func hasNoCloud(c *command) bool { return inKubeControllers(c) && !c.Before(1, 31) }

func (c *command) checkControllers() {
	const flag = "controllers"
	if !c.unread[flag] {
		for _, item := range c.items(flag) {
			name, off := strings.CutPrefix(item, "-")
			if item == "*" || c.Has(release.Controller, name) {
				continue
			}
			fault := c.unknown(release.Controller, name, flag)
			// Karmada passes over a name that it does not know. Turning off what is not there does no harm, unless it is a typo.
			if off && c.Project == release.Karmada && c.nearest(release.Controller, name) == "" {
				fault.Grade = Doubtful
			}
			c.add(fault)
		}
	}
	if c.Program == "kube-controller-manager" && !c.unread[flag] && c.runsNodeIPAM() {
		c.checkNodeRanges()
	}
	const cert, key = "cluster-signing-cert-file", "cluster-signing-key-file"
	for _, signer := range []string{"kube-apiserver-client", "kubelet-client", "kubelet-serving", "legacy-unknown"} {
		ownCert, ownKey := "cluster-signing-"+signer+"-cert-file", "cluster-signing-"+signer+"-key-file"
		c.together(ownCert, ownKey)
		c.refuseIf(c.set(ownCert) && (c.set(cert) || c.set(key)),
			"--"+ownCert+" cannot stand beside --"+cert+": set that and --"+key+` to "", and give every signer that you need its own files`,
			ownCert, cert)
	}
}

// runsNodeIPAM holds if the controller that gives ranges to nodes runs, which it does not with our own list.
func (c *command) runsNodeIPAM() bool {
	return c.boolean("allocate-node-cidrs", false) && c.runs([2]string{"nodeipam", "node-ipam-controller"})
}

func (c *command) checkNodeRanges() {
	const ranges, size = "cluster-cidr", "node-cidr-mask-size"
	first, _, dualStack := strings.Cut(strings.TrimSpace(c.text(ranges)), ",")
	subnet, err := netip.ParsePrefix(first)
	mask := int(c.number(size, 0))
	c.refuseIf(err != nil, "must be a CIDR such as 10.244.0.0/16", ranges)
	c.refuseIf(dualStack && mask != 0, "with two ranges in --"+ranges+", --"+size+` must be "0"`, ranges, size)
	c.refuseIf(err == nil && !dualStack && mask != 0 && mask < subnet.Bits(),
		"--"+size+" may not be less than the prefix length of --"+ranges, size, ranges)
}
