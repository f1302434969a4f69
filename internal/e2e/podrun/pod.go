//go:build linux

package podrun

import (
	"context"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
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
	address    netip.Addr
	dir        string
	containers []*container

	terminate context.CancelFunc // Sends SIGTERM, and SIGKILL after the grace period.
	kill      context.CancelFunc
	release   chan struct{} // Closed on deletion.
	exited    chan struct{} // Closed when no container runs or will run again.
	gone      chan struct{} // Closed when the workload has forgotten the pod.

	// Guarded by cluster.mu.
	deleted bool
	pending error // Why no container has been started.
	volumes map[string]*volume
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
	total := 0
	for _, ctr := range p.containers {
		total += max(0, ctr.starts-1)
	}
	return total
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

func (c *Cluster) startPod(w *workload, ordinal int) {
	address := c.network.nextPodAddress()
	p := &Pod{
		Namespace: w.key.Namespace,
		Name:      fmt.Sprintf("%s-%d", w.key.Name, ordinal),
		UID:       fmt.Sprintf("%d-%d", c.network.serial, len(c.podHistory)),
		IP:        address.String(),
		cluster:   c,
		workload:  w,
		ordinal:   ordinal,
		template:  w.template,
		address:   address,
		release:   make(chan struct{}),
		exited:    make(chan struct{}),
		gone:      make(chan struct{}),
	}
	p.dir = filepath.Join(c.dir, "pods", p.UID)
	for i := range p.template.Spec.Containers {
		p.containers = append(p.containers, &container{pod: p, spec: &p.template.Spec.Containers[i], state: "not started"})
	}
	killed, kill := context.WithCancel(c.ctx)
	terminated, terminate := context.WithCancel(killed)
	p.kill, p.terminate = kill, terminate

	w.pods[ordinal] = p
	w.podsBuilt++
	c.podHistory = append(c.podHistory, p)
	c.tasks.Go(func() { p.run(terminated, killed) })
}

// run takes the pod from its creation to its removal.
func (p *Pod) run(terminated, killed context.Context) {
	c := p.cluster
	link, err := c.network.attach(p.address)
	if err != nil {
		c.t.Errorf("podrun: pod %s/%s: %v", p.Namespace, p.Name, err)
	} else if p.waitForVolumes(terminated) {
		var running sync.WaitGroup
		for _, ctr := range p.containers {
			running.Go(func() { ctr.keepRunning(terminated, killed, link.namespace) })
		}
		running.Wait()
	}
	close(p.exited)

	select {
	case <-p.release:
	case <-c.ctx.Done():
	}
	if link != nil {
		if err := link.close(); err != nil {
			c.t.Errorf("podrun: pod %s/%s: %v", p.Namespace, p.Name, err)
		}
	}
	c.locked(func() { delete(p.workload.pods, p.ordinal) })
	_ = os.RemoveAll(p.volumesDir()) // Only saves space; the test's clean-up removes the rest.
	close(p.gone)
}

func (p *Pod) waitForVolumes(ctx context.Context) bool {
	for {
		p.cluster.mu.Lock()
		err := p.setUpVolumes()
		p.pending = err
		p.cluster.mu.Unlock()
		if err == nil {
			return true
		}
		if !sleep(ctx, pollInterval) {
			return false
		}
	}
}

func (p *Pod) securityContext() corev1.PodSecurityContext {
	return ptr.Deref(p.template.Spec.SecurityContext, corev1.PodSecurityContext{})
}

// The methods below need cluster.mu.

func (p *Pod) delete() {
	if !p.deleted {
		p.deleted = true
		p.terminate()
		close(p.release)
	}
}

func (p *Pod) outdated() bool {
	return p.template != p.workload.template && !equality.Semantic.DeepEqual(p.template, p.workload.template)
}

func (p *Pod) ready() bool {
	for _, ctr := range p.containers {
		if !ctr.health.ready {
			return false
		}
	}
	return !p.deleted
}

func (p *Pod) provedLive() bool {
	for _, ctr := range p.containers {
		if !ctr.health.live {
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
