package validation

import (
	"slices"
	"strconv"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
)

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
