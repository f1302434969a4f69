//go:build linux

package podrun

import (
	"context"
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// Pod is one incarnation of a pod. Its replacement is another Pod, with a new
// UID and IP and, in a StatefulSet, the same name.
type Pod struct {
	Namespace string
	Name      string
	UID       string
	IP        string

	cluster    *Cluster
	workload   *workload
	ordinal    int
	template   *corev1.PodTemplateSpec
	revision   string
	labels     labels.Set
	spec       *corev1.PodSpec
	createdAt  metav1.Time
	address    netip.Addr
	dir        string
	containers []*container // Init containers first.

	terminate context.CancelFunc // Sends SIGTERM, and SIGKILL after the grace period.
	kill      context.CancelFunc
	release   chan struct{} // Closed on deletion.
	exited    chan struct{} // Closed when no container runs or will run again.
	gone      chan struct{} // Closed when the workload has forgotten the pod.

	// Guarded by cluster.mu.
	deleted   bool
	deletedAt metav1.Time
	result    corev1.PodPhase // Of a Job's pod that has ended.
	link      *podLink
	pending   error // Why no container has been started.
	volumes   map[string]*volume
	// For a workload that comes from a host.
	hostUID     types.UID
	hostRefusal error
	token       string
}

// Ready reports whether all containers run and pass their readiness probes.
func (p *Pod) Ready() bool {
	p.cluster.mu.Lock()
	defer p.cluster.mu.Unlock()
	return p.ready()
}

// Restarts returns how often the pod's containers have been restarted.
func (p *Pod) Restarts() int {
	p.cluster.mu.Lock()
	defer p.cluster.mu.Unlock()
	return p.restarts()
}

// Status describes the pod's state, with the reason if it is not ready.
func (p *Pod) Status() string {
	p.cluster.mu.Lock()
	defer p.cluster.mu.Unlock()
	return p.status()
}

// Logs returns a container's standard output and error, across restarts.
func (p *Pod) Logs(container string) string {
	p.cluster.t.Helper()
	for _, ctr := range p.containers {
		if ctr.spec.Name == container {
			return ctr.logs()
		}
	}
	p.cluster.t.Fatalf("podrun: pod %s/%s has no container %q", p.Namespace, p.Name, container)
	return ""
}

// startPod does nothing while an earlier pod has the name, or a claim of the pod is being deleted.
func (c *Cluster) startPod(w *workload, ordinal int) {
	name := fmt.Sprintf("%s-%d", w.key.Name, ordinal)
	if c.podNamed(types.NamespacedName{Namespace: w.key.Namespace, Name: name}) != nil || !c.createMemberClaims(w, name) {
		return
	}
	address := c.network.nextPodAddress()
	p := &Pod{
		Namespace: w.key.Namespace,
		Name:      name,
		UID:       fmt.Sprintf("%d-%d", c.network.serial, len(c.podHistory)),
		IP:        address.String(),
		cluster:   c,
		workload:  w,
		ordinal:   ordinal,
		template:  w.template,
		address:   address,
		createdAt: metav1.Now(),
		release:   make(chan struct{}),
		exited:    make(chan struct{}),
		gone:      make(chan struct{}),
	}
	if ordinal < w.partition {
		p.template = w.settled
	}
	p.dir = filepath.Join(c.dir, "pods", p.UID)
	p.instantiate()
	killed, kill := context.WithCancel(c.ctx)
	terminated, terminate := context.WithCancel(killed)
	p.kill, p.terminate = kill, terminate

	w.pods[ordinal] = p
	w.podsBuilt++
	c.podHistory = append(c.podHistory, p)
	c.tasks.Go(func() { p.run(terminated, killed) })
}

// instantiate derives the pod's labels, spec and containers from its template.
func (p *Pod) instantiate() {
	w := p.workload
	p.revision, p.labels, p.spec = w.revision(p.template), p.template.Labels, p.template.Spec.DeepCopy()
	if w.fixed.Kind == "StatefulSet" {
		p.spec.Hostname, p.spec.Subdomain = p.Name, w.fixed.ServiceName
		p.labels = labels.Merge(p.labels, labels.Set{
			appsv1.StatefulSetRevisionLabel: p.revision,
			appsv1.StatefulSetPodNameLabel:  p.Name,
			appsv1.PodIndexLabel:            strconv.Itoa(p.ordinal),
		})
	}
	for _, claim := range w.fixed.Claims {
		var source corev1.VolumeSource
		source.PersistentVolumeClaim = &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name + "-" + p.Name}
		p.spec.Volumes = slices.DeleteFunc(p.spec.Volumes, func(v corev1.Volume) bool { return v.Name == claim.Name })
		p.spec.Volumes = append(p.spec.Volumes, corev1.Volume{Name: claim.Name, VolumeSource: source})
	}
	for i, spec := range slices.Concat(p.spec.InitContainers, p.spec.Containers) {
		ctr := &container{pod: p, spec: &spec, state: "not started"}
		if i < len(p.spec.InitContainers) {
			ctr.role = initRole
			if spec.RestartPolicy != nil {
				ctr.role = sidecarRole
			}
		}
		p.containers = append(p.containers, ctr)
	}
}

func (p *Pod) securityContext() corev1.PodSecurityContext {
	return ptr.Deref(p.template.Spec.SecurityContext, corev1.PodSecurityContext{})
}

// The methods below need cluster.mu.

func (p *Pod) delete() {
	if !p.deleted {
		p.deleted, p.deletedAt = true, metav1.Now()
		p.terminate()
		close(p.release)
	}
}

func (p *Pod) restarts() (total int) {
	for _, ctr := range p.containers {
		total += max(0, ctr.starts-1)
	}
	return total
}

func (p *Pod) outdated() bool {
	return p.revision != p.workload.revision(p.workload.template)
}

func (p *Pod) ready() bool {
	for _, ctr := range p.containers {
		if ctr.role != initRole && !ctr.health.ready {
			return false
		}
	}
	return !p.deleted
}

func (p *Pod) provedLive() bool {
	for _, ctr := range p.containers {
		if ctr.role != initRole && !ctr.health.live {
			return false
		}
	}
	return true
}

func (p *Pod) status() string {
	var parts []string
	if p.deleted {
		parts = append(parts, "deleted")
	} else if p.outdated() {
		parts = append(parts, "on an old template")
	}
	if p.pending != nil {
		parts = append(parts, "pending: "+p.pending.Error())
	}
	for _, ctr := range p.containers {
		parts = append(parts, ctr.status())
	}
	return strings.Join(parts, "; ")
}
