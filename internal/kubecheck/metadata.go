package kubecheck

import (
	"net/netip"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Labels checks labels or a node selector.
func (c *Checker) Labels(at *field.Path, labels map[string]string) {
	for _, key := range SortedKeys(labels) {
		c.Format(at, key, content.IsLabelKey)
		c.Format(at.Key(key), labels[key], content.IsLabelValue)
	}
}

// Annotations checks annotations, leaving room for reserved more bytes.
func (c *Checker) Annotations(at *field.Path, annotations map[string]string, reserved int) {
	size := 0
	for _, key := range SortedKeys(annotations) {
		c.Format(at, strings.ToLower(key), content.IsLabelKey)
		size += len(key) + len(annotations[key])
	}
	if limit := apivalidation.TotalAnnotationSizeLimitB - reserved; size > limit {
		c.Add(field.TooLong(at, "", limit))
	}
}

// ServiceAnnotations checks annotations, with those that an API server interprets on a Service.
func (c *Checker) ServiceAnnotations(at *field.Path, annotations map[string]string, kind corev1.ServiceType) {
	c.Annotations(at, annotations, 0)
	if ranges, set := annotations[corev1.AnnotationLoadBalancerSourceRangesKey]; set {
		at := at.Key(corev1.AnnotationLoadBalancerSourceRangesKey)
		if kind != corev1.ServiceTypeLoadBalancer {
			c.Refuse(at, "needs serviceType: LoadBalancer")
		}
		for text := range strings.SplitSeq(ranges, ",") {
			if _, err := netip.ParsePrefix(strings.TrimSpace(text)); err != nil && strings.TrimSpace(ranges) != "" {
				c.Add(field.Invalid(at, text, "must be CIDRs joined by commas"))
			}
		}
	}
	mode, hasMode := annotations[corev1.AnnotationTopologyMode]
	if hints, set := annotations[corev1.DeprecatedAnnotationTopologyAwareHints]; set && hasMode && hints != mode {
		c.Refuse(at.Key(corev1.AnnotationTopologyMode), "must agree with %s", corev1.DeprecatedAnnotationTopologyAwareHints)
	}
}

// SourceRanges checks the addresses that a Service's load balancer admits.
func (c *Checker) SourceRanges(at *field.Path, ranges []string, kind corev1.ServiceType) {
	if len(ranges) > 0 && kind != corev1.ServiceTypeLoadBalancer {
		c.Refuse(at, "needs serviceType: LoadBalancer")
	}
	for i, text := range ranges {
		// Kubernetes 1.36 refuses host bits, which earlier releases ignore.
		subnet, err := netip.ParsePrefix(strings.TrimSpace(text))
		if err != nil || subnet.Addr().Is4In6() || subnet != subnet.Masked() {
			c.Add(field.Invalid(at.Index(i), text, "must be a CIDR without host bits, such as 192.0.2.0/24 or 192.0.2.7/32"))
		}
	}
}

// selector checks the labels in the order of their keys, so that findings keep theirs.
func (c *Checker) selector(at *field.Path, s *metav1.LabelSelector) {
	if s == nil {
		return
	}
	c.Labels(at.Child("matchLabels"), s.MatchLabels)
	for i, e := range s.MatchExpressions {
		at := at.Child("matchExpressions").Index(i)
		c.Add(metavalidation.ValidateLabelSelectorRequirement(e, metavalidation.LabelSelectorValidationOptions{}, at)...)
	}
}
