package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// refusal is a failure that needs a person, so backing off and retrying is no use.
type refusal struct {
	reason string
	error
}

// admit returns the Secret plan of a spec that is valid, and that this operator
// may serve. Until then, no name in the spec is fit to look up.
func (r *Reconciler) admit(k *v1alpha1.Karmada) (naming.SecretPlan, error) {
	spec, _, errs := validation.Accept(k)
	if len(errs) > 0 {
		return naming.SecretPlan{}, refusal{"InvalidSpec", errs.ToAggregate()}
	}
	if h := k.Spec.HostCluster; h != nil && h.SecretRef != nil && h.SecretRef.Name != "" {
		return naming.SecretPlan{}, refusal{"RemoteHostCluster",
			errors.New("spec.hostCluster.secretRef: a remote host cluster is not supported: run the operator and this resource in that cluster")}
	}
	// A custom CA's key is copied into the root Secret, where the tenant can read it.
	for _, ref := range spec.Secrets().Referenced() {
		if ref.Namespace != k.Namespace && !slices.Contains(r.CANamespaces, ref.Namespace) {
			return naming.SecretPlan{}, refusal{"ForbiddenNamespace",
				fmt.Errorf("%s: the Secret %s is in another namespace, which the operator's --ca-namespaces does not name", ref.Path, ref)}
		}
	}
	return spec.Secrets(), nil
}
