package record

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen/naming"
)

// OperatorManager is the managed-by label of Karmada's operator.
const OperatorManager = "karmada-operator"

// The labels that mark an object as ours. GitOps tools rewrite the usual
// app.kubernetes.io labels, and leave these alone.
const (
	// LabelPlane holds the control plane's name.
	LabelPlane = "karmadagen/plane"
	// LabelManager holds the option ManagedBy.
	LabelManager = "karmadagen/managed-by"
)

// CheckManager checks the option ManagedBy.
func CheckManager(manager string) error {
	if complaints := content.IsLabelValue(manager); len(complaints) > 0 {
		return fmt.Errorf("the option ManagedBy is not a label value: %s", strings.Join(complaints, "; "))
	}
	return nil
}

// Owner reads an object's labels: ours, or else the usual ones, which are all that older objects have.
func Owner(set map[string]string) (plane, manager string) {
	if plane, marked := set[LabelPlane]; marked {
		return plane, set[LabelManager]
	}
	return set[naming.LabelInstance], set[naming.LabelManagedBy]
}

// KeepOutOfGit gives the annotations of an object that Git never holds, and that no GitOps tool may delete or complain of.
func KeepOutOfGit() map[string]string {
	return KeepFromPruning(map[string]string{"argocd.argoproj.io/compare-options": "IgnoreExtraneous"})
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

// The annotations on the API server's Deployment. They tell a render what its
// flags do not, and are not on the pods, so a change of theirs restarts nothing.
const (
	// AnnotationDomain holds the host's DNS domain, where no local etcd shows it.
	AnnotationDomain = "karmadagen/dns-domain"
	// AnnotationServer holds the outside address.
	AnnotationServer = "karmadagen/outside-address"
	// AnnotationSigners holds a digest of each key that signs.
	AnnotationSigners = "karmadagen/signers"
)

// AnnotationNodes, on etcd's StatefulSet, holds [Nodes] of the spec. The pods' own
// selector would not do, since someone may have pinned them by a patch.
const AnnotationNodes = "karmadagen/etcd-nodes"

// AnnotationOutgoing, on a workload, repeats its entry in [Record.Outgoing] for a render that does not see the root Secret.
const AnnotationOutgoing = "karmadagen/outgoing-tag"

// Annotate sets an annotation, or removes it if the value is empty.
func Annotate(object metav1.Object, annotation, value string) {
	annotations := object.GetAnnotations()
	switch _, had := annotations[annotation]; {
	case value != "":
		object.SetAnnotations(labels.Merge(annotations, labels.Set{annotation: value}))
	case had:
		delete(annotations, annotation)
		object.SetAnnotations(annotations)
	}
}
