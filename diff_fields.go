package karmadagen

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// fieldPath is a place in an object.
type fieldPath struct {
	text string
	// parent and name are its last two field names. List items add none.
	parent, name string
}

func (at fieldPath) child(key string) fieldPath {
	next := fieldPath{text: at.text + "." + key, parent: at.name, name: key}
	if at.text == "" {
		next.text = key
	} else if at.name == "labels" || at.name == "annotations" || at.text == "data" || strings.ContainsAny(key, "./") {
		next.text = at.item(key).text
	}
	return next
}

func (at fieldPath) item(name string) fieldPath {
	at.text += "[" + name + "]"
	return at
}

func (at fieldPath) isClaimStatus() bool {
	return at.parent == "volumeClaimTemplates" && at.name == "status"
}

// comparison walks a rendered object and its live copy together.
type comparison struct {
	// handWritten is for an unstructured object, which may spell out the empty values that an API server drops.
	handWritten bool
	changed     []string
}

func changedFields(wanted, live Object) []string {
	_, handWritten := wanted.(*unstructured.Unstructured)
	c, applied := comparison{handWritten: handWritten}, appliedTo(live)
	if _, isSecret := wanted.(*corev1.Secret); isSecret {
		applied = appliedFields{all: true} // Secrets are written whole.
	}
	// Through the rendered type, both sides spell quantities and empty values alike.
	if content, ok := live.(*unstructured.Unstructured); ok && !handWritten {
		typed := reflect.New(reflect.TypeOf(wanted).Elem()).Interface().(Object)
		if runtime.DefaultUnstructuredConverter.FromUnstructured(content.Object, typed) == nil {
			live = typed
		}
	}
	c.compareMaps(fieldPath{}, comparedFields(wanted), comparedFields(live), applied)
	slices.Sort(c.changed)
	return slices.Compact(c.changed)
}

// comparedFields leaves out the status, and the metadata that the API server keeps.
func comparedFields(object Object) map[string]any {
	all, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(object) // What cannot be read differs in every field.
	metadata, _ := all["metadata"].(map[string]any)
	fields := map[string]any{"metadata": map[string]any{"labels": metadata["labels"], "annotations": metadata["annotations"]}}
	for key, value := range all {
		if key != "apiVersion" && key != "kind" && key != "metadata" && key != "status" {
			fields[key] = value
		}
	}
	return fields
}

func (c *comparison) compare(at fieldPath, wanted, live any, applied appliedFields) {
	switch wanted := wanted.(type) {
	case map[string]any:
		liveFields, isMap := live.(map[string]any)
		if !isMap && len(wanted) == 0 && !c.handWritten {
			c.changed = append(c.changed, at.text)
		}
		c.compareMaps(at, wanted, liveFields, applied)
	case []any:
		liveItems, _ := live.([]any)
		c.compareLists(at, wanted, liveItems)
	default:
		dropped := live == nil && c.handWritten && wanted != nil && reflect.ValueOf(wanted).IsZero()
		if !dropped && !sameValue(wanted, live) && !isRounded(at, wanted, live) {
			c.changed = append(c.changed, at.text)
		}
	}
}

func (c *comparison) compareMaps(at fieldPath, wanted, live map[string]any, applied appliedFields) {
	for key, value := range wanted {
		if value != nil && !at.child(key).isClaimStatus() {
			c.compare(at.child(key), value, live[key], applied.wanted(key))
		}
	}
	for key, value := range live {
		if wanted[key] == nil && value != nil && !at.child(key).isClaimStatus() {
			c.compareExtra(at.child(key), value, live, applied)
		}
	}
}

// compareExtra judges a field that only the live object has. siblings and applied are those of the map that holds it.
func (c *comparison) compareExtra(at fieldPath, value any, siblings map[string]any, applied appliedFields) {
	inner, ours := applied.field(at.name)
	if at.parent == "labels" || at.parent == "annotations" {
		// Controllers and tools add their own, so one counts only if it is known to be ours.
		ours = ours && (!applied.all || strings.HasPrefix(at.name, "karmadagen/"))
	}
	if !ours || isServerDefault(at, value, siblings) {
		return
	}
	if fields, isMap := value.(map[string]any); isMap && len(fields) > 0 {
		c.compareMaps(at, nil, fields, inner)
	} else if items, isList := value.([]any); !isList || len(items) > 0 {
		c.changed = append(c.changed, at.text)
	}
}

// compareLists matches items by name where they have one, and otherwise by place.
func (c *comparison) compareLists(at fieldPath, wanted, live []any) {
	before := len(c.changed)
	wantedNames, wantedItems := nameItems(at, wanted)
	liveNames, liveItems := nameItems(at, live)
	for _, name := range wantedNames {
		if item, found := liveItems[name]; found {
			c.compare(itemPath(at, name), wantedItems[name], item, appliedFields{all: true})
		} else {
			c.changed = append(c.changed, itemPath(at, name).text)
		}
	}
	for _, name := range liveNames {
		if _, found := wantedItems[name]; !found {
			c.changed = append(c.changed, itemPath(at, name).text)
		}
	}
	if len(c.changed) == before && !slices.Equal(wantedNames, liveNames) {
		c.changed = append(c.changed, at.text)
	}
}

// itemName tells apart the items of one name, such as a repeated flag.
type itemName struct {
	name   string
	repeat int
}

func itemPath(at fieldPath, item itemName) fieldPath {
	if item.name == "" {
		return at.item(strconv.Itoa(item.repeat))
	}
	return at.item(item.name)
}

func nameItems(at fieldPath, items []any) (names []itemName, byName map[itemName]any) {
	byName, seen := make(map[itemName]any, len(items)), map[string]int{}
	for _, item := range items {
		name := ""
		switch item := item.(type) {
		case map[string]any:
			name, _ = item["name"].(string)
		case string:
			if (at.name == "command" || at.name == "args") && strings.HasPrefix(item, "--") {
				name, _, _ = strings.Cut(strings.Fields(item)[0], "=")
			}
		}
		key := itemName{name: name, repeat: seen[name]}
		names, byName[key] = append(names, key), item
		seen[name]++
	}
	return names, byName
}

// sameValue compares scalars. Decoders differ in the types that they give numbers.
func sameValue(a, b any) bool {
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
