package record

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
)

// Etcd is a local etcd.
type Etcd struct {
	// Members is the size of the cluster.
	Members int32 `json:"members,omitempty"`
	// PlaintextPeers means that members talk http.
	PlaintextPeers bool `json:"plaintextPeers,omitempty"`
	// Storage is the result of [Storage].
	Storage *v1alpha1.VolumeData `json:"storage,omitempty"`
	// DataDir and WALDir are digests of the two folders.
	DataDir string `json:"dataDir,omitempty"`
	WALDir  string `json:"walDir,omitempty"`
	// Restore is the ID of the restore whose folder DataDir is, if any.
	Restore string `json:"restore,omitempty"`
	// HasData means that etcd has been seen to run in that folder, so that to start empty there would be a loss.
	HasData bool `json:"hasData,omitempty"`
	// AsRoot means that the members run as root, which then owns their data.
	AsRoot bool `json:"asRoot,omitempty"`
	// Mounts is the result of [Mounts].
	Mounts string `json:"mounts,omitempty"`
	// Nodes is the result of [Nodes].
	Nodes string `json:"nodes,omitempty"`
}

// Nodes is a digest of what pins the members to the nodes that hold their hostPath.
// It is empty if nothing does, or if the data is elsewhere.
func Nodes(data *v1alpha1.VolumeData, selector map[string]string, affinity *corev1.Affinity) string {
	var required *corev1.NodeSelector
	if affinity != nil && affinity.NodeAffinity != nil {
		required = affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	if data.HostPath == nil || len(selector) == 0 && required == nil {
		return ""
	}
	terms, _ := json.Marshal(required) // API types always encode
	return Digest(fmt.Sprintf("%q %s", selector, terms))
}

// Storage strips the differences that leave the data where it is.
func Storage(data *v1alpha1.VolumeData) *v1alpha1.VolumeData {
	data = data.DeepCopy()
	if data.HostPath != nil {
		data.HostPath = &corev1.HostPathVolumeSource{Path: path.Clean(data.HostPath.Path)}
	}
	if claim := data.VolumeClaim; claim != nil {
		data.VolumeClaim = &corev1.PersistentVolumeClaimTemplate{Spec: claim.Spec}
		data.VolumeClaim.Labels, data.VolumeClaim.Annotations = claim.Labels, claim.Annotations
		if claim.Spec.VolumeMode == nil {
			data.VolumeClaim.Spec.VolumeMode = new(corev1.PersistentVolumeFilesystem)
		}
	}
	return data
}

// Growth is 1 if two results of [Storage] differ only in that the second asks for a larger claim, -1 for a smaller, and else 0.
func Growth(from, to *v1alpha1.VolumeData) int {
	before, after := ClaimSize(from), ClaimSize(to)
	if before.IsZero() || after.IsZero() {
		return 0
	}
	resized := from.DeepCopy()
	resized.VolumeClaim.Spec.Resources.Requests[corev1.ResourceStorage] = *after
	if !equality.Semantic.DeepEqual(resized, to) {
		return 0
	}
	return after.Cmp(*before)
}

// ClaimSize is zero if the data is not on claims.
func ClaimSize(data *v1alpha1.VolumeData) *resource.Quantity {
	if data == nil || data.VolumeClaim == nil {
		return &resource.Quantity{}
	}
	return data.VolumeClaim.Spec.Resources.Requests.Storage()
}

// Folder is a digest of the folder that one of etcd's flags names.
func Folder(command flags.List, flag string) string {
	if dir, _ := command.Get(flag); dir != "" {
		return Digest(path.Join("/", dir))
	}
	return ""
}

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
			hidden := kubecheck.Within(folder, volumePath) && kubecheck.Within(volumePath, at)
			return kubecheck.Within(at, folder) || kubecheck.Within(folder, at) && !hidden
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
