package validation

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
)

func (v *verdict) volumesAndSidecars(at *field.Path, program *plane.Program) {
	if len(program.ExtraVolumes)+len(program.ExtraVolumeMounts)+len(program.Sidecars) == 0 {
		return
	}
	volumes := kubecheck.Volumes{}
	for _, m := range program.Mounts {
		volumes[m.Volume] = &corev1.VolumeSource{}
	}
	if program.Data != "" {
		volumes[plane.DataVolume] = &corev1.VolumeSource{}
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
	v.sidecars(at.Child("sidecarContainers"), program, volumes)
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

func (v *verdict) sidecars(at *field.Path, program *plane.Program, volumes kubecheck.Volumes) {
	v.Containers(at, program.Sidecars, volumes)
	v.sidecarPlaceholders(at, program)
	names := map[string]bool{program.Container: true}
	for i := range program.Sidecars {
		sidecar, at := &program.Sidecars[i], at.Index(i)
		if names[sidecar.Name] {
			v.Add(field.Invalid(at.Child("name"), sidecar.Name, "the pod already has a container of this name: choose another"))
		}
		names[sidecar.Name] = true
		v.wholeImage(at.Child("image"), sidecar.Image)
		v.startsAsUser(at.Child("securityContext"), program, program.SidecarSecurity(sidecar))
		for j, port := range sidecar.Ports {
			tcp := port.Protocol == "" || port.Protocol == corev1.ProtocolTCP
			if tcp && slices.ContainsFunc(program.Ports, func(own plane.Port) bool { return own.Number == port.ContainerPort }) {
				v.Add(field.Invalid(at.Child("ports").Index(j).Child("containerPort"), port.ContainerPort, program.Container+" listens there: choose another port"))
			}
		}
	}
}

// within reports whether a clean path is dir or lies under it.
func within(file, dir string) bool {
	return file == dir || strings.HasPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}

// maxPath is Linux's limit.
const maxPath = 4096

// mountTable maps each of a program's mount points to its files, or to nil if they are not known.
type mountTable map[string][]string

func mountsOf(program *plane.Program) mountTable {
	table, listed := mountTable{}, map[string][]string{}
	for _, m := range program.Mounts {
		table[m.Path] = m.Keys
	}
	if program.Data != "" {
		table[program.Data] = nil
	}
	for i := range program.ExtraVolumes {
		listed[program.ExtraVolumes[i].Name] = listedFiles(&program.ExtraVolumes[i])
	}
	for _, m := range program.ExtraVolumeMounts {
		dir := path.Join("/", m.MountPath)
		if table[dir] = nil; m.SubPath+m.SubPathExpr == "" {
			table[dir] = listed[m.Name]
		}
	}
	return table
}

// holds reports whether a path can exist in the deepest mount over it.
func (t mountTable) holds(file string) bool {
	file = path.Join("/", file)
	for dir := file; dir != "/" && len(file) <= maxPath; dir = path.Dir(dir) {
		if files, mounted := t[dir]; mounted {
			return files == nil || slices.ContainsFunc(files, func(name string) bool { return within(path.Join(dir, name), file) })
		}
	}
	return false
}

// listedFiles is nil unless the volume says which files it holds.
func listedFiles(v *corev1.Volume) (files []string) {
	var items []corev1.KeyToPath
	if v.Secret != nil {
		items = v.Secret.Items
	} else if v.ConfigMap != nil {
		items = v.ConfigMap.Items
	}
	for _, item := range items {
		files = append(files, item.Path)
	}
	return files
}
