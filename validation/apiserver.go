package validation

import (
	"math"
	"net/netip"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/kubecheck"
)

// apiServer checks the API server's Service and its subnet.
func (v *verdict) apiServer() {
	s := v.plane.Spec.Components.KarmadaAPIServer
	kubecheck.OneOf(&v.Checker, serverPath.Child("serviceType"), s.ServiceType,
		corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer)
	annotations := serverPath.Child("serviceAnnotations")
	v.ServiceAnnotations(annotations, s.ServiceAnnotations, s.ServiceType)
	v.annotationPlaceholders(annotations, s.ServiceAnnotations)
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
		} else if port < 30000 || port > 32767 {
			v.Warn(at, "%d is outside 30000-32767, so the host cluster refuses it unless its node port range was widened", port)
		}
	}
	v.subnets(serverPath.Child("serviceSubnet"), *s.ServiceSubnet)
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
