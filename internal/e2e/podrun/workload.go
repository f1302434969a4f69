//go:build linux

package podrun

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// workload is a Deployment, a StatefulSet or a Job.
type workload struct {
	workloadSpec
	cluster   *Cluster
	followed  bool // It comes from a host.
	key       types.NamespacedName
	pods      map[int]*Pod // By ordinal; a Deployment never uses one twice.
	podsBuilt int
	settled   *corev1.PodTemplateSpec // The last template that rolled out.
	changedAt time.Time               // When the template last changed.
	revisions map[*corev1.PodTemplateSpec]string
	job       jobState
}

type workloadSpec struct {
	object    Object
	fixed     immutableSpec
	partition int
	replicas  int
	template  *corev1.PodTemplateSpec
	rolling   bool // False for Recreate and OnDelete.
}

// immutableSpec holds what the API server refuses to change. The fields are
// exported so that they can be compared by reflection.
type immutableSpec struct {
	Kind        string
	Parallel    bool
	ServiceName string
	Selector    *metav1.LabelSelector
	Claims      []corev1.PersistentVolumeClaim
	JobTemplate *corev1.PodTemplateSpec
}

func (c *Cluster) storeDeployment(d *appsv1.Deployment) error {
	if err := checkFields(&d.Spec, deploymentFields); err != nil {
		return err
	}
	return c.storeWorkload(workloadSpec{
		object:   d,
		fixed:    immutableSpec{Kind: "Deployment", Selector: d.Spec.Selector},
		replicas: int(ptr.Deref(d.Spec.Replicas, 1)),
		template: &d.Spec.Template,
		rolling:  d.Spec.Strategy.Type != appsv1.RecreateDeploymentStrategyType,
	})
}

func (c *Cluster) storeStatefulSet(s *appsv1.StatefulSet) error {
	if err := checkFields(&s.Spec, statefulSetFields); err != nil {
		return err
	}
	return c.storeWorkload(workloadSpec{
		object:    s,
		partition: int(ptr.Deref(ptr.Deref(s.Spec.UpdateStrategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{}).Partition, 0)),
		fixed: immutableSpec{
			Kind:        "StatefulSet",
			Parallel:    s.Spec.PodManagementPolicy == appsv1.ParallelPodManagement,
			ServiceName: s.Spec.ServiceName,
			Selector:    s.Spec.Selector,
			Claims:      s.Spec.VolumeClaimTemplates,
		},
		replicas: int(ptr.Deref(s.Spec.Replicas, 1)),
		template: &s.Spec.Template,
		rolling:  s.Spec.UpdateStrategy.Type != appsv1.OnDeleteStatefulSetStrategyType,
	})
}

func (c *Cluster) storeWorkload(spec workloadSpec) error {
	if err := c.checkWorkload(spec); err != nil {
		return err
	}
	key := keyOf(spec.object)
	w := c.workloads[key]
	if w == nil {
		w = &workload{cluster: c, key: key, pods: map[int]*Pod{}, revisions: map[*corev1.PodTemplateSpec]string{}}
		w.job.startedAt = metav1.Now()
		if spec.fixed.Kind == "StatefulSet" {
			w.settled = spec.template
		}
		c.workloads[key] = w
	} else if !equality.Semantic.DeepEqual(w.fixed, spec.fixed) {
		return errors.New("the kind, selector, serviceName, podManagementPolicy, volumeClaimTemplates and a Job's template are immutable")
	}
	if equality.Semantic.DeepEqual(w.template, spec.template) {
		spec.template = w.template
	} else {
		w.changedAt = time.Now()
	}
	w.workloadSpec = spec
	return nil
}

// checkWorkload finds the mistakes that no later Apply of another object cures.
func (c *Cluster) checkWorkload(spec workloadSpec) error {
	selector, err := metav1.LabelSelectorAsSelector(spec.fixed.Selector)
	if err != nil {
		return err
	}
	if !selector.Matches(labels.Set(spec.template.Labels)) {
		return errors.New("the selector does not match the template's labels")
	}
	volumes := map[string]bool{}
	for _, volume := range spec.template.Spec.Volumes {
		volumes[volume.Name] = true
	}
	for _, claim := range spec.fixed.Claims {
		volumes[claim.Name] = true
	}
	for _, container := range slices.Concat(spec.template.Spec.InitContainers, spec.template.Spec.Containers) {
		if _, err := c.findBinary(&container); err != nil && spec.replicas > 0 {
			return fmt.Errorf("container %s: %w", container.Name, err)
		}
		if err := checkCapabilities(&container); err != nil {
			return fmt.Errorf("container %s: %w", container.Name, err)
		}
		for _, mount := range container.VolumeMounts {
			if !volumes[mount.Name] {
				return fmt.Errorf("container %s: no volume %q", container.Name, mount.Name)
			}
		}
	}
	return nil
}

// revision names a template by its contents.
func (w *workload) revision(template *corev1.PodTemplateSpec) string {
	if w.revisions[template] == "" {
		encoded, _ := json.Marshal(template) // API types always encode.
		w.revisions[template] = fmt.Sprintf("%s-%.5x", w.key.Name, sha256.Sum256(encoded))
	}
	return w.revisions[template]
}

func (w *workload) deletePods() {
	for _, p := range w.pods {
		p.delete()
	}
}

func (w *workload) sortedPods() []*Pod {
	return slices.SortedFunc(maps.Values(w.pods), func(a, b *Pod) int { return cmp.Compare(a.ordinal, b.ordinal) })
}

func (w *workload) rolledOut() bool {
	for _, p := range w.pods {
		surplus := w.fixed.Kind == "StatefulSet" && p.ordinal >= w.replicas
		if surplus || p.ordinal >= w.partition && p.outdated() || !p.ready() || !p.provedLive() {
			return false
		}
	}
	return len(w.pods) == w.replicas
}

// livePods returns every pod that is not yet gone, oldest first.
func (c *Cluster) livePods() []*Pod {
	return slices.DeleteFunc(slices.Clone(c.podHistory), func(p *Pod) bool { return p.workload.pods[p.ordinal] != p })
}

func (c *Cluster) podNamed(key types.NamespacedName) *Pod {
	for _, p := range c.livePods() {
		if p.key() == key {
			return p
		}
	}
	return nil
}

// podsOf returns every pod that a workload has had, oldest first.
func (c *Cluster) podsOf(w *workload) []*Pod {
	return slices.DeleteFunc(slices.Clone(c.podHistory), func(p *Pod) bool { return p.workload != w })
}
