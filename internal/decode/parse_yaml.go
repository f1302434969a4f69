package decode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	yaml "sigs.k8s.io/yaml/goyaml.v3"
)

const flawNumber flaw = "is a number out of range: if it is text, put it in quotes"

func parseYAML(text []byte, visit func(document any)) error {
	budget := newAliasBudget(len(text))
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return syntaxError(err, text)
		}
		for _, root := range document.Content {
			if err := budget.spendOnDocument(root); err != nil {
				return err
			}
			var reader yamlReader
			value := reader.value(root, 0)
			if reader.err != nil {
				return reader.err
			}
			visit(value)
		}
	}
}

// syntaxError adds the likely cause, which the parser's own words rarely give.
func syntaxError(err error, text []byte) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	switch {
	case strings.Contains(message, "unknown anchor"):
		// The parser quotes the value, which may be a password that starts with a star.
		return errors.New("a value starts with * but no such anchor is defined: if it is text, put it in quotes")
	case strings.Contains(message, "exceeded max depth"):
		return errTooDeep
	}
	// The parser names the line where the broken construct starts.
	var start, number int
	_, _ = fmt.Sscanf(message, "line %d:", &start)
	for line := range bytes.Lines(text) {
		number++
		cause := ""
		switch content := bytes.TrimLeft(line, " "); {
		case bytes.HasPrefix(content, []byte("//")) && (number >= start-1 || number == 1):
			cause = "is a // comment, which neither YAML nor JSON has: remove it"
		case number < start-1, bytes.HasPrefix(content, []byte("#")):
		case bytes.HasPrefix(content, []byte("\t")):
			cause = "is indented with a tab: use spaces"
		case bytes.HasPrefix(content, []byte("```")):
			cause = "is a Markdown fence: remove it"
		case bytes.Contains(content, []byte("\u00a0")):
			cause = "has a no-break space: use plain spaces"
		case bytes.HasPrefix(content, []byte("{{")), bytes.Contains(content, []byte(": {{")), bytes.Contains(content, []byte("- {{")):
			cause = string(flawPlaceholder)
		}
		if cause != "" {
			return fmt.Errorf("not valid YAML or JSON (%s); line %d %s", message, number, cause)
		}
	}
	return fmt.Errorf("not valid YAML or JSON: %s", message)
}

// yamlReader turns nodes into a tree, expanding aliases.
type yamlReader struct {
	err error
}

func (r *yamlReader) value(node *yaml.Node, depth int) any {
	if depth > maxDepth {
		r.err = errTooDeep
	}
	if r.err != nil {
		return nil
	}
	switch node.Kind {
	case yaml.AliasNode:
		return r.value(node.Alias, depth+1)
	case yaml.MappingNode:
		return r.mapping(node, depth)
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = r.value(item, depth+1)
		}
		return list
	}
	return yamlScalar(node)
}

func (r *yamlReader) mapping(node *yaml.Node, depth int) any {
	object := make(map[string]any, len(node.Content)/2)
	var merged []any
	for i := 0; i+1 < len(node.Content); i += 2 {
		key := node.Content[i]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind != yaml.ScalarNode {
			// {{name}} is a mapping whose key is a mapping.
			return flawPlaceholder
		}
		value := r.value(node.Content[i+1], depth+1)
		if key.Tag == "!!merge" {
			if list, ok := value.([]any); merged != nil {
				return flaw("has two merges (<<), which tools read in opposite ways: write one, as <<: [*a, *b]")
			} else if ok {
				merged = append(merged, list...)
			} else {
				merged = append(merged, value)
			}
			continue
		}
		if _, twice := object[key.Value]; twice {
			value = flaw(fmt.Sprintf("%s (the second is on line %d)", flawDuplicate, key.Line))
		}
		object[key.Value] = value
	}
	for _, source := range merged {
		fields, ok := source.(map[string]any)
		if !ok {
			return flaw("merges (<<) something that is not a mapping")
		}
		for key, value := range fields {
			if _, own := object[key]; !own {
				object[key] = value
			}
		}
	}
	return object
}

func yamlScalar(node *yaml.Node) any {
	if node.Style == 0 {
		// kubectl reads YAML 1.1, where these words are booleans.
		switch node.Value {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
			return true
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
			return false
		}
	}
	switch node.ShortTag() {
	case "!!str", "!!timestamp", "!!merge":
		return node.Value
	case "!!null":
		return nil
	case "!!binary":
		return strings.Join(strings.Fields(node.Value), "")
	case "!!bool":
		var value bool
		if node.Decode(&value) == nil {
			return value
		}
	case "!!int":
		var value int64
		if node.Decode(&value) == nil {
			return value
		}
		return flawNumber
	case "!!float":
		var value float64
		if node.Decode(&value) == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
			return value
		}
		return flawNumber
	}
	return flaw("starts with a YAML tag (!) that only another tool can resolve: write the value itself, in quotes")
}
