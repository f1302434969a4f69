// Package diff finds the fields in which a live object is not as it was rendered.
// What an API server fills in is no difference, and neither is what others have added.
package diff

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmadagen/karmadagen/internal/live"
)

// Result names fields, and holds none of their values.
type Result struct {
	// Fields are those that differ, sorted.
	Fields []string
	// Lingering are those of Fields that the render has dropped, and that an apply may not remove.
	Lingering []string
	// Doubtful are extra fields that another tool applied with a render. They are no difference, since they
	// may be its own additions. But they may also be dropped ones, which that tool's next apply removes.
	Doubtful []string
	// NeverApplied means that the live object has managers, and that we are not one of them.
	NeverApplied bool

	managers *managers
	// shared are the dropped fields that an apply is known to leave.
	shared []fieldPath
}

// comparison walks a rendered object and its live copy together.
type comparison struct {
	Result
	at fieldPath
	// handWritten is for an unstructured object, which may spell out the empty values that an API server drops.
	handWritten bool
}

// Compare takes each object typed or unstructured. What cannot be read differs in every field.
func Compare(wanted, held live.Object) Result {
	_, handWritten := wanted.(*unstructured.Unstructured)
	wantedFields, heldFields := live.Fields(wanted), live.Fields(held)
	owners := managersOf(heldFields, wanted)
	compare := func(heldFields map[string]any) Result {
		c := comparison{handWritten: handWritten, Result: Result{managers: owners}}
		c.compareMaps(withoutServersParts(wantedFields), withoutServersParts(heldFields))
		c.NeverApplied = owners.neverApplied()
		c.Fields, c.Lingering = sorted(c.Fields), sorted(c.Lingering)
		return c.Result
	}
	result := compare(heldFields)
	// A file may spell quantities and empty values in other ways than the rendered type does.
	if _, isLoose := held.(*unstructured.Unstructured); isLoose && !handWritten && len(result.Fields) > 0 {
		typed := reflect.New(reflect.TypeOf(wanted).Elem()).Interface().(live.Object)
		if runtime.DefaultUnstructuredConverter.FromUnstructured(heldFields, typed) == nil {
			return compare(live.Fields(typed))
		}
	}
	return result
}

func sorted(fields []string) []string {
	slices.Sort(fields)
	return slices.Compact(fields)
}

// withoutServersParts leaves out the status, and the metadata that the API server keeps.
func withoutServersParts(all map[string]any) map[string]any {
	metadata, _ := all["metadata"].(map[string]any)
	fields := map[string]any{"metadata": map[string]any{"labels": metadata["labels"], "annotations": metadata["annotations"]}}
	for key, value := range all {
		if key != "apiVersion" && key != "kind" && key != "metadata" && key != "status" {
			fields[key] = value
		}
	}
	return fields
}

func (c *comparison) enter(s step) { c.at = append(c.at, s) }
func (c *comparison) leave()       { c.at = c.at[:len(c.at)-1] }
func (c *comparison) differs()     { c.Fields = append(c.Fields, c.at.String()) }

func (c *comparison) compare(wanted, held any) {
	switch wanted := wanted.(type) {
	case map[string]any:
		heldFields, isMap := held.(map[string]any)
		if !isMap && len(wanted) == 0 && !c.handWritten {
			c.differs()
		}
		c.compareMaps(wanted, heldFields)
	case []any:
		heldItems, _ := held.([]any)
		if !identical(wanted, held) {
			c.compareLists(wanted, heldItems)
		}
	default:
		dropped := held == nil && c.handWritten && wanted != nil && reflect.ValueOf(wanted).IsZero()
		if !dropped && !sameValue(wanted, held) && !isRounded(c.at, wanted, held) {
			c.differs()
		}
	}
}

