package validation

import (
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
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
	v.Peer(at, peer)
	if block := peer.IPBlock; block != nil {
		v.warnOfHostBits(at.Child("ipBlock", "cidr"), block.CIDR)
		for i, text := range block.Except {
			v.warnOfHostBits(at.Child("ipBlock", "except").Index(i), text)
		}
	}
}

func (v *verdict) warnOfHostBits(at *field.Path, text string) {
	if prefix, err := netip.ParsePrefix(text); err == nil && !prefix.Addr().Is4In6() && prefix != prefix.Masked() {
		v.Warn(at, "%s stands for all of %s: for one address, end it in /%d", text, prefix.Masked(), prefix.Addr().BitLen())
	}
}
