package etcd_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// This file models the host cluster: the StatefulSet and Job controllers, the kubelet, and the API that steps call.

type volume struct {
	corev1.PersistentVolumeClaim
	folders map[string]*store
}

type pod struct {
	corev1.Pod
	revision int
	volume   *volume
	// serves is nil while etcd is not running.
	serves *store
}

func flagIn(spec *corev1.PodSpec, name string) string {
	for _, arg := range spec.Containers[0].Command {
		if value, found := strings.CutPrefix(arg, "--"+name+"="); found {
			return value
		}
	}
	return ""
}

func (p *pod) flag(name string) string { return flagIn(&p.Spec, name) }

func (w *world) newID() uint64 { w.ids++; return w.ids }

func (w *world) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: fixture.Namespace, Name: name, UID: types.UID(strconv.FormatUint(w.newID(), 10))}
}

func (w *world) podNamed(name string) *pod { return w.pods[name[len(name)-1]-'0'] }

func (w *world) ready(p *pod) bool {
	return p != nil && p.serves != nil && w.hasQuorum(p.serves.cluster) && !p.serves.cluster.member(p.serves.id).IsLearner
}

// setSpec stores a StatefulSet's spec, as the API server would.
func (w *world) setSpec(spec appsv1.StatefulSetSpec) {
	if !reflect.DeepEqual(spec.Template, w.set.Spec.Template) {
		w.revision++
	}
	w.set.Spec = spec
	w.set.Generation++
}

// tend is one turn of the StatefulSet controller and the kubelet for one ordinal.
func (w *world) tend(i int) {
	if claim := w.claims[i]; claim != nil && claim.DeletionTimestamp != nil && w.pods[i] == nil {
		w.claims[i] = nil
	}
	replicas, name := int(*w.set.Spec.Replicas), fmt.Sprintf("%s-%d", w.set.Name, i)
	switch p := w.pods[i]; {
	case i >= replicas:
		w.pods[i] = nil
	case p == nil:
		if w.claims[i] == nil {
			w.createClaim(i)
		}
		w.pods[i] = &pod{Pod: corev1.Pod{ObjectMeta: w.meta(name), Spec: w.set.Spec.Template.Spec}, revision: w.revision,
			volume: w.claims[i]}
		w.pods[i].Spec.NodeName = "node"
	case p.revision != w.revision && w.set.Spec.UpdateStrategy.Type == appsv1.RollingUpdateStatefulSetStrategyType &&
		!slices.ContainsFunc(w.pods[i+1:replicas], func(higher *pod) bool { return !w.ready(higher) || higher.revision != w.revision }):
		w.pods[i] = nil
	case p.serves == nil:
		status := corev1.ContainerStatus{Name: "etcd", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{}}}
		if state, starts := w.clusterState(p); starts {
			status.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{Message: w.start(p, state)}
		}
		if p.serves != nil {
			status = corev1.ContainerStatus{Name: "etcd"}
		}
		p.Status.ContainerStatuses = []corev1.ContainerStatus{status}
	}
}

func (w *world) createClaim(i int) {
	w.claims[i] = &volume{folders: map[string]*store{}}
	w.claims[i].ObjectMeta = w.meta(fmt.Sprintf("etcd-data-%s-%d", w.set.Name, i))
	w.claims[i].ResourceVersion = string(w.claims[i].UID)
}

// clusterState resolves the pod's variable. A container does not start without a required key, nor etcd with an unknown value.
func (w *world) clusterState(p *pod) (state string, starts bool) {
	for _, variable := range p.Spec.Containers[0].Env {
		if ref := variable.ValueFrom.ConfigMapKeyRef; ref != nil {
			if w.notes == nil || w.notes.Data[ref.Key] == "" {
				return "new", *ref.Optional
			}
			state = w.notes.Data[ref.Key]
		}
	}
	return state, state == "existing"
}

// runJob is etcdutl snapshot restore.
func (w *world) runJob(job *batchv1.Job, interrupted bool) {
	spec, outcome := &job.Spec.Template.Spec, batchv1.JobComplete
	folder, onClaim := flagIn(spec, "data-dir"), spec.Volumes[0].PersistentVolumeClaim != nil
	switch {
	case len(job.Status.Conditions) > 0, onClaim && w.claims[0] == nil:
		return
	case interrupted, strings.HasSuffix(spec.Containers[0].Command[3], "damaged.db"), onClaim && w.claims[0].folders[folder] != nil:
		outcome = batchv1.JobFailed
	case onClaim:
		restored := &raft{members: w.parseMembers(flagIn(spec, "initial-cluster")), writes: snapshotWrites}
		restored.members[0].Name = flagIn(spec, "name")
		w.claims[0].folders[folder] = &store{cluster: restored, id: restored.members[0].ID, writes: snapshotWrites}
	}
	job.Status.Conditions = []batchv1.JobCondition{{Type: outcome, Status: corev1.ConditionTrue}}
}

