package rollout

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmadagen/karmadagen/internal/diff"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
)

// The actions, as karmadagen names them.
const (
	actionCreate = "create"
	actionUpdate = "update"
	actionDelete = "delete"
	actionApply  = "apply"
	actionKeep   = "keep"
)

// Request is karmadagen's Write.
type Request struct {
	Ref    live.Ref
	Action string
	Object *unstructured.Unstructured
	Force  bool
}

// Writer makes the requests for a render, from what that was rendered against.
type Writer struct {
	Live *live.Snapshot
	// Owner, unless it is nil, controls the objects on the host.
	Owner *metav1.OwnerReference
	// NewCA means that the render saw no root Secret.
	NewCA bool
	// Adopt takes over the objects that another program wrote for this control plane.
	Adopt bool
}

// Write gives the requests that make a live object as wanted. Mostly there is one.
func (w Writer) Write(cluster string, wanted live.Object) ([]Request, error) {
	ref := live.RefOf(wanted)
	current := w.Live.Get(ref)
	ref.Cluster = cluster // The kind of an object that the caller has added does not tell its cluster.
	onHost := cluster == live.Host
	needsOwner := onHost && w.Owner != nil
	switch {
	case ref.Kind == "Secret":
		request, err := w.writeSecret(ref, wanted)
		return []Request{request}, err
	case current == nil:
		request, err := w.apply(ref, wanted, nil)
		return []Request{request}, err
	case ref.Kind == "StatefulSet" && current.GetAnnotations()[plane.EtcdHeldAnnotation] != "":
		return nil, nil // An apply would undo the steps of a resize or a restore.
	case onHost && !w.controls(current) && !w.isOrphan(current, wanted):
		return w.takeOver(ref, wanted, current)
	}

	found := diff.Compare(wanted, current)
	// An apply removes only the fields that we have applied before. So an object that a backup tool made again is applied once.
	mustClaim := found.NeverApplied && wanted.GetLabels()[naming.LabelManagedBy] != "" || needsOwner && !w.controls(current)
	if len(found.Fields) == 0 && !mustClaim {
		request, err := newRequest(ref, actionKeep, current)
		return []Request{request}, err
	}
	apply, err := w.apply(ref, wanted, current)
	if err != nil {
		return nil, err
	}
	becomesRecreate := hasSpareRollingUpdate(apply.Object, current)
	if !becomesRecreate && len(found.Lingering) == 0 || current.GetResourceVersion() == "" {
		return []Request{apply}, nil
	}
	update, err := newRequest(ref, actionUpdate, current)
	if err != nil {
		return nil, err
	}
	changed := found.Release(update.Object)
	if becomesRecreate {
		changed = unstructured.SetNestedStringMap(update.Object.Object, map[string]string{"type": recreate}, "spec", "strategy") == nil
	}
	if !changed {
		return []Request{apply}, nil
	}
	return []Request{update, apply}, nil
}

const recreate = string(appsv1.RecreateDeploymentStrategyType)

// hasSpareRollingUpdate holds for a Deployment that is to be recreated from now on. The server has
// filled its rollingUpdate in, and refuses an apply, which leaves that beside the new type.
func hasSpareRollingUpdate(wanted *unstructured.Unstructured, current live.Object) bool {
	if kind, _, _ := unstructured.NestedString(wanted.Object, "spec", "strategy", "type"); kind != recreate {
		return false
	}
	_, has, _ := unstructured.NestedFieldNoCopy(live.Fields(current), "spec", "strategy", "rollingUpdate")
	return has
}

// takeOver replaces an object whole, since an apply alone would leave the last manager's fields behind.
func (w Writer) takeOver(ref live.Ref, wanted, current live.Object) ([]Request, error) {
	switch {
	case w.Live.Owner(current) != live.OtherManager, w.Adopt && live.PlaneOf(current) != "" && live.PlaneOf(current) != live.PlaneOf(wanted):
		return nil, live.NotOwned(ref)
	case !w.Adopt:
		return nil, fmt.Errorf("the %s is managed by %s, and so counts as %w: to take it over, stop that program and adopt",
			ref, cmp.Or(live.ManagerOf(current), "another controller"), live.ErrNotOwned)
	case current.GetResourceVersion() == "":
		return nil, fmt.Errorf("the %s has no resourceVersion, so it cannot be replaced safely: pass it as it was read", ref)
	}
	apply, err := w.apply(ref, wanted, current)
	if err != nil {
		return nil, err
	}
	replace := Request{Ref: ref, Action: actionUpdate, Object: apply.Object.DeepCopy()}
	replace.Object.SetResourceVersion(current.GetResourceVersion())
	replace.Object.SetFinalizers(current.GetFinalizers()) // A load balancer's controller needs its own to clean up.
	return []Request{replace, apply}, nil
}

