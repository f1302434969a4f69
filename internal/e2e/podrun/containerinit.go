//go:build linux

package podrun

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

const (
	// initName is argv[0] of the test binary when it sets up a container.
	initName = "podrun-container-init"
	// programDir holds the container's binary, out of the way of its volumes.
	programDir = "/.podrun"

	networkNamespaceFD = 3
	failureFD          = 4
)

// initPlan is what the init step reads from standard input.
type initPlan struct {
	Hostname   string
	Root       rootFilesystem
	Privileges privileges
	Program    string
	Args       []string
	Env        []string
}

// runContainerInit replaces this process with the container's program, or
// reports why it cannot and exits.
func runContainerInit() {
	// The network namespace and capabilities belong to a thread, and exec
	// keeps those of the thread that calls it.
	runtime.LockOSThread()
	unix.CloseOnExec(networkNamespaceFD)
	unix.CloseOnExec(failureFD)
	err := execProgram()
	_, _ = unix.Write(failureFD, []byte(err.Error()))
	os.Exit(128)
}

// execProgram returns only on failure.
func execProgram() error {
	var plan initPlan
	if err := json.NewDecoder(os.Stdin).Decode(&plan); err != nil {
		return fmt.Errorf("read the plan: %w", err)
	}
	unix.Umask(0o022)
	if err := unix.Setns(networkNamespaceFD, unix.CLONE_NEWNET); err != nil {
		return fmt.Errorf("join the pod's network: %w", err)
	}
	// The kubelet cuts a host name to the length of a DNS label.
	if err := unix.Sethostname([]byte(plan.Hostname[:min(len(plan.Hostname), 63)])); err != nil {
		return fmt.Errorf("set the host name: %w", err)
	}
	if err := plan.Root.enter(); err != nil {
		return err
	}
	if err := plan.Privileges.assume(); err != nil {
		return err
	}
	return fmt.Errorf("exec %s: %w", plan.Args[0], unix.Exec(plan.Program, plan.Args, plan.Env))
}
