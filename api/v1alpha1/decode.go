package v1alpha1

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Decode reads every Karmada in a YAML or JSON file, in UTF-8 or UTF-16. It
// opens Lists, and skips empty documents and other kinds.
//
// Whatever is ambiguous is refused: the error has one line for each fault, with
// the spec's name, the field's path and the fix. Specs whose only faults, if
// any, are unknown fields come back beside the error. If that is all of them,
// the error matches [ErrUnknownField].
func Decode(data []byte) ([]*Karmada, error) {
	var specs []*Karmada
	var found faults
	err := eachObject(data, maxSpecDocument, &found, func(object map[string]any) {
		if before := found.fatal; meantAsSpec(object) {
			if k := bindSpec(object, &found); found.fatal == before {
				specs = append(specs, k)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if len(specs) == 0 && found.err() == nil {
		return nil, fmt.Errorf("the file holds no spec: expected a document with apiVersion: %s and kind: %s", APIVersion, Kind)
	}
	return specs, found.err()
}

// FromObject converts another Go form of the resource: the operator's own type,
// or an unstructured object. It reports faults as [Decode] does.
func FromObject(obj runtime.Object) (*Karmada, error) {
	value := reflect.ValueOf(obj)
	if obj == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		return nil, errors.New("the object is nil")
	}
	encoded, err := json.Marshal(obj)
	if err != nil {
		return nil, fmt.Errorf("encoding %T: %w", obj, err)
	}
	var object map[string]any
	err = parseJSON([]json.RawMessage{encoded}, maxSpecDocument, func(document any) { object, _ = document.(map[string]any) })
	if err != nil {
		return nil, err
	}
	// Clients leave the TypeMeta of a typed object empty.
	typed := reflect.Indirect(value).Type().Name() == Kind
	if typed && object != nil && object["kind"] == nil && object["apiVersion"] == nil {
		object["apiVersion"], object["kind"] = APIVersion, Kind
	}
	if !meantAsSpec(object) {
		return nil, fmt.Errorf("kind: %T is not a %s of %s", obj, Kind, APIVersion)
	}
	var found faults
	k := bindSpec(object, &found)
	if found.fatal > 0 {
		return nil, found.err()
	}
	// The operator's type cannot leave secretRef out.
	if e := k.ExternalEtcd(); typed && e != nil && e.SecretRef != nil && *e.SecretRef == (LocalSecretReference{}) {
		e.SecretRef = nil
	}
	return k, found.err()
}

// DecodeObjects reads objects of any kind from a file, with the tolerance and
// the strictness of [Decode]. Given kinds, it skips all others. Use it to load
// the CRDs and Secrets for a render.
func DecodeObjects(data []byte, kinds ...string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	var found faults
	err := eachObject(data, maxObjectDocument, &found, func(object map[string]any) {
		if kind, _ := object["kind"].(string); len(kinds) > 0 && !slices.Contains(kinds, kind) {
			return
		}
		found.about(object)
		reportFlaws(object, nil, &found)
		objects = append(objects, &unstructured.Unstructured{Object: object})
	})
	if err == nil {
		err = found.err()
	}
	if err != nil {
		return nil, err
	}
	return objects, nil
}

// eachObject calls visit with every object of a file, inside Lists too.
func eachObject(data []byte, maxDocument int, found *faults, visit func(map[string]any)) error {
	var open func(value any, list map[string]any)
	open = func(value any, list map[string]any) {
		listKind, _ := list["kind"].(string)
		switch value := value.(type) {
		case nil:
		case []any:
			for _, item := range value {
				open(item, list)
			}
		case map[string]any:
			// An API server leaves the type out of the items of a typed list.
			if len(listKind) > len("List") && value["kind"] == nil {
				value["apiVersion"], value["kind"] = list["apiVersion"], strings.TrimSuffix(listKind, "List")
			}
			switch kind, _ := value["kind"].(string); {
			case !recognisable(value, found):
			case strings.HasSuffix(kind, "List") && value["spec"] == nil:
				open(value["items"], value)
			default:
				visit(value)
			}
		case flaw:
			found.about(nil)
			found.add(nil, "a document, or the items of a List, "+string(value))
		default:
			// Another group's FooList may hold anything.
			if list == nil || listKind == "List" || listKind == Kind+"List" {
				found.about(nil)
				found.add(nil, "a document is not a Kubernetes object: expected apiVersion, kind and metadata")
			}
		}
	}
	return parse(data, maxDocument, func(document any) { open(document, nil) })
}

// recognisable reports the faults that would make a spec, a Secret or a List
// pass for another kind, and so be skipped in silence.
func recognisable(object map[string]any, found *faults) bool {
	before, keys := found.fatal, slices.Sorted(maps.Keys(object))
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
	return found.fatal == before
}

// meantAsSpec also holds for near misses, so that a typo never hides a spec.
func meantAsSpec(object map[string]any) bool {
	apiVersion, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	return strings.EqualFold(kind, Kind) || strings.HasPrefix(apiVersion, Group+"/") || kind == "" && object["spec"] != nil
}

func bindSpec(object map[string]any, found *faults) *Karmada {
	found.about(object)
	for _, want := range [][2]string{{"apiVersion", APIVersion}, {"kind", Kind}} {
		if got, isText := object[want[0]].(string); got != want[1] && (isText || object[want[0]] == nil) {
			found.add(field.NewPath(want[0]), "must be "+want[1])
		}
	}
	k := &Karmada{}
	// The status is a controller's business, so nothing in it is a fault.
	binder{found: &faults{}}.bind(object["status"], reflect.ValueOf(&k.Status).Elem(), nil)
	delete(object, "status")
	binder{found: found}.bind(object, reflect.ValueOf(k).Elem(), nil)
	return k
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
