package main

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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
	// Secrets have no owner reference to follow.
	users := func(ctx context.Context, secret client.Object) (requests []ctrl.Request) {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(karmadaKind)
		if err := mgr.GetCache().List(ctx, list, client.MatchingFields{secretIndex: client.ObjectKeyFromObject(secret).String()}); err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "finding the users of a Secret")
		}
		for _, resource := range list.Items {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&resource)})
		}
		return requests
	}
	b := ctrl.NewControllerManagedBy(mgr).
		// A status write must not wake us: a failure that it reports would be retried with no backoff.
		For(empty(karmadaKind), builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WatchesMetadata(&corev1.Secret{}, handler.EnqueueRequestsFromMapFunc(users))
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
