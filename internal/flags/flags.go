// Package flags builds command lines from managed flags and users' overrides.
package flags

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Flag is a name without dashes, and a value as the kubelet will read it.
type Flag struct{ Name, Value string }

// List is an ordered set of flags.
type List []Flag

// Get returns a flag's value.
func (l List) Get(name string) (string, bool) {
	for _, f := range l {
		if f.Name == name {
			return f.Value, true
		}
	}
	return "", false
}

// Override returns l with users' flags applied: in place where l has the flag,
// and otherwise at the end, sorted.
func (l List) Override(extra map[string]string) List {
	if len(extra) == 0 {
		return l
	}
	l = slices.Clone(l)
	managed := len(l)
	for _, key := range slices.Sorted(maps.Keys(extra)) {
		flag := Flag{Name: Normal(key), Value: extra[key]}
		if i := slices.IndexFunc(l[:managed], func(f Flag) bool { return f.Name == flag.Name }); i >= 0 {
			l[i] = flag
		} else {
			l = append(l, flag)
		}
	}
	return l
}

// Command returns the binary followed by each flag as --name=value.
func (l List) Command(binary string) []string {
	command := []string{binary}
	for _, f := range l {
		command = append(command, "--"+f.Name+"="+f.Value)
	}
	return command
}

// Normal is the flag that a key names: Kubernetes' programs read _ as -.
func Normal(key string) string { return strings.ReplaceAll(key, "_", "-") }

// Literal protects text from the kubelet's $(VAR) expansion.
func Literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// Gates is the value of --feature-gates. Own gates win over shared ones.
func Gates(shared, own map[string]bool) string {
	if len(shared)+len(own) == 0 {
		return ""
	}
	gates := map[string]bool{}
	maps.Copy(gates, shared)
	maps.Copy(gates, own)
	pairs := make([]string, 0, len(gates))
	for _, name := range slices.Sorted(maps.Keys(gates)) {
		pairs = append(pairs, name+"="+strconv.FormatBool(gates[name]))
	}
	return strings.Join(pairs, ",")
}
