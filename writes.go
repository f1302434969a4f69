package karmadagen

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

// Write is one request to an API server. It is built to fail, and not to do harm,
// if the object is no longer the one that was read.
type Write struct {
	// Ref is the object, and its cluster.
	Ref
	// Action says how to send Object:
	//   - ActionCreate and ActionUpdate, which are for Secrets, as a create and as an update;
	//   - ActionApply as a server-side apply, always under the same field manager;
	//   - ActionDelete with its UID as a precondition, and NotFound is no failure;
	//   - ActionKeep not at all: it is the live object, there for [Ready] to judge.
	Action Action
	// Object is the caller's own copy.
	Object *unstructured.Unstructured
	// Force says whether an apply is to take fields from other managers.
	Force bool
	// Changes say what was issued in a Secret, and why.
	Changes []pki.Change
}

// Writes turns a render into the requests that a controller must make. o must be
// the options of that render. The objects in m.Stages may have been patched, or added to.
//
// stages has a list for each of m.Stages. Send its writes in order, and go on to
// the next when [Ready] holds for each reply. Send prune after the last stage that
// you reach, ready or not. Stop altogether at the first request that fails: if the
// root Secret was refused, the others are signed by a CA that the cluster lacks.
//
// owner, unless it is nil, becomes the controller of the objects on the host. Secrets
// get no owner, since the CA must last as long as etcd's claims. If a name is taken
// by someone else's object, the error matches [pki.ErrNotOwned].
func Writes(m *Manifests, o Options, owner *metav1.OwnerReference) (stages [][]Write, prune []Write, err error) {
	switch {
	case m == nil:
		return nil, nil, errors.New("the manifests are nil")
	case o.Adopt:
		return nil, nil, errors.New("an apply would leave the last manager's fields behind: adopt by replacing the objects, then call Writes")
	}
	w := writer{manifests: m, live: byRef(o.Live), managedBy: cmp.Or(o.ManagedBy, naming.DefaultManagedBy), owner: owner}
	// Only the Secrets that the render saw count: an update of a fresher one would replace its keys.
	maps.DeleteFunc(w.live, func(ref Ref, _ Object) bool { return ref.Kind == "Secret" })
	for i := range o.Existing {
		w.live[refOf(&o.Existing[i])] = &o.Existing[i]
	}

	if err := checkStaged(m); err != nil {
		return nil, nil, err
	}
	stages = make([][]Write, len(m.Stages))
	for i, stage := range m.Stages {
		for _, wanted := range stage.Objects {
			if isAbsent(wanted) || w.isHeld(wanted) {
				continue
			}
			write, err := w.write(stage.Cluster, wanted)
			if err != nil {
				return nil, nil, err
			}
			stages[i] = append(stages[i], write)
		}
	}
	return stages, w.deletions(), nil
}

// checkStaged catches an object that the caller added to Host alone, and that would never be written.
func checkStaged(m *Manifests) error {
	staged := map[Ref]Object{}
	for _, stage := range m.Stages {
		maps.Copy(staged, byRef(stage.Objects))
	}
	for _, object := range m.Host {
		if !isAbsent(object) && staged[refOf(object)] == nil {
			return fmt.Errorf("the %s is in Host but in no stage: add it to one", refOf(object))
		}
	}
	return nil
}

// writer holds a render beside what it was rendered against.
type writer struct {
	manifests *Manifests
	live      map[Ref]Object
	managedBy string
	owner     *metav1.OwnerReference
}

// isHeld holds for etcd's StatefulSet while the steps of a resize or a restore have it. An apply would undo them.
func (w writer) isHeld(wanted Object) bool {
	live := w.live[refOf(wanted)]
	return kindOf(wanted) == "StatefulSet" && live != nil && live.GetAnnotations()[plane.EtcdHeldAnnotation] != ""
}

func (w writer) write(cluster Cluster, wanted Object) (Write, error) {
	ref := refOf(wanted)
	live := w.live[ref]
	ref.Cluster = cluster // For an object that the caller has added, its kind does not tell.
	if ref.Kind == "Secret" {
		stored, _ := live.(*corev1.Secret)
		return w.writeSecret(ref, wanted, stored)
	}

	onHost := ref.Cluster == ClusterHost
	if live != nil && onHost && !w.controls(live) && !w.isOrphan(live, wanted) {
		return Write{}, notOwned(ref)
	}
	needsOwner := onHost && w.owner != nil
	if live != nil && len(changedFields(wanted, live)) == 0 && (!needsOwner || w.controls(live)) {
		return newWrite(ref, ActionKeep, live)
	}

	write, err := newWrite(ref, ActionApply, wanted)
	if err != nil {
		return Write{}, err
	}
	if needsOwner {
		controller := *w.owner
		controller.Controller = new(true)
		write.Object.SetOwnerReferences(append(write.Object.GetOwnerReferences(), controller))
	}
	if live != nil {
		// Force only the very object that was looked at, not one that has taken its name since.
		write.Object.SetUID(live.GetUID())
	}
	// Inside Karmada all these names are ours, though a program there may have made the object first.
	write.Force = live != nil || !onHost
	return write, nil
}

func notOwned(ref Ref) error {
	return fmt.Errorf("the %s is %w, and will not be overwritten: "+
		"move it to another name, or put a new control plane in another namespace", ref, pki.ErrNotOwned)
}

func (w writer) controls(live Object) bool {
	controller := metav1.GetControllerOfNoCopy(live)
	return controller != nil && w.owner != nil && controller.UID == w.owner.UID
}

// isOrphan holds for an object of this control plane that has no controller, as kubectl delete --cascade=orphan leaves it.
func (w writer) isOrphan(live, wanted Object) bool {
	return metav1.GetControllerOfNoCopy(live) == nil && w.manages(live) && instanceOf(live) == instanceOf(wanted)
}

func (w writer) manages(live Object) bool {
	_, manager := record.Owner(live.GetLabels())
	return manager == w.managedBy
}

// deletions are for what is obsolete, is there, and is ours.
func (w writer) deletions() (writes []Write) {
	for _, ref := range w.manifests.Obsolete {
		live := w.live[ref]
		if live == nil || live.GetDeletionTimestamp() != nil {
			continue
		}
		// Where there can be an owner, a label is not enough: someone may have copied it.
		ours := w.manages(live) && metav1.GetControllerOfNoCopy(live) == nil
		if w.owner != nil && ref.Cluster == ClusterHost && ref.Kind != "Secret" {
			ours = w.controls(live)
		}
		if ours {
			object := ref.object()
			object.SetUID(live.GetUID())
			writes = append(writes, Write{Ref: ref, Action: ActionDelete, Object: object})
		}
	}
	return writes
}

func newWrite(ref Ref, action Action, object Object) (Write, error) {
	if ref.APIVersion == "" {
		return Write{}, fmt.Errorf("the %s has no apiVersion: set its TypeMeta", ref)
	}
	var fields map[string]any
	if encoded, err := json.Marshal(object); err != nil || kubejson.Unmarshal(encoded, &fields) != nil || fields == nil {
		return Write{}, fmt.Errorf("the %s is not JSON", ref) // The encoder's own message may quote the data.
	}
	// Typed objects from a client have no TypeMeta.
	fields["apiVersion"], fields["kind"] = ref.APIVersion, ref.Kind
	if action != ActionKeep {
		delete(fields, "status")
	}
	return Write{Ref: ref, Action: action, Object: &unstructured.Unstructured{Object: fields}}, nil
}
