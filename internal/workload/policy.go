package workload

import (
	"fmt"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// NetworkPolicies close each program's pods to all but its clients. There are none unless the spec asks for them.
func NetworkPolicies(p *plane.Plane, manager []networkingv1.NetworkPolicyPeer) (policies []*networkingv1.NetworkPolicy) {
	if p.Spec.NetworkPolicy == nil {
		return nil
	}
	for i := range p.Programs {
		policies = append(policies, networkPolicy(p, &p.Programs[i], manager))
	}
	return policies
}

func networkPolicy(p *plane.Plane, program *plane.Program, manager []networkingv1.NetworkPolicyPeer) *networkingv1.NetworkPolicy {
	policy := &networkingv1.NetworkPolicy{
		TypeMeta:   metav1.TypeMeta{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy"},
		ObjectMeta: Meta(p, program),
		Spec: networkingv1.NetworkPolicySpec{
			PodSelector: *Selector(program),
			PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
		},
	}
	policy.Annotations = nil
	for _, ingress := range p.Ingresses(program, manager) {
		rule := networkingv1.NetworkPolicyIngressRule{
			Ports: []networkingv1.NetworkPolicyPort{{Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromInt32(ingress.Port))}},
			From:  appendCopies(nil, ingress.From),
		}
		for _, peer := range rule.From {
			dropHostBits(peer.IPBlock)
		}
		policy.Spec.Ingress = append(policy.Spec.Ingress, rule)
	}
	return policy
}

// dropHostBits spells a block in the one way that every Kubernetes release accepts.
func dropHostBits(block *networkingv1.IPBlock) {
	if block == nil {
		return
	}
	block.CIDR = netip.MustParsePrefix(block.CIDR).Masked().String()
	for i, except := range block.Except {
		block.Except[i] = netip.MustParsePrefix(except).Masked().String()
	}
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
