package flags

import (
	"encoding/csv"
	"strings"
)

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
