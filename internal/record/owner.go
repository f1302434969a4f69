package record

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen/naming"
)

// The labels that mark an object as ours. GitOps tools rewrite the usual
// app.kubernetes.io labels, and leave these alone.
const (
	// LabelPlane holds the control plane's name.
	LabelPlane = "karmadagen/plane"
	// LabelManager holds the option ManagedBy.
	LabelManager = "karmadagen/managed-by"
)

// Owner reads an object's labels: ours, or else the usual ones, which are all that older objects have.
func Owner(set map[string]string) (plane, manager string) {
	if plane, marked := set[LabelPlane]; marked {
		return plane, set[LabelManager]
	}
	return set[naming.LabelInstance], set[naming.LabelManagedBy]
}

// KeepFromPruning returns annotations with those added that tell Argo CD and Flux never to delete an object, though Git does not hold it.
func KeepFromPruning(annotations map[string]string) map[string]string {
	const argo, flux = "argocd.argoproj.io/sync-options", "kustomize.toolkit.fluxcd.io/prune"
	options := slices.DeleteFunc(strings.Split(annotations[argo], ","), func(option string) bool {
		name, _, _ := strings.Cut(strings.TrimSpace(option), "=")
		return name == "" || name == "Prune" || name == "Delete"
	})
	return labels.Merge(annotations, labels.Set{argo: strings.Join(append(options, "Prune=false,Delete=false"), ","), flux: "disabled"})
}
