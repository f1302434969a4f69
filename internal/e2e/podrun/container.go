//go:build linux

package podrun

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

const (
	firstBackOff    = 250 * time.Millisecond
	maxBackOff      = 2 * time.Second
	maxGraceSeconds = 10
	cannotStart     = "cannot start: "
	// maxTerminationMessage is how many bytes of a log the kubelet quotes.
	maxTerminationMessage = 2048
)

// role is the part that a container plays in its pod.
type role int

const (
	mainRole role = iota
	initRole
	sidecarRole // An init container with restartPolicy Always.
)

type container struct {
	pod  *Pod
	spec *corev1.Container
	role role

	// Guarded by cluster.mu.
	state     string
	starts    int
	health    health
	startedAt *metav1.Time                     // Nil unless it runs.
	exit      *corev1.ContainerStateTerminated // Of its last run.
	done      bool                             // It will not be restarted.
}

// runOnce runs the container to its end and says how that came, or returns nil if it cannot start.
func (ctr *container) runOnce(terminated, killed context.Context, networkNamespace *os.File) *corev1.ContainerStateTerminated {
	c := ctr.pod.cluster
	logged := len(ctr.logs())
	cmd, err := ctr.start(terminated, networkNamespace)
	if err != nil {
		c.locked(func() { ctr.state = cannotStart + err.Error() })
		return nil
	}
	startedAt := metav1.Now()
	c.locked(func() {
		ctr.state, ctr.startedAt = "running", &startedAt
		ctr.starts++
	})
	stopKiller := context.AfterFunc(killed, func() { _ = cmd.Process.Kill() })
	defer stopKiller()

	var probes sync.WaitGroup
	probing, stopProbes := context.WithCancel(terminated)
	probes.Go(func() { ctr.runProbes(probing) })
	_ = cmd.Wait() // ProcessState tells the outcome.
	stopProbes()
	probes.Wait()

	exit := &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: startedAt, FinishedAt: metav1.Now()}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		exit.Reason, exit.ExitCode = "Error", 128+int32(status.Signal())
	} else if status.ExitStatus() != 0 {
		exit.Reason, exit.ExitCode = "Error", int32(status.ExitStatus())
	}
	if exit.ExitCode != 0 && ctr.spec.TerminationMessagePolicy == corev1.TerminationMessageFallbackToLogsOnError {
		output := ctr.logs()[logged:]
		exit.Message = output[max(0, len(output)-maxTerminationMessage):]
	}
	c.locked(func() {
		ctr.state, ctr.health, ctr.startedAt, ctr.exit = "ended with "+cmd.ProcessState.String(), health{}, nil, exit
	})
	return exit
}

func (ctr *container) start(terminated context.Context, networkNamespace *os.File) (*exec.Cmd, error) {
	plan, err := ctr.plan()
	if err != nil {
		return nil, err
	}
	log, err := os.OpenFile(ctr.logPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	return ctr.launch(terminated, plan, networkNamespace, log, log)
}

// launch returns once the init step has become the container's program.
func (ctr *container) launch(terminated context.Context, plan *initPlan, network *os.File, stdout, stderr io.Writer) (*exec.Cmd, error) {
	encodedPlan, err := json.Marshal(plan)
	if err != nil {
		return nil, err
	}
	failureReader, failureWriter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = failureReader.Close() }()

	cmd := exec.CommandContext(terminated, selfExecutable)
	cmd.Args = []string{initName}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(encodedPlan), stdout, stderr
	cmd.ExtraFiles = []*os.File{network, failureWriter}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: unix.CLONE_NEWNS | unix.CLONE_NEWUTS | unix.CLONE_NEWPID,
		Setsid:     true,
	}
	cmd.Cancel = func() error { return cmd.Process.Signal(unix.SIGTERM) }
	grace := min(ptr.Deref(ctr.pod.template.Spec.TerminationGracePeriodSeconds, maxGraceSeconds), maxGraceSeconds)
	cmd.WaitDelay = max(time.Duration(grace)*time.Second, time.Millisecond) // Zero would wait for ever.
	err = cmd.Start()
	_ = failureWriter.Close()
	if err != nil {
		return nil, err
	}
	// A successful exec closes the pipe with nothing written.
	if failure, _ := io.ReadAll(failureReader); len(failure) > 0 {
		_ = cmd.Wait()
		return nil, errors.New(string(failure))
	}
	return cmd, nil
}

// plan is made anew for each start, since Secrets may have changed.
func (ctr *container) plan() (*initPlan, error) {
	p := ctr.pod
	p.cluster.mu.Lock()
	defer p.cluster.mu.Unlock()

	name := programName(ctr.spec)
	binary, err := p.cluster.findBinary(ctr.spec)
	if err != nil {
		return nil, err
	}
	variables, err := ctr.variables()
	if err != nil {
		return nil, err
	}
	security := ptr.Deref(ctr.spec.SecurityContext, corev1.SecurityContext{})
	privileges, err := resolvePrivileges(p.securityContext(), security)
	if err != nil {
		return nil, err
	}
	mounts, err := p.resolveMounts(ctr.spec.VolumeMounts, variables)
	if err != nil {
		return nil, err
	}
	program, files := path.Join(programDir, name), p.resolverFiles()
	hostFiles, hostVariables := p.inClusterConfig()
	maps.Copy(files, hostFiles)
	fileMounts, err := p.mountFiles(files)
	if err != nil {
		return nil, err
	}
	return &initPlan{
		Hostname:   p.Name,
		Program:    program,
		Args:       commandLine(ctr.spec, variables),
		Env:        environment(p.Name, hostVariables, variables),
		Privileges: privileges,
		Root: rootFilesystem{
			MountPoint: p.rootMountPoint(),
			Mounts:     slices.Concat(fileMounts, mounts, []bindMount{{Source: binary, Target: program, ReadOnly: true}}),
			ReadOnly:   ptr.Deref(security.ReadOnlyRootFilesystem, false),
		},
	}, nil
}

func (ctr *container) logPath() string {
	return filepath.Join(ctr.pod.dir, ctr.spec.Name+".log")
}

func (ctr *container) logs() string {
	text, _ := os.ReadFile(ctr.logPath()) // A container that never started has no log.
	return string(text)
}

func (ctr *container) status() string {
	status := fmt.Sprintf("%s: %s, %d restarts", ctr.spec.Name, ctr.state, max(0, ctr.starts-1))
	for _, failure := range []error{ctr.health.startupFailure, ctr.health.readinessFailure, ctr.health.livenessFailure} {
		if failure != nil {
			status += ", " + failure.Error()
		}
	}
	return status
}