func (c *comparison) compareMaps(wanted, held map[string]any) {
	// A claim template's type and status are not kept by every API server.
	_, name := c.at.lastNames()
	counts := func(key string) bool { return name != "volumeClaimTemplates" || key == "metadata" || key == "spec" }
	for key, value := range wanted {
		if value != nil && counts(key) {
			c.enter(step{name: key})
			c.compare(value, held[key])
			c.leave()
		}
	}
	for key, value := range held {
		// The deprecated serviceAccount follows serviceAccountName.
		if wanted[key] == nil && counts(key) && (key != "serviceAccount" || wanted["serviceAccountName"] == nil) {
			c.enter(step{name: key})
			c.compareExtra(value, held, len(c.at)-1)
			c.leave()
		}
	}
}

// compareLists matches items by name where they have one, and otherwise by place.
func (c *comparison) compareLists(wanted, held []any) {
	before := len(c.Fields)
	wantedSteps, heldSteps := c.at.itemSteps(wanted), c.at.itemSteps(held)
	unmatched := make(map[step]int, len(held))
	for i, s := range heldSteps {
		unmatched[s] = i
	}
	last, inOrder := -1, true
	for i, s := range wantedSteps {
		place, found := unmatched[s]
		delete(unmatched, s)
		if c.enter(s); found {
			c.at[len(c.at)-1].item = held[place]
			c.compare(wanted[i], held[place])
			last, inOrder = place, inOrder && place > last
		} else {
			c.differs()
		}
		c.leave()
	}
	for s, place := range unmatched {
		s.item = held[place]
		if c.enter(s); c.isOurs(len(c.at) - 1) {
			c.dropped(len(c.at) - 1)
		}
		c.leave()
	}
	if len(c.Fields) == before && !inOrder {
		c.differs()
	}
}

// compareExtra judges a field that only the live object has. rendered is how many steps of its path exist in the render.
func (c *comparison) compareExtra(value any, siblings map[string]any, rendered int) {
	if items, isList := value.([]any); value == nil || isList && len(items) == 0 {
		return
	}
	if isServerDefault(c.at, value, siblings) || !c.isOurs(rendered) {
		return
	}
	fields, _ := value.(map[string]any)
	if len(fields) == 0 {
		c.dropped(rendered)
	}
	for key, inner := range fields {
		c.enter(step{name: key})
		c.compareExtra(inner, fields, rendered)
		c.leave()
	}
}

// isOurs judges the extra field at hand, and notes it if it is in doubt.
func (c *comparison) isOurs(rendered int) bool {
	ours := c.managers.weApplied(c.at, rendered)
	if !ours && c.managers.cameWithARender(c.at) {
		c.Doubtful = append(c.Doubtful, c.at.String())
	}
	return ours
}

func (c *comparison) dropped(rendered int) {
	c.differs()
	whole := slices.Clone(c.at[:rendered+1])
	isShared := c.managers.outlivesAnApply(whole)
	if isShared {
		c.shared = append(c.shared, whole)
	}
	// Flags are always replaced whole.
	if isShared || c.managers.cannotTell() && !c.at.isFlags() {
		c.Lingering = append(c.Lingering, c.at.String())
	}
}

// identical is the quick answer for most lists, such as the one that holds a CRD's schemas.
func identical(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, isMap := b.(map[string]any)
		return isMap && maps.EqualFunc(a, b, identical)
	case []any:
		b, isList := b.([]any)
		return isList && slices.EqualFunc(a, b, identical)
	}
	return sameValue(a, b)
}

// sameValue compares scalars. Decoders differ in the types that they give numbers.
func sameValue(a, b any) bool {
	switch a.(type) {
	case string, bool:
		return a == b
	}
	return reflect.DeepEqual(plainNumber(a), plainNumber(b))
}

func plainNumber(value any) any {
	switch number := reflect.ValueOf(value); {
	case number.CanInt():
		return number.Int()
	case number.CanFloat() && number.Float() == float64(int64(number.Float())):
		return int64(number.Float())
	}
	return value
}
