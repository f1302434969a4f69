package record

import "github.com/karmadagen/karmadagen/naming"

// The labels that mark an object as ours. GitOps tools rewrite the usual
// app.kubernetes.io labels, and leave these alone.
const (
	// LabelPlane holds the control plane's name.
	LabelPlane = "karmadagen/plane"
	// LabelManager holds the option ManagedBy.
	LabelManager = "karmadagen/managed-by"
)

// Owner reads an object's labels: ours, or else the usual ones, which are all that older objects have.
func Owner(labels map[string]string) (plane, manager string) {
	if plane, marked := labels[LabelPlane]; marked {
		return plane, labels[LabelManager]
	}
	return labels[naming.LabelInstance], labels[naming.LabelManagedBy]
}

// KeepFromPruning gives the annotations that tell Argo CD and Flux never to delete an object, though Git does not hold it.
func KeepFromPruning() map[string]string {
	return map[string]string{
		"argocd.argoproj.io/sync-options":   "Prune=false,Delete=false",
		"kustomize.toolkit.fluxcd.io/prune": "disabled",
	}
}
