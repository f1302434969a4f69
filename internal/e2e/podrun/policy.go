//go:build linux

package podrun

import (
	"cmp"
	"errors"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// opening lets connections from an address in, to one port or, if that is zero, to all.
type opening struct {
	from netip.Addr
	port int32
}

func checkPolicy(policy *networkingv1.NetworkPolicy) error {
	_, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector)
	failures := []error{err, checkFields(&policy.Spec, policyFields)}
	for _, rule := range policy.Spec.Ingress {
		for _, peer := range rule.From {
			_, podErr := metav1.LabelSelectorAsSelector(peer.PodSelector)
			_, namespaceErr := metav1.LabelSelectorAsSelector(peer.NamespaceSelector)
			failures = append(failures, podErr, namespaceErr)
			if peer.IPBlock != nil {
				for _, block := range append([]string{peer.IPBlock.CIDR}, peer.IPBlock.Except...) {
					_, err := netip.ParsePrefix(block)
					failures = append(failures, err)
				}
			}
		}
	}
	return errors.Join(failures...)
}

// enforcePolicies gives each pod the filter that the NetworkPolicies ask for, among the pods that exist now.
func (c *Cluster) enforcePolicies() {
	var policies []*networkingv1.NetworkPolicy
	for _, object := range c.objects {
		if policy, ok := object.(*networkingv1.NetworkPolicy); ok {
			policies = append(policies, policy)
		}
	}
	pods := c.livePods()
	for _, p := range pods {
		openings := p.openings(policies, pods)
		if p.link == nil || slices.Equal(openings, p.link.openings) {
			continue
		}
		if err := p.link.filter(openings); err != nil {
			c.t.Errorf("podrun: enforce the NetworkPolicies of pod %s/%s: %v", p.Namespace, p.Name, err)
		}
	}
}

// openings is nil for a pod that no policy isolates. An opening with no address is for anyone.
func (p *Pod) openings(policies []*networkingv1.NetworkPolicy, pods []*Pod) (openings []opening) {
	for _, policy := range policies {
		if policy.Namespace != p.Namespace || !matches(&policy.Spec.PodSelector, p.labels) {
			continue
		}
		// As in Kubernetes, the pod itself and its node always get in.
		openings = append(openings, opening{from: p.address}, opening{from: p.cluster.network.gateway.Addr()})
		for _, rule := range policy.Spec.Ingress {
			for _, port := range p.portsOf(rule) {
				if len(rule.From) == 0 {
					openings = append(openings, opening{port: port})
				}
				for _, client := range pods {
					isClient := func(peer networkingv1.NetworkPolicyPeer) bool { return client.is(peer, p.Namespace) }
					if slices.ContainsFunc(rule.From, isClient) {
						openings = append(openings, opening{from: client.address, port: port})
					}
				}
			}
		}
	}
	slices.SortFunc(openings, func(a, b opening) int { return cmp.Or(a.from.Compare(b.from), cmp.Compare(a.port, b.port)) })
	return slices.Compact(openings)
}

func (p *Pod) portsOf(rule networkingv1.NetworkPolicyIngressRule) (numbers []int32) {
	if len(rule.Ports) == 0 {
		return []int32{0}
	}
	for _, port := range rule.Ports {
		if port.Port == nil || port.Port.Type == intstr.Int {
			numbers = append(numbers, cmp.Or(port.Port, &intstr.IntOrString{}).IntVal)
			continue
		}
		for _, ctr := range p.containers {
			for _, declared := range ctr.spec.Ports {
				if declared.Name == port.Port.StrVal {
					numbers = append(numbers, declared.ContainerPort)
				}
			}
		}
	}
	return numbers
}

// is says whether a peer, in a policy of the given namespace, stands for this pod.
func (p *Pod) is(peer networkingv1.NetworkPolicyPeer, policyNamespace string) bool {
	if block := peer.IPBlock; block != nil {
		holds := func(cidr string) bool { return netip.MustParsePrefix(cidr).Contains(p.address) }
		return holds(block.CIDR) && !slices.ContainsFunc(block.Except, holds)
	}
	inNamespace := p.Namespace == policyNamespace
	if peer.NamespaceSelector != nil {
		inNamespace = matches(peer.NamespaceSelector, p.cluster.namespaceLabels(p.Namespace))
	}
	return inNamespace && (peer.PodSelector == nil || matches(peer.PodSelector, p.labels))
}

func (c *Cluster) namespaceLabels(name string) labels.Set {
	set := labels.Set{corev1.LabelMetadataName: name}
	key := types.NamespacedName{Namespace: metav1.NamespaceDefault, Name: name}
	if namespace := c.objects[objectID{kind: "Namespace", NamespacedName: key}]; namespace != nil {
		return labels.Merge(namespace.GetLabels(), set)
	}
	return set
}

func matches(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && parsed.Matches(set)
}
