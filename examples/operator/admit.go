package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/validation"
)

// refusal is a failure that needs a person, so backing off and retrying is no use.
type refusal struct {
	reason string
	error
}

func (r refusal) Unwrap() error { return r.error }

func refuse(reason, format string, args ...any) error {
	return refusal{reason: reason, error: fmt.Errorf(format, args...)}
}

func isRefusal(err error) bool { return errors.As(err, &refusal{}) }

// admit accepts a spec that is valid, and that this operator may serve. Until
// then, no name in the spec is fit to look up.
func (run *rollout) admit(ctx context.Context, k, last *v1alpha1.Karmada) (*validation.Spec, error) {
	spec, _, errs := validation.Accept(k)
	if len(errs) > 0 {
		return nil, refuse("InvalidSpec", "%w", errs.ToAggregate())
	}
	if h := k.Spec.HostCluster; h != nil && h.SecretRef != nil && h.SecretRef.Name != "" {
		const why = "spec.hostCluster.secretRef: a remote host cluster is not supported: run the operator and this resource in that cluster"
		return nil, refuse("RemoteHostCluster", why)
	}
	// A custom CA's key is copied into the root Secret, where the tenant can read it.
	for _, ref := range spec.Secrets().Referenced() {
		if ref.Namespace != k.Namespace && !slices.Contains(run.CANamespaces, ref.Namespace) {
			const why = "%s: the Secret %s is in another namespace, which the operator's --ca-namespaces does not name"
			return nil, refuse("ForbiddenNamespace", why, ref.Path, ref)
		}
	}
	if last != nil && slices.Equal(encodeRecord(k), encodeRecord(last)) {
		return spec, nil
	}
	// Whoever came first keeps an etcd prefix. Reconciles run one at a time, so two cannot both be first.
	accepted, err := run.allRecords(ctx)
	if err != nil {
		return nil, err
	}
	warnings, errs := validation.ValidateAmong(k, accepted)
	if len(errs) > 0 {
		return nil, refuse("Conflict", "%w", errs.ToAggregate())
	}
	run.event(nil, corev1.EventTypeWarning, "RiskyNeighbour", warnings...)
	return spec, nil
}
