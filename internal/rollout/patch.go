package rollout

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/guard"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// Patch calls the caller's function on each object. It refuses a patch of what the guard or a later render relies on.
func Patch(p *accepted.Spec, objects []live.Object, patch func(live.Object) error) error {
	dataPlace := func(object live.Object) string {
		alone, _ := live.New(p.Live.Plane, nil, []live.Object{object}) // A typed object cannot be malformed.
		return guard.DataPlace(p.Plane, alone)
	}
	for _, object := range objects {
		before, place := object.DeepCopyObject().(live.Object), dataPlace(object)
		ref := live.RefOf(before)
		if err := patch(object); err != nil {
			return fmt.Errorf("patching the %s: %w", ref, err)
		}
		restoreOwnership(before, object)
		switch was, now := live.Fields(before), live.Fields(object); {
		case live.RefOf(object) != ref:
			return fmt.Errorf("the option Patch renames the %s, by which a later render must find it", ref)
		case ref.Kind == "Secret" && (!reflect.DeepEqual(was["data"], now["data"]) || now["stringData"] != nil):
			return fmt.Errorf("the option Patch changes the data of the %s, which may hold keys that cannot be replaced", ref)
		case ref.Kind != "Service" && !reflect.DeepEqual(selectorOf(was), selectorOf(now)):
			return fmt.Errorf("the option Patch changes the selector of the %s, which must stay as it is", ref)
		case dataPlace(object) != place:
			return fmt.Errorf("the option Patch changes where or how the %s stores: do that in the spec, where it is checked", ref)
		}
	}
	return nil
}

func selectorOf(fields map[string]any) any {
	selector, _, _ := unstructured.NestedFieldNoCopy(fields, "spec", "selector")
	return selector
}

// restoreOwnership lets a patch set the labels whole.
func restoreOwnership(before, patched live.Object) {
	for _, name := range []string{naming.LabelManagedBy, record.LabelPlane, record.LabelManager} {
		if value := before.GetLabels()[name]; value != "" {
			patched.SetLabels(labels.Merge(patched.GetLabels(), labels.Set{name: value}))
		}
	}
}

// CheckNames refuses to render over someone else's object, and warns of those that another manager wrote.
func CheckNames(held *live.Snapshot, host []live.Object, adopt bool) (warnings []string, err error) {
	others := map[string][]string{}
	for _, wanted := range host {
		ref := live.RefOf(wanted)
		current := held.Get(ref)
		if current == nil || ref.Kind == "Secret" { // pki has judged those.
			continue
		}
		switch held.Owner(current) {
		case live.Foreign:
			return nil, live.NotOwned(ref)
		case live.OtherManager:
			others[live.ManagerOf(current)] = append(others[live.ManagerOf(current)], ref.String())
		}
	}
	for _, manager := range slices.Sorted(maps.Keys(others)) {
		if !adopt {
			warnings = append(warnings, fmt.Sprintf("metadata.name: %s manages the live %s, which this render would overwrite",
				manager, strings.Join(others[manager], ", ")))
		}
	}
	return warnings, nil
}
