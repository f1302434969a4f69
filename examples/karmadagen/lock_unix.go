//go:build linux || darwin || freebsd

package main

import (
	"os"
	"syscall"
)

// lock waits for other runs that write to the folder. The lock ends with the file, or with the process.
func lock(folder *os.File) {
	_ = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX) // Some network file systems cannot lock a folder.
}
