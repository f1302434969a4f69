package decode

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Objects reads the objects of the given kinds from a file, or all of them if no kind is given.
func Objects(data []byte, kinds ...string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	var found faults
	lists := listOpener{found: &found, visit: func(object map[string]any) {
		if kind, _ := object["kind"].(string); len(kinds) > 0 && !slices.Contains(kinds, kind) {
			return
		}
		found.about(object)
		reportFlaws(object, nil, &found)
		objects = append(objects, &unstructured.Unstructured{Object: object})
	}}
	err := parse(data, maxObjectDocument, lists.document)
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
