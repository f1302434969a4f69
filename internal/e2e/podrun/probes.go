//go:build linux

package podrun

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const (
	probeInterval = 200 * time.Millisecond
	probeTimeout  = 5 * time.Second
	// One slow answer on a busy machine must not take a pod out of its Services.
	readinessFailureThreshold = 3
)

// Like the kubelet's, this client verifies no certificate and uses no proxy.
var probeClient = &http.Client{Transport: &http.Transport{
	TLSClientConfig:   &tls.Config{InsecureSkipVerify: true},
	DisableKeepAlives: true,
}}

// health is what the probes have found since the container last started.
type health struct {
	started bool // The startup probe has passed.
	ready   bool
	live    bool // The startup and liveness probes have each passed once.

	startupFailure, livenessFailure, readinessFailure error
}

// runProbes keeps ctr.health up to date until ctx ends.
func (ctr *container) runProbes(ctx context.Context) {
	if !ctr.awaitProbe(ctx, "startup", ctr.spec.StartupProbe, &ctr.health.startupFailure) {
		return
	}
	ctr.pod.cluster.locked(func() { ctr.health.started = true })
	var liveness sync.WaitGroup
	defer liveness.Wait()
	liveness.Go(func() {
		live := ctr.awaitProbe(ctx, "liveness", ctr.spec.LivenessProbe, &ctr.health.livenessFailure)
		ctr.pod.cluster.locked(func() { ctr.health.live = live })
	})
	for failures := 0; ctx.Err() == nil; sleep(ctx, probeInterval) {
		err := ctr.probe(ctx, "readiness", ctr.spec.ReadinessProbe)
		if failures++; err == nil {
			failures = 0
		}
		ctr.pod.cluster.locked(func() {
			ctr.health.readinessFailure = err
			ctr.health.ready = err == nil || ctr.health.ready && failures < readinessFailureThreshold
		})
	}
}

// awaitProbe repeats a probe until it passes, and reports whether it did.
func (ctr *container) awaitProbe(ctx context.Context, kind string, probe *corev1.Probe, lastFailure *error) bool {
	for ; ctx.Err() == nil; sleep(ctx, probeInterval) {
		err := ctr.probe(ctx, kind, probe)
		ctr.pod.cluster.locked(func() { *lastFailure = err })
		if err == nil {
			return true
		}
	}
	return false
}

// probe runs a probe once. An absent probe passes.
func (ctr *container) probe(ctx context.Context, kind string, probe *corev1.Probe) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	var err error
	switch {
	case probe == nil:
	case probe.HTTPGet != nil:
		err = ctr.probeHTTP(ctx, probe.HTTPGet)
	case probe.TCPSocket != nil:
		err = ctr.probeTCP(ctx, probe.TCPSocket)
	default:
		err = errors.New("no handler")
	}
	if err != nil {
		return fmt.Errorf("%s probe: %w", kind, err)
	}
	return nil
}

func (ctr *container) probeHTTP(ctx context.Context, action *corev1.HTTPGetAction) error {
	address, err := ctr.portAddress(action.Port)
	if err != nil {
		return err
	}
	scheme := "http"
	if action.Scheme == corev1.URISchemeHTTPS {
		scheme = "https"
	}
	url := scheme + "://" + address + "/" + strings.TrimPrefix(action.Path, "/")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := probeClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 2048)) // Only for the message.
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s answered %s: %q", url, response.Status, body)
	}
	return nil
}

func (ctr *container) probeTCP(ctx context.Context, action *corev1.TCPSocketAction) error {
	address, err := ctr.portAddress(action.Port)
	if err != nil {
		return err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	return conn.Close()
}

// portAddress returns the host:port of a numeric or named port.
func (ctr *container) portAddress(port intstr.IntOrString) (string, error) {
	if port.Type == intstr.Int {
		return net.JoinHostPort(ctr.pod.IP, port.String()), nil
	}
	for _, declared := range ctr.spec.Ports {
		if declared.Name == port.StrVal {
			return net.JoinHostPort(ctr.pod.IP, strconv.Itoa(int(declared.ContainerPort))), nil
		}
	}
	return "", fmt.Errorf("no port named %q", port.StrVal)
}
