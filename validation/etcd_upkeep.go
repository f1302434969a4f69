package validation

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/flagcheck"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/release"
)

// etcdUpkeep checks a local etcd's backups, defragmentation and restore.
func (v *verdict) etcdUpkeep(local *v1alpha1.LocalEtcd) {
	names := map[string]bool{}
	for i, backup := range local.Backups {
		at := localPath.Child("backups").Index(i)
		v.RequireFormat(at.Child("name"), backup.Name, content.IsDNS1123Label)
		if names[backup.Name] {
			v.Add(field.Invalid(at.Child("name"), backup.Name,
				"is also the name of another backup, and each would overwrite the other: choose another"))
		}
		names[backup.Name] = true
		v.schedule(at.Child("schedule"), backup.Schedule)
		v.backup(at, backup)
	}
	replaces := func(backup v1alpha1.EtcdBackup) bool { return backup.Keep == nil && backup.ClaimName != "" }
	if slices.ContainsFunc(local.Backups, replaces) && local.VolumeData.EmptyDir != nil {
		v.Warn(localPath.Child("backups"),
			"an etcd that loses its emptyDir starts again empty, and the next run saves that over the good file: "+
				"set keep, or move to volumeClaim")
	}
	if local.DefragSchedule != "" {
		v.schedule(localPath.Child("defragSchedule"), local.DefragSchedule)
	}
	program := v.plane.Program(v1alpha1.ComponentEtcd)
	if local.Restore != nil {
		v.restore(localPath.Child("restore"), local, program)
	} else if at := program.OverrideAt("initial-cluster-state"); at != nil {
		v.Warn(at, "overrides the cluster state, which is managed for you: while it is set, etcd is not resized or repaired")
	}
}

func (v *verdict) backup(at *field.Path, backup v1alpha1.EtcdBackup) {
	const mostKept = 1000
	if backup.ClaimName != "" {
		v.snapshotClaim(at.Child("claimName"), backup.ClaimName)
	} else if backup.Uploader == nil {
		v.Add(field.Required(at.Child("claimName"), "name a claim for the snapshots, or give an uploader"))
	}
	pod, security := v.plane.EtcdJobSecurity()
	if backup.Labels != nil {
		v.extraLabels(at.Child("labels"), *backup.Labels, "job-name", "controller-uid", batchv1.JobNameLabel, batchv1.ControllerUidLabel)
	}
	if backup.Annotations != nil {
		at, containers := at.Child("annotations"), map[string]*corev1.SecurityContext{plane.SnapshotContainer: security}
		if backup.Uploader != nil {
			containers[plane.Uploader(backup).Name] = cmp.Or(backup.Uploader.SecurityContext, security)
		}
		const kubernetesAdds = 256
		v.Annotations(at, *backup.Annotations, kubernetesAdds)
		v.annotationPlaceholders(at, *backup.Annotations)
		v.PodAnnotations(at, *backup.Annotations, pod, containers)
	}
	if backup.Uploader != nil {
		ours := []string{plane.SnapshotContainer}
		if backup.Keep != nil {
			ours = append(ours, plane.Shell)
		}
		v.carrier(at.Child("uploader"), plane.Uploader(backup), pod, ours)
	}
	switch image := v.plane.Program(v1alpha1.ComponentEtcd).Reference(); {
	case backup.Keep == nil:
	case *backup.Keep < 1 || *backup.Keep > mostKept:
		v.Add(field.Invalid(at.Child("keep"), *backup.Keep, fmt.Sprintf("must be from 1 to %d", mostKept)))
	case backup.ClaimName == "":
		v.Refuse(at.Child("keep"), "counts the files on a claim, and there is none: set claimName, or have the uploader's store expire old ones")
	case release.LacksEtcdutl(image):
		v.Refuse(at.Child("keep"), "checks each snapshot with etcdutl, which the image %s lacks: %s", image, release.EtcdutlRemedy)
	}
}

func (v *verdict) snapshotClaim(at *field.Path, name string) {
	v.ObjectName(at, name)
	for ordinal := range plane.MaxMembers {
		if name == v.plane.EtcdClaimName(ordinal) {
			v.Add(field.Invalid(at, name, "is a member's own claim, so the snapshot would be lost with the data: use a separate claim"))
		}
	}
}

