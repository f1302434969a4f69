package flagcheck

import (
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
)

const podAddress = "$(" + plane.AddressVariable + ")"

// movesListener says how a flag takes a port away from a probe or a Service.
func movesListener(program *plane.Program, name, value string) string {
	if _, binds := program.Managed.Get(name); binds && name == "bind-address" && (value == "" || !reachable(value)) {
		return "would hide the program from its probes and its Service: use 0.0.0.0, :: or $(POD_IP)"
	}
	ours, _ := program.Managed.Get(name)
	for _, port := range program.Ports {
		switch number := strconv.Itoa(int(port.Number)); {
		case port.Flag == name && program.Needed(port) && !listens(value, ours, number):
			return fmt.Sprintf("must open port %s on the pod's address, once and with the same scheme, "+
				"since the probes or the Service look there: remove it", number)
		case port.Flag != name && opensPort(name) && slices.ContainsFunc(strings.Split(value, ","), func(address string) bool {
			return strings.HasSuffix(address, ":"+number)
		}):
			if moved, _ := program.Flags.Get(port.Flag); program.Needed(port) || strings.HasSuffix(moved, ":"+number) {
				return fmt.Sprintf("takes port %s, which the program already listens on: choose another", number)
			}
		}
	}
	return ""
}

func opensPort(name string) bool {
	return strings.HasSuffix(name, "-bind-address") || strings.HasPrefix(name, "listen-")
}

// listens reports whether a port, an address or a list of URLs opens a port to
// the pod's network, with the scheme of our own value.
func listens(value, ours, port string) bool {
	if !strings.Contains(ours, ":") {
		return value == port
	}
	scheme := ""
	if before, _, isURL := strings.Cut(ours, "://"); isURL {
		scheme = before + "://"
	}
	// The port can be opened on a wildcard only once, but on the pod's address beside others.
	var opened, usable int
	var wildcard bool
	for entry := range strings.SplitSeq(value, ",") {
		address, sameScheme := strings.CutPrefix(entry, scheme)
		host, number, err := net.SplitHostPort(address)
		if strings.HasSuffix(entry, ":"+port) {
			opened++
		}
		// etcd wants a host in each URL.
		if sameScheme && err == nil && number == port && reachable(host) && (host != "" || scheme == "") {
			usable, wildcard = usable+1, host != podAddress
		}
	}
	return usable == 1 && (opened == 1 || !wildcard)
}

// reachable holds for the hosts that cover a pod's address, whatever that will be.
func reachable(host string) bool {
	return host == "" || host == podAddress || net.ParseIP(host).IsUnspecified()
}

// breaksProgram says how a flag that the program itself accepts would cut off a probe or a Service.
func breaksProgram(program *plane.Program, name, value string) string {
	if fault := movesListener(program, name, value); fault != "" {
		return fault
	}
	isServer := program.Component == v1alpha1.ComponentAPIServer
	switch {
	case name == "anonymous-auth" && isServer:
		if anonymous, err := strconv.ParseBool(value); err == nil && !anonymous {
			return "would fail the kubelet's probes, which carry no credentials: " +
				"use authentication-config, with anonymous conditions for /livez and /readyz"
		}
	case name == "authorization-mode" && isServer:
		modes := program.Flags.Items(name)
		if slices.Contains(modes, "AlwaysAllow") {
			return "makes kube-apiserver turn anonymous requests off, which fails the kubelet's probes: use RBAC"
		}
		if !slices.ContainsFunc(modes, func(mode string) bool { return mode != "Node" && mode != "AlwaysDeny" && mode != "" }) {
			return "would forbid the kubelet's probes: include RBAC"
		}
	case name == "config-file" && program.Component == v1alpha1.ComponentEtcd && value != "":
		return "makes etcd ignore every other flag, its addresses and certificates included: use flags"
	}
	return ""
}
