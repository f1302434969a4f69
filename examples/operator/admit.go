package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/validation"
)

// refusal is a failure that needs a person, so backing off and retrying is no use.
type refusal struct {
	reason string
	error
}

func isRefusal(err error) bool { return errors.As(err, &refusal{}) }

// renderRefusal is for a spec that is valid by itself.
func renderRefusal(err error) refusal {
	switch {
	case errors.Is(err, karmadagen.ErrSecretMissing):
		return refusal{reason: "WaitingForSecret", error: err}
	case apierrors.IsInvalid(err):
		return refusal{reason: "RefusedUpdate", error: err}
	}
	return refusal{reason: "CannotRender", error: err}
}

// admit accepts a spec that is valid, and that this operator may serve. Until
// then, no name in the spec is fit to look up.
func (r *Reconciler) admit(ctx context.Context, resource client.Object, k *v1alpha1.Karmada, last record) (*validation.Spec, error) {
	spec, _, errs := validation.Accept(k)
	if len(errs) > 0 {
		return nil, refusal{reason: "InvalidSpec", error: errs.ToAggregate()}
	}
	if h := k.Spec.HostCluster; h != nil && h.SecretRef != nil && h.SecretRef.Name != "" {
		const why = "spec.hostCluster.secretRef: a remote host cluster is not supported: run the operator and this resource in that cluster"
		return nil, refusal{reason: "RemoteHostCluster", error: errors.New(why)}
	}
	// A custom CA's key is copied into the root Secret, where the tenant can read it.
	for _, ref := range spec.Secrets().Referenced() {
		if ref.Namespace != k.Namespace && !slices.Contains(r.CANamespaces, ref.Namespace) {
			const why = "%s: the Secret %s is in another namespace, which the operator's --ca-namespaces does not name"
			return nil, refusal{reason: "ForbiddenNamespace", error: fmt.Errorf(why, ref.Path, ref)}
		}
	}
	if last.holds(k) {
		return spec, nil
	}
	return spec, r.checkFleet(ctx, resource, k)
}

// checkFleet holds a changed spec against those that were accepted, so whoever came
// first keeps an etcd prefix. Reconciles run one at a time, so two cannot both be first.
func (r *Reconciler) checkFleet(ctx context.Context, resource client.Object, k *v1alpha1.Karmada) error {
	fleet, err := r.otherRecords(ctx, k)
	if err != nil {
		return err
	}
	warnings, errs := validation.ValidateFleet(append(fleet, k))
	// Findings name both control planes, and start with a place in the list that would tell a tenant nothing.
	ours := func(findings []string) (kept []string) {
		for _, finding := range findings {
			if slices.Contains(strings.Fields(finding), k.Namespace+"/"+k.Name) {
				_, text, _ := strings.Cut(finding, "].")
				kept = append(kept, text)
			}
		}
		return kept
	}
	var faults []string
	for _, fault := range errs {
		faults = append(faults, fault.Error())
	}
	if faults = ours(faults); len(faults) > 0 {
		return refusal{reason: "Conflict", error: errors.New(strings.Join(faults, "; "))}
	}
	r.event(resource, nil, corev1.EventTypeWarning, "RiskyNeighbour", ours(warnings)...)
	return nil
}
