package main

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/karmadagen/karmadagen"
)

// Both are those of Karmada's operator, so that its resources mean the same here.
const (
	keepLabel = "operator.karmada.io/disable-cascading-deletion"
	// The finalizer gives us the time to see a label that was set just before the deletion.
	finalizer = "operator.karmada.io/finalizer"
)

// owner is nil for a control plane that is to outlive its resource.
func (run *rollout) owner() *metav1.OwnerReference {
	if value, labelled := run.resource.GetLabels()[keepLabel]; labelled && value != "false" {
		return nil
	}
	return metav1.NewControllerRef(run.resource, karmadaKind)
}

// mindDeletion takes a control plane that is to be kept out of the garbage collector's reach, and then lets a deletion go on.
func (run *rollout) mindDeletion(ctx context.Context) error {
	if run.owner() == nil {
		objects, err := list(ctx, run.Client, karmadagen.ClusterHost.Kinds(), client.InNamespace(run.resource.GetNamespace()))
		isResource := func(owner metav1.OwnerReference) bool { return owner.UID == run.resource.GetUID() }
		for _, object := range objects {
			if err == nil && metav1.IsControlledBy(object, run.resource) {
				object.SetOwnerReferences(slices.DeleteFunc(object.GetOwnerReferences(), isResource))
				err = run.Client.Update(ctx, object)
			}
		}
		if err != nil {
			return err
		}
	}
	if run.resource.GetDeletionTimestamp() != nil && controllerutil.RemoveFinalizer(run.resource, finalizer) {
		return run.Client.Update(ctx, run.resource)
	}
	return nil
}
