//go:build linux

package podrun

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path"
	"runtime"
	"syscall"
	"testing"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

// nodeVariable marks the copy of the test binary that runs the tests. Its value
// says which uids that copy can use.
const (
	nodeVariable = "PODRUN_NODE"
	allUIDs      = "all-uids"
	oneUID       = "one-uid"
)

const selfExecutable = "/proc/self/exe"

// builtinPrograms holds the programs given to Main.
var builtinPrograms map[string]func()

// Main runs the tests in private namespaces and exits with their code. They can
// listen on any address there, cannot reach the outside network, and leave no
// process behind.
//
// programs names the pod programs that the test binary itself plays. Each finds
// its arguments in os.Args, and exits with 0 by returning.
//
// Call Main first in TestMain: the binary is executed again for every
// container, and whatever precedes the call runs each time.
func Main(m *testing.M, programs map[string]func()) {
	builtinPrograms = programs
	executable, _ := os.Executable() // Without /proc, launchNode reports the failure.
	switch {
	case os.Args[0] == initName:
		runContainerInit()
	case path.Dir(executable) == programDir:
		programs[path.Base(executable)]()
		os.Exit(0)
	case os.Getenv(nodeVariable) != "":
		if err := setUpNode(); err != nil {
			fmt.Fprintln(os.Stderr, "podrun:", err)
			os.Exit(1)
		}
		os.Exit(m.Run())
	default:
		err := launchNode()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
			os.Exit(exit.ExitCode())
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "podrun:", err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// EnforcesOwnership reports whether containers really run as their runAsUser,
// which needs root. Tests of file ownership should skip when it is false.
func EnforcesOwnership() bool {
	return os.Getenv(nodeVariable) == allUIDs
}

// launchNode runs this binary again as process 1 of new namespaces.
func launchNode() error {
	// Pdeathsig fires when the starting thread ends, so keep that thread.
	runtime.LockOSThread()

	cmd := exec.Command(selfExecutable)
	cmd.Args = os.Args
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: unix.CLONE_NEWNET | unix.CLONE_NEWNS | unix.CLONE_NEWPID,
		Pdeathsig:  unix.SIGKILL,
	}
	uids := allUIDs
	if os.Geteuid() != 0 {
		uids = oneUID
		cmd.SysProcAttr.Cloneflags |= unix.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	cmd.Env = append(os.Environ(), nodeVariable+"="+uids)

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGINT, unix.SIGTERM, unix.SIGQUIT)
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("create namespaces (needs root or unprivileged user namespaces): %w", err)
	}
	go func() {
		for s := range signals {
			_ = cmd.Process.Signal(s) // It fails only if the tests have ended.
		}
	}()
	return cmd.Wait()
}

func setUpNode() error {
	// A copy of the binary started by a test inherits the finished node.
	if os.Getpid() != 1 {
		return nil
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("make mounts private: %w", err)
	}
	// The inherited /proc describes the outer PID namespace.
	if err := mountProc("/proc"); err != nil {
		return err
	}
	return bringUpLoopback(&netlink.Handle{})
}
