package plane

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
)

const (
	// BackupVolume holds snapshots, and BackupFolder is its mount point.
	BackupVolume = "etcd-backup"
	BackupFolder = "/backup"
	// BackupVariable tells an uploader or a downloader the snapshot's path.
	BackupVariable = "BACKUP_FILE"
	// BackupNameVariable gives an uploader a name that no other run has.
	BackupNameVariable = "BACKUP_NAME"

	// Shell names the container that brings a shell to a backup with keep, and the volume that it leaves it on.
	Shell = "etcd-shell"
)

// The containers of etcd's Jobs that run its own programs.
const (
	SnapshotContainer = "snapshot"
	CheckContainer    = "check"
	RestoreContainer  = "restore"
)

// ShellImage has a statically linked shell, which can therefore run in etcd's image.
func (p *Plane) ShellImage() string {
	folder := "docker.io/library"
	if mirror := p.Spec.PrivateRegistry; mirror != nil {
		folder = strings.TrimRight(mirror.Registry, "/")
	}
	return folder + "/busybox:1.37.0-musl"
}

// EtcdJobLabels are those of the pods that back up, defragment and restore. They
// must not match etcd's Services or its disruption budget.
func (p *Plane) EtcdJobLabels() map[string]string {
	return map[string]string{naming.LabelName: "etcd-job", naming.LabelInstance: p.Name}
}

// EtcdJobSecurity gives the security contexts of the CronJobs. They mount no
// member's volume, so they need not be root where etcd must.
func (p *Plane) EtcdJobSecurity() (*corev1.PodSecurityContext, *corev1.SecurityContext) {
	job := &Program{CommonSettings: &p.Etcd.Local.CommonSettings}
	return p.PodSecurity(job), job.Security()
}

// EtcdBackupName names a backup's CronJob.
func (p *Plane) EtcdBackupName(backup string) string {
	return cronJobName(p.etcdName() + "-backup-" + backup)
}

// EtcdDefragName names the CronJob that defragments.
func (p *Plane) EtcdDefragName() string { return cronJobName(p.etcdName() + "-defrag") }

// cronJobName ends a name in its digest if Kubernetes would find it too long.
func cronJobName(name string) string {
	const longest, digits = 52, 8
	if len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%s-%.*x", name[:longest-digits-1], digits/2, sha256.Sum256([]byte(name)))
}

// Uploader is a copy of a backup's uploader, with its default name.
func Uploader(backup v1alpha1.EtcdBackup) *corev1.Container {
	return named(backup.Uploader, "uploader")
}

// Downloader is a copy of a restore's downloader, with its default name.
func Downloader(restore *v1alpha1.EtcdRestore) *corev1.Container {
	return named(restore.Downloader, "downloader")
}

func named(container *corev1.Container, name string) *corev1.Container {
	container = container.DeepCopy()
	container.Name = cmp.Or(container.Name, name)
	return container
}
