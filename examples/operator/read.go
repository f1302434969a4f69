package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/naming"
)

// readHost stops at any failure, since what is left out would pass for absent.
func (run *rollout) readHost(ctx context.Context) (err error) {
	namespaces := sets.New(run.resource.GetNamespace())
	for _, ref := range run.spec.Secrets().Referenced() {
		namespaces.Insert(ref.Namespace)
	}
	for namespace := range namespaces {
		var secrets corev1.SecretList
		if err := run.Client.List(ctx, &secrets, client.InNamespace(namespace)); err != nil {
			return err
		}
		run.options.Existing = append(run.options.Existing, secrets.Items...)
	}
	kinds := append(karmadagen.ClusterHost.Kinds(), corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim"))
	run.options.Live, err = list(ctx, run.Client, kinds, client.InNamespace(run.resource.GetNamespace()))
	return err
}

// readKarmada adds our objects in the new API server, and returns a client of it.
func (run *rollout) readKarmada(ctx context.Context) (client.Client, error) {
	server, err := get(ctx, run.Client, run.key(run.apiServer()), &appsv1.Deployment{})
	if server == nil || server.Status.AvailableReplicas == 0 {
		return nil, cmp.Or(err, errors.New("the API server is not up"))
	}
	admin, err := apiserver.Admin(run.spec, run.options.Existing)
	if err != nil {
		return nil, err
	}
	c, err := run.Connect(&rest.Config{
		Host:            admin.Server,
		TLSClientConfig: rest.TLSClientConfig{CAData: admin.CA, CertData: admin.Cert, KeyData: admin.Key},
		Timeout:         15 * time.Second, // Discovery takes no context.
		QPS:             -1,               // Requests go one at a time, so throttling only adds delay.
	}, client.Options{})
	if err != nil {
		return nil, err
	}
	ours, err := list(ctx, c, karmadagen.ClusterKarmada.Kinds(), client.MatchingLabels{naming.LabelManagedBy: operatorName})
	run.options.Live = append(ours, run.options.Live...)
	return c, err
}

func empty(kind schema.GroupVersionKind) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	return object
}

// get returns nil for an object that is absent, or cannot be read.
func get[T client.Object](ctx context.Context, c client.Reader, key client.ObjectKey, into T) (none T, _ error) {
	if err := c.Get(ctx, key, into); err != nil {
		return none, client.IgnoreNotFound(err)
	}
	return into, nil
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
