package live

import (
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

// etcdOf reads a local etcd from its StatefulSet, its container and that container's flags.
func etcdOf(set *appsv1.StatefulSet, container *corev1.Container, command flags.List) *record.Etcd {
	e := &record.Etcd{DataDir: record.Folder(command, "data-dir"), WALDir: record.Folder(command, "wal-dir")}
	e.AsRoot = plane.RunsAsRoot(set.Spec.Template.Spec.SecurityContext, container.SecurityContext)
	e.Restore = plane.EtcdRestoreOf(container)
	// A StatefulSet that was scaled down to pause it still has all its members.
	members, _ := command.Get("initial-cluster")
	e.Members = int32(plane.EtcdSize(set, members))
	peers, _ := command.Get("listen-peer-urls")
	e.PlaintextPeers = !strings.HasPrefix(peers, "https:")

	var data v1alpha1.VolumeData
	for _, claim := range set.Spec.VolumeClaimTemplates {
		if claim.Name == plane.DataVolume {
			data.VolumeClaim = &corev1.PersistentVolumeClaimTemplate{ObjectMeta: claim.ObjectMeta, Spec: claim.Spec}
		}
	}
	volumes := set.Spec.Template.Spec.Volumes
	if i := slices.IndexFunc(volumes, func(v corev1.Volume) bool { return v.Name == plane.DataVolume }); i >= 0 && data.VolumeClaim == nil {
		data.HostPath, data.EmptyDir = volumes[i].HostPath, volumes[i].EmptyDir
	}
	e.Storage = record.Storage(&data)
	e.Nodes = set.Annotations[record.AnnotationNodes]

	mounts := container.VolumeMounts
	if i := slices.IndexFunc(mounts, func(m corev1.VolumeMount) bool { return m.Name == plane.DataVolume }); i >= 0 {
		e.Mounts = record.Mounts(command, path.Clean(mounts[i].MountPath), slices.Delete(slices.Clone(mounts), i, i+1), volumes)
	}
	return e
}
