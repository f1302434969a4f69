package karmadagen_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

// The model's cluster only reaches states quickly. What Kubernetes really does in them is for internal/e2e to show.

// brokenTag marks an image that cannot be pulled.
const brokenTag = ".99"

type modelPod struct {
	revision, image string
	down            bool
}

func (pod modelPod) ready() bool { return !pod.down && !strings.Contains(pod.image, brokenTag) }

// modelCluster holds one control plane, and plays the workloads' controllers.
type modelCluster struct {
	t *testing.T
	// objects and lost are by kind and name.
	objects, lost map[string]karmadagen.Object
	pods          map[string][]modelPod
	// settled is each workload's last pod that rolled out everywhere.
	settled map[string]modelPod
}

func newModelCluster(t *testing.T) *modelCluster {
	return &modelCluster{
		t: t, objects: map[string]karmadagen.Object{}, lost: map[string]karmadagen.Object{},
		pods: map[string][]modelPod{}, settled: map[string]modelPod{},
	}
}

func podOf(template *corev1.PodTemplateSpec) modelPod {
	return modelPod{revision: record.Digest(string(fixture.Must(json.Marshal(template)))), image: template.Spec.Containers[0].Image}
}

func (c *modelCluster) apply(objects []karmadagen.Object) {
	for _, object := range objects {
		c.objects[kindAndName(object)] = object.DeepCopyObject().(karmadagen.Object)
		delete(c.lost, kindAndName(object))
	}
	c.control(0)
}

func (c *modelCluster) lose(name string) {
	if c.objects[name] != nil {
		c.lost[name] = c.objects[name]
	}
	delete(c.objects, name)
	delete(c.pods, name)
	delete(c.settled, name)
}

func (c *modelCluster) names() []string { return slices.Sorted(maps.Keys(c.objects)) }

func (c *modelCluster) all() (objects []karmadagen.Object) {
	for _, name := range c.names() {
		objects = append(objects, c.objects[name])
	}
	return objects
}

// control replaces at most so many pods of each workload, and reports their status.
func (c *modelCluster) control(replacements int) {
	for _, name := range c.names() {
		switch workload := c.objects[name].(type) {
		case *appsv1.StatefulSet:
			c.controlEtcd(name, workload, replacements)
		case *appsv1.Deployment:
			c.controlDeployment(name, workload, replacements > 0)
		}
	}
}

func (c *modelCluster) controlDeployment(name string, deployment *appsv1.Deployment, rolls bool) {
	next, n := podOf(&deployment.Spec.Template), *deployment.Spec.Replicas
	if rolls && next.ready() {
		c.settled[name] = next
	}
	status := appsv1.DeploymentStatus{ObservedGeneration: 1, Replicas: n, UpdatedReplicas: n}
	if old, runs := c.settled[name]; runs {
		status.ReadyReplicas, status.AvailableReplicas = n, n
		if old != next {
			status.Replicas, status.UpdatedReplicas = n+1, 1
		}
	}
	deployment.Status = status
}

// controlEtcd goes from the highest member down, and waits only for those that it has replaced.
func (c *modelCluster) controlEtcd(name string, set *appsv1.StatefulSet, replacements int) {
	next, size := podOf(&set.Spec.Template), int(*set.Spec.Replicas)
	pods := append(c.pods[name], slices.Repeat([]modelPod{next}, size)...)[:size]
	count := func(holds func(modelPod) bool) int32 {
		return int32(len(slices.DeleteFunc(slices.Clone(pods), func(pod modelPod) bool { return !holds(pod) })))
	}
	for i := size - 1; i >= 0 && set.Spec.UpdateStrategy.Type != appsv1.OnDeleteStatefulSetStrategyType; i-- {
		if pods[i].revision != next.revision && replacements > 0 {
			if size > 1 && pods[i].ready() && int(count(modelPod.ready)) == size/2+1 {
				c.t.Fatalf("the rollout stops member %d, and with it the quorum: %+v", i, pods)
			}
			pods[i], replacements = next, replacements-1
		}
		if pods[i].revision != next.revision || !pods[i].ready() {
			break
		}
	}
	updated, ready := count(func(pod modelPod) bool { return pod.revision == next.revision }), count(modelPod.ready)
	if int(updated) == size && int(ready) == size {
		c.settled[name] = next
	}
	c.pods[name] = pods
	set.Status = appsv1.StatefulSetStatus{
		ObservedGeneration: 1, Replicas: int32(size), ReadyReplicas: ready, UpdatedReplicas: updated,
		CurrentReplicas: count(func(pod modelPod) bool { return pod.revision == c.settled[name].revision }),
		CurrentRevision: c.settled[name].revision, UpdateRevision: next.revision,
	}
}

const modelEtcd = "StatefulSet demo-karmada-etcd"

// failMember spares a rollout that is under way, since no render can guard against what happens after it.
func (c *modelCluster) failMember(ordinal int) {
	pods := c.pods[modelEtcd]
	if ordinal < len(pods) && !slices.ContainsFunc(pods, func(pod modelPod) bool { return pod != c.settled[modelEtcd] }) {
		if set := c.objects[modelEtcd].(*appsv1.StatefulSet); set.Status.UpdatedReplicas == *set.Spec.Replicas {
			pods[ordinal].down = true
		}
	}
	c.control(0)
}

// heal brings every member back, replaces those that an old template broke as etcd's steps do, and lets all rollouts go on.
func (c *modelCluster) heal() {
	for i := range c.pods[modelEtcd] {
		pod := &c.pods[modelEtcd][i]
		if pod.down = false; !pod.ready() {
			*pod = podOf(&c.objects[modelEtcd].(*appsv1.StatefulSet).Spec.Template)
		}
	}
	c.control(plane.MaxMembers)
}
