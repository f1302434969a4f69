package flagcheck

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/release"
)

const gatesFlag = "feature-gates"

// gatedFlags are refused while their gate is off, in the releases that have the gate.
var gatedFlags = map[string]string{
	"authentication-config":            "StructuredAuthenticationConfiguration",
	"authorization-config":             "StructuredAuthorizationConfiguration",
	"peer-advertise-ip":                "UnknownVersionInteroperabilityProxy",
	"peer-advertise-port":              "UnknownVersionInteroperabilityProxy",
	"peer-ca-file":                     "UnknownVersionInteroperabilityProxy",
	"requestheader-uid-headers":        "RemoteRequestHeaderUID",
	"service-account-signing-endpoint": "ExternalServiceAccountTokenSigner",
	"log-json-info-buffer-size":        "LoggingAlphaOptions",
	"log-json-split-stream":            "LoggingAlphaOptions",
	"log-text-info-buffer-size":        "LoggingAlphaOptions",
	"log-text-split-stream":            "LoggingAlphaOptions",
}

// withoutLoggingGates set up their logging by Karmada's own gates, which none of their flags sets.
var withoutLoggingGates = []string{"karmada-aggregated-apiserver", "karmada-descheduler", "karmada-metrics-adapter", "karmada-search"}

func (c *command) checkGates() {
	if !c.unread[gatesFlag] {
		c.readGates()
	}
	for _, name := range slices.Sorted(maps.Keys(gatedFlags)) {
		gate := gatedFlags[name]
		used := c.set(name) && c.text(name) != "0" && c.boolean(name, true)
		if gate == "LoggingAlphaOptions" && slices.Contains(withoutLoggingGates, c.Program) {
			c.refuseIf(used, "needs the feature gate "+gate+", which cannot be turned on for this program's logging: remove it", name)
			continue
		}
		c.refuseIf(used && c.isOff(gate), "--"+name+" needs the feature gate "+gate+": turn it on", name, gatesFlag)
	}
	if len(c.gates) == 0 || c.emulates() {
		return
	}
	// A gate that is on by default may need one that the user turns off.
	for _, name := range c.Names(release.Gate) {
		gate, _ := c.Gate(name)
		if on, set := c.gates[name]; set && gate.Locked && on != gate.Default {
			c.gateFault(name, "the feature gate %s is locked to %v in %s: remove it", name, gate.Default, c.Release)
			continue
		}
		for _, needed := range gate.Needs {
			if !c.isOn(name) || !c.isOff(needed) {
				continue
			}
			if _, set := c.gates[needed]; set {
				c.gateFault(needed, "the feature gate %s is on and needs %s: turn both on, or both off", name, needed)
			} else {
				c.gateFault(name, "the feature gate %s needs %s: turn that on too", name, needed)
			}
		}
	}
}

func (c *command) gateFault(gate, format string, args ...any) {
	fault := Fault{Flags: []string{gatesFlag}, Item: gate, Text: fmt.Sprintf(format, args...)}
	if c.Complete(release.Gate) {
		fault.Grade = Refused
	}
	c.add(fault)
}

func (c *command) readGates() {
	kind, _ := c.Lookup(release.Flag, gatesFlag)
	prefixed := map[bool]bool{}
	for item := range strings.SplitSeq(strings.Join(c.values[gatesFlag], ","), ",") {
		if item == "" {
			continue
		}
		if kind == "colonSeparatedMultimapStringString" {
			pair, hasPrefix := strings.CutPrefix(strings.TrimSpace(item), "kube:")
			item, prefixed[hasPrefix] = pair, true
		}
		if name, on, err := flags.ReadGate(item); err != nil {
			c.add(Fault{Flags: []string{gatesFlag}, Text: "must be a list of NAME=true and NAME=false", Grade: Malformed})
		} else if c.knows(release.Gate, name, gatesFlag) {
			c.gates[name] = on
		}
	}
	c.refuseIf(len(prefixed) > 1, "has gates with the prefix kube: and without it: write all in one way", gatesFlag)
}

// emulates reports whether the program takes its gates' defaults from another release.
func (c *command) emulates() bool {
	return c.given("emulated-version") || c.given("min-compatibility-version")
}

// state says whether a gate is on, if that can be told.
func (c *command) state(name string) (on, known bool) {
	if on, set := c.gates[name]; set {
		return on, true
	}
	gate, has := c.Gate(name)
	_, allAlpha := c.gates["AllAlpha"]
	_, allBeta := c.gates["AllBeta"]
	return gate.Default, has && !c.unread[gatesFlag] && !c.emulates() && (gate.Locked || !allAlpha && !allBeta)
}

func (c *command) isOn(name string) bool {
	on, known := c.state(name)
	return known && on
}

func (c *command) isOff(name string) bool {
	on, known := c.state(name)
	return known && !on
}
