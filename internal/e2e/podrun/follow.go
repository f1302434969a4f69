//go:build linux

package podrun

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// follower keeps a cluster and a host in step. One goroutine does all its reads
// and writes, so what it reads always holds what it wrote.
type follower struct {
	cluster *Cluster
	*hostClient
	stale atomic.Bool // The host may have changed since it was read.

	held     map[objectID]Object  // What the host held when it was last read.
	written  map[types.UID]string // The last status written to each object.
	reported map[string]bool
	failure  error // Of the last round. Guarded by cluster.mu.
}

// Follow makes the cluster play the kubelet and the workload controllers of a
// real API server, which may itself run in this cluster. From now on, what that
// server holds takes effect as with [Cluster.Apply] and [Cluster.Delete]. Pods
// and claims are created there, and they and the workloads get their status.
// Deleting a pod or a claim there deletes it here. Such pods get a
// service-account token unless they decline it.
//
// Objects that were applied directly stay unknown to the host.
func (c *Cluster) Follow(host Host) {
	c.t.Helper()
	client, err := newHostClient(host, c.DialContext)
	if err != nil {
		c.t.Fatalf("podrun: follow %s: %v", host.Server, err)
	}
	f := &follower{cluster: c, hostClient: client, written: map[types.UID]string{}, reported: map[string]bool{}}
	c.locked(func() { c.host = f })
	for _, k := range kinds {
		c.tasks.Go(func() { f.watch(c.ctx, k, func() { f.stale.Store(true) }) })
	}
	c.tasks.Go(func() {
		defer f.http.CloseIdleConnections()
		for sleep(c.ctx, 3*pollInterval) {
			err := f.read()
			if err == nil {
				err = f.publish()
			}
			c.locked(func() { f.failure = err })
		}
	})
}

func (f *follower) read() error {
	if !f.stale.Swap(false) {
		return nil
	}
	held := map[objectID]Object{}
	for _, k := range kinds {
		objects, err := f.list(f.cluster.ctx, k)
		if err != nil {
			f.stale.Store(true)
			return err
		}
		for _, object := range objects {
			held[idOf(object)] = object
		}
	}
	f.cluster.locked(func() { f.take(held) })
	return nil
}

// take brings what changed on the host to the cluster.
func (f *follower) take(held map[objectID]Object) {
	c := f.cluster
	kept := func(id objectID, uid types.UID) bool {
		return held[id] != nil && held[id].GetUID() == uid && held[id].GetDeletionTimestamp() == nil
	}
	for _, p := range c.livePods() {
		if p.hostUID != "" && !kept(objectID{kind: "Pod", NamespacedName: p.key()}, p.hostUID) {
			p.delete()
		}
	}
	for _, claim := range c.claims {
		if id := idOf(claim.object); claim.published && !kept(id, claim.object.UID) {
			c.remove(id)
		}
	}
	for id, old := range f.held {
		if c.objects[id] != nil && !kept(id, old.GetUID()) {
			c.remove(id)
		}
	}
	for id, object := range held {
		if old := f.held[id]; old == nil || old.GetResourceVersion() != object.GetResourceVersion() {
			f.report(id, f.store(object))
		}
	}
	f.held = held
	f.report(objectID{}, c.takeEffect())
}

func (f *follower) store(object Object) error {
	c := f.cluster
	collected := func(name string) bool {
		return name == metav1.FinalizerOrphanDependents || name == metav1.FinalizerDeleteDependents
	}
	if slices.ContainsFunc(object.GetFinalizers(), collected) {
		return errors.New("not emulated: a deletion whose propagation is not Background")
	}
	if object.GetDeletionTimestamp() != nil {
		return nil
	}
	switch o := object.DeepCopyObject().(type) {
	case *corev1.Pod:
		if metav1.GetControllerOf(o) == nil {
			return errors.New("not emulated: a pod without a workload")
		}
		return nil
	case *corev1.PersistentVolumeClaim:
		if err := c.storeClaim(o); err != nil {
			return err
		}
		claim := c.claims[keyOf(o)]
		claim.object.UID, claim.followed, claim.published = object.GetUID(), true, true
		return nil
	case *corev1.Service:
		// The cluster gives out addresses of its own.
		if o.Spec.ClusterIP != corev1.ClusterIPNone {
			o.Spec.ClusterIP = ""
		}
		o.Spec.ClusterIPs, o.Spec.IPFamilies, o.Spec.IPFamilyPolicy = nil, nil, nil
		return c.store(o)
	}
	err := c.store(object)
	if w := c.workloads[keyOf(object)]; w != nil && w.object == object {
		w.followed = true
	}
	return err
}

// report fails the test, once for each fault.
func (f *follower) report(id objectID, err error) {
	if err == nil {
		return
	}
	if message := fmt.Sprintf("podrun: the host's %s %s: %v", id.kind, id.NamespacedName, err); !f.reported[message] {
		f.reported[message] = true
		f.cluster.t.Error(message)
	}
}
