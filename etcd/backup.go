package etcd

import (
	_ "embed"
	"maps"
	"path"
	"slices"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/workload"
)

func backupCronJob(p *plane.Plane, program *plane.Program, backup v1alpha1.EtcdBackup) *batchv1.CronJob {
	job := cronJob(p, p.EtcdBackupName(backup.Name), backup.Schedule, backupPod(p, program, backup))
	run := &job.Spec.JobTemplate
	for _, meta := range []*metav1.ObjectMeta{&job.ObjectMeta, &run.ObjectMeta, &run.Spec.Template.ObjectMeta} {
		if backup.Labels != nil {
			meta.Labels = labels.Merge(*backup.Labels, meta.Labels)
		}
		if backup.Annotations != nil {
			meta.Annotations = maps.Clone(*backup.Annotations)
		}
	}
	return job
}

// backupPod saves a snapshot. etcdctl writes beside the file and then renames, so a failure leaves the last good one.
func backupPod(p *plane.Plane, program *plane.Program, backup v1alpha1.EtcdBackup) corev1.PodTemplateSpec {
	file := path.Join(plane.BackupFolder, backup.Name+".db")
	template := etcdctlPod(p, program, p.Etcd.Endpoints[0].String(), plane.SnapshotContainer, "save")
	pod := &template.Spec
	pod.Volumes = append(pod.Volumes, backupVolume(backup.ClaimName))
	snapshot := &pod.Containers[0]
	snapshot.VolumeMounts = append(snapshot.VolumeMounts, corev1.VolumeMount{Name: plane.BackupVolume, MountPath: plane.BackupFolder})
	if backup.Keep == nil {
		snapshot.Command = append(snapshot.Command, file)
	} else {
		keepSnapshots(p, pod, backup)
	}
	if backup.Uploader != nil {
		uploader := addCarrier(program, pod, plane.Uploader(backup),
			corev1.EnvVar{Name: plane.BackupVariable, Value: file}, workload.FieldVariable(plane.BackupNameVariable, "metadata.name"))
		uploader.VolumeMounts[len(uploader.VolumeMounts)-1].ReadOnly = true
		pod.InitContainers, pod.Containers = append(pod.InitContainers, *snapshot), []corev1.Container{uploader}
	}
	return template
}

func scratch() corev1.VolumeSource {
	return corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
}

// backupVolume is scratch space if there is no claim.
func backupVolume(claim string) corev1.Volume {
	source := scratch()
	if claim != "" {
		source = corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}}
	}
	return corev1.Volume{Name: plane.BackupVolume, VolumeSource: source}
}

// addCarrier completes an uploader or a downloader. It mounts the snapshot's volume
// last, and gives the pod the user's volumes that it mounts.
func addCarrier(program *plane.Program, pod *corev1.PodSpec, carrier *corev1.Container, env ...corev1.EnvVar) corev1.Container {
	workload.CompleteUsersContainer(program, carrier)
	theirs := func(ours corev1.EnvVar) bool {
		return slices.ContainsFunc(carrier.Env, func(variable corev1.EnvVar) bool { return variable.Name == ours.Name })
	}
	carrier.Env = append(slices.DeleteFunc(env, theirs), carrier.Env...)
	for _, volume := range program.ExtraVolumes {
		if slices.ContainsFunc(carrier.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == volume.Name }) ||
			slices.ContainsFunc(carrier.VolumeDevices, func(device corev1.VolumeDevice) bool { return device.Name == volume.Name }) {
			pod.Volumes = append(pod.Volumes, *volume.DeepCopy())
		}
	}
	carrier.VolumeMounts = append(carrier.VolumeMounts, corev1.VolumeMount{Name: plane.BackupVolume, MountPath: plane.BackupFolder})
	return *carrier
}

//go:embed keep.sh
var keepScript string

// keepSnapshots runs the pod's command under keep.sh. etcd's image has no shell, so another container leaves one on a volume.
func keepSnapshots(p *plane.Plane, pod *corev1.PodSpec, backup v1alpha1.EtcdBackup) {
	const folder = "/shell"
	snapshot, mount := &pod.Containers[0], corev1.VolumeMount{Name: plane.Shell, MountPath: folder}
	shell := snapshot.DeepCopy()
	shell.Name, shell.Image, shell.VolumeMounts = plane.Shell, p.ShellImage(), []corev1.VolumeMount{mount}
	shell.Command = []string{"/bin/sh", "-c", "cp /bin/busybox /shell && /shell/busybox --install -s /shell"}
	pod.InitContainers = []corev1.Container{*shell}
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: plane.Shell, VolumeSource: scratch()})

	snapshot.WorkingDir, snapshot.VolumeMounts = plane.BackupFolder, append(snapshot.VolumeMounts, mount)
	snapshot.Env = []corev1.EnvVar{
		{Name: "PATH", Value: folder + ":" + path.Dir(plane.Etcdutl)},
		workload.FieldVariable("JOB", "metadata.labels['"+batchv1.ControllerUidLabel+"']"),
	}
	script := []string{folder + "/sh", "-c", keepScript, "keep", backup.Name, strconv.Itoa(int(*backup.Keep))}
	snapshot.Command = append(script, snapshot.Command...)
}
