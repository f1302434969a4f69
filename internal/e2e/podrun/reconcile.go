//go:build linux

package podrun

import "slices"

// reconcile moves each workload one step towards its spec.
func (c *Cluster) reconcile() {
	if c.ctx.Err() != nil {
		return
	}
	for _, w := range c.workloads {
		if w.fixed.Stateful {
			c.reconcileStatefulSet(w)
		} else {
			c.reconcileDeployment(w)
		}
	}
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
		if !w.fixed.Parallel && !w.pods[ordinal].ready() {
			return
		}
	}
	for _, p := range slices.Backward(w.sortedPods()) {
		switch {
		case p.ordinal >= w.replicas:
			p.delete()
			if !w.fixed.Parallel {
				return
			}
		case w.rolling && p.outdated():
			p.delete()
			return
		case !p.ready():
			return
		}
	}
}
