package kubecheck

import (
	"math"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var sysctlName = regexp.MustCompile(`^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$`)

// PodSecurity checks a pod's security context.
func (c *Checker) PodSecurity(at *field.Path, s *corev1.PodSecurityContext) {
	c.Security(at, &corev1.SecurityContext{
		RunAsUser: s.RunAsUser, RunAsGroup: s.RunAsGroup,
		SeccompProfile: s.SeccompProfile, AppArmorProfile: s.AppArmorProfile, WindowsOptions: s.WindowsOptions,
	})
	optionalRange(c, at.Child("fsGroup"), s.FSGroup, 0, math.MaxInt32)
	for i, group := range s.SupplementalGroups {
		c.Range(at.Child("supplementalGroups").Index(i), group, 0, math.MaxInt32)
	}
	optionalOneOf(c, at.Child("fsGroupChangePolicy"), s.FSGroupChangePolicy, "OnRootMismatch", "Always")
	optionalOneOf(c, at.Child("supplementalGroupsPolicy"), s.SupplementalGroupsPolicy, "Merge", "Strict")
	// MountOption needs a feature gate, and is the default wherever that is on.
	optionalOneOf(c, at.Child("seLinuxChangePolicy"), s.SELinuxChangePolicy, "Recursive")
	seen := map[string]bool{}
	for i, sysctl := range s.Sysctls {
		at := at.Child("sysctls").Index(i).Child("name")
		if len(sysctl.Name) > 253 || !sysctlName.MatchString(sysctl.Name) {
			c.Add(field.Invalid(at, sysctl.Name, "must be a kernel parameter such as net.core.somaxconn"))
		}
		c.unique(at, sysctl.Name, seen)
	}
}

// Security checks a container's security context.
func (c *Checker) Security(at *field.Path, s *corev1.SecurityContext) {
	optionalRange(c, at.Child("runAsUser"), s.RunAsUser, 0, math.MaxInt32)
	optionalRange(c, at.Child("runAsGroup"), s.RunAsGroup, 0, math.MaxInt32)
	// Unmasked needs hostUsers: false, which a spec cannot set.
	optionalOneOf(c, at.Child("procMount"), s.ProcMount, corev1.DefaultProcMount)
	if p := s.SeccompProfile; p != nil {
		at := at.Child("seccompProfile")
		local := c.profile(at, string(p.Type), p.LocalhostProfile)
		if local {
			c.relativePath(at.Child("localhostProfile"), *p.LocalhostProfile)
		}
	}
	if p := s.AppArmorProfile; p != nil {
		at := at.Child("appArmorProfile")
		name := p.LocalhostProfile
		local := c.profile(at, string(p.Type), name)
		if local && (*name == "" || len(*name) > 4095 || strings.TrimSpace(*name) != *name) {
			c.Refuse(at.Child("localhostProfile"), "must be a profile's name, with no space around it")
		}
	}
	if w := s.WindowsOptions; w != nil && *w != (corev1.WindowsSecurityContextOptions{}) {
		c.Refuse(at.Child("windowsOptions"), "the control plane runs on Linux only: remove it")
	}
	if s.AllowPrivilegeEscalation != nil && !*s.AllowPrivilegeEscalation &&
		(privileged(s) || s.Capabilities != nil && slices.Contains(s.Capabilities.Add, "CAP_SYS_ADMIN")) {
		c.Refuse(at.Child("allowPrivilegeEscalation"), "cannot be false beside privileged or CAP_SYS_ADMIN")
	}
}

// profile reports whether there is a local profile's name left to check.
func (c *Checker) profile(at *field.Path, kind string, localhost *string) bool {
	OneOf(c, at.Child("type"), kind, "RuntimeDefault", "Localhost", "Unconfined")
	if (kind == "Localhost") != (localhost != nil) {
		c.Refuse(at.Child("localhostProfile"), "must be set with the type Localhost, and only then")
	}
	return localhost != nil
}

func privileged(s *corev1.SecurityContext) bool {
	return s != nil && s.Privileged != nil && *s.Privileged
}
