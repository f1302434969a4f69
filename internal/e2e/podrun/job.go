//go:build linux

package podrun

import (
	"fmt"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

const defaultBackoffLimit = 6

// JobResult is how a Job ended.
type JobResult struct {
	// Succeeded says that a pod ran to its end.
	Succeeded bool
	// Reason is BackoffLimitExceeded or DeadlineExceeded for a Job that failed.
	Reason string
	// Logs hold the output of all its containers, in the order of their start.
	Logs string
}

// jobState is how far a Job has come.
type jobState struct {
	verdict   string // Why the Job ends, once that is decided.
	startedAt metav1.Time
	endedAt   *metav1.Time // Set when, after the verdict, no container runs.
}

// RunCronJob makes one Job from an applied CronJob, as kubectl create job
// --from does, and waits for its end. Schedules are never followed.
func (c *Cluster) RunCronJob(namespace, name string) JobResult {
	c.t.Helper()
	job := &batchv1.Job{}
	c.locked(func() {
		id := objectID{kind: "CronJob", NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}}
		if cronJob, ok := c.objects[id].(*batchv1.CronJob); ok {
			job.ObjectMeta, job.Spec = cronJob.Spec.JobTemplate.ObjectMeta, cronJob.Spec.JobTemplate.Spec
			job.Namespace, job.Name = namespace, fmt.Sprintf("%s-%d", name, c.objectsCreated)
		}
	})
	if job.Name == "" {
		c.t.Fatalf("podrun: no CronJob %s/%s", namespace, name)
	}
	c.Apply(job)
	defer c.Delete(job)
	return c.WaitJob(namespace, job.Name)
}

// WaitJob waits until a Job has succeeded or failed.
func (c *Cluster) WaitJob(namespace, name string) JobResult {
	c.t.Helper()
	w := c.await(namespace, name, "finished", func(w *workload) bool { return w.job.endedAt != nil })
	c.mu.Lock()
	defer c.mu.Unlock()
	var logs strings.Builder
	for _, p := range c.podsOf(w) {
		for _, ctr := range p.containers {
			logs.WriteString(ctr.logs())
		}
	}
	if w.job.verdict == batchv1.JobReasonCompletionsReached {
		return JobResult{Succeeded: true, Logs: logs.String()}
	}
	return JobResult{Reason: w.job.verdict, Logs: logs.String()}
}

func (c *Cluster) storeJob(job *batchv1.Job) error {
	if err := checkFields(&job.Spec, jobFields); err != nil {
		return err
	}
	template := job.Spec.Template.DeepCopy()
	if policy := template.Spec.RestartPolicy; policy != corev1.RestartPolicyNever && policy != corev1.RestartPolicyOnFailure {
		return fmt.Errorf("a Job's restartPolicy must be Never or OnFailure, not %q", policy)
	}
	names := labels.Set{"job-name": job.Name, batchv1.JobNameLabel: job.Name}
	template.Labels = labels.Merge(template.Labels, names)
	return c.storeWorkload(workloadSpec{
		object:   job,
		fixed:    immutableSpec{Kind: "Job", Selector: &metav1.LabelSelector{MatchLabels: names}, JobTemplate: template},
		replicas: 1,
		template: template,
	})
}

func (c *Cluster) reconcileJob(w *workload, spec *batchv1.JobSpec) {
	if w.job.endedAt != nil {
		return
	}
	running, succeeded, failed := c.countJobPods(w)
	restarts := 0
	for _, p := range running {
		restarts += p.restarts()
	}
	limit := int(ptr.Deref(spec.BackoffLimit, defaultBackoffLimit))
	deadline := time.Duration(ptr.Deref(spec.ActiveDeadlineSeconds, 0)) * time.Second
	switch {
	case w.job.verdict != "":
	case succeeded > 0:
		w.job.verdict = batchv1.JobReasonCompletionsReached
	case failed > limit, w.template.Spec.RestartPolicy == corev1.RestartPolicyOnFailure && restarts >= max(limit, 1):
		w.job.verdict = batchv1.JobReasonBackoffLimitExceeded
	case deadline > 0 && time.Since(w.job.startedAt.Time) > deadline:
		w.job.verdict = batchv1.JobReasonDeadlineExceeded
	case len(running) == 0:
		c.startPod(w, w.podsBuilt)
	}
	if w.job.verdict == "" {
		return
	}
	for _, p := range running {
		p.delete()
	}
	if len(running) == 0 {
		w.job.endedAt = new(metav1.Now())
	}
}

func (c *Cluster) countJobPods(w *workload) (running []*Pod, succeeded, failed int) {
	for _, p := range c.podsOf(w) {
		switch p.result {
		case corev1.PodSucceeded:
			succeeded++
		case corev1.PodFailed:
			failed++
		default:
			running = append(running, p)
		}
	}
	return running, succeeded, failed
}

func (w *workload) jobStatus() batchv1.JobStatus {
	running, succeeded, failed := w.cluster.countJobPods(w)
	status := batchv1.JobStatus{
		StartTime: &w.job.startedAt, Active: int32(len(running)), Succeeded: int32(succeeded), Failed: int32(failed),
	}
	if w.job.endedAt == nil {
		return status
	}
	// The API server accepts a final condition only beside the one that announces it.
	conditions := []batchv1.JobConditionType{batchv1.JobFailureTarget, batchv1.JobFailed}
	if w.job.verdict == batchv1.JobReasonCompletionsReached {
		conditions, status.CompletionTime = []batchv1.JobConditionType{batchv1.JobSuccessCriteriaMet, batchv1.JobComplete}, w.job.endedAt
	}
	for _, condition := range conditions {
		status.Conditions = append(status.Conditions, batchv1.JobCondition{
			Type: condition, Status: corev1.ConditionTrue, Reason: w.job.verdict, LastTransitionTime: *w.job.endedAt,
		})
	}
	return status
}
