package main

import (
	"context"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/naming"
)

// registrationKinds come and go with a component, in the new API server.
var registrationKinds = []schema.GroupVersionKind{
	{Group: "apiregistration.k8s.io", Version: "v1", Kind: "APIService"},
	{Version: "v1", Kind: "Service"},
	rbacv1.SchemeGroupVersion.WithKind("Role"),
	rbacv1.SchemeGroupVersion.WithKind("RoleBinding"),
	rbacv1.SchemeGroupVersion.WithKind("ClusterRole"),
	rbacv1.SchemeGroupVersion.WithKind("ClusterRoleBinding"),
}

// prune does not wait for the last stage, since a leftover may be what holds one up.
func (run *rollout) prune(ctx context.Context) error {
	if err := run.pruneKarmada(ctx); err != nil {
		run.registrationFailed = true
		return err
	}
	for _, ref := range run.m.Obsolete {
		if ref.Cluster != karmadagen.ClusterHost {
			continue
		}
		key := client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}
		live := find(run.options.Live, ref.Kind, key)
		ours := live != nil && metav1.IsControlledBy(live, run.resource)
		if ref.Kind == "Secret" {
			var err error
			if live, err = get(ctx, run.Client, schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind), key); err != nil {
				return err
			}
			ours = live != nil && labelledFor(run.resource, live)
		}
		if ours {
			if err := remove(ctx, run.Client, live); err != nil {
				return err
			}
		}
	}
	return nil
}

// pruneKarmada renders once more: the first render gave the way into that cluster, and so could not see what it holds.
func (run *rollout) pruneKarmada(ctx context.Context) error {
	if run.karmada == nil {
		return nil
	}
	registered, err := list(ctx, run.karmada, registrationKinds, client.MatchingLabels{naming.LabelManagedBy: operatorName})
	if err != nil {
		return err
	}
	options := run.options
	options.Live = slices.Concat(options.Live, registered)
	m, err := karmadagen.Render(run.running, options)
	if err != nil {
		return err
	}
	for _, ref := range m.Obsolete {
		live := find(registered, ref.Kind, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name})
		if live != nil && ref.Cluster == karmadagen.ClusterKarmada {
			if err := remove(ctx, run.karmada, live); err != nil {
				return err
			}
		}
	}
	return nil
}

func remove(ctx context.Context, c client.Writer, live client.Object) error {
	if live.GetDeletionTimestamp() != nil {
		return nil
	}
	if err := c.Delete(ctx, live, client.Preconditions{UID: new(live.GetUID())}); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting the %s %s: %w", kindOf(live).Kind, live.GetName(), err)
	}
	return nil
}
