//go:build linux

package podrun

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
)

// reconcile moves each workload one step towards its spec.
func (c *Cluster) reconcile() {
	if c.ctx.Err() != nil {
		return
	}
	c.releaseClaims()
	for _, w := range c.workloads {
		switch object := w.object.(type) {
		case *appsv1.Deployment:
			c.reconcileDeployment(w)
		case *appsv1.StatefulSet:
			c.reconcileStatefulSet(w)
		case *batchv1.Job:
			c.reconcileJob(w, &object.Spec)
		}
		// Kubernetes never moves a StatefulSet's current revision on under OnDelete.
		if (w.rolling || w.fixed.Kind == "Deployment") && w.partition == 0 && w.rolledOut() {
			w.settled = w.template
		}
	}
	c.enforcePolicies()
}

func (c *Cluster) reconcileDeployment(w *workload) {
	var current, outdated []*Pod
	for _, p := range w.sortedPods() {
		switch {
		case p.outdated():
			outdated = append(outdated, p)
		case !p.deleted:
			current = append(current, p)
		}
	}
	if w.rolling || len(outdated) == 0 {
		for range w.replicas - len(current) {
			c.startPod(w, w.podsBuilt)
		}
	}
	serving := 0
	for i, p := range current {
		if i >= w.replicas {
			p.delete()
		} else if p.ready() {
			serving++
		}
	}
	// An old pod serves until a new one is ready to take its place.
	for _, p := range outdated {
		if w.rolling && p.ready() && serving < w.replicas {
			serving++
		} else {
			p.delete()
		}
	}
}

func (c *Cluster) reconcileStatefulSet(w *workload) {
	for ordinal := range w.replicas {
		if w.pods[ordinal] == nil {
			c.startPod(w, ordinal)
		}
		if p := w.pods[ordinal]; !w.fixed.Parallel && (p == nil || !p.ready()) {
			return
		}
	}
	next := w.replicas - 1 // A missing member holds up the rollout, as an unready one does.
	for _, p := range slices.Backward(w.sortedPods()) {
		switch {
		case p.ordinal >= w.replicas:
			p.delete()
			if !w.fixed.Parallel {
				return
			}
		case p.ordinal != next, p.ordinal < w.partition:
			return
		case w.rolling && p.outdated():
			p.delete()
			return
		case !p.ready():
			return
		default:
			next--
		}
	}
}
