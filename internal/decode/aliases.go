package decode

import (
	"bytes"
	"errors"
	"fmt"

	yaml "sigs.k8s.io/yaml/goyaml.v3"
)

const (
	// Aliases may add this many bytes, and aliasFactor times the size of the file.
	aliasAllowance = 4 << 20
	aliasFactor    = 16
	// valueCost is what a value counts for beside its text.
	valueCost = 8
	// The parser takes some 200 bytes for each value before any alias can be
	// followed. So a document with anchors may hold only this many values, or,
	// if it is large, one for every valueCost bytes.
	maxAnchoredValues = 600_000
)

var (
	errAliases  = errors.New("the file's aliases expand to far more than its own size: repeat less through anchors")
	errTooDense = fmt.Errorf("a document with anchors and aliases holds more than %d values: split it, or repeat less", maxAnchoredValues)
)

// mayDefineAnchor finds an & where a value can start. Text may look the same.
func mayDefineAnchor(text []byte) bool {
	for {
		before, after, found := bytes.Cut(text, []byte("&"))
		if !found {
			return false
		}
		before = bytes.TrimRight(before, " \t")
		word := before[bytes.LastIndexAny(before, " \t\n")+1:]
		startsValue := len(word) == 0 || word[0] == '!' || bytes.ContainsAny(word[len(word)-1:], ":-,[{?")
		if startsValue && len(after) > 0 && after[0] > ' ' && after[0] != '&' {
			return true
		}
		text = bytes.TrimLeft(after, "&")
	}
}

// checkDensity bounds a document's values by its punctuation, without parsing it.
func checkDensity(document []byte) error {
	count := func(mark string) int { return bytes.Count(document, []byte(mark)) }
	values := count(",") + count("[") + count("{") + count("- ") + count("-\n") + 2*(count(": ")+count(":\n")+count("? "))
	if values > max(maxAnchoredValues, len(document)/valueCost) && mayDefineAnchor(document) {
		return errTooDense
	}
	return nil
}

// aliasBudget measures documents as they would be with their aliases expanded,
// so that one that is too large is refused before any of it is built.
type aliasBudget struct {
	left     int
	anchored map[*yaml.Node]int // the cost of each anchored value
}

func newAliasBudget(fileSize int) *aliasBudget {
	return &aliasBudget{left: aliasAllowance + aliasFactor*fileSize, anchored: map[*yaml.Node]int{}}
}

func (b *aliasBudget) spend(node *yaml.Node) error {
	before := b.left
	b.left -= valueCost + len(node.Value)
	if node.Kind == yaml.AliasNode {
		cost, complete := b.anchored[node.Alias]
		if !complete {
			return errTooDeep // the alias is inside its own anchor
		}
		b.left -= cost
	}
	if b.left < 0 {
		return errAliases
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			b.left += valueCost // a key counts only for its text
		}
		if err := b.spend(child); err != nil {
			return err
		}
	}
	if node.Anchor != "" {
		b.anchored[node] = before - b.left
	}
	return nil
}
