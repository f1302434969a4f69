package flagcheck

import (
	"crypto/tls"
	"fmt"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/internal/release"
)

// rule is what a program checks of some flags, each by itself.
type rule struct {
	// flags are names, separated by spaces.
	flags string
	// want is what each value must be. Of a flag that takes a list, it is what each item must be.
	want format
	// when, if set, says whether the program looks at the flags at all.
	when func(*command) bool
}

func (c *command) apply(tables ...[]rule) {
	for _, r := range slices.Concat(tables...) {
		for name := range strings.FieldsSeq(r.flags) {
			if !c.given(name) || c.unread[name] || r.when != nil && !r.when(c) {
				continue
			}
			values, subject := c.values[name], "must be "
			if kind, _ := c.Lookup(release.Flag, name); kind == "strings" || kind == "value" {
				values, subject = c.items(name), "each item must be "
			}
			if slices.ContainsFunc(values, func(value string) bool { return !r.want.holds(value) }) {
				c.refuseIf(true, subject+r.want.words, name)
				c.unread[name] = true
			}
		}
	}
}

func oneOf(choices ...string) format {
	return format{words: "one of " + strings.Join(choices, ", "), holds: func(value string) bool { return slices.Contains(choices, value) }}
}

func (f format) orEmpty() format {
	return format{words: f.words, holds: func(value string) bool { return value == "" || f.holds(value) }}
}

// numeric judges numbers, and durations by their seconds.
func numeric(words string, holds func(float64) bool) format {
	return format{words: words, holds: func(value string) bool {
		number, ok := parseNumber(value)
		return !ok || holds(number)
	}}
}

func between(least, most float64) format {
	return numeric(fmt.Sprintf("from %v to %v", least, most), func(number float64) bool { return least <= number && number <= most })
}

var (
	positive    = numeric("more than 0", func(number float64) bool { return number > 0 })
	notNegative = numeric("0 or more", func(number float64) bool { return number >= 0 })
	notEmpty    = format{words: "given a value", holds: func(value string) bool { return strings.TrimSpace(value) != "" }}

	cipherSuite = format{words: "a cipher suite by its name in Go, such as TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256", holds: isCipherSuite}
)

func isCipherSuite(name string) bool {
	// Two of them are also known without the _SHA256.
	if strings.HasSuffix(name, "_WITH_CHACHA20_POLY1305") {
		name += "_SHA256"
	}
	return slices.ContainsFunc(append(tls.CipherSuites(), tls.InsecureCipherSuites()...), func(suite *tls.CipherSuite) bool {
		return suite.Name == name
	})
}

func whenSet(name string) func(*command) bool { return func(c *command) bool { return c.set(name) } }

func in(programs ...string) func(*command) bool {
	return func(c *command) bool { return slices.Contains(programs, c.Program) }
}

// together refuses one of two flags without the other.
func (c *command) together(first, second string) {
	c.refuseIf(c.set(first) != c.set(second), "--"+first+" and --"+second+" only work together: set both or neither", first, second)
}

// apart refuses two flags that are both given.
func (c *command) apart(first, second string) {
	c.refuseIf(c.given(first) && c.given(second), "--"+first+" cannot stand beside --"+second+": keep one", first, second)
}
