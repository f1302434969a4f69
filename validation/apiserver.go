package validation

import (
	"math"
	"net/url"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/flagcheck"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
)

// apiServer checks the API server's Service, its outside address and its subnet.
func (v *verdict) apiServer() {
	s := v.plane.Spec.Components.KarmadaAPIServer
	kubecheck.OneOf(&v.Checker, serverPath.Child("serviceType"), s.ServiceType,
		corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer)
	v.extraLabels(serverPath.Child("serviceLabels"), s.ServiceLabels)
	annotations := serverPath.Child("serviceAnnotations")
	v.ServiceAnnotations(annotations, s.ServiceAnnotations, s.ServiceType)
	v.annotationPlaceholders(annotations, s.ServiceAnnotations)
	v.lastApplied(annotations, s.ServiceAnnotations, func() runtime.Object {
		return &corev1.Service{ObjectMeta: metav1.ObjectMeta{Annotations: s.ServiceAnnotations}}
	})
	if s.LoadBalancerClass != nil {
		at := serverPath.Child("loadBalancerClass")
		v.Format(at, *s.LoadBalancerClass, content.IsLabelKey)
		if s.ServiceType != corev1.ServiceTypeLoadBalancer {
			v.Refuse(at, "needs serviceType: LoadBalancer")
		}
	}
	if s.NodePort != nil && *s.NodePort != 0 {
		at, port := serverPath.Child("nodePort"), *s.NodePort
		v.Range(at, int64(port), 1, math.MaxUint16)
		if s.ServiceType == corev1.ServiceTypeClusterIP {
			v.Refuse(at, "needs serviceType: NodePort or LoadBalancer")
		} else if !isUsualNodePort(int(port)) {
			v.Warn(at, "%d is outside 30000-32767, so the host cluster refuses it unless its node port range was widened", port)
		}
	}
	if _, _, err := endpoint.Server(s.ExternalURL); err != nil && s.ExternalURL != "" {
		v.Refuse(serverPath.Child("externalURL"), "%v", err)
	}
	v.outsideTraffic(s)
	flagcheck.Subnets(&v.List, serverPath.Child("serviceSubnet"), *s.ServiceSubnet)
}

func (v *verdict) outsideTraffic(s *v1alpha1.KarmadaAPIServer) {
	if len(s.LoadBalancerSourceRanges) > 0 {
		at := serverPath.Child("loadBalancerSourceRanges")
		v.SourceRanges(at, s.LoadBalancerSourceRanges, s.ServiceType)
		if _, set := s.ServiceAnnotations[corev1.AnnotationLoadBalancerSourceRangesKey]; set {
			v.Warn(at, "wins over the annotation %s: keep one", corev1.AnnotationLoadBalancerSourceRangesKey)
		}
	}
	if s.ExternalTrafficPolicy != "" {
		at := serverPath.Child("externalTrafficPolicy")
		kubecheck.OneOf(&v.Checker, at, s.ExternalTrafficPolicy,
			corev1.ServiceExternalTrafficPolicyCluster, corev1.ServiceExternalTrafficPolicyLocal)
		if s.ServiceType == corev1.ServiceTypeClusterIP {
			v.Refuse(at, "needs serviceType: NodePort or LoadBalancer")
		}
	}
}

// isUsualNodePort reports whether a port is in the range that a host cluster has unless it was widened.
func isUsualNodePort(port int) bool { return port >= 30000 && port <= 32767 }

// nodePort warns if the outside address dials a node port that is not the API server's. That address may be inherited.
func (v *verdict) nodePort() {
	p := v.plane
	server := p.Spec.Components.KarmadaAPIServer
	address, err := url.Parse(p.Server())
	if err != nil || server.ServiceType != corev1.ServiceTypeNodePort || server.NodePort == nil || *server.NodePort == 0 {
		return
	}
	// Any other port may be that of a proxy in front of the nodes.
	if port, _ := strconv.Atoi(address.Port()); !isUsualNodePort(port) || port == int(*server.NodePort) {
		return
	}
	v.Warn(serverPath.Child("nodePort"), "is %d, so the outside address %s does not reach the API server: make the two agree",
		*server.NodePort, p.Server())
}

func (v *verdict) networkPolicy() {
	policy, at := v.plane.Spec.NetworkPolicy, specPath.Child("networkPolicy")
	if policy == nil {
		return
	}
	for i, peer := range policy.APIServerFrom {
		v.Peer(at.Child("apiServerFrom").Index(i), peer)
	}
	for i, peer := range policy.MetricsFrom {
		v.Peer(at.Child("metricsFrom").Index(i), peer)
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
