package flagcheck

import (
	"slices"
	"strconv"
	"strings"

	"github.com/karmadagen/karmadagen/internal/release"
)

const runtimeConfig = "runtime-config"

// neededAPIs are those that the API server waits for before it is ready, and those that Karmada registers itself with.
var neededAPIs = []string{
	"v1", "admissionregistration.k8s.io/v1", "apiextensions.k8s.io/v1", "apiregistration.k8s.io/v1",
	"authorization.k8s.io/v1", "coordination.k8s.io/v1", "rbac.authorization.k8s.io/v1",
}

// gatedAPIs lists gates under which the API server waits for a version of a group that is off by default.
var gatedAPIs = []struct{ gate, group string }{
	{gate: "MutatingAdmissionPolicy", group: "admissionregistration.k8s.io"},
	{gate: "ValidatingAdmissionPolicy", group: "admissionregistration.k8s.io"},
}

// switches maps each key of --runtime-config to whether it turns its APIs on.
type switches map[string]bool

// stable reports whether an API of version v1 is served: its own key wins over api/ga, and that over api/all.
func (s switches) stable(api string) bool {
	for _, key := range []string{api, "api/ga", "api/all"} {
		if on, set := s[key]; set {
			return on
		}
	}
	return true
}

// previews reports whether any alpha or beta version of a group is turned on.
func (s switches) previews(group string) bool {
	for key, on := range s {
		if on && (strings.HasPrefix(key, group+"/v1alpha") || strings.HasPrefix(key, group+"/v1beta")) {
			return true
		}
	}
	return s["api/all"] || s["api/beta"] || s["api/alpha"]
}

func (c *command) checkRuntimeConfig() {
	if c.unread[runtimeConfig] {
		return
	}
	apis, needed := c.readSwitches(), neededAPIs
	if c.boolean("enable-priority-and-fairness", true) {
		needed = slices.Concat(needed, []string{"flowcontrol.apiserver.k8s.io/v1"})
	}
	off := slices.DeleteFunc(slices.Clone(needed), apis.stable)
	c.refuseIf(len(off) > 0, "turns off "+strings.Join(off, ", ")+", without which the control plane does not come up", runtimeConfig)

	for _, row := range gatedAPIs {
		if gate, _ := c.Gate(row.gate); c.gates[row.gate] && !gate.Default && !apis.previews(row.group) {
			c.gateFault(row.gate, "with the feature gate %s the API server never turns ready, unless --%s turns on the alpha or beta version of %s",
				row.gate, runtimeConfig, row.group)
		}
	}
}

func (c *command) readSwitches() switches {
	apis := switches{}
	for item := range strings.SplitSeq(strings.Join(c.values[runtimeConfig], ","), ",") {
		key, value, _ := strings.Cut(item, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		on, err := strconv.ParseBool(value)
		parts := strings.Split(key, "/")
		switch {
		case item == "" || key == "api/legacy":
		case slices.Contains([]string{"api/all", "api/ga", "api/beta", "api/alpha"}, key):
			c.refuseIf(value != "true" && value != "false", key+" must be set to true or false", runtimeConfig)
			apis[key] = value != "false"
		case err != nil && value != "":
			c.refuseIf(true, "must set each API to true or false", runtimeConfig)
		case slices.Contains([]string{"v1", "api/v1", "/v1"}, key) || parts[0] == "v1" || strings.HasPrefix(key, "api/v1/"):
			// The API server takes a key for one resource of the core group as a key for all of it.
			apis["v1"] = on || value == ""
		case len(parts) < 2 || len(parts) > 3 || key != strings.ToLower(key):
			c.refuseIf(true, "each key must be GROUP/VERSION or GROUP/VERSION/RESOURCE, in lower case", runtimeConfig)
		case c.knows(release.API, strings.TrimPrefix(parts[0]+"/"+parts[1], "/"), runtimeConfig):
			apis[key] = on || value == ""
		}
	}
	return apis
}
