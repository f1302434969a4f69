package decode

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Objects reads the objects of the given kinds from a file, or all of them if no kind is given.
func Objects(data []byte, kinds ...string) ([]*unstructured.Unstructured, error) {
	return Reader{Kinds: kinds}.Objects(data)
}

// Reader is [Objects] for a caller with checks of its own. All its fields are optional.
type Reader struct {
	Kinds []string
	// Document is shown each one that is not empty, before its Lists are opened.
	Document func(document any)
	// List and Object say what is wrong with one, or nothing.
	List, Object func(fields map[string]any) string
}

// Objects reads a file.
func (r Reader) Objects(data []byte) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	var found faults
	check := func(judge func(map[string]any) string, fields map[string]any) {
		if judge == nil {
			return
		}
		if fault := judge(fields); fault != "" {
			found.add(nil, fault)
		}
	}
	lists := listOpener{found: &found, visitList: func(list map[string]any) { check(r.List, list) }}
	lists.visit = func(object map[string]any) {
		if kind, _ := object["kind"].(string); len(r.Kinds) == 0 || slices.Contains(r.Kinds, kind) {
			check(r.Object, object)
			reportFlaws(object, nil, &found)
			objects = append(objects, &unstructured.Unstructured{Object: object})
		}
	}
	err := parse(data, MaxObjectDocument, func(document any) {
		if r.Document != nil && document != nil {
			r.Document(document)
		}
		lists.document(document)
	})
	if err == nil {
		err = found.err()
	}
	if err != nil {
		return nil, err
	}
	return objects, nil
}

func reportFlaws(value any, path *field.Path, found *faults) {
	if !hasFlaw(value) {
		return
	}
	switch value := value.(type) {
	case flaw:
		found.add(path, string(value))
	case []any:
		for i, item := range value {
			reportFlaws(item, path.Index(i), found)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			reportFlaws(value[key], path.Child(printable(key)), found)
		}
	}
}

func hasFlaw(value any) bool {
	switch value := value.(type) {
	case flaw:
		return true
	case []any:
		return slices.ContainsFunc(value, hasFlaw)
	case map[string]any:
		for _, item := range value {
			if hasFlaw(item) {
				return true
			}
		}
	}
	return false
}

// listOpener calls visit with every object of a document, inside Lists too.
type listOpener struct {
	found     *faults
	visit     func(object map[string]any)
	visitList func(list map[string]any) // optional; called before the items
	specKind  string                    // a list of this kind must hold objects, as a plain List must
}

func (o listOpener) document(value any) { o.open(value, nil) }

// open reads a document, or what stands in the items of list.
func (o listOpener) open(value any, list map[string]any) {
	listKind, _ := list["kind"].(string)
	switch value := value.(type) {
	case nil:
	case []any:
		for _, item := range value {
			o.open(item, list)
		}
	case map[string]any:
		// An API server leaves the type out of the items of a typed list.
		if len(listKind) > len("List") && value["kind"] == nil {
			value["apiVersion"], value["kind"] = list["apiVersion"], strings.TrimSuffix(listKind, "List")
		}
		fatalBefore := o.found.fatal
		checkType(value, o.found)
		switch kind, _ := value["kind"].(string); {
		case o.found.fatal > fatalBefore:
		case strings.HasSuffix(kind, "List") && value["spec"] == nil:
			if o.visitList != nil {
				o.visitList(value)
			}
			o.open(value["items"], value)
		default:
			o.visit(value)
		}
	case flaw:
		o.found.about(nil)
		o.found.add(nil, "a document, or the items of a List, "+string(value))
	default:
		// Another group's FooList may hold anything.
		if list == nil || listKind == "List" || listKind == o.specKind+"List" {
			o.found.about(nil)
			o.found.add(nil, "a document is not a Kubernetes object: expected apiVersion, kind and metadata")
		}
	}
}

// checkType reports the faults that would make a spec, a Secret or a List pass
// for another kind, and so be skipped in silence.
func checkType(object map[string]any, found *faults) {
	keys := slices.Sorted(maps.Keys(object))
	found.about(object)
	for _, name := range []string{"apiVersion", "kind", "items"} {
		if fault, flawed := object[name].(flaw); flawed && name != "items" {
			found.add(field.NewPath(name), string(fault)+"; is a --- missing between two objects?")
		}
		for _, key := range keys {
			if key != name && object[name] == nil && strings.EqualFold(key, name) {
				found.add(field.NewPath(printable(key)), "unknown field: write "+name)
			}
		}
	}
}
