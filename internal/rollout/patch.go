package rollout

import (
	"fmt"
	"reflect"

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
	guarded := func(object live.Object) string {
		alone, _ := live.New(p.Live.Plane, nil, []live.Object{object}) // A typed object cannot be malformed.
		return guard.Guarded(p.Plane, alone)
	}
	for _, object := range objects {
		before, summary := object.DeepCopyObject().(live.Object), guarded(object)
		ref := live.RefOf(before)
		if err := patch(object); err != nil {
			return fmt.Errorf("patching the %s: %w", ref, err)
		}
		restoreLabels(before, object)
		switch was, now := live.Fields(before), live.Fields(object); {
		case live.RefOf(object) != ref:
			return fmt.Errorf("the option Patch renames the %s, by which a later render must find it", ref)
		case ref.Kind == "Secret" && !reflect.DeepEqual(withoutMetadata(was), withoutMetadata(now)):
			return fmt.Errorf("the option Patch changes more than the metadata of the %s, which may hold keys that cannot be replaced", ref)
		case !reflect.DeepEqual(selectorOf(was), selectorOf(now)):
			return fmt.Errorf("the option Patch changes the selector of the %s, which must stay as it is", ref)
		case guarded(object) != summary:
			return fmt.Errorf("the option Patch changes the minor release of the %s, or where or how it stores: "+
				"do that in the spec, where it is checked", ref)
		}
	}
	return nil
}

func withoutMetadata(fields map[string]any) map[string]any {
	delete(fields, "metadata")
	return fields
}

func selectorOf(fields map[string]any) any {
	selector, _, _ := unstructured.NestedFieldNoCopy(fields, "spec", "selector")
	return selector
}

// restoreLabels lets a patch set the labels whole, and keeps those by which the object and its pods are found.
func restoreLabels(before, patched live.Object) {
	for _, name := range []string{naming.LabelManagedBy, record.LabelPlane, record.LabelManager} {
		if value := before.GetLabels()[name]; value != "" {
			patched.SetLabels(labels.Merge(patched.GetLabels(), labels.Set{name: value}))
		}
	}
	if workload, _ := live.AsWorkload(patched); workload != nil {
		selector, _, _ := unstructured.NestedStringMap(live.Fields(before), "spec", "selector", "matchLabels")
		workload.Pods.Labels = labels.Merge(workload.Pods.Labels, selector)
	}
}
