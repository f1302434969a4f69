package decode

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/suggest"
)

// freeText lists the fields under which {{...}} is a template for someone else,
// such as a secrets injector, and not a placeholder that was left unfilled.
var freeText = []string{"annotations", "serviceAnnotations", "command", "args", "env"}

// binder copies a tree into a Go value with no conversions, and reports every
// mismatch. Its messages never quote a value, which might be a key.
type binder struct {
	found    *faults
	freeText bool
}

func (b binder) bind(value any, into reflect.Value, path *field.Path) {
	switch value := value.(type) {
	case nil:
		return
	case flaw:
		b.found.add(path, string(value))
		return
	case string:
		if !b.freeText && hasPlaceholder(value) {
			b.found.add(path, string(flawPlaceholder))
			return
		}
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	if wanted := b.assign(value, into, path); wanted != "" {
		b.found.add(path, mismatch(value, wanted))
	}
}

// assign returns what belongs here if value is something else.
func (b binder) assign(value any, into reflect.Value, path *field.Path) (wanted string) {
	switch target := into.Addr().Interface().(type) {
	case json.Unmarshaler:
		return unmarshal(value, target)
	case *[]byte:
		text, ok := value.(string)
		decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
		if !ok || err != nil {
			return "the base64 of a PEM file"
		}
		*target = decoded
		return ""
	}
	switch into.Kind() {
	case reflect.Struct, reflect.Map:
		object, ok := value.(map[string]any)
		if !ok {
			return "a mapping"
		}
		if into.Kind() == reflect.Struct {
			b.bindStruct(object, into, path)
		} else {
			b.bindMap(object, into, path)
		}
	case reflect.Slice:
		list, ok := value.([]any)
		if !ok {
			return "a list"
		}
		into.Set(reflect.MakeSlice(into.Type(), len(list), len(list)))
		for i, item := range list {
			b.bindElement(item, into.Index(i), path.Index(i))
		}
	case reflect.String, reflect.Bool:
		given := reflect.ValueOf(value)
		if given.Kind() != into.Kind() {
			if into.Kind() == reflect.Bool {
				return "true or false, without quotes,"
			}
			return wantedText
		}
		into.Set(given.Convert(into.Type()))
	default:
		number, ok := wholeNumber(value)
		if !ok || !into.CanInt() || into.OverflowInt(number) {
			return fmt.Sprintf("a whole number of at most %d bits, without quotes,", into.Type().Size()*8)
		}
		into.SetInt(number)
	}
	return ""
}

func (b binder) bindStruct(object map[string]any, into reflect.Value, path *field.Path) {
	fields := JSONFields(into.Type())
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if index, ok := fields[key]; ok {
			inner := binder{found: b.found, freeText: b.freeText || slices.Contains(freeText, key)}
			inner.bind(object[key], into.FieldByIndex(index), path.Child(key))
			continue
		}
		reportUnknown(key, slices.Sorted(maps.Keys(fields)), path.Child(printable(key)), b.found)
	}
}

func (b binder) bindMap(object map[string]any, into reflect.Value, path *field.Path) {
	into.Set(reflect.MakeMapWithSize(into.Type(), len(object)))
	for _, key := range slices.Sorted(maps.Keys(object)) {
		element := reflect.New(into.Type().Elem()).Elem()
		b.bindElement(object[key], element, path.Key(printable(key)))
		into.SetMapIndex(reflect.ValueOf(key).Convert(into.Type().Key()), element)
	}
}

// bindElement refuses null, which leaves a field unset but means nothing in a list or a map.
func (b binder) bindElement(value any, into reflect.Value, path *field.Path) {
	if value == nil {
		b.found.add(path, `has no value: remove it or give it one ("" is empty text)`)
	}
	b.bind(value, into, path)
}

func unmarshal(value any, target json.Unmarshaler) (wanted string) {
	encoded, err := json.Marshal(value)
	wanted = "a timestamp such as 2006-01-02T15:04:05Z"
	switch target.(type) {
	case *resource.Quantity:
		wanted = "a quantity such as 500m or 2Gi"
		if absurdQuantity(strings.Trim(string(encoded), `" `)) {
			return wanted
		}
	case *intstr.IntOrString:
		wanted = "a whole number or text"
	}
	if err != nil || target.UnmarshalJSON(encoded) != nil {
		return wanted
	}
	return ""
}

// absurdQuantity stops 1e-2000000000, which takes minutes to round.
func absurdQuantity(text string) bool {
	const longest, exponentDigits = 64, 2
	exponent := strings.LastIndexAny(text, "eE")
	return len(text) > longest || exponent >= 0 && len(strings.TrimLeft(text[exponent+1:], "+-")) > exponentDigits
}

func wholeNumber(value any) (int64, bool) {
	if float, ok := value.(float64); ok && float == math.Trunc(float) && math.Abs(float) < 1<<53 {
		return int64(float), true
	}
	number, ok := value.(int64)
	return number, ok
}

const wantedText = "text"

func mismatch(value any, wanted string) string {
	got, fix := "text", ""
	switch value.(type) {
	case map[string]any:
		got = "a mapping"
	case []any:
		got = "a list"
	case bool:
		got, fix = "a boolean", ": put it in quotes"
	case int64, float64:
		got, fix = "a number", ": put it in quotes"
	}
	if wanted != wantedText {
		fix = ""
	}
	return fmt.Sprintf("is %s, but %s belongs here%s", got, wanted, fix)
}

// hasPlaceholder finds {{name}} and {{ .Values.name }}, but not nested JSON.
func hasPlaceholder(text string) bool {
	_, rest, opened := strings.Cut(text, "{{")
	inside, _, closed := strings.Cut(rest, "}}")
	return opened && closed && strings.TrimSpace(inside) != "" && !strings.ContainsAny(inside, "{}")
}

// oldSpellings maps names from early releases of the operator to today's.
var oldSpellings = map[string]string{"karmadaAggregratedAPIServer": "karmadaAggregatedAPIServer"}

// reportUnknown reports a key that is none of a struct's fields, and names the field that it may stand for.
func reportUnknown(key string, fields []string, at *field.Path, found *faults) {
	for old, now := range oldSpellings {
		if _, same := suggest.Nearest(key, []string{old}); same && slices.Contains(fields, now) {
			key = now
		}
	}
	switch meant, same := suggest.Nearest(key, fields); {
	case same:
		found.add(at, "unknown field: write "+meant)
	case meant != "":
		// Going on without a mistyped field would deploy the default in its place.
		found.add(at, "unknown field: did you mean "+meant+"?")
	default:
		found.addUnknown(at, "unknown field: remove it, or check its indentation")
	}
}

// JSONFields maps a struct's JSON names to field indexes, through inlined structs.
func JSONFields(structure reflect.Type) map[string][]int {
	fields := make(map[string][]int, structure.NumField())
	for member := range structure.Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if name != "" {
			fields[name] = member.Index
		} else if member.Anonymous {
			for inner, index := range JSONFields(member.Type) {
				fields[inner] = slices.Concat(member.Index, index)
			}
		}
	}
	return fields
}
