package validation

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/release"
)

// etcdUpkeep checks a local etcd's backups, defragmentation and restore.
func (v *verdict) etcdUpkeep(local *v1alpha1.LocalEtcd) {
	names := map[string]bool{}
	for i, backup := range local.Backups {
		at := localPath.Child("backups").Index(i)
		if v.Require(at.Child("name"), backup.Name) {
			v.Format(at.Child("name"), backup.Name, content.IsDNS1123Label)
		}
		if names[backup.Name] {
			v.Add(field.Invalid(at.Child("name"), backup.Name,
				"is another backup's too, and each would overwrite the other: choose another"))
		}
		names[backup.Name] = true
		v.schedule(at.Child("schedule"), backup.Schedule)
		v.snapshotClaim(at.Child("claimName"), backup.ClaimName)
		if backup.Uploader != nil {
			v.uploader(at.Child("uploader"), plane.Uploader(backup))
		}
	}
	if len(local.Backups) > 0 && local.VolumeData.EmptyDir != nil {
		v.Warn(localPath.Child("backups"),
			"an etcd that loses its emptyDir starts again empty, and the next run saves that over the good file: "+
				"copy snapshots elsewhere, or move to volumeClaim")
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

func (v *verdict) snapshotClaim(at *field.Path, name string) {
	v.ObjectName(at, name)
	for ordinal := range plane.MaxMembers {
		if name == plane.DataVolume+"-"+v.plane.EtcdMemberName(ordinal) {
			v.Add(field.Invalid(at, name, "is a member's own claim, so the snapshot would be lost with the data: use a claim apart"))
		}
	}
}

func (v *verdict) uploader(at *field.Path, uploader *corev1.Container) {
	program := v.plane.Program(v1alpha1.ComponentEtcd)
	volumes := kubecheck.Volumes{plane.BackupVolume: {PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{}}}
	for i := range program.ExtraVolumes {
		volume := &program.ExtraVolumes[i]
		if volume.Name == plane.BackupVolume || volume.Name == credential.EtcdClientVolume {
			v.Add(field.Invalid(localPath.Child("extraVolumes").Index(i).Child("name"), volume.Name,
				"a backup's pod already has a volume of this name: choose another"))
		}
		volumes[volume.Name] = &volume.VolumeSource
	}
	// The check is made for lists, so its paths have an index that this field lacks.
	var listed kubecheck.Checker
	listed.Containers(at, []corev1.Container{*uploader}, volumes)
	for _, err := range listed.Errs {
		err.Field = at.String() + strings.TrimPrefix(err.Field, at.Index(0).String())
		v.Add(err)
	}
	v.wholeImage(at.Child("image"), uploader.Image)
	if uploader.Name == "snapshot" {
		v.Add(field.Invalid(at.Child("name"), uploader.Name, "the pod already has a container of this name: choose another"))
	}
	pod, _ := v.plane.EtcdJobSecurity()
	if user, nonRoot := plane.RunsAs(pod, program.SidecarSecurity(uploader)); nonRoot && user != nil && *user == 0 {
		v.Refuse(at.Child("securityContext"),
			"runAsNonRoot is true and runAsUser is 0, so the kubelet would not start the container: change one")
	}
	for i, mount := range uploader.VolumeMounts {
		if kubecheck.Within(path.Join("/", mount.MountPath), plane.BackupFolder) {
			v.Add(field.Invalid(at.Child("volumeMounts").Index(i).Child("mountPath"), mount.MountPath,
				"the snapshot is mounted at "+plane.BackupFolder+" already: choose another path"))
		}
	}
	if i := slices.IndexFunc(uploader.Env, func(variable corev1.EnvVar) bool { return variable.Name == plane.BackupVariable }); i >= 0 {
		v.Refuse(at.Child("env").Index(i).Child("name"), "%s is set to the snapshot's path already: remove it", plane.BackupVariable)
	}
}

func (v *verdict) restore(at *field.Path, local *v1alpha1.LocalEtcd, program *plane.Program) {
	restore := local.Restore
	if v.Require(at.Child("id"), restore.ID) {
		v.Format(at.Child("id"), restore.ID, content.IsDNS1123Label)
	}
	v.snapshotClaim(at.Child("claimName"), restore.ClaimName)
	file := restore.File
	outside := path.IsAbs(file) || slices.Contains(strings.Split(file, "/"), "..") || path.Clean(file) == "." ||
		strings.HasSuffix(file, "/")
	garbled := len(file) > kubecheck.MaxPath || !utf8.ValidString(file) || strings.ContainsFunc(file, unicode.IsControl)
	if v.Require(at.Child("file"), file) && (outside || garbled) {
		v.Add(field.Invalid(at.Child("file"), file, "must be a file's path within the claim, such as daily.db"))
	}
	if local.VolumeData.VolumeClaim == nil {
		v.Refuse(at, "needs volumeData.volumeClaim, since a Job must write the volume that the first member then gets: "+
			"restore into a new control plane on claims")
	}
	for _, override := range []*field.Path{program.EtcdMembershipOverride(), program.OverrideAt("data-dir", "wal-dir")} {
		if override != nil {
			v.Refuse(override, "cannot stand beside restore, which chooses the folder and the members: "+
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
