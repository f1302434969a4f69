package etcd

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// suspendedAnnotation marks what a restore has suspended, so that nothing else is resumed.
const suspendedAnnotation = "karmadagen/suspended-for-restore"

// backupRun is a backup's CronJob, or one of its Jobs that has not ended.
type backupRun struct {
	metav1.Object
	suspended bool
	target    live.Object
}

// backupRuns include a backup that the spec has dropped, since that goes on until it is pruned.
func (c *cluster) backupRuns() (runs []backupRun) {
	isSnapshot := func(container corev1.Container) bool { return container.Name == plane.SnapshotContainer }
	selector := labels.SelectorFromValidatedSet(c.plane.EtcdJobLabels())
	for i := range c.seen.CronJobs {
		cronJob := &c.seen.CronJobs[i]
		pod := &cronJob.Spec.JobTemplate.Spec.Template
		ours := cronJob.Namespace == c.plane.Namespace && selector.Matches(labels.Set(pod.Labels))
		if !ours || !slices.ContainsFunc(slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers), isSnapshot) {
			continue
		}
		target := &batchv1.CronJob{TypeMeta: cronJobType, ObjectMeta: identity(cronJob)}
		runs = append(runs, backupRun{cronJob, isTrue(cronJob.Spec.Suspend), target})
		for j := range c.seen.Jobs {
			if job := &c.seen.Jobs[j]; metav1.IsControlledBy(job, cronJob) && live.JobOutcome(job) == "" {
				runs = append(runs, backupRun{job, isTrue(job.Spec.Suspend), &batchv1.Job{TypeMeta: jobType, ObjectMeta: identity(job)}})
			}
		}
	}
	return runs
}

func isTrue(flag *bool) bool { return flag != nil && *flag }

// suspendBackups keeps them from replacing the snapshot that a restore is about to read.
func (c *cluster) suspendBackups() (step Step, needed bool) {
	for _, run := range c.backupRuns() {
		if !run.suspended {
			return run.suspend(c.restoreID, "suspend "+run.GetName()+", so that it replaces no snapshot during the restore"), true
		}
		for i := range c.seen.Pods {
			pod := &c.seen.Pods[i]
			if !live.PodHasEnded(pod) && metav1.IsControlledBy(pod, run) {
				return wait("the pod %s of a backup is stopping", pod.Name), true
			}
		}
	}
	return Step{}, false
}

func (c *cluster) resumeBackups() (step Step, needed bool) {
	for _, run := range c.backupRuns() {
		if run.GetAnnotations()[suspendedAnnotation] != "" {
			return run.suspend("", "the restore is over: resume "+run.GetName()), true
		}
	}
	return Step{}, false
}

// suspend pauses a backup for a restore, or resumes it if the restore's ID is empty.
func (run backupRun) suspend(restore, reason string) Step {
	return Step{Action: ActionPatch, Object: run.target, Reason: reason, Patch: jsonPatch(
		unchanged(run),
		setAnnotations(run, map[string]string{suspendedAnnotation: restore}),
		operation{Op: "add", Path: "/spec/suspend", Value: restore != ""},
	)}
}
