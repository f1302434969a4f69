//go:build linux

package podrun

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// The permissions that fsGroup adds, by kind of volume.
const (
	groupReadOnly  fs.FileMode = 0o440
	groupReadWrite fs.FileMode = 0o660
)

// grantToGroup applies a pod's fsGroup, if any, to a tree as the kubelet does.
func grantToGroup(root string, fsGroup *int64, access fs.FileMode) error {
	if fsGroup == nil {
		return nil
	}
	return filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil // Another pod on the same claim has removed it.
		}
		if err != nil || info.Mode()&fs.ModeSymlink != 0 {
			return err
		}
		if EnforcesOwnership() {
			if err := os.Chown(path, -1, int(*fsGroup)); err != nil {
				return err
			}
		}
		mode := info.Mode() | access
		if info.IsDir() {
			mode |= fs.ModeSetgid | 0o110
		}
		return os.Chmod(path, mode)
	})
}

// grantedToGroup is the test behind fsGroupChangePolicy OnRootMismatch.
func grantedToGroup(dir string, fsGroup *int64) bool {
	const wanted = unix.S_ISGID | 0o770
	var stat unix.Stat_t
	return fsGroup != nil && unix.Stat(dir, &stat) == nil && int64(stat.Gid) == *fsGroup && stat.Mode&wanted == wanted
}
