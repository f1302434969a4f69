package validation

import (
	"math"
	"net/netip"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// apiServer checks the API server's Service and its subnet.
func (v *verdict) apiServer() {
	s := v.plane.Spec.Components.KarmadaAPIServer
	kubecheck.OneOf(&v.Checker, serverPath.Child("serviceType"), s.ServiceType,
		corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer)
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
		} else if !plane.IsUsualNodePort(int(port)) {
			v.Warn(at, "%d is outside 30000-32767, so the host cluster refuses it unless its node port range was widened", port)
		}
	}
	v.outsideTraffic(s)
	v.subnets(serverPath.Child("serviceSubnet"), *s.ServiceSubnet)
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

func (v *verdict) subnets(at *field.Path, list string) {
	var hasIPv4, hasIPv6 bool
	for text := range strings.SplitSeq(list, ",") {
		subnet, err := netip.ParsePrefix(strings.TrimSpace(text))
		address, fault := subnet.Addr(), ""
		switch {
		case err != nil || address.Is4In6():
			fault = "must be a CIDR such as 10.96.0.0/12, or an IPv4 and an IPv6 one joined by a comma"
		case address.Is4() && hasIPv4, address.Is6() && hasIPv6:
			fault = "takes at most one CIDR of each family"
		case address.BitLen()-subnet.Bits() < 3:
			fault = "is too small: kube-apiserver needs at least 8 addresses"
		case address.Is4() && subnet.Bits() < 2:
			fault = "is too large for kube-apiserver: use /2 or longer"
		case address.Is6() && subnet.Bits() < 64:
			fault = "is too large: kube-apiserver would start, but give no Service an address; use /64 or longer"
		}
		if fault != "" {
			v.Add(field.Invalid(at, list, fault))
			return
		}
		hasIPv4, hasIPv6 = hasIPv4 || address.Is4(), hasIPv6 || address.Is6()
	}
}
