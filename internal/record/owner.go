package record

import "github.com/karmadagen/karmadagen/naming"

// The labels that mark a generated Secret as ours. GitOps tools rewrite the usual
// app.kubernetes.io labels, and leave these alone.
const (
	// LabelPlane holds the control plane's name.
	LabelPlane = "karmadagen/plane"
	// LabelManager holds the option ManagedBy.
	LabelManager = "karmadagen/managed-by"
)

// Owner reads a Secret's labels: ours, or else the usual ones, which format 1 used.
func Owner(labels map[string]string) (plane, manager string) {
	if plane, marked := labels[LabelPlane]; marked {
		return plane, labels[LabelManager]
	}
	return labels[naming.LabelInstance], labels[naming.LabelManagedBy]
}
