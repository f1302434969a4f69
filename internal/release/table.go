package release

import (
	_ "embed" // for the table
	"slices"
	"strconv"
	"strings"
)

// Kind is a kind of name that a program knows.
type Kind string

// The kinds in the table.
const (
	// Flag has its type as its value, in the words of --help.
	Flag Kind = "flag"
	// Gate is a feature gate. [Release.Gate] reads its value.
	Gate Kind = "gate"
	// Plugin is an admission plugin.
	Plugin Kind = "plugin"
	// Controller is an item of --controllers. The value of an alias is the controller's full name.
	Controller Kind = "controller"
	// API is a group and version, as --runtime-config names them.
	API Kind = "api"
	// Webhook is a path that karmada-webhook serves.
	Webhook Kind = "webhook"
	// CRD is a CRD's name, or that and a field, as in works.work.karmada.io/spec.workload.
	// They are listed under karmada-controller-manager.
	CRD Kind = "crd"

	// complete lists the kinds of which a program has no name that the table lacks.
	complete Kind = "complete"
	// read lists, for a project, the tags that the table was made from.
	read Kind = "read"
)

//go:embed table.txt
var table string

// section is a part of the table: the names of one kind that one program knows.
type section struct {
	kind    Kind
	program string
}

// entry is one line of the table.
type entry struct{ name, spans string }

// sections holds each section's lines, which are sorted by name. Loading only cuts the text up.
var sections = func() map[section][]entry {
	all := map[section][]entry{}
	for _, part := range strings.Split(strings.TrimSpace(table), "\n\n[")[1:] {
		heading, lines, _ := strings.Cut(part, "]\n")
		entries := make([]entry, 0, strings.Count(lines, "\n")+1)
		for line := range strings.SplitSeq(lines, "\n") {
			name, spans, _ := strings.Cut(line, " ")
			entries = append(entries, entry{name: name, spans: spans})
		}
		words := strings.Fields(heading)
		for _, program := range words[1:] {
			all[section{kind: Kind(words[0]), program: program}] = entries
		}
	}
	return all
}()

func (r Release) entries(kind Kind) []entry { return sections[section{kind: kind, program: r.Program}] }

// spansOf returns the rest of a name's line, or nothing if no release has the name.
func (r Release) spansOf(kind Kind, name string) string {
	entries := r.entries(kind)
	i, found := slices.BinarySearchFunc(entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	if !found {
		return ""
	}
	return entries[i].spans
}

// span reads one of "29-31:int", "29-31" and "29".
func span(text string) (first, last int, value string) {
	minors, value, _ := strings.Cut(text, ":")
	from, to, isRange := strings.Cut(minors, "-")
	if !isRange {
		to = from
	}
	first, _ = strconv.Atoi(from)
	last, _ = strconv.Atoi(to)
	return first, last, value
}

func valueAt(spans string, minor int) (string, bool) {
	for spans != "" {
		var text string
		text, spans, _ = strings.Cut(spans, " ")
		if first, last, value := span(text); first <= minor && minor <= last {
			return value, true
		}
	}
	return "", false
}

// Lookup reports whether the release has a name, and gives its value.
func (r Release) Lookup(kind Kind, name string) (value string, has bool) {
	return valueAt(r.spansOf(kind, name), r.minor())
}

// Has reports whether the release has a name.
func (r Release) Has(kind Kind, name string) bool {
	_, has := r.Lookup(kind, name)
	return has
}

// Lacks reports whether only other releases of the program have a name.
func (r Release) Lacks(kind Kind, name string) bool {
	spans := r.spansOf(kind, name)
	_, has := valueAt(spans, r.minor())
	return spans != "" && !has
}

// Lifetime returns the first and the last release in the table that have a name. Both are zero if none does.
func (r Release) Lifetime(kind Kind, name string) (first, last Version) {
	spans := strings.Fields(r.spansOf(kind, name))
	if len(spans) > 0 {
		first.Major, last.Major = r.Project.Newest.Major, r.Project.Newest.Major
		first.Minor, _, _ = span(spans[0])
		_, last.Minor, _ = span(spans[len(spans)-1])
	}
	return first, last
}

// Names lists the release's names of one kind, sorted.
func (r Release) Names(kind Kind) (names []string) {
	for _, e := range r.entries(kind) {
		if _, has := valueAt(e.spans, r.minor()); has {
			names = append(names, e.name)
		}
	}
	return names
}

// Complete reports whether the image certainly has no name of a kind that the table lacks.
func (r Release) Complete(kind Kind) bool { return r.Exact && r.Has(complete, string(kind)) }

// GateState is a feature gate in one release.
type GateState struct {
	// Default is whether the gate is on when nothing sets it.
	Default bool
	// Locked is true if the program exits when the gate is set to anything else.
	Locked bool
	// Needs lists the gates that must be on while this one is.
	Needs []string
}

// Gate describes a feature gate, if the release has it.
func (r Release) Gate(name string) (GateState, bool) {
	value, has := r.Lookup(Gate, name)
	words := strings.Split(value, "+")
	state, locked := strings.CutPrefix(words[0], "always-")
	return GateState{Default: state == "on", Locked: locked, Needs: words[1:]}, has
}
