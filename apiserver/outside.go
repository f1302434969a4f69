package apiserver

import (
	"cmp"
	"net"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// OutsideURL finds a value for karmadagen's Options.Server in the API server's live Service: its load
// balancer's address, or its node port on one of the nodes. While the address in the administrator's kubeconfig
// among the Secrets is such a one, it stays. The result is empty if the spec has an externalURL, or there is no lasting address.
func OutsideURL(s *validation.Spec, have []corev1.Secret, service *corev1.Service, nodes []corev1.Node) string {
	p := accepted.Plane(s)
	if p == nil || service == nil || len(service.Spec.Ports) == 0 {
		return ""
	}
	settings := p.Spec.Components.KarmadaAPIServer
	// With the policy Local, a node port answers only on the nodes that happen to have a pod.
	wanders := service.Spec.Type == corev1.ServiceTypeNodePort && settings.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal
	if settings.ExternalURL != "" || settings.ServiceType != service.Spec.Type || wanders {
		return ""
	}
	var hosts []string
	port := service.Spec.Ports[0].Port
	if service.Spec.Type == corev1.ServiceTypeNodePort {
		hosts, port = nodeAddresses(nodes), service.Spec.Ports[0].NodePort
	}
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		hosts = append(hosts, ingress.Hostname, ingress.IP)
	}

	admin := supplied.NewIndex(have, p.Namespace).DataOf(p.Namespace, p.SecretName(naming.RoleAdmin))
	inUse, first := kubeconfig.Parse(admin[naming.KubeconfigKey]).Server, ""
	for _, host := range hosts {
		url, _, err := endpoint.Server("https://" + net.JoinHostPort(host, strconv.Itoa(int(port))))
		if err == nil && url == inUse {
			return url
		} else if err == nil {
			first = cmp.Or(first, url)
		}
	}
	return first
}

// nodeAddresses puts those of the host's control-plane nodes first, since workers come and go, and those of nodes that are down last.
func nodeAddresses(nodes []corev1.Node) []string {
	isDown := func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status != corev1.ConditionTrue
	}
	var lasting, others, down []string
	for _, node := range nodes {
		list := &others
		if _, lasts := node.Labels["node-role.kubernetes.io/control-plane"]; slices.ContainsFunc(node.Status.Conditions, isDown) {
			list = &down
		} else if lasts {
			list = &lasting
		}
		for _, kind := range []corev1.NodeAddressType{corev1.NodeExternalIP, corev1.NodeInternalIP} {
			for _, address := range node.Status.Addresses {
				if address.Type == kind {
					*list = append(*list, address.Address)
				}
			}
		}
	}
	return slices.Concat(lasting, others, down)
}
