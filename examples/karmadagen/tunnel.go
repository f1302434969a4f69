package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/internal/health"
)

// tunnel is a kubectl port-forward to one pod. It only carries bytes: TLS runs through it
// from this process, so the keys stay in memory and the pod is verified as from inside the cluster.
type tunnel struct {
	address string
	close   func()
}

var forwarding = regexp.MustCompile(`^Forwarding from (127\.0\.0\.1:\d+) `)

func (k *kubectl) openTunnel(ctx context.Context, pod *corev1.Pod, port string) (*tunnel, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer time.AfterFunc(requestTimeout, cancel).Stop()
	var stderr strings.Builder
	cmd := k.command(ctx, "port-forward", "--namespace="+pod.Namespace, "--address=127.0.0.1", "pod/"+pod.Name, ":"+port)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		cancel()
		return nil, err
	}
	stop := func() {
		cancel()
		_ = cmd.Wait() // It was killed, or has failed and said why.
	}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if match := forwarding.FindStringSubmatch(lines.Text()); match != nil {
			// kubectl writes a line for each connection, and would block on a full pipe.
			go func() { _, _ = io.Copy(io.Discard, stdout) }()
			return &tunnel{address: match[1], close: stop}, nil
		}
	}
	stop()
	return nil, kubectlError(errors.New("no port was forwarded"), stderr.String())
}

// tunnels are those of one control plane, by the pods' UIDs.
type tunnels struct {
	host *kubectl
	open map[types.UID]*tunnel
}

func (t *tunnels) drop(uid types.UID) {
	t.open[uid].close()
	delete(t.open, uid)
}

// keepOnly closes the tunnels to all other pods.
func (t *tunnels) keepOnly(pods []corev1.Pod) {
	for uid := range t.open {
		if !slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.UID == uid }) {
			t.drop(uid)
		}
	}
}

// podServer is a server in a pod, and how to log in to it.
type podServer struct {
	tunnels *tunnels
	pod     *corev1.Pod
	port    string
	client  *http.Client
}

// reach connects only once a request is made.
func (t *tunnels) reach(pod *corev1.Pod, port string, login *tls.Config, timeout time.Duration) *podServer {
	// No proxy and no redirects: the credentials go to that pod and nowhere else.
	return &podServer{tunnels: t, pod: pod, port: port, client: &http.Client{
		Transport:     &http.Transport{TLSClientConfig: login, IdleConnTimeout: 5 * time.Second},
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// do gives a [health.Rejection] for any answer but a success.
func (s *podServer) do(ctx context.Context, r request) ([]byte, error) {
	status, body, err := s.exchange(ctx, r)
	if err == nil && status >= http.StatusMultipleChoices {
		return nil, health.Rejection{Status: status, Body: body}
	}
	return body, err
}

func (s *podServer) exchange(ctx context.Context, r request) (status int, _ []byte, err error) {
	through := s.tunnels.open[s.pod.UID]
	if through == nil {
		if through, err = s.tunnels.host.openTunnel(ctx, s.pod, s.port); err != nil {
			return 0, nil, err
		}
		s.tunnels.open[s.pod.UID] = through
	}
	outgoing, err := http.NewRequestWithContext(ctx, r.method, "https://"+through.address+r.path, bytes.NewReader(r.body))
	if err != nil {
		return 0, nil, err
	}
	outgoing.Header.Set("Content-Type", cmp.Or(r.contentType, "application/json"))
	response, err := s.client.Do(outgoing)
	if err != nil {
		// kubectl gives a forward up after one broken connection.
		s.tunnels.drop(s.pod.UID)
		return 0, nil, fmt.Errorf("the pod %s: %w", s.pod.Name, cmp.Or(errors.Unwrap(err), err))
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return response.StatusCode, body, err
}

// send carries a write out in a control plane's own API server, and returns its reply.
func (s *podServer) send(ctx context.Context, write karmadagen.Write) ([]byte, error) {
	r, err := requestFor(write)
	if err != nil {
		return nil, err
	}
	reply, err := s.do(ctx, r)
	// A server that has just started refuses much that it takes a moment later, but never calls it malformed.
	refused, _ := errors.AsType[health.Rejection](err)
	if refused.Status == http.StatusBadRequest || refused.Status == http.StatusUnprocessableEntity {
		return nil, final{err}
	}
	return reply, err
}
