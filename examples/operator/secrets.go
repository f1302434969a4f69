package main

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen/naming"
)

// secretKeys names each Secret of a plan once, generated or referenced.
func secretKeys(plan naming.SecretPlan) (keys []client.ObjectKey) {
	for _, slot := range plan.Generated() {
		keys = append(keys, client.ObjectKey{Namespace: slot.Namespace(), Name: slot.Name()})
	}
	for _, ref := range plan.Referenced() {
		if key := (client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// fetchSecrets fails on all but NotFound: a Secret that is left out is one to generate anew.
func (r *Reconciler) fetchSecrets(ctx context.Context, plan naming.SecretPlan) (found []corev1.Secret, _ error) {
	for _, key := range secretKeys(plan) {
		var secret corev1.Secret
		if err := r.Client.Get(ctx, key, &secret); err == nil {
			found = append(found, secret)
		} else if !apierrors.IsNotFound(err) {
			return nil, fmt.Errorf("reading the Secret %s: %w", key, err)
		}
	}
	return found, nil
}

// existingSecret is nil for one that is absent.
func (run *rollout) existingSecret(name string) *corev1.Secret {
	for _, secret := range run.secrets {
		if client.ObjectKeyFromObject(&secret) == run.key(name) {
			return &secret
		}
	}
	return nil
}

// applySecret must end the rollout if it fails. The root comes first, and if it was
// refused, the others are signed by a CA that the cluster does not hold.
//
// Secrets get no owner: deleting the resource must not destroy the CA while etcd's claims survive.
func (run *rollout) applySecret(ctx context.Context, want *corev1.Secret) error {
	if written, err := run.writeSecret(ctx, want.DeepCopy(), run.existingSecret(want.Name)); !written {
		return err
	}
	var why []string
	for _, change := range run.m.Changes {
		if change.Secret == want.Name {
			why = append(why, change.String())
		}
	}
	run.event(run.resource, want, corev1.EventTypeNormal, "SecretWritten", why...)
	return nil
}

// writeSecret succeeds only if the cluster still holds what was read, or still
// nothing. An apply would let a stale read replace a live CA.
func (r *Reconciler) writeSecret(ctx context.Context, want, read *corev1.Secret) (written bool, err error) {
	if read == nil {
		err = r.Client.Create(ctx, want, client.FieldOwner(operatorName))
	} else {
		next := read.DeepCopy() // with the resource version, and other people's metadata
		next.Data, next.Labels = want.Data, labels.Merge(read.Labels, want.Labels)
		next.Annotations = labels.Merge(read.Annotations, want.Annotations)
		if equality.Semantic.DeepEqual(next, read) {
			return false, nil
		}
		err = r.Client.Update(ctx, next, client.FieldOwner(operatorName))
	}
	if err != nil {
		return false, fmt.Errorf("writing the Secret %s: %w", want.Name, err)
	}
	return true, nil
}
