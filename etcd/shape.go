package etcd

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/plane"
)

const (
	containerName      = "etcd"
	heldAnnotation     = plane.EtcdHeldAnnotation
	restoredAnnotation = plane.EtcdRestoredAnnotation
)

// shape is the part of the StatefulSet that steps change.
type shape struct {
	replicas int
	// members is --initial-cluster. An empty member starts only if it is exactly the member list.
	members string
	// restore is the ID of the restore whose folder holds the data, if any.
	restore string
	// held stops rollouts, since each change of members would restart every pod.
	held bool
}

// etcdContainer finds etcd among a pod's containers. Without one it gives -1 and an empty container.
func etcdContainer(pod *corev1.PodSpec) (int, *corev1.Container) {
	i := slices.IndexFunc(pod.Containers, func(container corev1.Container) bool { return container.Name == containerName })
	if i < 0 {
		return i, &corev1.Container{}
	}
	return i, &pod.Containers[i]
}

// flagOf is the value of one of etcd's flags in a pod, or empty.
func flagOf(pod *corev1.PodSpec, name string) string {
	_, container := etcdContainer(pod)
	value, _ := flags.Parse(container.Command).Get(name)
	return value
}

// readsState reports whether a pod takes its cluster state from the notes.
func readsState(pod *corev1.PodSpec) bool {
	_, container := etcdContainer(pod)
	return slices.ContainsFunc(container.Env, func(variable corev1.EnvVar) bool { return variable.Name == plane.EtcdStateVariable })
}

func restoreOf(pod *corev1.PodSpec) string {
	_, container := etcdContainer(pod)
	return plane.EtcdRestoreOf(container)
}

func shapeOf(set *appsv1.StatefulSet) shape {
	pod := &set.Spec.Template.Spec
	live := shape{replicas: 1, members: flagOf(pod, "initial-cluster"), restore: restoreOf(pod),
		held: set.Annotations[heldAnnotation] != ""}
	if set.Spec.Replicas != nil {
		live.replicas = int(*set.Spec.Replicas)
	}
	return live
}

// sizeOf is the number of members that a StatefulSet was last rendered or shaped for.
func sizeOf(set *appsv1.StatefulSet) int {
	return plane.EtcdSize(set, flagOf(&set.Spec.Template.Spec, "initial-cluster"))
}

// shapeFor is the shape in which the given members, in ascending order, can all run and join.
func (c *cluster) shapeFor(ordinals []int) shape {
	return shape{replicas: ordinals[len(ordinals)-1] + 1, members: c.plane.EtcdMembers(ordinals), restore: c.notes.restore(), held: true}
}

// fits reports whether the StatefulSet has a shape, held or not.
func (c *cluster) fits(wanted shape) bool {
	live := shapeOf(c.set)
	live.held = wanted.held
	return live == wanted
}

// reshape patches the live StatefulSet, so that all else in it stays as it was rendered.
func (c *cluster) reshape(wanted shape, reason string) Step {
	live := shapeOf(c.set)
	index, container := etcdContainer(&c.set.Spec.Template.Spec)
	at := fmt.Sprintf("/spec/template/spec/containers/%d", index)
	patch := []operation{
		{Op: "test", Path: "/metadata/generation", Value: c.set.Generation},
		{Op: "add", Path: "/spec/replicas", Value: wanted.replicas},
	}
	setFlag := func(name, value string) {
		for i, arg := range container.Command {
			if strings.HasPrefix(arg, "--"+name+"=") {
				patch = append(patch, operation{Op: "replace", Path: fmt.Sprintf("%s/command/%d", at, i), Value: "--" + name + "=" + value})
			}
		}
	}
	if wanted.members != live.members {
		setFlag("initial-cluster", wanted.members)
	}
	if wanted.restore != live.restore {
		setFlag("data-dir", plane.EtcdFolder(wanted.restore))
		for i, variable := range container.Env {
			if variable.Name == plane.EtcdStateVariable {
				patch = append(patch,
					operation{Op: "replace", Path: fmt.Sprintf("%s/env/%d", at, i), Value: c.plane.EtcdState(wanted.restore)})
			}
		}
	}
	patch = append(patch, c.hold(wanted.held)...)
	if wanted.held && wanted.restore != "" && wanted.restore == c.notes.restore() {
		patch = append(patch, operation{Op: "add", Path: annotationPath(restoredAnnotation), Value: wanted.restore})
	}
	return Step{
		Action: ActionPatch,
		Reason: reason,
		Object: &appsv1.StatefulSet{TypeMeta: statefulSetType, ObjectMeta: identity(c.set)},
		Patch:  jsonPatch(patch...),
	}
}

func annotationPath(name string) string {
	return "/metadata/annotations/" + strings.ReplaceAll(name, "/", "~1")
}

// hold stops rollouts, or lets them go on.
func (c *cluster) hold(held bool) []operation {
	mark, size := annotationPath(heldAnnotation), cmp.Or(c.set.Annotations[heldAnnotation], strconv.Itoa(sizeOf(c.set)))
	strategy := operation{Op: "add", Path: "/spec/updateStrategy", Value: updateStrategy(c.volumes)}
	if held {
		strategy.Value = appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType}
	}
	switch {
	case held && len(c.set.Annotations) == 0:
		return []operation{strategy, {Op: "add", Path: "/metadata/annotations", Value: map[string]string{heldAnnotation: size}}}
	case held:
		return []operation{strategy, {Op: "add", Path: mark, Value: size}}
	case shapeOf(c.set).held:
		return []operation{strategy, {Op: "remove", Path: mark}}
	}
	return nil
}

// rolling reports whether the StatefulSet still has pods to restart.
func (c *cluster) rolling() bool {
	return c.set.Spec.UpdateStrategy.Type != appsv1.OnDeleteStatefulSetStrategyType &&
		(c.set.Status.ObservedGeneration < c.set.Generation || int(c.set.Status.UpdatedReplicas) < shapeOf(c.set).replicas)
}
