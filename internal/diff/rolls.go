package diff

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

// WhyPodsRoll explains what replaces a workload's pods, given the fields that differ. It is empty if nothing does.
func WhyPodsRoll(workload live.Object, fields []string, changes []pki.Change) (reasons []string) {
	template := rollingTemplate(workload)
	if template == nil {
		return nil
	}
	const checksumField = "spec.template.metadata.annotations[" + naming.AnnotationChecksum + "]"
	if slices.Contains(fields, checksumField) {
		reasons = reissuedFor(template, changes)
		if len(reasons) == 0 {
			reasons = []string{"the Secrets that they read have changed"}
		}
	}
	inTemplate := func(field string) bool { return field != checksumField && strings.HasPrefix(field, "spec.template.") }
	if slices.ContainsFunc(fields, inTemplate) {
		reasons = append(reasons, "their template changes")
	}
	return reasons
}

// rollingTemplate is nil for an object whose pods a change does not replace.
func rollingTemplate(workload live.Object) *corev1.PodTemplateSpec {
	switch w := workload.(type) {
	case *appsv1.Deployment:
		if w.Spec.Replicas == nil || *w.Spec.Replicas > 0 {
			return &w.Spec.Template
		}
	case *appsv1.StatefulSet:
		if w.Spec.UpdateStrategy.Type != appsv1.OnDeleteStatefulSetStrategyType {
			return &w.Spec.Template
		}
	}
	return nil
}

// reissuedFor lists the changes to the keys that a pod mounts.
func reissuedFor(template *corev1.PodTemplateSpec, changes []pki.Change) (reasons []string) {
	for _, volume := range template.Spec.Volumes {
		if volume.Secret == nil {
			continue
		}
		items := volume.Secret.Items
		for _, change := range changes {
			mounted := len(items) == 0 || slices.ContainsFunc(items, func(item corev1.KeyToPath) bool { return item.Key == change.Key })
			if change.Secret == volume.Secret.SecretName && mounted {
				reasons = append(reasons, change.String())
			}
		}
	}
	slices.Sort(reasons)
	return slices.Compact(reasons)
}
