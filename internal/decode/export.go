package decode

import (
	"bytes"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// ErrEmpty is what [Piece.Objects] returns for a piece with no document. A whole export must have one.
var ErrEmpty = errors.New("is empty, as when the command that wrote it failed: " +
	"export it again (for no objects, kubectl writes an empty List)")

// Objects returns the piece's objects. An export stands for what a cluster
// holds, and an object that is overlooked passes for one that does not exist.
// So it refuses whatever is not plainly an object or a whole List.
func (p Piece) Objects() ([]*unstructured.Unstructured, error) {
	objects, err := p.objects(0)
	if err != nil && !errors.Is(err, ErrEmpty) && p.linesLeftOut > 0 {
		// With blank lines for those left out, a message has the file's line numbers.
		return p.objects(p.linesLeftOut)
	}
	return objects, err
}

func (p Piece) objects(blankLines int) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	var found faults
	lists := listOpener{
		found:     &found,
		visitList: func(list map[string]any) { checkWholeList(list, &found) },
		visit: func(object map[string]any) {
			checkExported(object, &found)
			reportFlaws(object, nil, &found)
			objects = append(objects, &unstructured.Unstructured{Object: object})
		},
	}
	text := p.text
	if p.opening != nil || blankLines > 0 {
		text = slices.Concat(p.opening, bytes.Repeat([]byte("\n"), blankLines), text)
	}
	empty := true
	err := parse(text, maxObjectDocument+blankLines, func(document any) {
		if list, ok := document.(map[string]any); ok && p.unfinished && list["kind"] == nil {
			list["kind"] = "List"
		}
		empty = empty && document == nil
		lists.document(document)
	})
	switch {
	case err != nil:
		return nil, err
	case empty:
		return nil, ErrEmpty
	case found.err() != nil:
		return nil, found.err()
	}
	return objects, nil
}

func checkWholeList(list map[string]any, found *faults) {
	metadata, _ := list["metadata"].(map[string]any)
	if next, _ := metadata["continue"].(string); next != "" {
		found.add(nil, "the List is only one page, since it has metadata.continue: export it with kubectl get, which reads all pages")
	}
	if list["items"] == nil {
		found.add(nil, "the List has no items, so it may have been cut off: export it again (an empty one has items: [])")
	}
}

func checkExported(object map[string]any, found *faults) {
	kind, _ := object["kind"].(string)
	metadata, _ := object["metadata"].(map[string]any)
	_, hasItems := object["items"]
	switch {
	case kind == "Status":
		found.add(nil, "holds a Status, an API server's answer to a request that failed, in place of objects: export it again")
	case kind == "Table", kind == "PartialObjectMetadata":
		found.add(nil, "holds a "+kind+", which leaves out the objects' contents: export it with kubectl get -o yaml")
	case hasItems && metadata["name"] == nil:
		found.add(nil, "has items but not kind: List, which kubectl writes last, so it was cut off: export it again")
	case kind == "":
		found.add(nil, "a document has no kind, so it is an error message or was cut off: export it again")
	case metadata["name"] == nil && metadata["generateName"] == nil:
		found.add(nil, "an object of kind "+printable(kind)+" has no metadata.name, so it is not from a cluster or was cut off")
	}
}
