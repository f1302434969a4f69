package karmadagen

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

// Action is what must be done to an object.
type Action string

// The actions.
const (
	// ActionCreate is for an object that is rendered and not live.
	ActionCreate Action = "create"
	// ActionUpdate is for a live object that is not as rendered.
	ActionUpdate Action = "update"
	// ActionDelete is for a live object that is obsolete.
	ActionDelete Action = "delete"
	// ActionApply, which only a [Write] has, is for an object that takes a server-side apply.
	ActionApply Action = "apply"
	// ActionKeep, which only a [Write] has, is for a live object that is as rendered.
	ActionKeep Action = "keep"
)

// Difference is what applying the manifests would do to one object. It names
// fields, flags and keys, but holds none of their values.
type Difference struct {
	// Ref is the object, and its cluster.
	Ref
	// Action is what must be done to it.
	Action Action
	// Fields are the paths that an update changes, such as
	// spec.template.spec.containers[etcd].command[--snapshot-count].
	Fields []string
	// Rolls says why an update replaces pods. It is empty if none are replaced.
	Rolls []string
}

// String reads like "update Deployment a/b: spec.replicas".
func (d Difference) String() string {
	text := string(d.Action) + " " + d.Ref.String()
	if len(d.Fields) > 0 {
		text += ": " + strings.Join(d.Fields, ", ")
	}
	if len(d.Rolls) > 0 {
		text += "; its pods roll: " + strings.Join(d.Rolls, ", ")
	}
	return text
}

// Diff compares a render with the objects of both clusters, Secrets included,
// typed or unstructured. It lists what to create and update in apply order, and
// then what to delete. Live objects that are none of the plane's are ignored.
//
// The API server's defaults are no difference, and neither is what others have
// added. To tell a field of theirs from one that the spec has dropped, Diff reads
// managedFields or kubectl's last-applied annotation. With neither, it takes
// labels and annotations for theirs, and all other fields for dropped.
func Diff(m *Manifests, live []Object) []Difference {
	if m == nil {
		return nil
	}
	var differences []Difference
	held, reissued := byRef(live), map[string][]pki.Change{}
	for _, change := range m.Changes {
		reissued[change.Secret] = append(reissued[change.Secret], change)
	}
	for _, wanted := range slices.Concat(m.Host, m.Karmada) {
		if isAbsent(wanted) {
			continue
		}
		ref := refOf(wanted)
		if held[ref] == nil {
			differences = append(differences, Difference{Ref: ref, Action: ActionCreate})
		} else if fields := changedFields(wanted, held[ref]); len(fields) > 0 {
			rolls := whyPodsRoll(wanted, fields, reissued)
			differences = append(differences, Difference{Ref: ref, Action: ActionUpdate, Fields: fields, Rolls: rolls})
		}
	}
	for _, ref := range m.Obsolete {
		if held[ref] != nil && held[ref].GetDeletionTimestamp() == nil {
			differences = append(differences, Difference{Ref: ref, Action: ActionDelete})
		}
	}
	return differences
}

func whyPodsRoll(workload Object, fields []string, reissued map[string][]pki.Change) (reasons []string) {
	template := rollingTemplate(workload)
	if template == nil {
		return nil
	}
	const checksumField = "spec.template.metadata.annotations[" + naming.AnnotationChecksum + "]"
	if slices.Contains(fields, checksumField) {
		reasons = reissuedFor(template, reissued)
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
func rollingTemplate(workload Object) *corev1.PodTemplateSpec {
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
func reissuedFor(template *corev1.PodTemplateSpec, reissued map[string][]pki.Change) (reasons []string) {
	for _, volume := range template.Spec.Volumes {
		if volume.Secret == nil {
			continue
		}
		items := volume.Secret.Items
		for _, change := range reissued[volume.Secret.SecretName] {
			if len(items) == 0 || slices.ContainsFunc(items, func(item corev1.KeyToPath) bool { return item.Key == change.Key }) {
				reasons = append(reasons, change.String())
			}
		}
	}
	slices.Sort(reasons)
	return slices.Compact(reasons)
}
