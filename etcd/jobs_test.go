package etcd_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen/etcd"
)

func TestCronJobs(t *testing.T) {
	long := strings.Repeat("a", 62)
	spec := accept(t, `local: {replicas: 3, `+onHostPath+`, defragSchedule: "@weekly", podDisruptionBudgetConfig: {maxUnavailable: 1},
		resources: {limits: {cpu: 5m}}, extraVolumes: [{name: login, secret: {secretName: a}}, {name: unused, emptyDir: {}}], backups: [
		{name: `+long+`b, schedule: "@daily", claimName: c},
		{name: `+long+`c, schedule: "@daily", claimName: c, uploader: {image: a, volumeMounts: [{name: login, mountPath: /login}]}}]}`)
	jobs := etcd.CronJobs(spec)
	if len(jobs) != 3 || jobs[0].Name == jobs[1].Name || len(jobs[0].Name) > 52 {
		t.Fatalf("got %v", jobs)
	}
	for _, job := range jobs {
		pod := job.Spec.JobTemplate.Spec.Template
		selectors := []map[string]string{etcd.DisruptionBudget(spec).Spec.Selector.MatchLabels, etcd.Services(spec)[0].Spec.Selector}
		if slices.ContainsFunc(selectors, func(selector map[string]string) bool {
			return labels.SelectorFromSet(selector).Matches(labels.Set(pod.Labels))
		}) {
			t.Errorf("the pods of %s would count as members", job.Name)
		}
		if !*pod.Spec.SecurityContext.RunAsNonRoot {
			t.Errorf("%s runs as root, as only a member on a hostPath must", job.Name)
		}
		for _, item := range pod.Spec.Volumes[0].Secret.Items {
			if strings.HasSuffix(item.Key, ".key") && item.Key != "etcd-backup.key" {
				t.Errorf("%s gets %s", job.Name, item.Key)
			}
		}
	}
	if resources := jobs[0].Spec.JobTemplate.Spec.Template.Spec.Containers[0].Resources; resources.Requests.Cpu().MilliValue() != 5 {
		t.Errorf("the request is above the limit: %v", resources)
	}
	uploading := jobs[1].Spec.JobTemplate.Spec.Template.Spec
	if mounts := uploading.Containers[0].VolumeMounts; len(uploading.Volumes) != 3 || len(mounts) != 2 || !mounts[1].ReadOnly {
		t.Errorf("the uploader mounts %v of %v", mounts, uploading.Volumes)
	}
	command := strings.Join(jobs[2].Spec.JobTemplate.Spec.Template.Spec.Containers[0].Command, " ")
	if strings.Count(command, "https://") != 3 {
		t.Errorf("not every member is defragmented: %s", command)
	}
}

func TestAnUploaderGetsTheVolumeOfItsDevice(t *testing.T) {
	spec := accept(t, `local: {extraVolumes: [{name: tape, persistentVolumeClaim: {claimName: tape}}],
		backups: [{name: a, schedule: "@daily", uploader: {image: a, volumeDevices: [{name: tape, devicePath: /dev/tape}]}}]}`)
	volumes := etcd.CronJobs(spec)[0].Spec.JobTemplate.Spec.Template.Spec.Volumes
	if !slices.ContainsFunc(volumes, func(volume corev1.Volume) bool { return volume.Name == "tape" }) {
		t.Errorf("the pod has only %v", volumes)
	}
}
