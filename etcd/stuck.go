package etcd

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// This file finds what Kubernetes' own controllers would wait on for ever.

// unstick gives a step that lets those controllers go on, if one is needed.
func (c *cluster) unstick() (step Step, stuck bool) {
	if broken := c.first(c.brokenByAnOldTemplate); broken != nil {
		return deletePod(broken.pod, "it does not work, and was made from a template that has since been replaced"), true
	}
	if pod := c.spentPod(); pod != nil {
		return deletePod(pod, "it has ended, and would keep its claims from being deleted"), true
	}
	return Step{}, false
}

// cureAdvice ends a wait for a member that needs a new template, which no render brings while the steps hold the StatefulSet.
func (c *cluster) cureAdvice() string {
	down := c.first(seat.needsAnotherTemplate)
	if down == nil || !shapeOf(c.set).held {
		return ""
	}
	return "; " + down.name + ` cannot start, and if it needs another setting, see the runbook "Cure a member in the middle of a change"`
}

// checkWritable names a volume that etcd cannot write, since waiting will not cure that.
func (c *cluster) checkWritable() error {
	// A newer template may fix the permissions, and a restore does not need any member to start.
	held := shapeOf(c.set).held
	locked := c.first(func(s seat) bool { return s.cannotWrite() && (held || !c.hasOldTemplate(s)) })
	if locked == nil || c.restoring() {
		return nil
	}
	cure := "set this field to {runAsUser: 0, runAsGroup: 0}, and apply a render"
	if held {
		cure = "lower replicas to leave that member out, finish the steps, then " + cure
	}
	return field.Forbidden(localPath.Child("podSecurityContext"), fmt.Sprintf(
		"etcd's user cannot write the volume of %s, which ignores fsGroup: give the volume's folder to that user, or %s", locked.name, cure))
}

func (c *cluster) restoring() bool { return c.notes.restore() != c.restoreID }

func (s seat) revision() string { return s.pod.Labels[appsv1.StatefulSetRevisionLabel] }

// hasOldTemplate reports whether a seat's pod is not of the StatefulSet's template, or may not be.
func (c *cluster) hasOldTemplate(s seat) bool {
	return s.pod != nil && (c.set.Status.ObservedGeneration < c.set.Generation || s.revision() != c.set.Status.UpdateRevision)
}

// brokenByAnOldTemplate finds a pod that a rollout will not replace: with MaxUnavailableStatefulSet
// it touches none while one is unready, and without that gate none but the next in turn.
func (c *cluster) brokenByAnOldTemplate(s seat) bool {
	if c.set.Status.ObservedGeneration < c.set.Generation || !c.hasOldTemplate(s) || s.ready() || s.pod.DeletionTimestamp != nil {
		return false
	}
	if c.set.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType {
		// A render holds the rollout while this member is down, and the new template may be its cure.
		return !shapeOf(c.set).held && c.volumes.EmptyDir == nil && s.needsAnotherTemplate()
	}
	current := c.set.Status.CurrentRevision
	if s.revision() == current {
		// Kubernetes gives the new template only to the highest old pod. Any other would come back with the old template.
		higher := c.first(func(other seat) bool {
			return other.ordinal > s.ordinal && other.pod != nil && other.revision() == current
		})
		return higher == nil && s.cannotStart()
	}
	// A pod that runs may just be waiting for a quorum, and the new template may be broken, so such a pod is left alone.
	return s.status().State.Running == nil || c.set.Status.UpdateRevision == current || c.first(seat.ready) != nil
}

// cannotStart reports whether a pod has no node, or the kubelet has tried to run etcd and is waiting to try again.
func (s seat) cannotStart() bool {
	waiting := s.status().State.Waiting
	return waiting != nil && !slices.Contains([]string{"ContainerCreating", "PodInitializing"}, waiting.Reason) ||
		slices.ContainsFunc(s.pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Reason == corev1.PodReasonUnschedulable })
}

// needsAnotherTemplate leaves out a member that cannot start because it has lost its data, which no setting cures.
func (s seat) needsAnotherTemplate() bool {
	return s.pod != nil && s.cannotStart() && !s.lastSaid(slices.Concat(forgotItsLog, cannotJoin)...)
}

// cannotWrite reports whether etcd exited because its folder is closed to it.
func (s seat) cannotWrite() bool {
	return s.exitedWith("permission denied") && s.lastSaid("cannot access data directory", "failed to list data directory",
		"cannot access member directory", "failed to open database")
}

// spentPod finds the pod of one of the steps' Jobs that has ended. The Job itself stays, as the record of how it went.
func (c *cluster) spentPod() *corev1.Pod {
	// While a restore is asked for, its errors point to these pods' logs.
	if claim := c.seats[0].claim; c.restoring() && (claim == nil || claim.DeletionTimestamp == nil) {
		return nil
	}
	for i := range c.seen.Jobs {
		job := &c.seen.Jobs[i]
		ours := c.isJobOf(job, plane.CheckContainer) || c.isJobOf(job, plane.RestoreContainer)
		if !ours || job.Namespace != c.plane.Namespace || live.JobOutcome(job) == "" {
			continue
		}
		if pod := c.podOf(job); pod != nil {
			return pod
		}
	}
	return nil
}

// podOf finds a pod of a Job that is not being deleted, or nil.
func (c *cluster) podOf(job *batchv1.Job) *corev1.Pod {
	for i := range c.seen.Pods {
		if pod := &c.seen.Pods[i]; pod.DeletionTimestamp == nil && metav1.IsControlledBy(pod, job) {
			return pod
		}
	}
	return nil
}
