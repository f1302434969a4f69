package kubecheck

import (
	"net/netip"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Peer checks an entry of a NetworkPolicy's from.
func (c *Checker) Peer(at *field.Path, peer networkingv1.NetworkPolicyPeer) {
	selects := peer.PodSelector != nil || peer.NamespaceSelector != nil
	switch {
	case peer.IPBlock == nil && !selects:
		c.Add(field.Required(at, "give a podSelector, a namespaceSelector or an ipBlock"))
	case peer.IPBlock != nil && selects:
		c.Add(field.Forbidden(at, "an ipBlock cannot be combined with a selector: make them two entries"))
	case peer.IPBlock != nil:
		c.ipBlock(at.Child("ipBlock"), peer.IPBlock)
	}
	c.selector(at.Child("podSelector"), peer.PodSelector)
	c.selector(at.Child("namespaceSelector"), peer.NamespaceSelector)
}

func (c *Checker) ipBlock(at *field.Path, block *networkingv1.IPBlock) {
	whole := c.addressRange(at.Child("cidr"), block.CIDR)
	for i, text := range block.Except {
		place := at.Child("except").Index(i)
		part := c.addressRange(place, text)
		if whole.IsValid() && part.IsValid() && (!whole.Contains(part.Addr()) || part.Bits() <= whole.Bits()) {
			c.Add(field.Invalid(place, text, "must be a smaller range inside "+whole.String()))
		}
	}
}

// addressRange checks a CIDR, and returns it without host bits. That is not valid if the text is refused.
func (c *Checker) addressRange(at *field.Path, text string) netip.Prefix {
	prefix, err := netip.ParsePrefix(text)
	if err != nil || prefix.Addr().Is4In6() {
		c.Add(field.Invalid(at, text, "must be a range such as 192.0.2.0/24 or 2001:db8::/32"))
		return netip.Prefix{}
	}
	if prefix != prefix.Masked() {
		c.Warn(at, "%s stands for all of %s: for one address, end it in /%d", text, prefix.Masked(), prefix.Addr().BitLen())
	}
	return prefix.Masked()
}
