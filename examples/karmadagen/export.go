package main

import (
	"bytes"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/internal/decode"
)

// errEmptyExport is for a piece with no document. A whole export must have one.
var errEmptyExport = errors.New("is empty, as when the command that wrote it failed: " +
	"export it again (for no objects, kubectl writes an empty List)")

// objects returns the piece's objects. An export stands for what a cluster
// holds, and an object that is overlooked passes for one that does not exist.
// So it refuses whatever is not plainly an object or a whole List.
func (p exportPiece) objects() ([]*unstructured.Unstructured, error) {
	objects, err := p.parse(0)
	if err != nil && !errors.Is(err, errEmptyExport) && p.linesLeftOut > 0 {
		// With blank lines for those left out, a message has the file's line numbers.
		return p.parse(p.linesLeftOut)
	}
	return objects, err
}

func (p exportPiece) parse(blankLines int) ([]*unstructured.Unstructured, error) {
	empty := true
	reader := decode.Reader{List: checkWholeList, Object: checkExported, Document: func(document any) {
		if list, ok := document.(map[string]any); ok && p.unfinished && list["kind"] == nil {
			list["kind"] = "List"
		}
		empty = false
	}}
	text := p.text
	if p.opening != nil || blankLines > 0 {
		text = slices.Concat(p.opening, bytes.Repeat([]byte("\n"), blankLines), text)
	}
	objects, err := reader.Objects(text)
	if err == nil && empty {
		return nil, errEmptyExport
	}
	return objects, err
}

func checkWholeList(list map[string]any) string {
	metadata, _ := list["metadata"].(map[string]any)
	switch next, _ := metadata["continue"].(string); {
	case next != "":
		return "the List is only one page, since it has metadata.continue: export it with kubectl get, which reads all pages"
	case list["items"] == nil:
		return "the List has no items, so it may have been cut off: export it again (an empty one has items: [])"
	}
	return ""
}

func checkExported(object map[string]any) string {
	kind, _ := object["kind"].(string)
	metadata, _ := object["metadata"].(map[string]any)
	_, hasItems := object["items"]
	switch {
	case kind == "Status":
		return "holds a Status, an API server's answer to a request that failed, in place of objects: export it again"
	case kind == "Table", kind == "PartialObjectMetadata":
		return "holds a " + kind + ", which leaves out the objects' contents: export it with kubectl get -o yaml"
	case hasItems && metadata["name"] == nil:
		return "has items but not kind: List, which kubectl writes last, so it was cut off: export it again"
	case kind == "":
		return "a document has no kind, so it is an error message or was cut off: export it again"
	case metadata["name"] == nil && metadata["generateName"] == nil:
		return "an object has no metadata.name, so it is not from a cluster or was cut off"
	}
	return ""
}
