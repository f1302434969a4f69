package guard

import "k8s.io/apimachinery/pkg/api/equality"

func (c *change) localEtcd() {
	now, was := c.now.LocalEtcd, c.was.LocalEtcd
	if now == nil || was == nil || was.Members == 0 {
		return
	}
	if now.Members != was.Members {
		c.guard(localPath.Child("replicas"), "etcd-members", was.Members, now.Members,
			"cannot change from %d: new members would form a second, empty cluster, and fewer would lose quorum", was.Members)
	}
	if now.PlaintextPeers != was.PlaintextPeers && was.Members > 1 {
		c.guard(localPath.Child("plaintextPeers"), "etcd-peers", was.PlaintextPeers, now.PlaintextPeers,
			"cannot change with more than one member: they go on dialling the stored addresses, and lose quorum")
	}
	if !equality.Semantic.DeepEqual(now.Storage, was.Storage) {
		c.guard(localPath.Child("volumeData"), "etcd-storage", was.Storage, now.Storage,
			"cannot change: etcd would start on an empty volume, or its StatefulSet refuse the update; to grow a claim, edit the claim itself")
	}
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
