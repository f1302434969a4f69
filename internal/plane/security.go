package plane

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

const (
	// user is distroless's nonroot. The images name no user, so it must be a number.
	user = 65532

	capabilityAll  = "ALL"
	capabilityBind = "NET_BIND_SERVICE"
)

// PodSecurity returns a new copy of the pod's security context.
func (p *Plane) PodSecurity(program *Program) *corev1.PodSecurityContext {
	if program.PodSecurityContext != nil {
		return program.PodSecurityContext.DeepCopy()
	}
	context := &corev1.PodSecurityContext{SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}}
	if program.Component == v1alpha1.ComponentEtcd && p.Etcd.Local.VolumeData.HostPath != nil {
		// fsGroup does not reach a hostPath, which the kubelet creates for root alone.
		context.RunAsUser, context.RunAsGroup = new(int64(0)), new(int64(0))
		return context
	}
	context.RunAsNonRoot = new(true)
	context.RunAsUser, context.RunAsGroup, context.FSGroup = new(int64(user)), new(int64(user)), new(int64(user))
	return context
}

// Security returns a new copy of the security context of the program's container.
func (program *Program) Security() *corev1.SecurityContext {
	context := program.containerSecurity(program.SecurityContext)
	if program.SecurityContext == nil {
		context.ReadOnlyRootFilesystem = new(true)
	}
	if program.LacksBind(context) {
		context.Capabilities.Add = append(context.Capabilities.Add, capabilityBind)
	}
	return context
}

// LacksBind reports whether kube-apiserver could not start under a context: its
// image gives the binary NET_BIND_SERVICE, without which it cannot be executed.
func (program *Program) LacksBind(context *corev1.SecurityContext) bool {
	if program.Component != v1alpha1.ComponentAPIServer || context == nil || context.Capabilities == nil {
		return false
	}
	c := context.Capabilities
	return slices.Contains(c.Drop, capabilityAll) && !slices.Contains(c.Add, capabilityBind)
}

// SidecarSecurity returns a new copy of the security context of a sidecar or an init
// container. The default leaves the root writable: nothing tells what it writes.
func (program *Program) SidecarSecurity(sidecar *corev1.Container) *corev1.SecurityContext {
	return program.containerSecurity(sidecar.SecurityContext)
}

func (program *Program) containerSecurity(given *corev1.SecurityContext) *corev1.SecurityContext {
	if given == nil {
		return &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false),
			Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{capabilityAll}},
		}
	}
	context := given.DeepCopy()
	// Our runAsNonRoot on the pod must not stop a container that asks for root.
	if program.PodSecurityContext == nil && context.RunAsNonRoot == nil && context.RunAsUser != nil && *context.RunAsUser == 0 {
		context.RunAsNonRoot = new(false)
	}
	return context
}

// RunsAs gives the user that a container is given, if any, and whether that must not be root. Either context may be nil.
func RunsAs(pod *corev1.PodSecurityContext, container *corev1.SecurityContext) (user *int64, nonRoot bool) {
	pod, container = cmp.Or(pod, &corev1.PodSecurityContext{}), cmp.Or(container, &corev1.SecurityContext{})
	must := cmp.Or(container.RunAsNonRoot, pod.RunAsNonRoot)
	return cmp.Or(container.RunAsUser, pod.RunAsUser), must != nil && *must
}

// RunsAsRoot reports whether a container does. The images name no user, and under runAsNonRoot the platform assigns one.
func RunsAsRoot(pod *corev1.PodSecurityContext, container *corev1.SecurityContext) bool {
	user, nonRoot := RunsAs(pod, container)
	return user == nil && !nonRoot || user != nil && *user == 0
}