// carrier checks an uploader or a downloader. ours are the other containers of its pod.
func (v *verdict) carrier(at *field.Path, carrier *corev1.Container, pod *corev1.PodSecurityContext, ours []string) {
	program := v.plane.Program(v1alpha1.ComponentEtcd)
	volumes := kubecheck.Volumes{plane.BackupVolume: {PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{}}}
	for i := range program.ExtraVolumes {
		volume := &program.ExtraVolumes[i]
		if volume.Name == plane.BackupVolume || volume.Name == credential.EtcdClientVolume ||
			volume.Name == plane.Shell && slices.Contains(ours, plane.Shell) {
			v.Add(field.Invalid(localPath.Child("extraVolumes").Index(i).Child("name"), volume.Name,
				"the pod of a backup or a restore already has a volume of this name: choose another"))
		}
		volumes[volume.Name] = &volume.VolumeSource
	}
	v.Container(at, carrier, volumes, map[string]bool{})
	v.wholeImage(at.Child("image"), carrier.Image)
	flagcheck.Lengths(&v.List, at, carrier)
	if slices.Contains(ours, carrier.Name) {
		v.Add(field.Invalid(at.Child("name"), carrier.Name, "the pod already has a container of this name: choose another"))
	}
	v.startsAsUser(at.Child("securityContext"), pod, program.SidecarSecurity(carrier))
	for i, mount := range carrier.VolumeMounts {
		if kubecheck.Within(path.Join("/", mount.MountPath), plane.BackupFolder) {
			v.Add(field.Invalid(at.Child("volumeMounts").Index(i).Child("mountPath"), mount.MountPath,
				"the snapshot is mounted at "+plane.BackupFolder+" already: choose another path"))
		}
	}
	if i := slices.IndexFunc(carrier.Env, func(variable corev1.EnvVar) bool { return variable.Name == plane.BackupVariable }); i >= 0 {
		v.Refuse(at.Child("env").Index(i).Child("name"), "%s is set to the snapshot's path already: remove it", plane.BackupVariable)
	}
}

func (v *verdict) restore(at *field.Path, local *v1alpha1.LocalEtcd, program *plane.Program) {
	restore := local.Restore
	v.RequireFormat(at.Child("id"), restore.ID, content.IsDNS1123Label)
	switch {
	case restore.Downloader == nil:
		v.snapshotFile(at, restore)
	case restore.ClaimName != "" || restore.File != "":
		v.Refuse(at.Child("downloader"), "cannot be combined with claimName or file, since a snapshot comes from one place: "+
			"remove one or the other")
	default:
		ours := []string{plane.CheckContainer, plane.RestoreContainer}
		v.carrier(at.Child("downloader"), plane.Downloader(restore), v.plane.PodSecurity(program), ours)
	}
	if local.VolumeData.VolumeClaim == nil {
		v.Refuse(at, "needs volumeData.volumeClaim, since a Job must write the volume that the first member then gets: "+
			"restore into a new control plane on claims")
	}
	for _, override := range []*field.Path{program.EtcdMembershipOverride(), program.OverrideAt("data-dir", "wal-dir")} {
		if override != nil {
			v.Refuse(override, "cannot be combined with restore, which chooses the folder and the members: "+
				"restore into a new control plane without this flag")
		}
	}
	// It is no error, since a restore that is over stays in the spec. etcd.Next refuses to begin one.
	if release.LacksEtcdutl(program.Reference()) {
		v.Warn(at, "cannot be carried out, since the image %s has no etcdutl: %s", program.Reference(), release.EtcdutlRemedy)
	} else if pinned := v.plane.Release(v.plane.Program(v1alpha1.ComponentEtcd)); pinned.Before(3, 6) {
		v.Warn(at, "runs etcdutl with --bump-revision, which not every image before etcd 3.6 has: if this one lacks it, nothing is changed")
	}
}

func (v *verdict) snapshotFile(at *field.Path, restore *v1alpha1.EtcdRestore) {
	v.snapshotClaim(at.Child("claimName"), restore.ClaimName)
	file := restore.File
	outside := path.IsAbs(file) || slices.Contains(strings.Split(file, "/"), "..") || path.Clean(file) == "." ||
		strings.HasSuffix(file, "/")
	garbled := len(file) > kubecheck.MaxPath || !utf8.ValidString(file) || strings.ContainsFunc(file, unicode.IsControl)
	if v.Require(at.Child("file"), file) && (outside || garbled) {
		v.Add(field.Invalid(at.Child("file"), file, "must be a file's path within the claim, such as daily.db"))
	}
}
