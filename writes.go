package karmadagen

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/rollout"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

// Write is one request to an API server. It is built to fail, and not to do harm,
// if the object is no longer the one that was read.
type Write struct {
	// Ref is the object, and its cluster.
	Ref
	// Action says how to send Object:
	//   - ActionCreate and ActionUpdate, as a create and as an update. They are for Secrets, but an
	//     update also comes before an apply that adopts an object, or drops a field which an apply alone would leave;
	//   - ActionApply as a server-side apply, always under the same field manager, best named as Options.ManagedBy;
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
// the options of that render. Its objects may have been patched or replaced, and
// others added to m.Stages.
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
	if m == nil {
		return nil, nil, errors.New("the manifests are nil")
	}
	held := snapshotFor(m, cmp.Or(o.ManagedBy, naming.DefaultManagedBy), o.Existing, o.Live)
	writer := rollout.Writer{Live: held, Owner: owner, NewCA: m.NewCA, Adopt: o.Adopt}
	staged, err := m.staged()
	if err != nil {
		return nil, nil, err
	}
	stages = make([][]Write, len(m.Stages))
	for i, stage := range m.Stages {
		for _, wanted := range staged[i] {
			requests, err := writer.Write(string(stage.Cluster), wanted)
			if err != nil {
				return nil, nil, err
			}
			for _, request := range requests {
				stages[i] = append(stages[i], m.newWrite(request))
			}
		}
	}
	for _, ref := range m.Obsolete {
		if request, needed := writer.Delete(ref.internal()); needed {
			prune = append(prune, m.newWrite(request))
		}
	}
	return stages, prune, nil
}

func (m *Manifests) newWrite(request rollout.Request) Write {
	write := Write{Ref: exported(request.Ref), Action: Action(request.Action), Object: request.Object, Force: request.Force}
	for _, change := range m.Changes {
		if write.Kind == "Secret" && change.Secret == write.Name {
			write.Changes = append(write.Changes, change)
		}
	}
	return write
}

// staged gives each stage's objects, with those that the caller has replaced in Host or Karmada.
func (m *Manifests) staged() ([][]Object, error) {
	isRendered, replaced := map[Object]bool{}, map[Ref]Object{}
	for _, object := range m.Rendered {
		isRendered[object] = true
	}
	for _, object := range slices.Concat(m.Host, m.Karmada) {
		if !live.IsNil(object) && !isRendered[object] {
			replaced[refOf(object)] = object
		}
	}
	staged, isStaged := make([][]Object, len(m.Stages)), map[Ref]bool{}
	for i, stage := range m.Stages {
		for _, object := range slices.DeleteFunc(slices.Clone(stage.Objects), live.IsNil) {
			ref := refOf(object)
			if other := replaced[ref]; other != nil {
				if !isRendered[object] && !reflect.DeepEqual(object, other) {
					return nil, fmt.Errorf("the %s is not the same in its stage as in Host or Karmada: replace it in one of them only", ref)
				}
				object = other
			}
			staged[i], isStaged[ref] = append(staged[i], object), true
		}
	}
	listed := m.Host
	if slices.ContainsFunc(m.Stages, func(stage Stage) bool { return stage.Cluster == ClusterKarmada }) {
		listed = slices.Concat(m.Host, m.Karmada)
	}
	for _, object := range listed {
		// An object of the render's that a caller took out of a stage for Karmada is left out on purpose.
		if !live.IsNil(object) && !isStaged[refOf(object)] && (!isRendered[object] || slices.Contains(m.Host, object)) {
			return nil, fmt.Errorf("the %s is in Host or Karmada but in no stage: add it to one", refOf(object))
		}
	}
	return staged, nil
}
