package main

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
)

// hostKinds are owned, watched and pruned. Secrets and claims are left out on purpose.
var hostKinds = []schema.GroupVersionKind{
	{Version: "v1", Kind: "Service"},
	{Group: "apps", Version: "v1", Kind: "StatefulSet"},
	{Group: "apps", Version: "v1", Kind: "Deployment"},
	{Group: "policy", Version: "v1", Kind: "PodDisruptionBudget"},
}

// claimHost makes k the controller of the objects, and refuses if any name is taken.
func (r *Reconciler) claimHost(ctx context.Context, k *v1alpha1.Karmada, objects []karmadagen.Object) ([]*target, error) {
	for _, object := range objects {
		object.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(k, karmadaKind)})
	}
	targets, err := lookUp(ctx, r.Client, objects)
	if err != nil {
		return nil, err
	}
	for _, t := range targets {
		if t.live == nil || metav1.IsControlledBy(t.live, k) {
			continue
		}
		// What kubectl delete --cascade=orphan left behind is still ours.
		if orphan := metav1.GetControllerOf(t.live) == nil && labelledFor(k, t.live); !orphan {
			return nil, notOurs(t.live.GetKind(), t.live.GetName())
		}
	}
	return targets, nil
}

func (r *Reconciler) applyHost(ctx context.Context, k *v1alpha1.Karmada, targets []*target) error {
	if err := apply(ctx, r.Client, targets); err != nil {
		return err
	}
	controlled := func(object metav1.Object) bool { return metav1.IsControlledBy(object, k) }
	return prune(ctx, r.Client, hostKinds, targets, controlled, client.InNamespace(k.Namespace), client.MatchingLabels(labelsFor(k)))
}

func labelsFor(k *v1alpha1.Karmada) labels.Set {
	return labels.Set{naming.LabelManagedBy: operatorName, naming.LabelInstance: k.Name}
}

func labelledFor(k *v1alpha1.Karmada, object metav1.Object) bool {
	return labels.SelectorFromValidatedSet(labelsFor(k)).Matches(labels.Set(object.GetLabels()))
}

func notOurs(kind, name string) error {
	return refusal{"NotOwned", fmt.Errorf("the %s %s belongs to something else: remove it, or give this resource another name", kind, name)}
}

// unavailable names the workloads that lack replicas, or whose status is about an older spec.
func unavailable(host []*target) (names []string) {
	for _, t := range host {
		lacking := t.number("status", "availableReplicas") < t.number("spec", "replicas")
		if t.live.GetAPIVersion() == "apps/v1" && (lacking || t.number("status", "observedGeneration") < t.live.GetGeneration()) {
			names = append(names, t.live.GetName())
		}
	}
	return names
}

// serving says whether a Deployment has a replica to answer requests.
func serving(host []*target, name string) bool {
	return slices.ContainsFunc(host, func(t *target) bool {
		return t.live.GetKind() == "Deployment" && t.live.GetName() == name && t.number("status", "availableReplicas") > 0
	})
}

func (t *target) number(path ...string) int64 {
	n, _, _ := unstructured.NestedInt64(t.live.Object, path...)
	return n
}
