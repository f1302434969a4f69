package main

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
)

func empty(kind schema.GroupVersionKind) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	return object
}

func kindOf(object runtime.Object) schema.GroupVersionKind {
	return object.GetObjectKind().GroupVersionKind()
}

// get returns nil for an object that is absent.
func get(ctx context.Context, c client.Reader, kind schema.GroupVersionKind, key client.ObjectKey) (client.Object, error) {
	object := empty(kind)
	if err := c.Get(ctx, key, object); apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the %s %s: %w", kind.Kind, key.Name, err)
	}
	return object, nil
}

func list(ctx context.Context, c client.Reader, kinds []schema.GroupVersionKind, scope client.ListOption) ([]karmadagen.Object, error) {
	var objects []karmadagen.Object
	for _, kind := range kinds {
		found := &unstructured.UnstructuredList{}
		found.SetGroupVersionKind(kind)
		if err := c.List(ctx, found, scope); err != nil {
			return nil, fmt.Errorf("listing each %s: %w", kind.Kind, err)
		}
		for _, object := range found.Items {
			objects = append(objects, &object)
		}
	}
	return objects, nil
}

// find returns nil for an object that is absent.
func find(objects []karmadagen.Object, kind string, key client.ObjectKey) client.Object {
	for _, object := range objects {
		if kindOf(object).Kind == kind && client.ObjectKeyFromObject(object) == key {
			return object
		}
	}
	return nil
}

func upToDate(want, live client.Object) bool {
	return len(karmadagen.Diff(&karmadagen.Manifests{Host: []karmadagen.Object{want}}, []karmadagen.Object{live})) == 0
}

// apply returns the object as the cluster now holds it.
func apply(ctx context.Context, c client.Writer, want, live client.Object) (client.Object, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(want.DeepCopyObject())
	if err != nil {
		return nil, err
	}
	delete(fields, "status")
	object, options := &unstructured.Unstructured{Object: fields}, []client.ApplyOption{client.FieldOwner(operatorName)}
	if live != nil {
		// Force only the very object that was looked at, not one that took its name since.
		object.SetUID(live.GetUID())
		options = append(options, client.ForceOwnership)
	}
	if err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), options...); err != nil {
		return nil, fmt.Errorf("applying the %s %s: %w", kindOf(want).Kind, want.GetName(), err)
	}
	return object, nil
}
