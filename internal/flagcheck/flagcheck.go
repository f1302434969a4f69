// Package flagcheck says whether a program would start on a command line.
//
// Names and types come from the table of releases. The ranges, formats and
// combinations are those that the programs check at start; the differential test
// in internal/e2e holds them to the real programs. No fault quotes a value, other
// than the name of a gate, a plugin, a controller or an API.
package flagcheck

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/release"
)

// Grade says how sure it is that a fault stops the program.
type Grade int

// The grades.
const (
	// Doubtful may well work.
	Doubtful Grade = iota
	// Refused stops the program, by our tables and rules.
	Refused
	// Malformed is a value that the program cannot even parse.
	Malformed
)

// Fault is one thing wrong with a command line.
type Fault struct {
	// Flags are those involved. The text reads as a sentence about the first, or about any of them if it names them all.
	Flags []string
	// Item is the gate or the controller at fault, if the flag lists several.
	Item string
	// Text says what is wrong and what to do.
	Text string
	// Grade is Doubtful for every fault of a private build.
	Grade Grade
}

type command struct {
	release.Release
	// values holds what each flag is given, in order.
	values map[string][]string
	// unread are the flags whose value is not known, or is already at fault. No further rule judges them.
	unread map[string]bool
	// gates holds the feature gates that are set.
	gates  map[string]bool
	faults []Fault
}

// check judges a command line whose variables have been expanded. opaque names the flags whose values only the kubelet will know.
// It also judges whether the program would work with its peers, unless those are nil.
func check(pinned release.Release, list flags.List, opaque []string, others *peers) []Fault {
	c := &command{Release: pinned, values: map[string][]string{}, unread: map[string]bool{}, gates: map[string]bool{}}
	var names []string
	for _, flag := range list {
		if c.values[flag.Name] == nil {
			names = append(names, flag.Name)
		}
		c.values[flag.Name] = append(c.values[flag.Name], flag.Value)
	}
	for _, name := range opaque {
		c.unread[name] = true
	}
	for _, name := range names {
		c.checkType(name)
	}
	c.checkGates()
	if c.Project == release.Etcd {
		c.apply(etcdRules)
		c.checkEtcd()
	} else {
		c.apply(sharedRules, serverRules, auditRules, controllerRules)
		c.checkShared()
		c.checkControllers()
		c.checkServer()
	}
	if c.Program == "kube-apiserver" {
		c.checkAPIServer()
	}
	if others != nil {
		c.checkTLS(others)
		c.checkKarmadaWorks(others)
	}
	return c.faults
}

func (c *command) add(fault Fault) {
	if c.Private {
		fault.Grade = Doubtful
	}
	c.faults = append(c.faults, fault)
}

// refuseIf records a fault if it holds, unless one of the flags involved cannot be judged.
func (c *command) refuseIf(holds bool, text string, involved ...string) {
	if holds && !slices.ContainsFunc(involved, func(name string) bool { return c.unread[name] }) {
		c.add(Fault{Flags: involved, Text: text, Grade: Refused})
	}
}

// warnIf is refuseIf for what works, but perhaps not as meant.
func (c *command) warnIf(holds bool, text, flag string) {
	if holds && !c.unread[flag] {
		c.add(Fault{Flags: []string{flag}, Text: text})
	}
}

// given reports whether the flag is on the command line, even if it is empty.
func (c *command) given(name string) bool { return c.values[name] != nil }

// text is a flag's last value.
func (c *command) text(name string) string {
	if values := c.values[name]; values != nil {
		return values[len(values)-1]
	}
	return ""
}

// set reports whether a flag has a value that is not empty.
func (c *command) set(name string) bool { return c.text(name) != "" }

func (c *command) items(name string) (items []string) {
	for _, value := range c.values[name] {
		listed, _ := flags.Split(value)
		if c.Project == release.Etcd && value != "" {
			listed = strings.Split(value, ",") // etcd knows no quotes.
		}
		items = append(items, listed...)
	}
	return items
}

func (c *command) boolean(name string, otherwise bool) bool {
	on, err := strconv.ParseBool(c.text(name))
	return on || err != nil && otherwise
}

func (c *command) number(name string, otherwise float64) float64 {
	if number, ok := parseNumber(c.text(name)); ok {
		return number
	}
	return otherwise
}

// parseNumber reads a number, or a duration as its seconds.
func parseNumber(text string) (float64, bool) {
	if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
		return float64(whole), true
	}
	if duration, err := time.ParseDuration(text); err == nil {
		return duration.Seconds(), true
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}
