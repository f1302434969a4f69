// Package decode reads YAML and JSON files as people save them, and refuses
// whatever in them is ambiguous. A file is parsed into plain trees, Lists are
// opened, and a spec's tree is then bound to its Go type with no conversions.
// No message quotes a value, because a value may be a key.
package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// ErrNoSpec matches the error for a sound file that holds only other kinds, or nothing.
var ErrNoSpec = errors.New("the file holds no spec")

// Specs reads every object of the wanted type from a file. Those whose only
// faults are unknown fields come back beside the error.
func Specs[Spec any](data []byte, wanted schema.GroupVersionKind) ([]*Spec, error) {
	var specs []*Spec
	var found faults
	lists := listOpener{found: &found, specKind: wanted.Kind, visit: func(object map[string]any) {
		if !meantAs(wanted, object) {
			return
		}
		if spec := bindSpec[Spec](object, wanted, &found); spec != nil {
			specs = append(specs, spec)
		}
	}}
	if err := parse(data, maxSpecDocument, lists.document); err != nil {
		return nil, err
	}
	if len(specs) == 0 && found.err() == nil {
		return nil, fmt.Errorf("%w: expected a document with apiVersion: %s and kind: %s", ErrNoSpec, wanted.GroupVersion(), wanted.Kind)
	}
	return specs, found.err()
}

// SpecFrom converts another Go form of the wanted type, by way of its JSON.
func SpecFrom[Spec any](from runtime.Object, wanted schema.GroupVersionKind) (*Spec, error) {
	value := reflect.ValueOf(from)
	if from == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		return nil, errors.New("the object is nil")
	}
	encoded, err := json.Marshal(from)
	if err != nil {
		return nil, fmt.Errorf("encoding %T: %w", from, err)
	}
	var object map[string]any
	err = parseJSON([]json.RawMessage{encoded}, maxSpecDocument, func(document any) { object, _ = document.(map[string]any) })
	if err != nil {
		return nil, err
	}
	// Clients leave the TypeMeta of a typed object empty.
	typed := reflect.Indirect(value).Type().Name() == wanted.Kind
	if typed && object != nil && object["kind"] == nil && object["apiVersion"] == nil {
		object["apiVersion"], object["kind"] = wanted.ToAPIVersionAndKind()
	}
	if !meantAs(wanted, object) {
		return nil, fmt.Errorf("kind: %T is not a %s of %s", from, wanted.Kind, wanted.GroupVersion())
	}
	var found faults
	spec := bindSpec[Spec](object, wanted, &found)
	return spec, found.err()
}

// meantAs also holds for near misses, so that a typo never hides a spec.
func meantAs(wanted schema.GroupVersionKind, object map[string]any) bool {
	apiVersion, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	return strings.EqualFold(kind, wanted.Kind) || strings.HasPrefix(apiVersion, wanted.Group+"/") || kind == "" && object["spec"] != nil
}

// bindSpec returns nil if the object has a fault other than an unknown field.
func bindSpec[Spec any](object map[string]any, wanted schema.GroupVersionKind, found *faults) *Spec {
	fatalBefore := found.fatal
	found.about(object)
	require := func(name, want string) {
		// A value that is not text is reported by the binder.
		if got, isText := object[name].(string); got != want && (isText || object[name] == nil) {
			found.add(field.NewPath(name), "must be "+want)
		}
	}
	require("apiVersion", wanted.GroupVersion().String())
	require("kind", wanted.Kind)

	spec := new(Spec)
	into := reflect.ValueOf(spec).Elem()
	// The status is a controller's business, so nothing in it is a fault.
	binder{found: &faults{}}.bind(map[string]any{"status": object["status"]}, into, nil)
	delete(object, "status")
	binder{found: found}.bind(object, into, nil)
	if found.fatal > fatalBefore {
		return nil
	}
	return spec
}
