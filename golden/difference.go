package golden

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/blockyaml"
)

// difference compares two files object by object, so that line ends and
// comments do not count.
func difference(want, got []byte) (string, error) {
	wantOrder, wanted, err := byIdentity(want)
	if err != nil {
		return "", err
	}
	gotOrder, rendered, err := byIdentity(got)
	if err != nil {
		return "", err
	}
	var r reporter
	for _, id := range wantOrder {
		r.object = id
		if rendered[id] == nil {
			fmt.Fprintf(&r.text, "- %s\n", id)
		} else {
			cmp.Equal(wanted[id], rendered[id], cmp.Reporter(&r))
		}
	}
	for _, id := range gotOrder {
		if wanted[id] == nil {
			fmt.Fprintf(&r.text, "+ %s\n", id)
		}
	}
	if r.text.Len() == 0 && !slices.Equal(wantOrder, gotOrder) {
		return "the apply order:\n" + cmp.Diff(wantOrder, gotOrder), nil
	}
	return r.text.String(), nil
}

func byIdentity(file []byte) (order []string, fields map[string]map[string]any, err error) {
	objects, err := v1alpha1.DecodeObjects(file)
	fields = map[string]map[string]any{}
	for _, object := range objects {
		name := object.GetKind() + " " + path.Join(object.GetNamespace(), object.GetName())
		// Each plane of a fleet has its own mutating-config and the like.
		id := name
		for n := 2; fields[id] != nil; n++ {
			id = fmt.Sprintf("%s (%d)", name, n)
		}
		order, fields[id] = append(order, id), object.Object
	}
	return order, fields, err
}

// reporter prints each difference under its object and its field's path.
type reporter struct {
	object string
	steps  cmp.Path
	text   strings.Builder
}

func (r *reporter) PushStep(step cmp.PathStep) { r.steps = append(r.steps, step) }
func (r *reporter) PopStep()                   { r.steps = r.steps[:len(r.steps)-1] }

func (r *reporter) Report(result cmp.Result) {
	if result.Equal() {
		return
	}
	var at strings.Builder
	for _, step := range r.steps {
		switch step := step.(type) {
		case cmp.MapIndex:
			fmt.Fprintf(&at, ".%v", step.Key())
		case cmp.SliceIndex:
			fmt.Fprintf(&at, "[%d]", max(step.SplitKeys()))
		}
	}
	fmt.Fprintf(&r.text, "%s: %s\n", r.object, strings.TrimPrefix(at.String(), "."))
	want, got := r.steps.Last().Values()
	r.printValue("-", want)
	r.printValue("+", got)
}

// printValue writes a value as the golden file has it, unless it is absent.
func (r *reporter) printValue(sign string, value reflect.Value) {
	if !value.IsValid() {
		return
	}
	encoded, _ := json.Marshal(value.Interface()) // it was decoded from YAML
	for line := range bytes.Lines(blockyaml.Append(nil, encoded)) {
		fmt.Fprintf(&r.text, "  %s %s", sign, line)
	}
}
