package validation

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/guard"
)

// ValidateUpdate is [Validate], and also refuses changes from old that lose
// data or cannot be applied. It compares meanings, so spelling out a default is
// no change. With a nil old there is nothing to compare.
//
// As an API server does, it lets a fault stand, as a warning, if old has the same
// fault and the field has not changed. Otherwise a new rule would block every
// update of a stored resource, even the removal of a finalizer.
func ValidateUpdate(k, old *v1alpha1.Karmada) ([]string, field.ErrorList) {
	if k == nil {
		return nil, errNilSpec()
	}
	v := judge(k)
	v.nodePort()
	if old == nil {
		return v.Warnings, v.Errs
	}
	before := judge(old)
	v.letUnchangedFaultsStand(before)
	guard.Compare(&v.List, v.plane, before.asOld())
	return v.Warnings, v.Errs
}

func (v *verdict) asOld() *guard.Old { return &guard.Old{Plane: v.plane, Faults: v.Errs} }

func (v *verdict) letUnchangedFaultsStand(before *verdict) {
	if len(v.Errs) == 0 || len(before.Errs) == 0 {
		return
	}
	had := map[string]bool{}
	for _, fault := range before.Errs {
		had[fault.Error()] = true
	}
	now, was := asJSON(v.plane.Karmada), asJSON(before.plane.Karmada)
	v.Errs = slices.DeleteFunc(v.Errs, func(fault *field.Error) bool {
		unchanged := had[fault.Error()] && reflect.DeepEqual(valueAt(now, fault.Field), valueAt(was, fault.Field))
		if unchanged {
			v.Warnings = append(v.Warnings, fault.Error()+" (unchanged, so the update may go ahead, but a render is refused)")
		}
		return unchanged
	})
}

func asJSON(k *v1alpha1.Karmada) map[string]any {
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(k) // the spec's types always convert
	return fields
}

// valueAt follows a path such as spec.a[key].b[0] as far as it leads.
func valueAt(value any, path string) any {
	for path != "" {
		var step string
		if inner, indexed := strings.CutPrefix(path, "["); indexed {
			step, path, _ = strings.Cut(inner, "]")
		} else if end := strings.IndexAny(path, ".["); end >= 0 {
			step, path = path[:end], path[end:]
		} else {
			step, path = path, ""
		}
		path = strings.TrimPrefix(path, ".")

		list, _ := value.([]any)
		fields, _ := value.(map[string]any)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			value = list[i]
		} else if next, found := fields[step]; found {
			value = next
		} else if strings.HasSuffix(step, "...") || fields == nil {
			return value // the path hides the key, so all keys are compared
		} else {
			return nil
		}
	}
	return value
}
