package guard

import (
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/karmadagen/karmadagen/internal/record"
)

const thenRender = "after which a render that sees its StatefulSet accepts this"

func (c *change) localEtcd() {
	now, was := c.now.LocalEtcd, c.was.LocalEtcd
	if now == nil || was == nil || was.Members == 0 {
		return
	}
	if now.Members != was.Members {
		way := "resize etcd with karmadagen etcd next, " + thenRender
		if was.Storage != nil && was.Storage.EmptyDir != nil {
			way = "karmadagen etcd next does not resize an emptyDir, so restore a snapshot into a new control plane on claims"
		}
		c.guard(localPath.Child("replicas"), "etcd-members", was.Members, now.Members,
			"cannot change from %d: new members would form a second, empty cluster, and fewer would lose quorum; %s", was.Members, way)
	}
	if now.PlaintextPeers != was.PlaintextPeers && was.Members > 1 {
		c.guard(localPath.Child("plaintextPeers"), "etcd-peers", was.PlaintextPeers, now.PlaintextPeers,
			"cannot change with more than one member: they go on dialling the stored addresses, and lose quorum")
	}
	if !equality.Semantic.DeepEqual(now.Storage, was.Storage) {
		c.guard(localPath.Child("volumeData"), "etcd-storage", was.Storage, now.Storage,
			"cannot change: etcd would start on an empty volume, or its StatefulSet refuse the update; "+
				"to grow a claim, edit the claim itself")
	}
	if was.Nodes != "" && now.Storage.HostPath != nil && now.Nodes != was.Nodes {
		c.guard(localPath.Child("nodeSelector"), "etcd-nodes", was.Nodes, now.Nodes,
			"cannot change, nor can the required node affinity, while the data is on a hostPath: on another node a member starts empty")
	}
	switch now.Restore {
	case was.Restore:
		c.etcdFolders(now, was)
	case "":
		c.guard(localPath.Child("restore"), "etcd-restore", was.Restore, now.Restore,
			"must stay, with the id %s: it names the folder that holds the data, and etcd would not start without it", was.Restore)
	default:
		c.guard(localPath.Child("restore", "id"), "etcd-restore", was.Restore, now.Restore,
			"names a restore that has not happened, so etcd would not start: carry it out with karmadagen etcd next, %s", thenRender)
	}
}

func (c *change) etcdFolders(now, was *record.Etcd) {
	const lost = "cannot change: etcd would not find its data"
	if now.DataDir != was.DataDir {
		c.guard(localPath.Child("extraArgs").Key("data-dir"), "etcd-data-dir", was.DataDir, now.DataDir, lost)
	}
	if now.WALDir != was.WALDir {
		c.guard(localPath.Child("extraArgs").Key("wal-dir"), "etcd-wal-dir", was.WALDir, now.WALDir, lost)
	}
	if now.Mounts != was.Mounts {
		c.guard(localPath.Child("extraVolumeMounts"), "etcd-mounts", was.Mounts, now.Mounts,
			"cannot change where they lie over etcd's folders: etcd would not find its data")
	}
}
