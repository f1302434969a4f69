package main

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/karmadagen/karmadagen"
)

// watch says when to reconcile. Watches only wake the reconciler, so metadata is enough.
func watch(mgr ctrl.Manager, r *Reconciler) error {
	// Secrets, and the objects of a control plane that is to be kept, have no owner to follow. So each wakes all that may read it.
	readers := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) (requests []ctrl.Request) {
		scope := client.InNamespace(changed.GetNamespace())
		if slices.Contains(r.CANamespaces, changed.GetNamespace()) {
			scope = "" // all namespaces
		}
		resources, err := list(ctx, mgr.GetCache(), []schema.GroupVersionKind{karmadaKind}, scope)
		if err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "finding the readers of an object")
		}
		for _, resource := range resources {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(resource)})
		}
		return requests
	})
	// A status write must not wake us: a failure that it reports would be retried with no backoff.
	edited := predicate.Or[client.Object](
		predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{}, predicate.LabelChangedPredicate{})
	b := ctrl.NewControllerManagedBy(mgr).For(empty(karmadaKind), builder.WithPredicates(edited))
	for _, kind := range append(karmadagen.ClusterHost.Kinds(), corev1.SchemeGroupVersion.WithKind("Secret")) {
		b = b.WatchesMetadata(empty(kind), readers)
	}
	return b.Complete(r)
}
