package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// fieldPath is a place in an object.
type fieldPath []step

// step goes into a field, or into an item of a list.
type step struct {
	// name is the field's, or the item's if it has one.
	name   string
	isItem bool
	// repeat tells apart the items of one name, such as a repeated flag.
	repeat int
	// item is the live one.
	item any
}

// lastNames gives the last two field names. List items add none.
func (at fieldPath) lastNames() (parent, name string) {
	for _, s := range slices.Backward(at) {
		if s.isItem {
			continue
		} else if name != "" {
			return s.name, name
		}
		name = s.name
	}
	return "", name
}

// String reads like spec.template.spec.containers[etcd].command[--snapshot-count].
func (at fieldPath) String() string {
	var text strings.Builder
	for i, s := range at {
		switch {
		case i == 0:
			text.WriteString(s.name)
		case s.isItem:
			text.WriteString("[" + cmp.Or(s.name, strconv.Itoa(s.repeat)) + "]")
		case at[:i].holdsFreeKeys() || strings.ContainsAny(s.name, "./"):
			text.WriteString("[" + s.name + "]")
		default:
			text.WriteString("." + s.name)
		}
	}
	return text.String()
}

func (at fieldPath) holdsFreeKeys() bool {
	_, name := at.lastNames()
	return name == "labels" || name == "annotations" || name == "data" && len(at) == 1
}

// isFlags holds for a container's command or its arguments.
func (at fieldPath) isFlags() bool {
	_, name := at.lastNames()
	return name == "command" || name == "args"
}

// itemSteps names each item of the list that the path leads to.
func (at fieldPath) itemSteps(items []any) []step {
	steps, seen, isFlags := make([]step, len(items)), map[string]int{}, at.isFlags()
	for i, item := range items {
		name := ""
		switch item := item.(type) {
		case map[string]any:
			name, _ = item["name"].(string)
		case string:
			if isFlags && strings.HasPrefix(item, "--") {
				name, _, _ = strings.Cut(strings.Fields(item)[0], "=")
			}
		}
		steps[i] = step{name: name, isItem: true, repeat: seen[name]}
		seen[name]++
	}
	return steps
}
