package kubecheck

import (
	"encoding/json"
	"net/netip"
	"slices"
	"strconv"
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

// PodAnnotations checks the annotations that an API server interprets on a pod.
func (c *Checker) PodAnnotations(at *field.Path, annotations map[string]string, containers []string) {
	for _, key := range SortedKeys(annotations) {
		value, at := annotations[key], at.Key(key)
		container, appArmor := strings.CutPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix)
		seccomp := key == corev1.SeccompPodAnnotationKey || strings.HasPrefix(key, corev1.SeccompContainerAnnotationKeyPrefix)
		profile := value == "runtime/default" || value == "unconfined" || strings.HasPrefix(value, "localhost/")
		switch {
		case key == corev1.MirrorPodAnnotationKey:
			c.Refuse(at, "belongs to the kubelet: remove it")
		case key == corev1.PodDeletionCost:
			if n, err := strconv.ParseInt(value, 10, 32); err != nil || n >= 0 && strconv.FormatInt(n, 10) != value && value[0] != '-' {
				c.Refuse(at, "must be a 32-bit whole number")
			}
		case key == corev1.TolerationsAnnotationKey && value != "":
			var tolerations []corev1.Toleration
			if json.Unmarshal([]byte(value), &tolerations) != nil {
				c.Refuse(at, "is not a JSON list of tolerations: use the tolerations field")
			}
			c.Tolerations(at, tolerations)
		case appArmor && !slices.Contains(containers, container):
			c.Refuse(at, "names no container of this pod, which has %s", strings.Join(containers, ", "))
		case appArmor && !profile && value != "", seccomp && !profile && value != "docker/default":
			c.Refuse(at, "must be runtime/default, unconfined or localhost/PROFILE")
		}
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

func (c *Checker) selector(at *field.Path, s *metav1.LabelSelector) {
	if s == nil {
		return
	}
	c.Labels(at.Child("matchLabels"), s.MatchLabels)
	for i, e := range s.MatchExpressions {
		c.Add(metavalidation.ValidateLabelSelectorRequirement(e, metavalidation.LabelSelectorValidationOptions{}, at.Child("matchExpressions").Index(i))...)
	}
}