// apply forces only the very object that was looked at, and not one that has taken its name since. current may be nil.
func (w Writer) apply(ref live.Ref, wanted, current live.Object) (Request, error) {
	request, err := newRequest(ref, actionApply, wanted)
	if err != nil {
		return Request{}, err
	}
	if ref.Cluster == live.Host && w.Owner != nil {
		controller := *w.Owner
		controller.Controller = new(true)
		request.Object.SetOwnerReferences(append(request.Object.GetOwnerReferences(), controller))
	}
	if current != nil {
		request.Object.SetUID(current.GetUID())
	}
	// Inside Karmada all these names are ours, though a program there may have made the object first.
	request.Force = current != nil || ref.Cluster != live.Host
	return request, nil
}

func (w Writer) controls(current live.Object) bool {
	controller := metav1.GetControllerOfNoCopy(current)
	return controller != nil && w.Owner != nil && controller.UID == w.Owner.UID
}

// isOrphan holds for an object of this control plane that has no controller, as kubectl delete --cascade=orphan leaves it.
func (w Writer) isOrphan(current, wanted live.Object) bool {
	return metav1.GetControllerOfNoCopy(current) == nil && live.ManagerOf(current) == w.Live.Manager &&
		live.PlaneOf(current) == live.PlaneOf(wanted)
}

// Delete gives the request for an obsolete object, if that is there and is ours.
func (w Writer) Delete(ref live.Ref) (_ Request, needed bool) {
	current := w.Live.Get(ref)
	if current == nil || current.GetDeletionTimestamp() != nil || !w.Live.MayDelete(current) {
		return Request{}, false
	}
	object := ref.Object()
	object.SetUID(current.GetUID())
	// Where there can be an owner, a label is not enough: someone may have copied it.
	ours := metav1.GetControllerOfNoCopy(current) == nil
	if w.Owner != nil && ref.Cluster == live.Host && ref.Kind != "Secret" {
		ours = w.controls(current)
	}
	return Request{Ref: ref, Action: actionDelete, Object: object}, ours
}

// writeSecret never applies, since an apply would let a stale read replace a live CA.
func (w Writer) writeSecret(ref live.Ref, object live.Object) (Request, error) {
	wanted, err := live.As[corev1.Secret](object)
	if err != nil {
		return Request{}, err
	}
	// Only the Secrets that the render saw count: an update of a fresher one would replace its keys.
	current, err := w.Live.Secrets.Find(ref.Namespace, ref.Name)
	if err != nil {
		return Request{}, err
	} else if current == nil {
		return newRequest(ref, actionCreate, wanted)
	}
	// The render has judged whose the generated Secrets are, but not those that the caller has added.
	_, generated := wanted.Labels[record.LabelPlane]
	next := merged(wanted, current)
	switch {
	case !generated && live.ManagerOf(current) != w.Live.Manager:
		return Request{}, live.NotOwned(ref)
	case w.NewCA && wanted.Data[record.Key] != nil:
		return Request{}, fmt.Errorf("the render made a new CA without seeing the %s: give Writes the options of that render", ref)
	case maps.EqualFunc(next.Data, current.Data, bytes.Equal) && maps.Equal(next.Labels, current.Labels) &&
		maps.Equal(next.Annotations, current.Annotations):
		return newRequest(ref, actionKeep, current)
	case current.ResourceVersion == "":
		return Request{}, fmt.Errorf("the %s has no resourceVersion, so an update could replace newer keys: pass it as it was read", ref)
	}
	return newRequest(ref, actionUpdate, next)
}

// merged is a live Secret with the rendered data. It keeps its resource version, and other people's metadata.
func merged(wanted, current *corev1.Secret) *corev1.Secret {
	next := *current
	next.Annotations = maps.Clone(current.Annotations)
	maps.DeleteFunc(next.Annotations, func(key, _ string) bool { return strings.HasPrefix(key, "karmadagen/") })
	next.Data = supplied.Data(wanted)
	next.Labels, next.Annotations = labels.Merge(next.Labels, wanted.Labels), labels.Merge(next.Annotations, wanted.Annotations)
	return &next
}

func newRequest(ref live.Ref, action string, object live.Object) (Request, error) {
	if ref.APIVersion == "" {
		return Request{}, fmt.Errorf("the %s has no apiVersion: set its TypeMeta", ref)
	}
	fields := live.Fields(object)
	if _, isShared := object.(runtime.Unstructured); isShared {
		copied, _ := live.CopyValue(fields) // The encoder's own message may quote the data.
		fields, _ = copied.(map[string]any)
	}
	if fields == nil {
		return Request{}, fmt.Errorf("the %s is not JSON", ref)
	}
	// Typed objects from a client have no TypeMeta.
	fields["apiVersion"], fields["kind"] = ref.APIVersion, ref.Kind
	if action != actionKeep {
		delete(fields, "status")
	}
	return Request{Ref: ref, Action: action, Object: &unstructured.Unstructured{Object: fields}}, nil
}
