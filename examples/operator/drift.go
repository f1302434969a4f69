package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen"
)

const hashAnnotation = operatorName + "/hash"

// stamped is what to apply for an object. It carries its own hash, because a
// field that is no longer wanted looks like one that the server filled in.
func stamped(object karmadagen.Object) (*unstructured.Unstructured, error) {
	encoded, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	want := &unstructured.Unstructured{}
	if err := want.UnmarshalJSON(encoded); err != nil {
		return nil, err
	}
	delete(want.Object, "status")
	want.SetAnnotations(labels.Merge(want.GetAnnotations(), labels.Set{hashAnnotation: fmt.Sprintf("%.8x", sha256.Sum256(encoded))}))
	return want, nil
}

// holds says whether live has every value of want. Fields that only live has
// are the server's defaults or other people's, and an apply would leave them too.
func holds(live, want any) bool {
	switch want := want.(type) {
	case nil:
		return true
	case map[string]any:
		live, _ := live.(map[string]any)
		for key, value := range want {
			// An apply replaces these two maps whole, so one more entry is drift.
			whole := key == "selector" || key == "nodeSelector"
			if !holds(live[key], value) || whole && !holds(value, live[key]) {
				return false
			}
		}
		return true
	case []any:
		live, _ := live.([]any)
		if len(live) != len(want) {
			return false
		}
		for i := range want {
			if !holds(live[i], want[i]) {
				return false
			}
		}
		return true
	}
	return live == want
}
