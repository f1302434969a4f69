package live

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// Progress is how far a workload has come, by its status.
type Progress struct {
	// HasStatus is false for a rendered file, and before its controller has seen it. Nothing below is then known.
	HasStatus bool
	// Stale means that the status is of an earlier spec.
	Stale bool
	// Wanted is the number of replicas, and the others count pods.
	Wanted, Ready, Available, Updated int32
	// HasRolled means that the template has replaced every pod, and has worked, even if it no longer does.
	HasRolled bool
	// Revision counts a Deployment's templates. For a StatefulSet, it names the last that has rolled out.
	Revision string
	// WaitsFor is what kubectl rollout status would wait for, or nothing.
	WaitsFor string
}

const notObserved = "its controller has not seen its latest spec"

func newProgress(generation, observed int64, replicas *int32) Progress {
	return Progress{HasStatus: observed > 0, Stale: observed < max(generation, 1), Wanted: *cmp.Or(replicas, new(int32(1)))}
}

func deploymentProgress(deployment *appsv1.Deployment) Progress {
	status := deployment.Status
	p := newProgress(deployment.Generation, status.ObservedGeneration, deployment.Spec.Replicas)
	p.Ready, p.Available, p.Updated = status.ReadyReplicas, status.AvailableReplicas, status.UpdatedReplicas
	p.Revision = deployment.Annotations["deployment.kubernetes.io/revision"]
	var all conditions
	for _, c := range status.Conditions {
		all = append(all, condition{Type: string(c.Type), Reason: c.Reason, Message: c.Message})
	}
	switch progress := all.find("Progressing"); {
	case p.Stale:
		p.WaitsFor = notObserved
	case progress.Reason == "ProgressDeadlineExceeded":
		p.WaitsFor = progress.explain("its rollout has failed")
	case p.Updated < p.Wanted:
		p.WaitsFor = all.find("ReplicaFailure").explain(fmt.Sprintf("%d of %d replicas are updated", p.Updated, p.Wanted))
	case status.Replicas > p.Updated:
		p.WaitsFor = fmt.Sprintf("%d of %d replicas are still old", status.Replicas-p.Updated, status.Replicas)
	case p.Available < p.Updated:
		p.WaitsFor = fmt.Sprintf("%d of %d replicas are available", p.Available, p.Updated)
		p.HasRolled = progress.Reason == "NewReplicaSetAvailable"
	default:
		p.HasRolled = p.Wanted > 0
	}
	return p
}

func statefulSetProgress(set *appsv1.StatefulSet) Progress {
	status, strategy := set.Status, set.Spec.UpdateStrategy
	p := newProgress(set.Generation, status.ObservedGeneration, set.Spec.Replicas)
	p.Ready, p.Available, p.Updated = status.ReadyReplicas, status.AvailableReplicas, status.UpdatedReplicas
	onDelete, finished := strategy.Type == appsv1.OnDeleteStatefulSetStrategyType, status.CurrentRevision == status.UpdateRevision
	// A StatefulSet's first revision counts as finished from the start.
	mayNeverHaveRun := p.Wanted == 0 || set.Generation <= 1 && p.Ready == 0
	p.HasRolled = !p.Stale && !mayNeverHaveRun && (finished || onDelete && min(p.Updated, p.Ready) >= p.Wanted)
	p.Revision = status.CurrentRevision
	var heldBack int32
	if strategy.RollingUpdate != nil && strategy.RollingUpdate.Partition != nil {
		heldBack = *strategy.RollingUpdate.Partition
	}
	switch {
	case p.Stale:
		p.WaitsFor = notObserved
	case p.Ready < p.Wanted:
		p.WaitsFor = fmt.Sprintf("%d of %d replicas are ready", p.Ready, p.Wanted)
	case onDelete:
	case p.Updated < p.Wanted-heldBack:
		p.WaitsFor = fmt.Sprintf("%d of %d replicas are updated", p.Updated, p.Wanted-heldBack)
	case heldBack == 0 && !finished:
		p.WaitsFor = "its rollout has not finished"
	}
	return p
}

// NoneRolledSince reports whether no later revision can have rolled out since the given one. It is true if that is empty.
func (w *Workload) NoneRolledSince(revision string) bool {
	if revision == "" || w.StatefulSet() != nil {
		return revision == "" || revision == w.Revision
	}
	then, _ := strconv.Atoi(revision)
	now, _ := strconv.Atoi(w.Revision)
	return now <= then+1
}

// readyConditions name, for the kinds that have conditions, the one that must be true, and one that explains why it never will be.
var readyConditions = map[string]struct {
	wanted  string
	blocker condition
	blocked string
}{
	"Job":        {wanted: "Complete", blocker: condition{Type: "Failed", Status: "True"}, blocked: "it has failed"},
	"APIService": {wanted: "Available"},
	"CustomResourceDefinition": {
		wanted: "Established", blocker: condition{Type: "NamesAccepted", Status: "False"}, blocked: "its names are not accepted",
	},
}

// WaitsFor says why an object has not done what its spec asks, or nothing.
func WaitsFor(object Object) string {
	switch {
	case IsNil(object):
		return "it does not exist"
	case object.GetDeletionTimestamp() != nil:
		return "it is being deleted"
	}
	const malformed = "it is malformed"
	if workload, err := AsWorkload(object); err != nil {
		return malformed
	} else if workload != nil {
		return workload.WaitsFor
	}
	ref := RefOf(object)
	rule, hasConditions := readyConditions[ref.Kind]
	if !hasConditions || !ref.isKnown() {
		return ""
	}
	seen, err := As[withConditions](object)
	if err != nil {
		return malformed
	}
	if c := seen.Status.Conditions.find(rule.blocker.Type); c.Type != "" && c.Status == rule.blocker.Status {
		return c.explain(rule.blocked)
	}
	if c := seen.Status.Conditions.find(rule.wanted); c.Status != "True" {
		return c.explain("it is not " + strings.ToLower(rule.wanted))
	}
	return ""
}

type withConditions struct {
	Status struct {
		Conditions conditions `json:"conditions"`
	} `json:"status"`
}

type conditions []condition

type condition struct {
	Type    string `json:"type"`
	Status  string `json:"status"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

func (all conditions) find(conditionType string) condition {
	if i := slices.IndexFunc(all, func(c condition) bool { return c.Type == conditionType }); i >= 0 {
		return all[i]
	}
	return condition{}
}

// explain adds the condition's own words to a verdict.
func (c condition) explain(verdict string) string {
	if words := cmp.Or(c.Message, c.Reason); words != "" {
		return verdict + ": " + words
	}
	return verdict
}

// PodIsReady is false for a pod that is stopping.
func PodIsReady(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// PodRuns reports whether a pod's own program, which is in its first container, has started and is not stopping.
func PodRuns(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		return status.State.Running != nil && len(pod.Spec.Containers) > 0 && status.Name == pod.Spec.Containers[0].Name
	})
}

// PodHasEnded holds for one that will never run again, as that of a finished Job or one that was evicted.
func PodHasEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// JobOutcome is empty until a Job has ended.
func JobOutcome(job *batchv1.Job) batchv1.JobConditionType {
	for _, condition := range job.Status.Conditions {
		if condition.Status == corev1.ConditionTrue && (condition.Type == batchv1.JobComplete || condition.Type == batchv1.JobFailed) {
			return condition.Type
		}
	}
	return ""
}
