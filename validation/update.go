package validation

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/guard"
	"github.com/karmadagen/karmadagen/internal/plane"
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
	v := newVerdict(k)
	v.applyRules()
	if old == nil {
		return v.Warnings, v.Errs
	}
	before := newVerdict(old)
	before.applyRules()
	v.letUnchangedFaultsStand(before)
	v.changesFrom(before)
	return v.Warnings, v.Errs
}

func (v *verdict) changesFrom(before *verdict) {
	changes := guard.Check(v.plane, before.plane.Record())
	v.Warnings = append(v.Warnings, changes.Warnings...)
	for _, refusal := range changes.Errs {
		// A value that was invalid never reached a pod, so repairing it changes nothing that runs.
		// A refusal with a token is another matter: it may have been let through.
		repaired := slices.ContainsFunc(before.Errs, func(fault *field.Error) bool {
			return fault.Type != field.ErrorTypeForbidden && (under(refusal.Field, fault.Field) || isInvalidStore(fault, refusal))
		})
		if !repaired {
			v.Add(refusal)
		}
	}
	for _, ca := range credential.Roots {
		if !ca.Rotating(v.plane.Karmada) && !equality.Semantic.DeepEqual(suppliedBy(ca, v.plane), suppliedBy(ca, before.plane)) {
			v.Warn(ca.SuppliedAt, "changes: a render is refused unless the Secret holds the same CA, or spec.keyRotation moves to it")
		}
	}
}

// isInvalidStore holds for a fault that leaves no place to store in, where the refusal is about that
// place as a whole: one inside volumeData, or an external etcd with no endpoints.
func isInvalidStore(fault, refusal *field.Error) bool {
	noEndpoints := fault.Field == externalPath.Child("endpoints").String() && fault.Type == field.ErrorTypeRequired
	return (refusal.Field == storagePath.String() || noEndpoints) && under(fault.Field, refusal.Field)
}

// under reports whether a path is parent, or lies inside it.
func under(path, parent string) bool {
	rest, ok := strings.CutPrefix(path, parent)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func suppliedBy(ca *credential.Credential, p *plane.Plane) *v1alpha1.LocalSecretReference {
	ref := ca.SuppliedBy(p.Karmada).DeepCopy()
	if ref != nil && ref.Namespace == "" {
		ref.Namespace = p.Namespace
	}
	return ref
}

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
