package validation

import (
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
)

func (v *verdict) volumesAndContainers(at *field.Path, program *plane.Program) {
	if len(program.ExtraVolumes)+len(program.ExtraVolumeMounts)+len(program.InitContainers)+len(program.Sidecars) == 0 {
		return
	}
	volumes := kubecheck.Volumes{}
	for _, m := range program.Mounts {
		volumes[m.Volume] = &corev1.VolumeSource{}
	}
	if program.Data != "" {
		volumes[plane.DataVolume] = &corev1.VolumeSource{}
	}
	if v.plane.NeedsEtcVolume(program) {
		volumes[plane.EtcVolume] = &corev1.VolumeSource{}
	}
	for i := range program.ExtraVolumes {
		volume, at := &program.ExtraVolumes[i], at.Child("extraVolumes").Index(i)
		v.Volume(at, volume)
		if volumes[volume.Name] != nil {
			v.Add(field.Invalid(at.Child("name"), volume.Name, "the pod already has a volume of this name: choose another"))
		}
		volumes[volume.Name] = &volume.VolumeSource
	}
	v.Mounts(at.Child("extraVolumeMounts"), program.ExtraVolumeMounts, volumes, program.SecurityContext)
	v.mountPaths(at.Child("extraVolumeMounts"), program)
	v.containers(at, program, volumes)
}

// mountPaths refuses mounts that hide something the program needs.
func (v *verdict) mountPaths(at *field.Path, program *plane.Program) {
	binary := program.Binary
	if !path.IsAbs(binary) {
		binary = "/usr/local/bin/" + binary
	}
	taken := map[string]string{}
	for _, m := range program.Mounts {
		taken[m.Path] = "the certificates mounted there"
		for _, key := range m.Keys {
			taken[m.Path+"/"+key] = "a file that the program reads"
		}
	}
	if program.Data != "" {
		taken[program.Data], taken[program.Data+"/member"] = "etcd's data", "etcd's data"
	}
	spelled := map[string]bool{}
	for i, m := range program.ExtraVolumeMounts {
		if m.MountPath == "" || spelled[m.MountPath] {
			continue // reported with the mount
		}
		where := path.Join("/", m.MountPath)
		hidden := taken[where]
		if within(binary, where) {
			hidden = "the program itself"
		}
		if hidden != "" {
			v.Add(field.Invalid(at.Index(i).Child("mountPath"), m.MountPath, "would hide "+hidden+": choose another path"))
		}
		spelled[m.MountPath], taken[where] = true, "another extra mount"
	}
}

// within reports whether a clean path is dir or lies under it.
func within(file, dir string) bool {
	return file == dir || strings.HasPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}

// maxPath is Linux's limit.
const maxPath = 4096

// contents holds the relative path of each file and folder in a volume. It is nil if they are not known.
type contents map[string]bool

func contentsOf(files []string) contents {
	if len(files) == 0 {
		return nil
	}
	all := contents{".": true}
	for _, file := range files {
		for name := path.Join(".", file); !all[name] && len(name) <= maxPath; name = path.Dir(name) {
			all[name] = true
		}
	}
	return all
}

// mountTable maps each of a program's mount points to what is there.
type mountTable map[string]contents

func mountsOf(program *plane.Program) mountTable {
	table, volumes := mountTable{}, map[string]contents{}
	for _, m := range program.Mounts {
		table[m.Path] = contentsOf(m.Keys)
	}
	if program.Data != "" {
		table[program.Data] = nil
	}
	for i := range program.ExtraVolumes {
		volumes[program.ExtraVolumes[i].Name] = contentsOf(listedFiles(&program.ExtraVolumes[i]))
	}
	for _, m := range program.ExtraVolumeMounts {
		dir := path.Join("/", m.MountPath)
		table[dir] = nil
		if m.SubPath+m.SubPathExpr == "" {
			table[dir] = volumes[m.Name]
		}
	}
	return table
}

// holds reports whether a path can exist in the deepest mount over it.
func (t mountTable) holds(file string) bool {
	file = path.Join("/", file)
	for dir := file; dir != "/" && len(file) <= maxPath; dir = path.Dir(dir) {
		if there, mounted := t[dir]; mounted {
			return there == nil || there[path.Join(".", file[len(dir):])]
		}
	}
	return false
}

// listedFiles is nil unless the volume says which files it holds.
func listedFiles(volume *corev1.Volume) (files []string) {
	var items []corev1.KeyToPath
	if volume.Secret != nil {
		items = volume.Secret.Items
	} else if volume.ConfigMap != nil {
		items = volume.ConfigMap.Items
	}
	for _, item := range items {
		files = append(files, item.Path)
	}
	return files
}
