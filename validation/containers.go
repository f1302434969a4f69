package validation

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/flagcheck"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/workload"
)

// containers checks those that the user adds to a program's pod.
func (v *verdict) containers(at *field.Path, program *plane.Program, volumes kubecheck.Volumes) {
	names, hostPorts := map[string]bool{program.Container: true}, map[string]bool{}
	inits, sidecars := at.Child("initContainers"), at.Child("sidecarContainers")
	v.GracePeriod = workload.GracePeriod(program)
	for i := range program.InitContainers {
		container := &program.InitContainers[i]
		v.InitContainer(inits.Index(i), container, volumes)
		v.container(inits.Index(i), program, container, names)
		if container.RestartPolicy != nil {
			v.freePorts(inits.Index(i), program, container)
		}
	}
	for i := range program.Sidecars {
		v.Container(sidecars.Index(i), &program.Sidecars[i], volumes, hostPorts)
		v.container(sidecars.Index(i), program, &program.Sidecars[i], names)
		v.freePorts(sidecars.Index(i), program, &program.Sidecars[i])
	}
}

// container also adds the container's name to those that are taken.
func (v *verdict) container(at *field.Path, program *plane.Program, container *corev1.Container, taken map[string]bool) {
	if taken[container.Name] {
		v.Add(field.Invalid(at.Child("name"), container.Name, "the pod already has a container of this name: choose another"))
	}
	taken[container.Name] = true
	v.wholeImage(at.Child("image"), container.Image)
	v.startsAsUser(at.Child("securityContext"), v.plane.PodSecurity(program), program.SidecarSecurity(container))
	v.byteAmounts(at.Child("resources"), container.Resources.Requests, container.Resources.Limits)
	v.containerPlaceholders(at, container)
	flagcheck.Lengths(&v.List, at, container)
}

// freePorts checks a container that runs at the same time as the program.
func (v *verdict) freePorts(at *field.Path, program *plane.Program, container *corev1.Container) {
	for i, port := range container.Ports {
		tcp := port.Protocol == "" || port.Protocol == corev1.ProtocolTCP
		if tcp && slices.ContainsFunc(program.Ports, func(own plane.Port) bool { return own.Number == port.ContainerPort }) {
			at := at.Child("ports").Index(i).Child("containerPort")
			v.Add(field.Invalid(at, port.ContainerPort, program.Container+" listens there: choose another port"))
		}
	}
}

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
		if kubecheck.Within(binary, where) {
			hidden = "the program itself"
		}
		if hidden != "" {
			v.Add(field.Invalid(at.Index(i).Child("mountPath"), m.MountPath, "would hide "+hidden+": choose another path"))
		}
		spelled[m.MountPath], taken[where] = true, "another extra mount"
	}
}
