package plane

import (
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/record"
)

func (p *Plane) etcdRecord() *record.Etcd {
	local, program := p.Etcd.Local, p.Program(v1alpha1.ComponentEtcd)
	if local == nil {
		return nil
	}
	return &record.Etcd{
		Members: *local.Replicas, PlaintextPeers: local.PlaintextPeers, Storage: record.Storage(local.VolumeData),
		DataDir: record.Folder(program.Flags, "data-dir"), WALDir: record.Folder(program.Flags, "wal-dir"),
		Restore: p.EtcdRestoreID(), AsRoot: p.runsAsRoot(program),
		Mounts: record.Mounts(program.Flags, program.Data, program.ExtraVolumeMounts, program.ExtraVolumes),
		Nodes:  record.Nodes(local.VolumeData, program.NodeSelector, program.Affinity),
	}
}
