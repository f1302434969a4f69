package karmadagen

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/internal/diff"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/rollout"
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
	// Lingering are those of Fields that the render has dropped, and that an apply may
	// leave, because another manager holds them too. [Writes] removes those that were applied.
	Lingering []string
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
	if len(d.Lingering) > 0 {
		text += "; if an apply leaves " + strings.Join(d.Lingering, ", ") + ", another manager holds that too: remove it with kubectl edit"
	}
	return text
}

// Diff compares a render with the objects of both clusters, Secrets included,
// typed or unstructured. It lists what to create and update in apply order, and
// then what to delete. Live objects that are none of the plane's are ignored,
// even under a name in m.Obsolete.
//
// The API server's defaults are no difference, and neither is what others have
// added. To tell a field of theirs from one that the spec has dropped, Diff reads
// managedFields or kubectl's last-applied annotation. With neither, it takes
// labels and annotations for theirs, and all other fields for dropped.
func Diff(m *Manifests, objects []Object) []Difference {
	if m == nil {
		return nil
	}
	var differences []Difference
	held := snapshotFor(m, "", nil, objects)
	writer := rollout.Writer{Live: held}
	for _, wanted := range slices.Concat(m.Host, m.Karmada) {
		if live.IsNil(wanted) {
			continue
		}
		ref := refOf(wanted)
		current := held.Get(ref.internal())
		if current == nil {
			differences = append(differences, Difference{Ref: ref, Action: ActionCreate})
			continue
		}
		if ref.Cluster == ClusterHost && ref.Kind != "Secret" {
			// Whatever controls the objects that stay is the owner that Writes would be given.
			writer.Owner = cmp.Or(writer.Owner, metav1.GetControllerOf(current))
		}
		if found := diff.Compare(wanted, current); len(found.Fields) > 0 {
			differences = append(differences, Difference{
				Ref: ref, Action: ActionUpdate, Fields: found.Fields, Lingering: found.Lingering,
				Rolls: diff.WhyPodsRoll(wanted, found.Fields, m.Changes),
			})
		}
	}
	for _, ref := range m.Obsolete {
		if _, needed := writer.Delete(ref.internal()); needed {
			differences = append(differences, Difference{Ref: ref, Action: ActionDelete})
		}
	}
	return differences
}
