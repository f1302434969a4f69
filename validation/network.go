package validation

import (
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func (v *verdict) networkPolicy() {
	policy, at := v.plane.Spec.NetworkPolicy, specPath.Child("networkPolicy")
	if policy == nil {
		return
	}
	for i, peer := range policy.APIServerFrom {
		v.peer(at.Child("apiServerFrom").Index(i), peer)
	}
	for i, peer := range policy.MetricsFrom {
		v.peer(at.Child("metricsFrom").Index(i), peer)
	}

	server := v.plane.Spec.Components.KarmadaAPIServer
	exposed := server.ServiceType == corev1.ServiceTypeNodePort || server.ServiceType == corev1.ServiceTypeLoadBalancer
	switch {
	case !exposed || len(policy.APIServerFrom) == 0:
	case !slices.ContainsFunc(policy.APIServerFrom, func(peer networkingv1.NetworkPolicyPeer) bool { return peer.IPBlock != nil }):
		v.Warn(at.Child("apiServerFrom"),
			"lists only pods, so it shuts out callers of the %s Service: add an ipBlock for them", server.ServiceType)
	case server.ExternalTrafficPolicy != corev1.ServiceExternalTrafficPolicyLocal:
		v.Warn(at.Child("apiServerFrom"),
			"callers from outside arrive with a node's address, not their own: list the nodes, or set externalTrafficPolicy: Local")
	}
}

func (v *verdict) peer(at *field.Path, peer networkingv1.NetworkPolicyPeer) {
	selects := peer.PodSelector != nil || peer.NamespaceSelector != nil
	switch {
	case peer.IPBlock == nil && !selects:
		v.Add(field.Required(at, "give a podSelector, a namespaceSelector or an ipBlock"))
	case peer.IPBlock != nil && selects:
		v.Forbid(at, "an ipBlock cannot stand beside a selector: make them two entries")
	case peer.IPBlock != nil:
		v.ipBlock(at.Child("ipBlock"), peer.IPBlock)
	}
	v.peerSelector(at.Child("podSelector"), peer.PodSelector)
	v.peerSelector(at.Child("namespaceSelector"), peer.NamespaceSelector)
}

// peerSelector checks the labels in the order of their keys, so that findings keep theirs.
func (v *verdict) peerSelector(at *field.Path, selector *metav1.LabelSelector) {
	if selector == nil {
		return
	}
	v.Labels(at.Child("matchLabels"), selector.MatchLabels)
	expressions := &metav1.LabelSelector{MatchExpressions: selector.MatchExpressions}
	v.Add(metavalidation.ValidateLabelSelector(expressions, metavalidation.LabelSelectorValidationOptions{}, at)...)
}

func (v *verdict) ipBlock(at *field.Path, block *networkingv1.IPBlock) {
	whole := v.addressRange(at.Child("cidr"), block.CIDR)
	for i, text := range block.Except {
		place := at.Child("except").Index(i)
		part := v.addressRange(place, text)
		if whole.IsValid() && part.IsValid() && (!whole.Contains(part.Addr()) || part.Bits() <= whole.Bits()) {
			v.Add(field.Invalid(place, text, "must be a smaller range inside "+whole.String()))
		}
	}
}

// addressRange is not valid if the text is refused.
func (v *verdict) addressRange(at *field.Path, text string) netip.Prefix {
	prefix, err := netip.ParsePrefix(text)
	if err != nil || prefix.Addr().Is4In6() {
		v.Add(field.Invalid(at, text, "must be a range such as 192.0.2.0/24 or 2001:db8::/32"))
		return netip.Prefix{}
	}
	if prefix != prefix.Masked() {
		v.Warn(at, "%s stands for all of %s: for one address, end it in /%d", text, prefix.Masked(), prefix.Addr().BitLen())
	}
	return prefix.Masked()
}
