package validation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// containers checks those that the user adds to a program's pod.
func (v *verdict) containers(at *field.Path, program *plane.Program, volumes kubecheck.Volumes) {
	names := map[string]bool{program.Container: true}
	inits, sidecars := at.Child("initContainers"), at.Child("sidecarContainers")
	v.InitContainers(inits, program.InitContainers, volumes)
	for i := range program.InitContainers {
		container := &program.InitContainers[i]
		v.container(inits.Index(i), program, container, names)
		if container.RestartPolicy != nil {
			v.freePorts(inits.Index(i), program, container)
		}
	}
	v.Containers(sidecars, program.Sidecars, volumes)
	for i := range program.Sidecars {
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
	v.startsAsUser(at.Child("securityContext"), program, program.SidecarSecurity(container))
	v.byteAmounts(at.Child("resources"), container.Resources.Requests, container.Resources.Limits)
	v.containerPlaceholders(at, container)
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
