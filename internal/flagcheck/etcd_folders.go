package flagcheck

import (
	"path"
	"strings"

	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// dataFlags say where etcd keeps its data.
var dataFlags = []string{"data-dir", "wal-dir"}

// folder is the clean path that one of etcd's flags names, or nothing if it is not set.
func (line *commandLine) folder(flag string) string {
	written, _ := line.Flags.Get(flag)
	if written == "" {
		return ""
	}
	return path.Join("/", line.variables.expand(written).text)
}

// etcdFolders checks that etcd can create its data folder and its write-ahead log, and that both last equally long.
func (v checker) etcdFolders(line *commandLine) {
	data, log := line.folder("data-dir"), line.folder("wal-dir")
	if at := line.paths["data-dir"]; at != nil && !kubecheck.Within(data, line.Data) {
		v.Refuse(at, "lies outside etcd's volume, so the data would not be kept: use volumeData")
		return
	}
	member := path.Join(data, "member")
	for i, mount := range line.ExtraVolumeMounts {
		// A mount on member itself, in the default folder, is reported with the other mounts.
		if dir := path.Join("/", mount.MountPath); kubecheck.Within(dir, member) && dir != path.Join(line.Data, "member") {
			v.Refuse(line.Path.Child("extraVolumeMounts").Index(i).Child("mountPath"),
				"lies among etcd's own files, whose folders it creates by renaming: for a log on a volume of its own, use wal-dir")
		}
	}
	if flag := (userFlag{at: line.paths["wal-dir"], name: "wal-dir"}); log != "" && !line.refused[flag.name] {
		v.etcdLog(line, flag, log, member)
	}
}

func (v checker) etcdLog(line *commandLine, flag userFlag, log, member string) {
	dir, volume := line.volumeAt(log)
	written, _ := line.Flags.Get(flag.name)
	local, source := v.plane.Etcd.Local, volume.source
	passing := source != nil && (source.EmptyDir != nil || source.Ephemeral != nil)
	shared := source != nil && !passing && source.HostPath == nil && *local.Replicas > 1 && !volume.part
	switch {
	case dir == "":
		v.Refuse(flag.at, "lies outside etcd's volume, so the data would not be kept: mount a claim there, or remove it")
	case kubecheck.Within(member, log) || log == path.Join(member, "snap"):
		v.Refuse(flag.at, "is a folder that etcd replaces when it first starts, so it cannot hold the data folder: name a folder of its own")
	case log == dir:
		v.Refuse(flag.at, "is a folder that etcd replaces when it first starts, so it cannot be where a volume is mounted: "+
			"name a folder in it")
	case passing && local.VolumeData.EmptyDir == nil:
		v.Refuse(flag.at, "is on a volume that goes with the pod, and etcd's data is lost with its log: use a claim, or remove it")
	case shared && !strings.Contains(written, "$("+plane.MemberVariable+")"):
		v.Refuse(flag.at, "is on a volume that all members share: put $(%s) in the path", plane.MemberVariable)
	case source != nil && !passing && !volume.readOnly && local.VolumeData.EmptyDir != nil:
		v.Warn(flag.at, "outlives the emptyDir that holds the rest of the data, and a new pod may not start on the log alone")
	default:
		v.writable(line, flag, log)
	}
}
