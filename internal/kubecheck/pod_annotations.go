package kubecheck

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

const localProfile = "localhost/"

// PodAnnotations checks the annotations that an API server interprets on a pod,
// given the security contexts of the pod and of each container, by name.
func (c *Checker) PodAnnotations(
	at *field.Path, annotations map[string]string, pod *corev1.PodSecurityContext, containers map[string]*corev1.SecurityContext,
) {
	for _, key := range SortedKeys(annotations) {
		value, at := annotations[key], at.Key(key)
		_, name, _ := strings.Cut(key, "/")
		switch container := containers[name]; {
		case key == corev1.MirrorPodAnnotationKey:
			c.Refuse(at, "belongs to the kubelet: remove it")
		case key == corev1.PodDeletionCost:
			if _, err := strconv.ParseInt(value, 10, 32); err != nil || value[0] == '+' || value[0] == '0' && value != "0" {
				c.Refuse(at, "must be a 32-bit whole number")
			}
		case key == corev1.TolerationsAnnotationKey && value != "":
			var tolerations []corev1.Toleration
			if json.Unmarshal([]byte(value), &tolerations) != nil {
				c.Refuse(at, "is not a JSON list of tolerations: use the tolerations field")
			}
			c.Tolerations(at, tolerations)
		case key == corev1.SeccompPodAnnotationKey:
			c.seccompAnnotation(at, value, pod.SeccompProfile)
		case strings.HasPrefix(key, corev1.SeccompContainerAnnotationKeyPrefix) && container == nil:
			c.seccompAnnotation(at, value, nil)
		case strings.HasPrefix(key, corev1.SeccompContainerAnnotationKeyPrefix):
			c.seccompAnnotation(at, value, container.SeccompProfile)
		case strings.HasPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix):
			c.appArmorAnnotation(at, value, pod, container)
		}
	}
}

func (c *Checker) seccompAnnotation(at *field.Path, value string, profile *corev1.SeccompProfile) {
	if value == corev1.DeprecatedSeccompProfileDockerDefault {
		value = corev1.SeccompProfileRuntimeDefault
	}
	c.profileAnnotation(at, value)
	c.relativePath(at, strings.TrimPrefix(value, localProfile))
	if profile != nil {
		c.profilesAgree(at, value, string(profile.Type), profile.LocalhostProfile)
	}
}

func (c *Checker) appArmorAnnotation(at *field.Path, value string, pod *corev1.PodSecurityContext, container *corev1.SecurityContext) {
	if value != "" {
		c.profileAnnotation(at, value)
	}
	if container == nil {
		c.Refuse(at, "names no container of this pod")
	} else if profile := cmp.Or(container.AppArmorProfile, pod.AppArmorProfile); profile != nil {
		c.profilesAgree(at, value, string(profile.Type), profile.LocalhostProfile)
	}
}

func (c *Checker) profileAnnotation(at *field.Path, value string) {
	if value != "runtime/default" && value != "unconfined" && !strings.HasPrefix(value, localProfile) {
		c.Refuse(at, "must be runtime/default, unconfined or localhost/PROFILE")
	}
}

func (c *Checker) profilesAgree(at *field.Path, value, kind string, localhost *string) {
	want := "runtime/default"
	if kind == "Unconfined" {
		want = "unconfined"
	} else if localhost != nil {
		want = localProfile + *localhost
	}
	if value != want {
		c.Refuse(at, "disagrees with the security context, whose profile is %s: remove the annotation, and set the profile there", want)
	}
}
