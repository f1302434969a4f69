package record

import (
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/flags"
)

// MountsOverData lists those of the user's mounts that hold some of etcd's files.
// volumePath is where etcd's own volume is mounted.
func MountsOverData(command flags.List, volumePath string, mounts []corev1.VolumeMount) (over []int) {
	data, _ := command.Get("data-dir")
	folders := []string{path.Join("/", data, "member")}
	if wal, _ := command.Get("wal-dir"); wal != "" {
		folders = append(folders, path.Join("/", wal))
	}
	for i, mount := range mounts {
		at := path.Join("/", mount.MountPath)
		holds := func(folder string) bool {
			// Inside etcd's own volume, a mount further up is hidden by that volume.
			hidden := within(folder, volumePath) && within(volumePath, at)
			return within(at, folder) || within(folder, at) && !hidden
		}
		if slices.ContainsFunc(folders, holds) {
			over = append(over, i)
		}
	}
	return over
}

// Mounts is a digest of what lies behind the mounts that MountsOverData lists.
func Mounts(command flags.List, volumePath string, mounts []corev1.VolumeMount, volumes []corev1.Volume) string {
	var places []string
	for _, i := range MountsOverData(command, volumePath, mounts) {
		mount := mounts[i]
		place := fmt.Sprintf("%q %q %q ", path.Join("/", mount.MountPath), mount.SubPath, mount.SubPathExpr)
		if j := slices.IndexFunc(volumes, func(v corev1.Volume) bool { return v.Name == mount.Name }); j >= 0 {
			place += identity(volumes[j])
		}
		places = append(places, place)
	}
	slices.Sort(places)
	return Digest(strings.Join(places, "\n"))
}

// identity tells one volume from another, whatever defaults an API server has filled in.
func identity(v corev1.Volume) string {
	switch {
	case v.PersistentVolumeClaim != nil:
		return "claim " + v.PersistentVolumeClaim.ClaimName
	case v.HostPath != nil:
		return "hostPath " + path.Clean(v.HostPath.Path)
	case v.NFS != nil:
		return "nfs " + v.NFS.Server + ":" + v.NFS.Path
	case v.CSI != nil:
		return fmt.Sprint("csi ", v.CSI.Driver, v.CSI.VolumeAttributes)
	}
	return "volume " + v.Name
}

// within reports whether a clean path is dir or lies under it.
func within(file, dir string) bool {
	return file == dir || strings.HasPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}
