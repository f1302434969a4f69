//go:build linux

package podrun

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

const (
	firstBackOff    = 250 * time.Millisecond
	maxBackOff      = 2 * time.Second
	maxGraceSeconds = 10
)

type container struct {
	pod  *Pod
	spec *corev1.Container

	// Guarded by cluster.mu.
	state  string
	starts int
	health health
}

// keepRunning restarts the container until its pod is terminated.
func (ctr *container) keepRunning(terminated, killed context.Context, networkNamespace *os.File) {
	for backOff := firstBackOff; terminated.Err() == nil; backOff = min(2*backOff, maxBackOff) {
		outcome := ctr.runOnce(terminated, killed, networkNamespace)
		ctr.pod.cluster.locked(func() { ctr.state, ctr.health = outcome, health{} })
		sleep(terminated, backOff)
	}
}

// runOnce runs the container to its end and says how that came.
func (ctr *container) runOnce(terminated, killed context.Context, networkNamespace *os.File) string {
	cmd, err := ctr.start(terminated, networkNamespace)
	if err != nil {
		return "cannot start: " + err.Error()
	}
	ctr.pod.cluster.locked(func() {
		ctr.state = "running"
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
	return "ended with " + cmd.ProcessState.String()
}

// start returns once the init step has become the container's program.
func (ctr *container) start(terminated context.Context, networkNamespace *os.File) (*exec.Cmd, error) {
	plan, err := ctr.plan()
	if err != nil {
		return nil, err
	}
	encodedPlan, err := json.Marshal(plan)
	if err != nil {
		return nil, err
	}
	log, err := os.OpenFile(ctr.logPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	failureReader, failureWriter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = failureReader.Close() }()

	cmd := exec.CommandContext(terminated, selfExecutable)
	cmd.Args = []string{initName}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(encodedPlan), log, log
	cmd.ExtraFiles = []*os.File{networkNamespace, failureWriter}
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
	binary, err := p.cluster.findBinary(name)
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
	mounts, err := p.resolveMounts(ctr.spec.VolumeMounts)
	if err != nil {
		return nil, err
	}
	program := path.Join(programDir, name)
	return &initPlan{
		Hostname:   p.Name,
		Program:    program,
		Args:       commandLine(ctr.spec, variables),
		Env:        environment(p.Name, variables),
		Privileges: privileges,
		Root: rootFilesystem{
			MountPoint: p.rootMountPoint(),
			Files:      p.resolverFiles(),
			Mounts:     append(mounts, bindMount{Source: binary, Target: program, ReadOnly: true}),
			ReadOnly:   ptr.Deref(security.ReadOnlyRootFilesystem, false),
		},
	}, nil
}

// programName returns the name under which a container's binary is looked up.
func programName(spec *corev1.Container) string {
	if len(spec.Command) > 0 {
		return path.Base(spec.Command[0])
	}
	image, _, _ := strings.Cut(spec.Image, "@")
	name, _, _ := strings.Cut(path.Base(image), ":")
	return name
}

func (c *Cluster) findBinary(name string) (string, error) {
	if binary, ok := c.config.Binaries[name]; ok {
		if _, err := os.Stat(binary); err != nil {
			return "", fmt.Errorf("program %q: %w", name, err)
		}
		return filepath.Abs(binary)
	}
	if builtinPrograms[name] != nil {
		return os.Executable()
	}
	return "", fmt.Errorf("program %q is neither in Config.Binaries nor given to Main", name)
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
