//go:build linux

package podrun

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

const (
	pollInterval = 50 * time.Millisecond
	logTailLines = 40
)

// Config describes a cluster.
type Config struct {
	// Binaries maps a program's name to its path on the host. The name is the
	// base name of a container's command or, if it has none, of its image.
	// An entry "NAME:TAG" goes before "NAME" for images with that tag.
	// Names missing here are looked up among the programs given to [Main].
	Binaries map[string]string
	// Domain is the cluster's DNS domain. The default is cluster.local.
	Domain string
	// IPv6 gives pods and Services IPv6 addresses instead of IPv4 ones.
	IPv6 bool
	// ClaimsIgnoreFSGroup makes claims behave as on kind, k3s and NFS: anyone can
	// write to the volume's root, and what is in it keeps its owner and mode.
	ClaimsIgnoreFSGroup bool
	// ReadyTimeout bounds each WaitReady and WaitJob. The default is three minutes.
	ReadyTimeout time.Duration
}

// Cluster runs workloads until its test ends. Its methods report failure
// through the test given to [New], so those that can fail belong on that test's
// goroutine.
type Cluster struct {
	t       testing.TB
	config  Config
	dir     string
	network *network

	ctx   context.Context // Ends with the test, which kills every pod.
	tasks sync.WaitGroup

	mu             sync.Mutex          // Guards the fields below, and the state of every pod.
	objects        map[objectID]Object // All but pods and claims.
	objectsCreated int
	claims         map[types.NamespacedName]*claim
	host           *follower
	secrets        map[types.NamespacedName]map[string][]byte
	configMaps     map[types.NamespacedName]map[string][]byte
	services       map[types.NamespacedName]*service
	workloads      map[types.NamespacedName]*workload
	podHistory     []*Pod // Includes deleted pods, whose logs may explain a failure.
}

// New starts an empty cluster with addresses of its own. If the test fails, the
// end of each container's log is printed.
func New(t testing.TB, config Config) *Cluster {
	t.Helper()
	if os.Getenv(nodeVariable) == "" {
		t.Fatal("podrun: TestMain must call podrun.Main")
	}
	config.Domain = cmp.Or(config.Domain, "cluster.local")
	config.ReadyTimeout = cmp.Or(config.ReadyTimeout, 3*time.Minute)
	c := &Cluster{
		t:          t,
		config:     config,
		dir:        t.TempDir(),
		objects:    map[objectID]Object{},
		claims:     map[types.NamespacedName]*claim{},
		secrets:    map[types.NamespacedName]map[string][]byte{},
		configMaps: map[types.NamespacedName]map[string][]byte{},
		services:   map[types.NamespacedName]*service{},
		workloads:  map[types.NamespacedName]*workload{},
	}
	var err error
	if c.network, err = newNetwork(config.IPv6); err != nil {
		t.Fatalf("podrun: %v", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	c.ctx = ctx
	t.Cleanup(func() {
		if t.Failed() {
			c.printLogs()
		}
		cancel()
		c.tasks.Wait()
		if err := c.network.close(); err != nil {
			t.Errorf("podrun: %v", err)
		}
	})
	if err := c.serveDNS(); err != nil {
		t.Fatalf("podrun: %v", err)
	}
	c.tasks.Go(func() {
		for sleep(ctx, pollInterval) {
			c.locked(c.reconcile)
		}
	})
	return c
}

// WaitReady waits until a workload has exactly its replicas, all on the current
// template, ready, and past their startup and liveness probes. Under OnDelete
// that needs every outdated pod deleted; poll [Cluster.Ready] between deletions.
func (c *Cluster) WaitReady(namespace, workloadName string) {
	c.t.Helper()
	c.await(namespace, workloadName, "ready", (*workload).rolledOut)
}

// await also waits for the workload to exist, which on a host it may not yet.
func (c *Cluster) await(namespace, name, state string, reached func(*workload) bool) (w *workload) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.ctx, c.config.ReadyTimeout)
	defer cancel()
	for done, expected := false, true; expected && sleep(ctx, pollInterval); {
		c.locked(func() {
			w = c.workloads[types.NamespacedName{Namespace: namespace, Name: name}]
			done, expected = w != nil && reached(w), w != nil || c.host != nil
		})
		if done {
			return w
		}
	}
	var pods strings.Builder
	for _, p := range c.Pods(namespace, name) {
		fmt.Fprintf(&pods, "\n%s: %s", p.Name, p.Status())
	}
	c.t.Fatalf("podrun: %s/%s is not %s after %v:%s", namespace, name, state, c.config.ReadyTimeout, &pods)
	return nil
}

// Ready returns how many pods of a workload are ready, on any template.
func (c *Cluster) Ready(namespace, workloadName string) int {
	c.t.Helper()
	count := 0
	for _, p := range c.Pods(namespace, workloadName) {
		if p.Ready() {
			count++
		}
	}
	return count
}

// Pods returns a workload's pods, including those still terminating: by ordinal
// for a StatefulSet, and oldest first for a Deployment.
func (c *Cluster) Pods(namespace, workloadName string) []*Pod {
	c.t.Helper()
	w := c.mustFindWorkload(namespace, workloadName)
	c.mu.Lock()
	defer c.mu.Unlock()
	return w.sortedPods()
}

// DeletePod terminates a pod gracefully and returns when it is gone. Its
// workload then replaces it.
func (c *Cluster) DeletePod(p *Pod) {
	c.locked(p.delete)
	<-p.gone
	c.locked(c.reconcile)
}

// StopPod kills a pod's containers with SIGKILL. As on a lost node, the pod
// stays listed and unready, and is not replaced until [Cluster.DeletePod].
func (c *Cluster) StopPod(p *Pod) {
	p.kill()
	<-p.exited
}

func (c *Cluster) mustFindWorkload(namespace, name string) *workload {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	w := c.workloads[types.NamespacedName{Namespace: namespace, Name: name}]
	if w == nil {
		c.t.Fatalf("podrun: no workload %s/%s", namespace, name)
	}
	return w
}

func (c *Cluster) printLogs() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.host != nil && c.host.failure != nil {
		c.t.Logf("podrun: following the host: %v", c.host.failure)
	}
	for _, p := range c.podHistory {
		for _, ctr := range p.containers {
			lines := strings.Split(strings.TrimSpace(ctr.logs()), "\n")
			tail := strings.Join(lines[max(0, len(lines)-logTailLines):], "\n")
			c.t.Logf("podrun: container %s of %s/%s at %s (%s):\n%s", ctr.spec.Name, p.Namespace, p.Name, p.IP, p.status(), tail)
		}
	}
}

func (c *Cluster) locked(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f()
}

// sleep waits for d and reports whether ctx is still live.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