func (w *world) observe() (seen etcd.Observed) {
	set := *w.set
	set.Status.ObservedGeneration = set.Generation
	for _, p := range w.pods {
		if p == nil {
			continue
		}
		observed := p.Pod
		if w.ready(p) {
			observed.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
			seen.Members = slices.Clone(p.serves.cluster.members)
		}
		if p.revision == w.revision {
			set.Status.UpdatedReplicas++
		}
		seen.Pods = append(seen.Pods, observed)
	}
	for _, claim := range w.claims {
		if claim != nil {
			seen.Claims = append(seen.Claims, claim.PersistentVolumeClaim)
		}
	}
	if w.notes != nil {
		seen.ConfigMaps = []corev1.ConfigMap{*w.notes}
	}
	seen.StatefulSets, seen.Jobs = []appsv1.StatefulSet{set}, w.jobs
	return seen
}

// carryOut does nothing where the real API would refuse.
func (w *world) carryOut(step etcd.Step) {
	switch object := step.Object.(type) {
	case nil:
		if step.Pod != "" {
			w.changeMembers(step)
		}
	case *appsv1.StatefulSet:
		if patched, applies := patch(w.set, step.Patch); applies {
			w.set.Annotations = patched.Annotations
			w.setSpec(patched.Spec)
		}
	case *corev1.ConfigMap:
		applies := w.notes == nil
		if step.Action == etcd.ActionPatch {
			object, applies = patch(w.notes, step.Patch)
		}
		if applies {
			w.notes = object.DeepCopy()
			w.notes.ResourceVersion = strconv.FormatUint(w.newID(), 10)
		}
	case *batchv1.Job:
		if !slices.ContainsFunc(w.jobs, func(job batchv1.Job) bool { return job.Name == object.Name }) {
			w.jobs = append(w.jobs, *object)
		}
	case *corev1.Pod:
		if p := w.podNamed(object.Name); p != nil && p.UID == object.UID {
			w.pods[slices.Index(w.pods[:], p)] = nil
		}
	case *corev1.PersistentVolumeClaim:
		i := int(object.Name[len(object.Name)-1] - '0')
		if claim := w.claims[i]; step.Action == etcd.ActionCreate && claim == nil {
			w.createClaim(i)
		} else if step.Action == etcd.ActionPatch && claim != nil {
			if patched, applies := patch(&claim.PersistentVolumeClaim, step.Patch); applies {
				claim.Annotations, claim.ResourceVersion = patched.Annotations, strconv.FormatUint(w.newID(), 10)
			}
		} else if step.Action == etcd.ActionDelete && claim != nil && claim.UID == object.UID {
			w.checkNotLastCopy(claim)
			claim.DeletionTimestamp = &metav1.Time{}
		}
	}
}

// patch applies a JSON patch to a copy, unless one of its tests fails.
func patch[T any](object *T, operations []byte) (patched *T, applies bool) {
	var tree any
	var list []struct {
		Op, Path string
		Value    any
	}
	_ = json.Unmarshal(fixture.Must(json.Marshal(object)), &tree)
	_ = json.Unmarshal(operations, &list)
	for _, operation := range list {
		parent, steps := tree, strings.Split(operation.Path, "/")[1:]
		for _, step := range steps[:len(steps)-1] {
			if items, isList := parent.([]any); isList {
				parent = items[fixture.Must(strconv.Atoi(step))]
			} else {
				parent = parent.(map[string]any)[step]
			}
		}
		last := strings.ReplaceAll(steps[len(steps)-1], "~1", "/")
		switch fields, isObject := parent.(map[string]any); {
		case operation.Op == "test" && fields[last] != operation.Value:
			return nil, false
		case operation.Op == "remove":
			delete(fields, last)
		case isObject:
			fields[last] = operation.Value
		default:
			parent.([]any)[fixture.Must(strconv.Atoi(last))] = operation.Value
		}
	}
	patched = new(T)
	return patched, json.Unmarshal(fixture.Must(json.Marshal(tree)), patched) == nil
}
