package decode

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	yaml "sigs.k8s.io/yaml/goyaml.v3"
)

const (
	// A line of this length is worth keeping from the parser.
	longLine = 200
	// standIn and a number take a long value's place while the parser runs.
	standIn = "karmadagenLongValue"
)

// longValue is what a stand-in hides, and how the parser must have read the stand-in.
type longValue struct {
	text  string
	style yaml.Style
}

// parseAroundLongValues parses one document without its long values, and puts
// them back. Most of an export of Secrets is base64 and kubectl's copy of it,
// which the parser would take one character at a time, at several times the cost
// of all else.
//
// It returns nil unless each stand-in came back as one whole value, so whatever
// it returns is what the parser gives for the text itself.
func parseAroundLongValues(text []byte) *yaml.Node {
	if bytes.Contains(text, []byte(standIn)) || mayDefineAnchor(text) {
		return nil
	}
	var short []byte
	hidden := map[string]longValue{}
	for line := range bytes.Lines(text) {
		before, value := splitLongValue(line)
		short = append(short, before...)
		if value.text != "" {
			name := standIn + strconv.Itoa(len(hidden))
			hidden[name] = value
			short = append(append(short, name...), '\n')
		}
	}
	if len(hidden) == 0 {
		return nil
	}
	var document, next yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(short))
	if decoder.Decode(&document) != nil || !errors.Is(decoder.Decode(&next), io.EOF) || restore(&document, hidden) != len(hidden) {
		return nil
	}
	return &document
}

// splitLongValue knows two lines: "key: BASE64", and JSON on a line of its own.
// For any other it returns the line whole.
func splitLongValue(line []byte) (before []byte, value longValue) {
	content, ended := bytes.CutSuffix(line, []byte("\n"))
	if len(line) < longLine || !ended {
		return line, longValue{}
	}
	if json := bytes.TrimLeft(content, " "); bytes.HasPrefix(json, []byte(`{"`)) && within(json, ' ', '~') {
		return content[:len(content)-len(json)], longValue{text: string(json), style: yaml.LiteralStyle}
	}
	// Base64 lies in this range. A capital first makes it text, and only these five could end it.
	_, word, _ := bytes.Cut(content, []byte(": "))
	if len(word) >= longLine/2 && within(word[:1], 'A', 'Z') && within(word, '+', 'z') && !bytes.ContainsAny(word, `,:?[]`) {
		return content[:len(content)-len(word)], longValue{text: string(word)}
	}
	return line, longValue{}
}

func within(text []byte, lowest, highest byte) bool {
	for _, character := range text {
		if character < lowest || character > highest {
			return false
		}
	}
	return true
}

// restore counts the stand-ins that it replaces.
func restore(node *yaml.Node, hidden map[string]longValue) (count int) {
	name := strings.TrimSuffix(node.Value, "\n")
	if value, found := hidden[name]; found && node.Style == value.style {
		node.Value = value.text + node.Value[len(name):]
		count++
	}
	for _, child := range node.Content {
		count += restore(child, hidden)
	}
	return count
}
