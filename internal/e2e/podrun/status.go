//go:build linux

package podrun

import (
	"cmp"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

const defaultProgressDeadlineSeconds = 600

// withStatus returns a copy of the workload's object, with the status that its controller would write.
func (w *workload) withStatus() Object {
	object := w.object.DeepCopyObject().(Object)
	switch o := object.(type) {
	case *appsv1.Deployment:
		o.Status = w.deploymentStatus(o)
	case *appsv1.StatefulSet:
		o.Status = w.statefulSetStatus()
	case *batchv1.Job:
		o.Status = w.jobStatus()
	}
	return object
}

func (w *workload) deploymentStatus(d *appsv1.Deployment) appsv1.DeploymentStatus {
	status := appsv1.DeploymentStatus{ObservedGeneration: d.Generation}
	for _, p := range w.pods {
		if !p.deleted {
			status.Replicas++
			status.UpdatedReplicas += count(!p.outdated())
			status.ReadyReplicas += count(p.ready())
		}
	}
	status.AvailableReplicas, status.UnavailableReplicas = status.ReadyReplicas, status.Replicas-status.ReadyReplicas

	progressing := appsv1.DeploymentCondition{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionTrue, Reason: "ReplicaSetUpdated"}
	deadline := time.Duration(ptr.Deref(d.Spec.ProgressDeadlineSeconds, defaultProgressDeadlineSeconds)) * time.Second
	if w.settled == w.template {
		progressing.Reason = "NewReplicaSetAvailable"
	} else if time.Since(w.changedAt) > deadline {
		progressing.Status, progressing.Reason = corev1.ConditionFalse, "ProgressDeadlineExceeded"
	}
	available := conditionStatus(int(status.AvailableReplicas) >= w.replicas)
	status.Conditions = []appsv1.DeploymentCondition{{Type: appsv1.DeploymentAvailable, Status: available}, progressing}
	return status
}

func (w *workload) statefulSetStatus() appsv1.StatefulSetStatus {
	status := appsv1.StatefulSetStatus{
		ObservedGeneration: w.object.GetGeneration(),
		CurrentRevision:    w.revision(w.settled),
		UpdateRevision:     w.revision(w.template),
	}
	for _, p := range w.pods {
		status.Replicas++
		status.ReadyReplicas += count(p.ready())
		status.CurrentReplicas += count(!p.deleted && p.revision == status.CurrentRevision)
		status.UpdatedReplicas += count(!p.deleted && p.revision == status.UpdateRevision)
	}
	status.AvailableReplicas = status.ReadyReplicas
	return status
}

// withStatus returns the pod as its controller would create it, with the status that the kubelet would write.
func (p *Pod) withStatus() *corev1.Pod {
	owner, _ := kindOf(p.workload.object)
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:         p.Namespace,
			Name:              p.Name,
			UID:               types.UID(p.UID),
			Labels:            p.labels,
			Annotations:       p.template.Annotations,
			CreationTimestamp: p.createdAt,
			OwnerReferences:   []metav1.OwnerReference{*metav1.NewControllerRef(p.workload.object, owner.groupVersionKind())},
		},
		Spec:   *p.spec,
		Status: corev1.PodStatus{Phase: corev1.PodRunning, StartTime: &p.createdAt},
	}
	if p.deleted {
		pod.DeletionTimestamp = &p.deletedAt
	}
	if p.volumes != nil {
		pod.Status.PodIP, pod.Status.PodIPs = p.IP, []corev1.PodIP{{IP: p.IP}}
	}
	for _, ctr := range p.containers {
		if ctr.role != mainRole {
			pod.Status.InitContainerStatuses = append(pod.Status.InitContainerStatuses, ctr.containerStatus())
			continue
		}
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, ctr.containerStatus())
		if ctr.starts == 0 {
			pod.Status.Phase = corev1.PodPending
		}
	}
	pod.Status.Phase = cmp.Or(p.result, pod.Status.Phase)
	pod.Status.Conditions = []corev1.PodCondition{
		{Type: corev1.PodScheduled, Status: corev1.ConditionTrue},
		{Type: corev1.PodReady, Status: conditionStatus(p.ready())},
	}
	return pod
}

func (ctr *container) containerStatus() corev1.ContainerStatus {
	status := corev1.ContainerStatus{
		Name:         ctr.spec.Name,
		Image:        ctr.spec.Image,
		Ready:        ctr.health.ready,
		Started:      new(ctr.health.started),
		RestartCount: int32(max(0, ctr.starts-1)),
	}
	switch {
	case ctr.startedAt != nil:
		status.State.Running = &corev1.ContainerStateRunning{StartedAt: *ctr.startedAt}
		status.LastTerminationState.Terminated = ctr.exit
	case strings.HasPrefix(ctr.state, cannotStart):
		status.State.Waiting = &corev1.ContainerStateWaiting{Reason: "CreateContainerConfigError", Message: ctr.state}
		status.LastTerminationState.Terminated = ctr.exit
	case ctr.exit == nil:
		status.State.Waiting = &corev1.ContainerStateWaiting{Reason: "ContainerCreating"}
	case ctr.done:
		status.State.Terminated = ctr.exit
	default:
		status.State.Waiting = &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}
		status.LastTerminationState.Terminated = ctr.exit
	}
	return status
}

func count(holds bool) int32 {
	if holds {
		return 1
	}
	return 0
}

func conditionStatus(holds bool) corev1.ConditionStatus {
	if holds {
		return corev1.ConditionTrue
	}
	return corev1.ConditionFalse
}
