package plane

import (
	"fmt"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
)

// CheckManagedBy checks the option of that name.
func CheckManagedBy(manager string) error {
	if complaints := content.IsLabelValue(manager); len(complaints) > 0 {
		return fmt.Errorf("the option ManagedBy is not a label value: %s", strings.Join(complaints, "; "))
	}
	return nil
}

// CheckManagerPods checks the option of that name.
func CheckManagerPods(peers []networkingv1.NetworkPolicyPeer) error {
	var checker kubecheck.Checker
	for i, peer := range peers {
		checker.Peer(field.NewPath("ManagerPods").Index(i), peer)
	}
	if len(checker.Errs) > 0 {
		return fmt.Errorf("the option %w", checker.Errs.ToAggregate())
	}
	return nil
}

// CheckAdoption returns a *field.Error if the plane cannot take over the operator's etcd.
func (p *Plane) CheckAdoption() error {
	if local := p.Etcd.Local; local != nil && *local.Replicas > 1 && !local.PlaintextPeers {
		return field.Required(v1alpha1.ComponentEtcd.Path().Child("plaintextPeers"),
			"must be true to adopt more than one etcd member: the operator's members talk http, and changing that loses quorum")
	}
	return nil
}
