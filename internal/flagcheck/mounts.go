package flagcheck

import (
	"path"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// mountedVolume is a volume as one mount shows it.
type mountedVolume struct {
	// source is nil for the volumes that we add.
	source   *corev1.VolumeSource
	readOnly bool
	// part is true if the mount shows only a subPath, which may be a file.
	part bool
	// contents holds the relative path of each file and folder. It is nil if they are not known.
	contents map[string]bool
}

// volumesOf maps each of a program's mount points to its volume.
func volumesOf(program *plane.Program) map[string]mountedVolume {
	mounted, byName := map[string]mountedVolume{}, map[string]mountedVolume{}
	for _, mount := range program.Mounts {
		mounted[mount.Path] = mountedVolume{readOnly: true, contents: withFolders(mount.Keys)}
	}
	if program.Data != "" {
		mounted[program.Data] = mountedVolume{}
	}
	for i := range program.ExtraVolumes {
		name, source := program.ExtraVolumes[i].Name, &program.ExtraVolumes[i].VolumeSource
		byName[name] = mountedVolume{source: source, readOnly: isReadOnly(source), contents: withFolders(listedFiles(source))}
	}
	for _, mount := range program.ExtraVolumeMounts {
		volume := byName[mount.Name]
		volume.readOnly = volume.readOnly || mount.ReadOnly
		if volume.part = mount.SubPath+mount.SubPathExpr != ""; volume.part {
			volume.contents = nil
		}
		mounted[path.Join("/", mount.MountPath)] = volume
	}
	return mounted
}

func isReadOnly(source *corev1.VolumeSource) bool {
	return source.Secret != nil || source.ConfigMap != nil || source.Projected != nil || source.DownwardAPI != nil ||
		source.Image != nil || source.PersistentVolumeClaim != nil && source.PersistentVolumeClaim.ReadOnly ||
		source.NFS != nil && source.NFS.ReadOnly || source.CSI != nil && source.CSI.ReadOnly != nil && *source.CSI.ReadOnly
}

// listedFiles is nil unless the volume says which files it holds.
func listedFiles(source *corev1.VolumeSource) (files []string) {
	var items []corev1.KeyToPath
	if source.Secret != nil {
		items = source.Secret.Items
	} else if source.ConfigMap != nil {
		items = source.ConfigMap.Items
	}
	for _, item := range items {
		files = append(files, item.Path)
	}
	return files
}

func withFolders(files []string) map[string]bool {
	if len(files) == 0 {
		return nil
	}
	all := map[string]bool{".": true}
	for _, file := range files {
		for name := path.Join(".", file); !all[name] && len(name) <= kubecheck.MaxPath; name = path.Dir(name) {
			all[name] = true
		}
	}
	return all
}

// volumeAt finds the deepest mount over a clean path. dir is empty if the path is on the root file system.
func (line *commandLine) volumeAt(file string) (dir string, volume mountedVolume) {
	for dir := file; dir != "/" && len(file) <= kubecheck.MaxPath; dir = path.Dir(dir) {
		if volume, mounted := line.volumes[dir]; mounted {
			return dir, volume
		}
	}
	return "", mountedVolume{}
}

// holds reports whether a path can exist in the deepest mount over it.
func (line *commandLine) holds(file string) bool {
	file = path.Join("/", file)
	dir, volume := line.volumeAt(file)
	return dir != "" && (volume.contents == nil || volume.contents[path.Join(".", file[len(dir):])])
}

// isFolder holds for a path where a whole volume is mounted. Only a hostPath can be a file itself.
func (line *commandLine) isFolder(file string) bool {
	dir, volume := line.volumeAt(path.Join("/", file))
	return dir == path.Join("/", file) && !volume.part && (volume.source == nil || volume.source.HostPath == nil)
}
