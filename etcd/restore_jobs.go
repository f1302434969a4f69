package etcd

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// run creates a Job and waits for it. The outcome is empty until it has ended.
func (c *cluster) run(job *batchv1.Job, reason string) (step Step, outcome batchv1.JobConditionType) {
	started := live.Named(c.seen.Jobs, job.Namespace, job.Name)
	if started == nil {
		return Step{Action: ActionCreate, Object: job, Reason: reason}, ""
	}
	if outcome := live.JobOutcome(started); outcome != "" {
		return Step{}, outcome
	}
	pod := cmp.Or(c.podOf(started), &corev1.Pod{})
	for _, condition := range pod.Status.Conditions {
		if condition.Reason == corev1.PodReasonUnschedulable {
			return wait("the Job %s fits no node (%s). It must reach both the snapshot and the volume of %s: if they lie apart, "+
				"use a downloader, or copy the file to a claim beside that volume", job.Name, condition.Message, c.seats[0].name), ""
		}
	}
	for _, status := range pod.Status.InitContainerStatuses {
		if waiting := status.State.Waiting; waiting != nil && waiting.Message != "" {
			return wait("the downloader of the Job %s cannot start: %s", job.Name, waiting.Message), ""
		}
	}
	return wait("the Job %s has not ended", job.Name), ""
}

// jobSaid reports whether a Job's program, or the runtime that could not start it, ended with a phrase.
func (c *cluster) jobSaid(job *batchv1.Job, phrase string) bool {
	pod := c.podOf(live.Named(c.seen.Jobs, job.Namespace, job.Name))
	return pod != nil && slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		return status.State.Terminated != nil && strings.Contains(status.State.Terminated.Message, phrase)
	})
}

func (c *cluster) isJobOf(job *batchv1.Job, purpose string) bool {
	return strings.HasPrefix(job.Name, c.program.Name+"-"+purpose+"-") && len(job.Spec.Template.Spec.Containers) > 0
}

// restoreJob restores the snapshot onto a volume. Its name follows from its
// inputs, so that an earlier Job is never taken for this one. subject is what else it depends on.
func (c *cluster) restoreJob(purpose, subject string, volume corev1.VolumeSource) *batchv1.Job {
	from, first := c.plane.Etcd.Local.Restore, c.seats[0].name
	// Clients trust revisions never to fall. Doubling keeps each restore above all
	// earlier ones, whichever of their snapshots it starts from.
	const firstBump, mostDoublings = int64(1_000_000_000), 24
	bump := firstBump << min(len(c.notes.restores), mostDoublings)

	file := path.Join(plane.BackupFolder, cmp.Or(from.File, "snapshot.db"))
	pod := jobPod(c.plane, &c.set.Spec.Template.Spec, purpose,
		plane.Etcdutl, "snapshot", "restore", flags.Literal(file),
		"--data-dir="+plane.EtcdFolder(from.ID),
		"--name="+first,
		"--initial-cluster="+c.plane.EtcdMembers([]int{0}),
		"--initial-advertise-peer-urls="+c.plane.EtcdPeerURL(first),
		"--initial-cluster-token="+path.Base(plane.EtcdFolder(from.ID)),
		fmt.Sprintf("--bump-revision=%d", bump),
		"--mark-compacted",
	)
	pod.Spec.Volumes = []corev1.Volume{{Name: plane.DataVolume, VolumeSource: volume}, backupVolume(from.ClaimName)}
	pod.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{
		{Name: plane.DataVolume, MountPath: c.program.Data},
		{Name: plane.BackupVolume, MountPath: plane.BackupFolder, ReadOnly: true},
	}
	if from.Downloader != nil {
		target := corev1.EnvVar{Name: plane.BackupVariable, Value: file}
		pod.Spec.InitContainers = []corev1.Container{addCarrier(c.program, &pod.Spec, plane.Downloader(from), target)}
		downloader, _ := json.Marshal(from.Downloader) // API types always encode.
		subject += string(downloader)
	}
	c.placeBesideFirstMember(&pod.Spec)
	inputs := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", from.ID, from.ClaimName, from.File, subject))
	return &batchv1.Job{
		TypeMeta: jobType,
		ObjectMeta: metav1.ObjectMeta{
			Namespace: c.plane.Namespace,
			Name:      fmt.Sprintf("%s-%s-%.3x", c.program.Name, purpose, inputs),
			Labels:    maps.Clone(pod.Labels),
		},
		// A second try would fail on what the first left in the folder.
		Spec: batchv1.JobSpec{BackoffLimit: new(int32(0)), Template: pod},
	}
}

// placeBesideFirstMember asks for the node that has the member's volume attached, since most volumes can be on only one.
func (c *cluster) placeBesideFirstMember(pod *corev1.PodSpec) {
	first := c.seats[0]
	if first.pod == nil || first.pod.Spec.NodeName == "" || first.pod.DeletionTimestamp != nil {
		return
	}
	pod.Affinity = cmp.Or(pod.Affinity, &corev1.Affinity{})
	pod.Affinity.PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
		LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{appsv1.StatefulSetPodNameLabel: first.name}},
		TopologyKey:   corev1.LabelHostname,
	}}}
}
