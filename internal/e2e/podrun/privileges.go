//go:build linux

package podrun

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// defaultCapabilities are those that containerd grants. No others are emulated:
// they could reach outside the pod.
var defaultCapabilities = map[corev1.Capability]int{
	"AUDIT_WRITE":      unix.CAP_AUDIT_WRITE,
	"CHOWN":            unix.CAP_CHOWN,
	"DAC_OVERRIDE":     unix.CAP_DAC_OVERRIDE,
	"FOWNER":           unix.CAP_FOWNER,
	"FSETID":           unix.CAP_FSETID,
	"KILL":             unix.CAP_KILL,
	"MKNOD":            unix.CAP_MKNOD,
	"NET_BIND_SERVICE": unix.CAP_NET_BIND_SERVICE,
	"NET_RAW":          unix.CAP_NET_RAW,
	"SETFCAP":          unix.CAP_SETFCAP,
	"SETGID":           unix.CAP_SETGID,
	"SETPCAP":          unix.CAP_SETPCAP,
	"SETUID":           unix.CAP_SETUID,
	"SYS_CHROOT":       unix.CAP_SYS_CHROOT,
}

// secureBitNoRoot stops uid 0 from regaining capabilities at exec.
const secureBitNoRoot = 1

// privileges is the outcome of a pod's and a container's security contexts.
type privileges struct {
	UID, GID        int
	Groups          []int
	Capabilities    uint32 // A bit for each; the default ones are all below 32.
	NoNewPrivileges bool
}

func resolvePrivileges(pod corev1.PodSecurityContext, container corev1.SecurityContext) (privileges, error) {
	p := privileges{
		UID:             int(ptr.Deref(cmp.Or(container.RunAsUser, pod.RunAsUser), 0)),
		GID:             int(ptr.Deref(cmp.Or(container.RunAsGroup, pod.RunAsGroup), 0)),
		NoNewPrivileges: !ptr.Deref(container.AllowPrivilegeEscalation, true),
	}
	if p.UID == 0 && ptr.Deref(cmp.Or(container.RunAsNonRoot, pod.RunAsNonRoot), false) {
		return p, errors.New("runAsNonRoot is set and the container would run as root")
	}
	p.Groups = []int{p.GID}
	if pod.FSGroup != nil {
		p.Groups = append(p.Groups, int(*pod.FSGroup))
	}
	for _, group := range pod.SupplementalGroups {
		p.Groups = append(p.Groups, int(group))
	}
	slices.Sort(p.Groups)
	p.Groups = slices.Compact(p.Groups)

	changes := ptr.Deref(container.Capabilities, corev1.Capabilities{})
	for name, bit := range defaultCapabilities {
		granted := !slices.Contains(changes.Drop, "ALL") || slices.Contains(changes.Add, name)
		if granted && !slices.Contains(changes.Drop, name) {
			p.Capabilities |= 1 << bit
		}
	}
	return p, nil
}

func checkCapabilities(container *corev1.Container) error {
	if container.SecurityContext == nil || container.SecurityContext.Capabilities == nil {
		return nil
	}
	for _, name := range container.SecurityContext.Capabilities.Add {
		if _, ok := defaultCapabilities[name]; !ok {
			return fmt.Errorf("not emulated: adding capability %s", name)
		}
	}
	return nil
}

// assume applies the privileges to the calling thread as runc does. The
// capabilities are held up to the exec, where a user other than root loses all
// that the binary itself is not marked with.
func (p privileges) assume() error {
	for bit := range 64 {
		if uint64(p.Capabilities)&(1<<bit) != 0 {
			continue
		}
		// EINVAL means that the kernel has no such capability.
		if err := unix.Prctl(unix.PR_CAPBSET_DROP, uintptr(bit), 0, 0, 0); err != nil && !errors.Is(err, unix.EINVAL) {
			return fmt.Errorf("drop capability %d: %w", bit, err)
		}
	}
	if err := p.switchUser(); err != nil {
		return fmt.Errorf("become user %d: %w", p.UID, err)
	}
	sets := [2]unix.CapUserData{{Effective: p.Capabilities, Permitted: p.Capabilities}}
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0]); err != nil {
		return fmt.Errorf("set capabilities: %w", err)
	}
	if p.NoNewPrivileges {
		if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
			return fmt.Errorf("set no_new_privs: %w", err)
		}
	}
	return nil
}

func (p privileges) switchUser() error {
	switch {
	case EnforcesOwnership():
		return errors.Join(
			unix.Prctl(unix.PR_SET_KEEPCAPS, 1, 0, 0, 0),
			syscall.Setgroups(p.Groups),
			syscall.Setgid(p.GID),
			syscall.Setuid(p.UID),
		)
	case p.UID != 0:
		// Only uid 0 is mapped, so keep it but take away its meaning.
		return unix.Prctl(unix.PR_SET_SECUREBITS, secureBitNoRoot, 0, 0, 0)
	default:
		return nil
	}
}
