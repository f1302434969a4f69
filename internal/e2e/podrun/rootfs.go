//go:build linux

package podrun

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

var (
	// The host's libraries let dynamically linked binaries run.
	libraryDirs = []string{"/lib", "/lib64", "/usr/lib", "/usr/lib64"}
	devices     = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}
	deviceLinks = map[string]string{
		"/dev/fd":     "/proc/self/fd",
		"/dev/stdin":  "/proc/self/fd/0",
		"/dev/stdout": "/proc/self/fd/1",
		"/dev/stderr": "/proc/self/fd/2",
	}
)

// rootFilesystem describes what a container sees.
type rootFilesystem struct {
	MountPoint string // A directory to build the root in.
	Mounts     []bindMount
	ReadOnly   bool
}

type bindMount struct {
	Source   string
	Target   string
	ReadOnly bool
}

// enter builds the root in the caller's private mount namespace and moves there.
func (r rootFilesystem) enter() error {
	root := r.MountPoint
	if err := unix.Mount("tmpfs", root, "tmpfs", 0, "mode=0755"); err != nil {
		return fmt.Errorf("mount the root: %w", err)
	}
	if err := r.addBaseImage(); err != nil {
		return err
	}

	// Parents go first, and stay writable until the mount points of the volumes
	// nested in them exist.
	slices.SortStableFunc(r.Mounts, func(a, b bindMount) int {
		return cmp.Compare(filepath.Clean(a.Target), filepath.Clean(b.Target))
	})
	var readOnly []string
	for _, m := range r.Mounts {
		target := filepath.Join(root, m.Target)
		if err := bind(m.Source, target); err != nil {
			return err
		}
		if m.ReadOnly {
			readOnly = append(readOnly, target)
		}
	}
	if r.ReadOnly {
		readOnly = append(readOnly, root)
	}
	for _, target := range readOnly {
		if err := makeReadOnly(target, 0); err != nil {
			return err
		}
	}

	// Pivoting onto "." stacks the old root on the new, so it needs no directory.
	if err := os.Chdir(root); err != nil {
		return err
	}
	if err := unix.PivotRoot(".", "."); err != nil {
		return fmt.Errorf("pivot the root: %w", err)
	}
	if err := unix.Unmount(".", unix.MNT_DETACH); err != nil {
		return fmt.Errorf("detach the host's root: %w", err)
	}
	return os.Chdir("/")
}

// addBaseImage adds what an image and the container runtime would provide.
func (r rootFilesystem) addBaseImage() error {
	root := r.MountPoint
	for dir, mode := range map[string]fs.FileMode{"/dev": 0o755, "/etc": 0o755, "/proc": 0o755, "/tmp": 0o777 | fs.ModeSticky} {
		if err := makeDir(root+dir, mode); err != nil {
			return err
		}
	}
	for _, dir := range libraryDirs {
		if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := bind(dir, root+dir); err != nil {
			return err
		}
		// At once, or a volume's mount point could be created on the host.
		if err := makeReadOnly(root+dir, unix.AT_RECURSIVE); err != nil {
			return err
		}
	}
	for _, device := range devices {
		if err := bind(device, root+device); err != nil {
			return err
		}
	}
	for link, target := range deviceLinks {
		if err := os.Symlink(target, root+link); err != nil {
			return err
		}
	}
	return mountProc(root + "/proc")
}

// bind mounts a file or directory on target, which it creates if need be.
func bind(source, target string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	if info.IsDir() {
		err = os.MkdirAll(target, 0o755)
	} else if _, err = os.Stat(target); err != nil {
		err = errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.WriteFile(target, nil, 0o644))
	}
	if err != nil {
		return err
	}
	if err := unix.Mount(source, target, "", unix.MS_BIND|unix.MS_REC, ""); err != nil {
		return fmt.Errorf("mount %s on %s: %w", source, target, err)
	}
	return nil
}

// makeReadOnly uses mount_setattr because a remount would have to repeat the
// flags that a user namespace may not clear.
func makeReadOnly(target string, flags uint) error {
	if err := unix.MountSetattr(unix.AT_FDCWD, target, flags, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}); err != nil {
		return fmt.Errorf("make %s read-only: %w", target, err)
	}
	return nil
}

func mountProc(target string) error {
	if err := unix.Mount("proc", target, "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return fmt.Errorf("mount %s: %w", target, err)
	}
	return nil
}
