package v1alpha1

import (
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/karmadagen/karmadagen/internal/decode"
)

// ErrUnknownField matches a decoding error whose only faults are fields that
// this release does not know, as a newer operator may write. The spec comes
// back without them, so a caller may report the error and go on. A known field
// in the wrong case, in an old spelling or with a typo does not count as unknown.
var ErrUnknownField = decode.ErrUnknownField

var specType = schema.GroupVersionKind{Group: Group, Version: Version, Kind: Kind}

// Decode reads every Karmada in a YAML or JSON file, in UTF-8 or in UTF-16 with a byte-order mark.
// It opens Lists, and skips empty documents and other kinds.
//
// Whatever is ambiguous is refused: the error has one line for each fault, with
// the spec's name, the field's path and the fix. Specs whose only faults, if
// any, are unknown fields come back beside the error. If that is all of them,
// the error matches [ErrUnknownField].
func Decode(data []byte) ([]*Karmada, error) {
	return decode.Specs[Karmada](data, specType)
}

// FromObject converts another Go form of the resource: the operator's own type,
// or an unstructured object. It reports faults as [Decode] does.
func FromObject(obj runtime.Object) (*Karmada, error) {
	k, err := decode.SpecFrom[Karmada](obj, specType)
	if k == nil {
		return nil, err
	}
	// The operator's type cannot leave secretRef out, so there an empty one means none.
	typed := reflect.Indirect(reflect.ValueOf(obj)).Type().Name() == Kind
	external := k.ExternalEtcd()
	if typed && external != nil && external.SecretRef != nil && *external.SecretRef == (LocalSecretReference{}) {
		external.SecretRef = nil
	}
	return k, err
}

// DecodeObjects reads objects of any kind from a file, with the tolerance and
// the strictness of [Decode]. Given kinds, it skips all others. Use it to load
// the CRDs and Secrets for a render.
func DecodeObjects(data []byte, kinds ...string) ([]*unstructured.Unstructured, error) {
	return decode.Objects(data, kinds...)
}
