package live

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Fields is an object as JSON has it, or nil if it cannot be converted. Those of an unstructured object are its own, and no copy.
func Fields(object Object) map[string]any {
	if secret, ok := object.(*corev1.Secret); ok && secret != nil && len(secret.Data) > 0 {
		return secretFields(*secret)
	}
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	return fields
}

// secretFields encodes the data itself, since the converter writes each value as JSON and parses that again.
func secretFields(secret corev1.Secret) map[string]any {
	data := make(map[string]any, len(secret.Data))
	for key, value := range secret.Data {
		data[key] = base64.StdEncoding.EncodeToString(value)
	}
	secret.Data = nil
	fields := Fields(&secret)
	if fields != nil {
		fields["data"] = data
	}
	return fields
}

// As gives an object the type T. One that has it already is returned as it is. A converted one lacks its managedFields.
func As[T any](object Object) (*T, error) {
	if typed, ok := any(object).(*T); ok {
		return typed, nil
	}
	fields, typed := maps.Clone(Fields(object)), new(T)
	if metadata, ok := fields["metadata"].(map[string]any); ok {
		// They would cost as much as all the rest.
		metadata = maps.Clone(metadata)
		delete(metadata, "managedFields")
		fields["metadata"] = metadata
	}
	if fields == nil {
		return nil, fmt.Errorf("the %s %s is malformed", KindOf(object), object.GetName())
	}
	// The converter's own message names no field, and may quote the data.
	if runtime.DefaultUnstructuredConverter.FromUnstructured(fields, typed) != nil {
		at := misfit(nil, fields, func(part any) bool {
			return runtime.DefaultUnstructuredConverter.FromUnstructured(part.(map[string]any), new(T)) == nil
		})
		return nil, fmt.Errorf("the %s %s is malformed at %s", KindOf(object), object.GetName(), at)
	}
	return typed, nil
}

// misfit finds the field to blame in a value that does not fit its type, by trying each part alone.
// fits reports whether the object would convert with only its argument in the place of value.
func misfit(at *field.Path, value any, fits func(any) bool) *field.Path {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fitsHere := func(part any) bool { return fits(map[string]any{key: part}) }
			if !fitsHere(value[key]) && fits(map[string]any{}) {
				return misfit(at.Child(key), value[key], fitsHere)
			}
		}
	case []any:
		for i, item := range value {
			fitsHere := func(part any) bool { return fits([]any{part}) }
			if !fitsHere(item) && fits([]any{}) {
				return misfit(at.Index(i), item, fitsHere)
			}
		}
	}
	return at
}

// CopyValue is runtime.DeepCopyJSONValue without its panic on an int or a []string.
func CopyValue(value any) (_ any, err error) {
	switch value := value.(type) {
	case nil, string, bool, int64, float64:
		return value, nil
	case map[string]any:
		copied := maps.Clone(value)
		for key, item := range value {
			if _, isText := item.(string); isText {
				continue
			}
			if copied[key], err = CopyValue(item); err != nil {
				return nil, err
			}
		}
		return copied, nil
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			if copied[i], err = CopyValue(item); err != nil {
				return nil, err
			}
		}
		return copied, nil
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	var copied any
	err = kubejson.Unmarshal(encoded, &copied)
	return copied, err
}
