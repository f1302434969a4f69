//go:build linux

package podrun

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
)

// run takes the pod from its creation to its removal.
func (p *Pod) run(terminated, killed context.Context) {
	c := p.cluster
	result := corev1.PodFailed
	link, err := c.network.attach(p.address)
	if err != nil {
		c.t.Errorf("podrun: pod %s/%s: %v", p.Namespace, p.Name, err)
	} else {
		c.locked(func() { p.link = link })
		if p.waitForSandbox(terminated) && p.runContainers(terminated, killed, link.namespace) {
			result = corev1.PodSucceeded
		}
	}
	if p.workload.fixed.Kind == "Job" {
		c.locked(func() { p.result = result })
	}
	close(p.exited)

	select {
	case <-p.release:
	case <-c.ctx.Done():
	}
	c.locked(func() { p.link = nil })
	if link != nil {
		if err := link.close(); err != nil {
			c.t.Errorf("podrun: pod %s/%s: %v", p.Namespace, p.Name, err)
		}
	}
	c.locked(func() { delete(p.workload.pods, p.ordinal) })
	_ = os.RemoveAll(p.volumesDir()) // Only saves space; the test's clean-up removes the rest.
	close(p.gone)
}

// waitForSandbox waits for all that must be there before the first container starts.
func (p *Pod) waitForSandbox(ctx context.Context) bool {
	for {
		p.cluster.mu.Lock()
		err := p.setUpSandbox()
		p.pending = err
		p.cluster.mu.Unlock()
		if err == nil {
			return true
		}
		if !sleep(ctx, pollInterval) {
			return false
		}
	}
}

func (p *Pod) setUpSandbox() error {
	if p.workload.followed && p.hostUID == "" {
		return errors.Join(errors.New("not yet created on the host"), p.hostRefusal)
	}
	if err := p.setUpVolumes(); err != nil {
		return err
	}
	// The pod's own filter must be in place, and its peers' must let it in.
	p.cluster.enforcePolicies()
	return nil
}

// runContainers reports whether all but the sidecars ended with success.
func (p *Pod) runContainers(terminated, killed context.Context, networkNamespace *os.File) bool {
	var running sync.WaitGroup
	var failed atomic.Bool
	for _, ctr := range p.containers {
		switch ctr.role {
		case initRole:
			if !ctr.keepRunning(terminated, killed, networkNamespace) {
				return false
			}
		case sidecarRole:
			// Sidecars outlive the other containers, and stop in reverse order.
			needed, stop := context.WithCancel(killed)
			var sidecar sync.WaitGroup
			sidecar.Go(func() { ctr.keepRunning(needed, killed, networkNamespace) })
			defer sidecar.Wait()
			defer stop()
			if !ctr.waitUntilStarted(terminated) {
				return false
			}
		case mainRole:
			running.Go(func() {
				if !ctr.keepRunning(terminated, killed, networkNamespace) {
					failed.Store(true)
				}
			})
		}
	}
	running.Wait()
	return !failed.Load()
}

func (ctr *container) waitUntilStarted(ctx context.Context) (started bool) {
	for !started && sleep(ctx, pollInterval) {
		ctr.pod.cluster.locked(func() { started = ctr.health.started })
	}
	return started
}

// keepRunning restarts the container for as long as its policy asks, and reports whether it ended with success.
func (ctr *container) keepRunning(terminated, killed context.Context, networkNamespace *os.File) bool {
	c := ctr.pod.cluster
	defer c.locked(func() { ctr.done = true })
	for backOff := firstBackOff; terminated.Err() == nil; backOff = min(2*backOff, maxBackOff) {
		exit := ctr.runOnce(terminated, killed, networkNamespace)
		if exit != nil && !ctr.restartsAfter(exit.ExitCode) {
			return exit.ExitCode == 0
		}
		sleep(terminated, backOff)
	}
	return false
}

func (ctr *container) restartsAfter(exitCode int32) bool {
	switch policy := ctr.pod.spec.RestartPolicy; {
	case ctr.role == sidecarRole:
		return true
	case policy == corev1.RestartPolicyNever:
		return false
	case policy == corev1.RestartPolicyOnFailure, ctr.role == initRole:
		return exitCode != 0
	}
	return true
}
