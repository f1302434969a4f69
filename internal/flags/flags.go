// Package flags builds command lines from managed flags and users' overrides.
package flags

import (
	"encoding/csv"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Flag is one argument of a command line.
type Flag struct {
	// Name has no dashes in front.
	Name string
	// Value is as the kubelet will read it, before it expands variables.
	Value string
}

// List is a command line's flags, in order. A name may be repeated.
type List []Flag

// Get returns a flag's value. Of several it returns the last, which is the one
// that a program keeps when the flag takes a single value.
func (l List) Get(name string) (string, bool) {
	for _, flag := range slices.Backward(l) {
		if flag.Name == name {
			return flag.Value, true
		}
	}
	return "", false
}

// Values returns all that a flag is given, in order.
func (l List) Values(name string) (values []string) {
	for _, flag := range l {
		if flag.Name == name {
			values = append(values, flag.Value)
		}
	}
	return values
}

// Items reads a flag that takes a list: each time that it is given adds its comma-separated items.
func (l List) Items(name string) (items []string) {
	for _, value := range l.Values(name) {
		listed, _ := Split(value)
		items = append(items, listed...)
	}
	return items
}

// Bool reports whether a flag is set and true, in any spelling that the programs read as true.
func (l List) Bool(name string) bool {
	value, _ := l.Get(name)
	on, _ := strconv.ParseBool(value)
	return on
}

// Without returns l less the named flags.
func (l List) Without(names ...string) List {
	return slices.DeleteFunc(slices.Clone(l), func(flag Flag) bool { return slices.Contains(names, flag.Name) })
}

// Override returns l with users' flags applied: in place where l has the flag,
// and otherwise at the end, sorted.
func (l List) Override(extra map[string]string) List {
	if len(extra) == 0 {
		return l
	}
	ours, added := slices.Clone(l), List{}
	for _, key := range slices.Sorted(maps.Keys(extra)) {
		flag := Flag{Name: Normal(key), Value: extra[key]}
		if first := slices.IndexFunc(ours, func(other Flag) bool { return other.Name == flag.Name }); first >= 0 {
			ours = slices.Concat(ours[:first], List{flag}, ours[first+1:].Without(flag.Name))
		} else {
			added = append(added, flag)
		}
	}
	return append(ours, added...)
}

// Repeat returns l with each of the named flags replaced by one flag for each of
// its values. They come last, sorted by name, and the values keep their order.
func (l List) Repeat(repeated map[string][]string) List {
	if len(repeated) == 0 {
		return l
	}
	var added List
	replaced := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(repeated)) {
		replaced[Normal(key)] = true
		for _, value := range repeated[key] {
			added = append(added, Flag{Name: Normal(key), Value: value})
		}
	}
	return append(slices.DeleteFunc(slices.Clone(l), func(flag Flag) bool { return replaced[flag.Name] }), added...)
}

// Command returns the binary followed by each flag as --name=value.
func (l List) Command(binary string) []string {
	command := append(make([]string, 0, 1+len(l)), binary)
	for _, flag := range l {
		command = append(command, "--"+flag.Name+"="+flag.Value)
	}
	return command
}

// Parse reads the flags of a live container's arguments, in order.
func Parse(args []string) (l List) {
	for i, arg := range args {
		name, value, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !joined && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
			value = args[i+1]
		}
		if strings.HasPrefix(arg, "-") {
			l = append(l, Flag{Name: Normal(name), Value: value})
		}
	}
	return l
}

// Normal is the flag that a key names: Kubernetes' programs read _ as -.
func Normal(key string) string { return strings.ReplaceAll(key, "_", "-") }

// KeyOf finds the key that names a flag, in any spelling. It is empty if there is none.
func KeyOf[V any](args map[string]V, flag string) (key string) {
	for given := range args {
		if Normal(given) == flag {
			key = max(key, given)
		}
	}
	return key
}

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

// ReadGate reads one item of --feature-gates.
func ReadGate(item string) (name string, on bool, err error) {
	name, value, _ := strings.Cut(item, "=")
	on, err = strconv.ParseBool(strings.TrimSpace(value))
	return strings.TrimSpace(name), on, err
}

// Split reads a list as Kubernetes' programs do: as one line of CSV, in which spaces count.
func Split(value string) ([]string, error) {
	if value == "" {
		return nil, nil
	}
	return csv.NewReader(strings.NewReader(value)).Read()
}

// Literal protects text from the kubelet's $(VAR) expansion.
func Literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// Expand does to a value what the kubelet does: $$ becomes $, and $(NAME) becomes
// what lookup returns. A name that lookup does not know stays as it is written.
func Expand(value string, lookup func(name string) (string, bool)) string {
	var expanded strings.Builder
	for {
		before, after, found := strings.Cut(value, "$")
		expanded.WriteString(before)
		if !found {
			return expanded.String()
		}
		if !strings.HasPrefix(after, "(") {
			expanded.WriteByte('$')
			value = strings.TrimPrefix(after, "$")
			continue
		}
		name, rest, closed := strings.Cut(after[1:], ")")
		if !closed {
			return expanded.String() + "$" + strings.ReplaceAll(after, "$$", "$")
		}
		text, known := lookup(name)
		if !known {
			text = "$(" + name + ")"
		}
		expanded.WriteString(text)
		value = rest
	}
}
