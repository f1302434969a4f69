package flagcheck

import (
	"encoding/json"
	"maps"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

var etcdRules = []rule{
	{flags: "log-level", want: matches("one of debug, info, warn, error, panic, fatal", `(?i)|debug|info|warn|error|d?panic|fatal`)},
	{flags: "log-format", want: oneOf("json", "console").orEmpty()},
	{flags: "logger", want: oneOf("zap")},
	{flags: "auto-compaction-mode", want: oneOf("periodic", "revision"), when: func(c *command) bool {
		return c.set("auto-compaction-mode") || !c.Before(3, 6)
	}},
	{flags: "auto-compaction-retention", want: format{words: "a number, or a duration such as 5m", holds: isRetention}.orEmpty()},
	{flags: "heartbeat-interval compact-hash-check-time experimental-compact-hash-check-time", want: positive},
	{flags: "corrupt-check-time experimental-corrupt-check-time max-learners", want: notNegative},
	{flags: "election-timeout", want: between(1, 50000)},
	{flags: "initial-cluster-state", want: oneOf("new", "existing")},
	{flags: "discovery-fallback", want: oneOf("exit", "proxy")},
	{flags: "proxy", want: oneOf("off")},
	{flags: "v2-deprecation", want: oneOf("write-only", "write-only-drop-data", "write-only-skip-check", "gone"), when: func(c *command) bool {
		return !c.Before(3, 6)
	}},
	{flags: "tls-min-version tls-max-version", want: oneOf("TLS1.2", "TLS1.3").orEmpty()},
	{flags: "cipher-suites", want: cipherSuite},
	{flags: "auth-token", want: matches("simple, or jwt and its options", `|simple(,.*)?|jwt,.*`)},
	{
		flags: "listen-client-http-urls listen-client-urls listen-metrics-urls listen-peer-urls",
		want:  format{words: "URLs whose hosts are IP addresses or localhost", holds: areBindURLs}.orEmpty(),
	},
	{
		flags: "distributed-tracing-sampling-rate experimental-distributed-tracing-sampling-rate",
		want:  numeric("from 0 to a million", func(rate float64) bool { return 0 <= rate && rate <= 1e6 }),
		when: func(c *command) bool {
			return c.boolean("enable-distributed-tracing", false) || c.boolean("experimental-enable-distributed-tracing", false)
		},
	},
	{flags: "advertise-client-urls", want: notEmpty},
	{
		flags: "log-rotation-config-json", want: format{words: "JSON", holds: func(value string) bool { return json.Valid([]byte(value)) }},
		when: func(c *command) bool { return c.boolean("enable-log-rotation", false) },
	},
}

func isRetention(value string) bool {
	count, countErr := strconv.Atoi(value)
	_, durationErr := time.ParseDuration(value)
	return countErr == nil && count >= 0 || durationErr == nil
}

func areBindURLs(list string) bool {
	return !slices.ContainsFunc(strings.Split(list, ","), func(text string) bool {
		address, err := url.Parse(strings.TrimSpace(text))
		if err != nil || !strings.HasPrefix(address.Scheme, "http") {
			return false
		}
		return address.Hostname() != "localhost" && net.ParseIP(address.Hostname()) == nil
	})
}

// etcdLogFiles picks the files from etcd's --log-outputs.
func etcdLogFiles(outputs string) []string {
	return slices.DeleteFunc(strings.Split(outputs, ","), func(output string) bool {
		return slices.Contains([]string{"", "default", "stderr", "stdout", "systemd/journal"}, output)
	})
}

func (c *command) checkEtcd() {
	c.refuseIf(c.boolean("version", false), "makes etcd print its version and exit: remove it", "version")
	const heartbeat, election = "heartbeat-interval", "election-timeout"
	c.refuseIf(5*c.number(heartbeat, 100) > c.number(election, 1000),
		"--"+election+" (1000 by default) must be at least five times --"+heartbeat+" (100 by default)", election, heartbeat)

	const lowest, highest = "tls-min-version", "tls-max-version"
	c.refuseIf(c.text(lowest) == "TLS1.3" && c.text(highest) == "TLS1.2", "--"+lowest+" may not be above --"+highest, lowest, highest)
	c.refuseIf(c.text(lowest) == "TLS1.3" && c.set("cipher-suites"),
		"--cipher-suites cannot stand beside --"+lowest+"=TLS1.3: keep one", "cipher-suites", lowest)
	c.checkHTTP2("cipher-suites", c.text(lowest) != "TLS1.3")
	for _, prefix := range []string{"client-", "peer-client-", "peer-", ""} {
		c.together(prefix+"cert-file", prefix+"key-file")
	}

	const outputs, rotation = "log-outputs", "enable-log-rotation"
	c.refuseIf(len(c.items(outputs)) > 1 && slices.Contains(c.items(outputs), "default"), "cannot list default beside others", outputs)
	c.refuseIf(slices.Contains(c.items(outputs), "systemd/journal"), "names the journal, which a pod does not have: use stderr", outputs)
	c.refuseIf(c.boolean(rotation, false) && len(etcdLogFiles(c.text(outputs))) != 1,
		"--"+rotation+" needs exactly one file in --"+outputs, rotation, outputs)

	c.checkEtcdExperiments()
	c.checkEtcdMembers()
	if quota := c.number("quota-backend-bytes", 0); quota > 0 && quota < 1<<20 {
		c.add(Fault{Flags: []string{"quota-backend-bytes"}, Text: "is in bytes, so etcd would be full at once: 8589934592 is 8 GiB"})
	}
	for _, name := range []string{"memory-mlock", "experimental-memory-mlock"} {
		if c.boolean(name, false) {
			c.add(Fault{Flags: []string{name}, Text: "locks the database in memory, so etcd exits unless it runs as root with IPC_LOCK"})
		}
	}
}

// experimentGates maps each flag that became a gate to that gate.
var experimentGates = map[string]string{
	"experimental-compact-hash-check-enabled":        "CompactHashCheck",
	"experimental-enable-lease-checkpoint":           "LeaseCheckpoint",
	"experimental-enable-lease-checkpoint-persist":   "LeaseCheckpointPersist",
	"experimental-initial-corrupt-check":             "InitialCorruptCheck",
	"experimental-stop-grpc-service-on-defrag":       "StopGRPCServiceOnDefrag",
	"experimental-txn-mode-write-with-shared-buffer": "TxnModeWriteWithSharedBuffer",
}

// checkEtcdExperiments refuses an experimental flag beside the flag or the gate that replaced it.
func (c *command) checkEtcdExperiments() {
	for _, name := range slices.Sorted(maps.Keys(c.values)) {
		if stable, experimental := strings.CutPrefix(name, "experimental-"); experimental {
			c.apart(name, stable)
			_, gated := c.gates[experimentGates[name]]
			c.refuseIf(gated, "--"+name+" cannot stand beside the feature gate "+experimentGates[name]+": keep the gate", name)
		}
	}
	const checkpoint, persist = "experimental-enable-lease-checkpoint", "experimental-enable-lease-checkpoint-persist"
	persists := c.boolean(persist, false) || c.gates["LeaseCheckpointPersist"]
	c.refuseIf(persists && !c.boolean(checkpoint, false) && !c.gates["LeaseCheckpoint"],
		"persisting leases' checkpoints needs the checkpoints themselves: turn both on", persist, gatesFlag)
}

func (c *command) checkEtcdMembers() {
	const members = "initial-cluster"
	for _, discovery := range []string{"discovery", "discovery-endpoints", "discovery-srv", "discovery-token"} {
		c.refuseIf(c.set(discovery) && c.set(members), "finds the members, which --"+members+" already lists: remove it", discovery)
	}
	if !c.set(members) {
		return
	}
	var own string
	for member := range strings.SplitSeq(c.text(members), ",") {
		if name, address, _ := strings.Cut(member, "="); name == c.text("name") {
			own = address
		}
	}
	c.refuseIf(own == "", "--name must be one of the members in --"+members+", which are named after their pods", "name", members)

	// etcd resolves the hosts before it compares them, so only the scheme and the port can be judged here.
	const advertised = "initial-advertise-peer-urls"
	listed, listedErr := url.Parse(own)
	told, toldErr := url.Parse(c.text(advertised))
	readable := own != "" && listedErr == nil && toldErr == nil && !strings.Contains(c.text(advertised), ",")
	c.refuseIf(readable && (listed.Scheme != told.Scheme || listed.Port() != told.Port()),
		"--"+advertised+" must be this member's URL in --"+members, advertised, members, "name")
}
