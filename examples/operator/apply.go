package main

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
)

// target is an object as it should be and as it is. live is nil while it is absent.
type target struct{ want, live *unstructured.Unstructured }

func empty(kind schema.GroupVersionKind) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	return object
}

func lookUp(ctx context.Context, c client.Reader, objects []karmadagen.Object) (targets []*target, _ error) {
	for _, object := range objects {
		want, err := stamped(object)
		if err != nil {
			return nil, err
		}
		live := empty(want.GroupVersionKind())
		if err := c.Get(ctx, client.ObjectKeyFromObject(want), live); apierrors.IsNotFound(err) {
			live = nil
		} else if err != nil {
			return nil, fmt.Errorf("reading the %s %s: %w", want.GetKind(), want.GetName(), err)
		}
		targets = append(targets, &target{want, live})
	}
	return targets, nil
}

// apply writes, in order, the targets that differ. Afterwards each has a live object.
func apply(ctx context.Context, c client.Writer, targets []*target) error {
	for _, t := range targets {
		if t.live != nil && holds(t.live.Object, t.want.Object) {
			continue
		}
		object, options := t.want.DeepCopy(), []client.ApplyOption{client.FieldOwner(operatorName)}
		if t.live != nil {
			// Force only the very object that was looked at, not one that took its name since.
			object.SetUID(t.live.GetUID())
			options = append(options, client.ForceOwnership)
		}
		if err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), options...); err != nil {
			return fmt.Errorf("applying the %s %s: %w", t.want.GetKind(), t.want.GetName(), err)
		}
		t.live = object
	}
	return nil
}

// prune deletes the objects in scope that are ours and no longer wanted.
func prune(ctx context.Context, c client.Client, kinds []schema.GroupVersionKind, keep []*target, ours func(metav1.Object) bool, scope ...client.ListOption) error {
	for _, kind := range kinds {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind)
		if err := c.List(ctx, list, scope...); err != nil {
			return fmt.Errorf("listing each %s: %w", kind.Kind, err)
		}
		for _, object := range list.Items {
			wanted := slices.ContainsFunc(keep, func(t *target) bool { return t.want.GetKind() == kind.Kind && t.want.GetName() == object.GetName() })
			if wanted || !ours(&object) || object.GetDeletionTimestamp() != nil {
				continue
			}
			if err := c.Delete(ctx, &object, client.Preconditions{UID: new(object.GetUID())}); client.IgnoreNotFound(err) != nil {
				return fmt.Errorf("deleting the %s %s: %w", kind.Kind, object.GetName(), err)
			}
		}
	}
	return nil
}
