package flagcheck

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/karmadagen/karmadagen/internal/release"
	"github.com/karmadagen/karmadagen/internal/suggest"
)

var (
	// quotable matches what is safe to repeat in a message: a name, and not a stray value.
	quotable  = regexp.MustCompile(`^ *[A-Za-z][A-Za-z0-9./-]{0,79} *$`)
	kindNouns = map[release.Kind]string{
		release.Flag: "flag", release.Gate: "feature gate", release.Plugin: "admission plugin",
		release.Controller: "controller", release.API: "API",
	}
)

// knows reports whether the release has a name, and records a fault of the flag if not.
func (c *command) knows(kind release.Kind, name, flag string) bool {
	has := c.Has(kind, name)
	if !has {
		c.add(c.unknown(kind, name, flag))
	}
	return has
}

func (c *command) unknown(kind release.Kind, name, flag string) Fault {
	fault := Fault{Flags: []string{flag}, Item: name, Text: fmt.Sprintf("%s has no such %s", c.Release, kindNouns[kind]), Grade: Refused}
	if kind != release.Flag && quotable.MatchString(name) {
		fault.Text = fmt.Sprintf("%s has no %s %q", c.Release, kindNouns[kind], name)
	}
	if !c.Complete(kind) {
		fault.Text, fault.Grade = "as far as is known, "+fault.Text, Doubtful
	}
	fault.Text += c.hint(kind, name)
	return fault
}

func (c *command) hint(kind release.Kind, name string) string {
	switch first, last := c.Lifetime(kind, name); {
	case first != release.Version{} && c.Before(first.Major, first.Minor):
		return ": it came in " + first.Line()
	case first != release.Version{}:
		return ": the last release with it is " + last.Line()
	}
	if nearest := c.nearest(kind, name); nearest != "" {
		return ": did you mean " + nearest + "?"
	}
	return ""
}

// nearest returns the name that typed was probably meant to be: a close one, or else the shortest that begins with it.
func (c *command) nearest(kind release.Kind, typed string) string {
	const telling = 4
	names := c.Names(kind)
	nearest, _ := suggest.Nearest(typed, names)
	if nearest != "" || len(typed) < telling {
		return nearest
	}
	for _, name := range names {
		if strings.HasPrefix(name, typed) && (nearest == "" || len(name) < len(nearest)) {
			nearest = name
		}
	}
	return nearest
}
