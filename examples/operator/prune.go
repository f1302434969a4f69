package main

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
)

// prune does not wait for the last stage, since a leftover may be what holds one up.
func (run *rollout) prune(ctx context.Context) (err error) {
	for _, ref := range run.m.Obsolete {
		var live client.Object
		cluster, key, ours := run.Client, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, false
		switch {
		case ref.Cluster == karmadagen.ClusterKarmada:
			// The resource is in another cluster and can own nothing here, so the label has to do.
			cluster, live = run.karmada, find(run.registrations, ref.Kind, key)
			ours = live != nil
		case ref.Kind == "Secret":
			live, err = get(ctx, cluster, schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind), key)
			ours = live != nil && labelledFor(run.resource, live)
		default:
			live = find(run.hostObjects, ref.Kind, key)
			ours = live != nil && metav1.IsControlledBy(live, run.resource)
		}
		if ours && live.GetDeletionTimestamp() == nil {
			err = client.IgnoreNotFound(cluster.Delete(ctx, live, client.Preconditions{UID: new(live.GetUID())}))
		}
		if err != nil {
			return fmt.Errorf("deleting the %s: %w", ref, err)
		}
	}
	return nil
}
