package main

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
)

const secretIndex = "secrets"

// watch says when to reconcile. Watches only wake the reconciler, so metadata is enough.
func watch(ctx context.Context, mgr ctrl.Manager, r *Reconciler) error {
	if err := mgr.GetFieldIndexer().IndexField(ctx, empty(karmadaKind), secretIndex, secretsOf); err != nil {
		return err
	}
	wake := func(scope func(client.Object) client.ListOption) handler.EventHandler {
		return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) (requests []ctrl.Request) {
			resources, err := list(ctx, mgr.GetCache(), []schema.GroupVersionKind{karmadaKind}, scope(changed))
			if err != nil {
				ctrl.LoggerFrom(ctx).Error(err, "finding the users of an object")
			}
			for _, resource := range resources {
				requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(resource)})
			}
			return requests
		})
	}
	// Secrets and ConfigMaps have no owner reference to follow.
	users := func(secret client.Object) client.ListOption {
		return client.MatchingFields{secretIndex: client.ObjectKeyFromObject(secret).String()}
	}
	neighbours := func(configMap client.Object) client.ListOption { return client.InNamespace(configMap.GetNamespace()) }
	// A status write must not wake us: a failure that it reports would be retried with no backoff.
	edited := predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{})
	b := ctrl.NewControllerManagedBy(mgr).
		For(empty(karmadaKind), builder.WithPredicates(edited)).
		WatchesMetadata(&corev1.Secret{}, wake(users)).
		WatchesMetadata(&corev1.ConfigMap{}, wake(neighbours))
	for _, kind := range hostKinds {
		b = b.Owns(empty(kind), builder.OnlyMetadata)
	}
	return b.Complete(r)
}

// secretsOf lists, as namespace/name, every Secret that a reconcile reads.
func secretsOf(resource client.Object) []string {
	k, _ := v1alpha1.FromObject(resource) // Reconcile reports the faults.
	if k == nil {
		return nil
	}
	plan, _ := naming.Secrets(k)
	names := []string{recordKey(k).String()}
	for _, key := range secretKeys(plan) {
		names = append(names, key.String())
	}
	return names
}
