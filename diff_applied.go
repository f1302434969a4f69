package karmadagen

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/naming"
)

// appliedFields are those fields of a live object that the last apply set, and so that the next one can remove.
type appliedFields struct {
	// all is for where nothing is known, and for values that an apply replaces whole.
	all  bool
	tree map[string]any
	// prefix starts each key of a tree from managedFields.
	prefix string
}

// appliedTo takes the manager that applied our label for ours.
func appliedTo(live Object) appliedFields {
	for _, entry := range live.GetManagedFields() {
		applied := appliedFields{prefix: "f:"}
		if entry.Operation != metav1.ManagedFieldsOperationApply || entry.FieldsV1 == nil {
			continue
		}
		if encoded, err := entry.FieldsV1.MarshalJSON(); err != nil || json.Unmarshal(encoded, &applied.tree) != nil {
			continue
		}
		metadata, _ := applied.field("metadata")
		labels, _ := metadata.field("labels")
		if labels.tree["f:"+naming.LabelManagedBy] != nil {
			return applied
		}
	}
	var applied appliedFields
	if json.Unmarshal([]byte(live.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), &applied.tree) != nil {
		return appliedFields{all: true}
	}
	return applied
}

// field goes down one level, and reports whether the field was applied.
func (a appliedFields) field(name string) (inner appliedFields, applied bool) {
	if a.all {
		return a, true
	}
	value, applied := a.tree[a.prefix+name]
	tree, _ := value.(map[string]any)
	// In managedFields, a value that is replaced whole has no children.
	return appliedFields{all: applied && a.prefix != "" && len(tree) == 0, tree: tree, prefix: a.prefix}, applied
}

// wanted goes down into a field that the render has. If that was taken from us whole, the next apply takes it back whole.
func (a appliedFields) wanted(name string) appliedFields {
	inner, applied := a.field(name)
	inner.all = inner.all || !applied && a.prefix != ""
	return inner
}
