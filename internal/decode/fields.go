package decode

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/suggest"
)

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
