package record

import (
	"encoding/json"
	"fmt"
	"path"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
)

// Etcd is a local etcd. One with no members is known only to exist.
type Etcd struct {
	// Members is the size of the cluster.
	Members int32 `json:"members,omitempty"`
	// PlaintextPeers means that members talk http.
	PlaintextPeers bool `json:"plaintextPeers,omitempty"`
	// Storage comes from the function of that name.
	Storage *v1alpha1.VolumeData `json:"storage,omitempty"`
	// DataDir and WALDir are digests of the two folders.
	DataDir string `json:"dataDir,omitempty"`
	WALDir  string `json:"walDir,omitempty"`
	// Restore is the ID of the restore whose folder DataDir is, if any.
	Restore string `json:"restore,omitempty"`
	// AsRoot means that the members run as root, which then owns their data.
	AsRoot bool `json:"asRoot,omitempty"`
	// Mounts comes from the function of that name.
	Mounts string `json:"mounts,omitempty"`
	// Nodes comes from the function of that name.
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

// Folder is a digest of the folder that one of etcd's flags names.
func Folder(command flags.List, flag string) string {
	if dir, _ := command.Get(flag); dir != "" {
		return Digest(path.Join("/", dir))
	}
	return ""
}
