// Package blockyaml rewrites the output of encoding/json as block YAML with
// sorted keys. sigs.k8s.io/yaml does that job by parsing the JSON as YAML, which
// costs more than a whole render and fails on some control characters.
package blockyaml

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
)

// node is a JSON value. Text is unescaped, and other scalars are as written.
type node struct {
	kind     byte // '{', '[', '"', or 0 for a number, a boolean or null
	key      []byte
	text     []byte
	children []node
}

// Append adds a JSON object to out as a YAML document, leaving out the
// top-level keys in omit. The object must come from json.Marshal.
func Append(out, object []byte, omit ...string) []byte {
	p := parser{rest: object}
	root := p.value()
	root.children = slices.DeleteFunc(root.children, func(n node) bool { return slices.Contains(omit, string(n.key)) })
	return appendBlock(out, root, 0)
}

type parser struct {
	rest  []byte
	stack []node // the children of every open collection
}

func (p *parser) value() node {
	switch kind := p.rest[0]; kind {
	case '"':
		return node{kind: kind, text: p.text()}
	case '{', '[':
		return node{kind: kind, children: p.children(kind == '{')}
	}
	end := bytes.IndexAny(p.rest, ",]}")
	if end < 0 {
		end = len(p.rest)
	}
	n := node{text: p.rest[:end]}
	p.rest = p.rest[end:]
	return n
}

func (p *parser) children(keyed bool) []node {
	first := len(p.stack)
	for p.rest = p.rest[1:]; p.rest[0] != '}' && p.rest[0] != ']'; p.rest = bytes.TrimPrefix(p.rest, []byte(",")) {
		var key []byte
		if keyed {
			key = p.text()
			p.rest = p.rest[len(":"):]
		}
		child := p.value()
		child.key = key
		p.stack = append(p.stack, child)
	}
	children := slices.Clone(p.stack[first:])
	p.rest, p.stack = p.rest[1:], p.stack[:first]
	if keyed {
		slices.SortFunc(children, func(a, b node) int { return bytes.Compare(a.key, b.key) })
	}
	return children
}

func (p *parser) text() []byte {
	end, escaped := 1, false
	for ; p.rest[end] != '"'; end++ {
		if p.rest[end] == '\\' {
			escaped = true
			end++
		}
	}
	quoted := p.rest[:end+1]
	p.rest = p.rest[end+1:]
	if escaped {
		var text string
		_ = json.Unmarshal(quoted, &text) // json.Marshal wrote it
		return []byte(text)
	}
	return quoted[1:end]
}

// appendBlock writes n from the current column, which is indent.
func appendBlock(out []byte, n node, indent int) []byte {
	if len(n.children) == 0 {
		return append(appendScalar(out, n), '\n')
	}
	for i, child := range n.children {
		if i > 0 {
			out = appendIndent(out, indent)
		}
		if n.kind == '[' {
			out = appendBlock(append(out, "- "...), child, indent+2)
			continue
		}
		out = appendKey(out, child.key, indent)
		inner := indent
		if child.kind == '{' {
			inner += 2
		}
		if len(child.children) == 0 {
			out = append(out, ' ')
		} else {
			out = appendIndent(append(out, '\n'), inner)
		}
		out = appendBlock(out, child, inner)
	}
	return out
}

func appendKey(out, key []byte, indent int) []byte {
	const longestSimpleKey = 1024
	start := len(out)
	if out = appendText(out, key); len(out)-start >= longestSimpleKey {
		out = appendIndent(append(slices.Insert(out, start, '?', ' '), '\n'), indent)
	}
	return append(out, ':')
}

func appendIndent(out []byte, indent int) []byte {
	for range indent {
		out = append(out, ' ')
	}
	return out
}

func appendScalar(out []byte, n node) []byte {
	switch n.kind {
	case '{':
		return append(out, "{}"...)
	case '[':
		return append(out, "[]"...)
	case '"':
		return appendText(out, n.text)
	}
	return append(out, n.text...)
}

func appendText(out, text []byte) []byte {
	if isPlain(text) {
		return append(out, text...)
	}
	// Each of Go's escapes means the same in YAML.
	return strconv.AppendQuote(out, string(text))
}

// isPlain holds for text that no YAML version reads as anything else.
func isPlain(text []byte) bool {
	start := bytes.TrimPrefix(text, []byte("--"))
	if len(start) == 0 || !isLetter(start[0]) && start[0] != '/' {
		return false
	}
	for i, c := range text {
		last := i == len(text)-1
		if c < ' ' || c > '~' || c == '#' || c == ' ' && last || c == ':' && (last || text[i+1] == ' ') {
			return false
		}
	}
	return len(text) > len("false") || !slices.ContainsFunc(reserved, func(word string) bool {
		return bytes.EqualFold(text, []byte(word))
	})
}

var reserved = []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
