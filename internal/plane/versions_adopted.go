package plane

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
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
