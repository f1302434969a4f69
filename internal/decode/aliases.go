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
	// Aliases may add this much memory to one document's tree, or aliasFactor times the size of the file.
	maxAliasMemory = 96 << 20
	mappingMemory  = 350
	valueMemory    = 32
)

var (
	errAliases  = errors.New("the file's aliases expand to far more than its own size: repeat less through anchors")
	errTooDense = fmt.Errorf("a document with anchors and aliases holds more than %d values: split it, or repeat less", maxAnchoredValues)
)

// MayDefineAnchor finds an & where a value can start. Text may look the same.
func MayDefineAnchor(text []byte) bool {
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
	// In {a, b} each comma brings a key and a null, with no colon to show it.
	pairs := max(count(": ")+count(":\n")+count("? "), count(","))
	values := 2*pairs + count("[") + count("{") + count("- ") + count("-\n")
	if values > max(maxAnchoredValues, len(document)/valueCost) && MayDefineAnchor(document) {
		return errTooDense
	}
	return nil
}

// cost is the size of a value with its aliases expanded: as text, and as a tree in memory.
type cost struct{ text, memory int }

// aliasBudget measures documents as they would be with their aliases expanded,
// so that one that is too large is refused before any of it is built.
type aliasBudget struct {
	limit, spent cost
	// added is the memory that aliases add to the document at hand.
	added    int
	anchored map[*yaml.Node]cost
}

func newAliasBudget(fileSize int) *aliasBudget {
	return &aliasBudget{
		limit:    cost{text: aliasAllowance + aliasFactor*fileSize, memory: max(maxAliasMemory, aliasFactor*fileSize)},
		anchored: map[*yaml.Node]cost{},
	}
}

func (b *aliasBudget) spendOnDocument(root *yaml.Node) error {
	b.added = 0
	return b.spend(root)
}

func (b *aliasBudget) spend(node *yaml.Node) error {
	before := b.spent
	b.spent.text += valueCost + len(node.Value)
	b.spent.memory += valueMemory
	switch node.Kind {
	case yaml.MappingNode:
		b.spent.text -= valueCost * len(node.Content) / 2 // a key counts only for its text
		b.spent.memory += mappingMemory
	case yaml.AliasNode:
		repeated, complete := b.anchored[node.Alias]
		if !complete {
			return errTooDeep // the alias is inside its own anchor
		}
		b.spent.text += repeated.text
		b.spent.memory += repeated.memory
		b.added += repeated.memory
	}
	if b.spent.text > b.limit.text || b.added > b.limit.memory {
		return errAliases
	}
	for _, child := range node.Content {
		if err := b.spend(child); err != nil {
			return err
		}
	}
	if node.Anchor != "" {
		b.anchored[node] = cost{text: b.spent.text - before.text, memory: b.spent.memory - before.memory}
	}
	return nil
}
