package plane

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// RunsAsRoot reports whether a container does, given that the images name no user. Either context may be nil.
func RunsAsRoot(pod *corev1.PodSecurityContext, container *corev1.SecurityContext) bool {
	pod, container = cmp.Or(pod, &corev1.PodSecurityContext{}), cmp.Or(container, &corev1.SecurityContext{})
	if user := cmp.Or(container.RunAsUser, pod.RunAsUser); user != nil {
		return *user == 0
	}
	// Under runAsNonRoot, the platform assigns a user.
	nonRoot := cmp.Or(container.RunAsNonRoot, pod.RunAsNonRoot)
	return nonRoot == nil || !*nonRoot
}

func (p *Plane) runsAsRoot(program *Program) bool {
	return RunsAsRoot(p.PodSecurity(program), program.Security())
}

// InheritsRoot reports whether etcd's claim holds data that root wrote, as the operator's etcd did.
func (p *Plane) InheritsRoot() bool {
	if p.Was == nil || p.Etcd.Local == nil || p.Etcd.Local.VolumeData.VolumeClaim == nil {
		return false
	}
	if was := p.Was.LocalEtcd; was != nil && was.Members > 0 {
		return was.AsRoot
	}
	return p.Was.Adopted
}

// keepRoot lets etcd go on reading data that root wrote. Our usual user could read it only through fsGroup,
// which the kubelet does not apply to every volume: not on kind, k3s or NFS. Nor can root change owners on every NFS.
func (p *Plane) keepRoot(program *Program) {
	own := program.SecurityContext
	choosesUser := program.PodSecurityContext != nil || own != nil && (own.RunAsUser != nil || own.RunAsNonRoot != nil)
	if program.Component != v1alpha1.ComponentEtcd || choosesUser || !p.InheritsRoot() {
		return
	}
	settings := *program.CommonSettings
	settings.PodSecurityContext = p.PodSecurity(program)
	settings.PodSecurityContext.RunAsNonRoot = nil
	settings.PodSecurityContext.RunAsUser, settings.PodSecurityContext.RunAsGroup = new(int64(0)), new(int64(0))
	if own == nil {
		// The volume, or files in it, may belong to another user, which the operator's etcd could ignore too.
		settings.SecurityContext = program.Security()
		settings.SecurityContext.Capabilities.Add = []corev1.Capability{"DAC_OVERRIDE"}
	}
	program.CommonSettings = &settings
}
