//go:build linux

package e2e

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/karmadagen/karmadagen/internal/kubeconfig"
)

const (
	gatewayNamespace = "karmadagen-tests"
	// testpodImage has the program in ./testpod, and a shell.
	testpodImage = "registry.example.com/testpod:v1"
)

// hostCluster is the cluster that KUBECONFIG names.
type hostCluster struct {
	admin kubeconfig.Config
	// gateway is the address of the proxy of testdata/gateway.yaml.
	gateway string
	domain  string
}

var shared struct {
	once sync.Once
	host *hostCluster
}

// theHost sets the gateway up for the first test that asks.
func theHost(t *testing.T) *hostCluster {
	t.Helper()
	shared.once.Do(func() {
		// The default kubeconfig may be that of a cluster which matters.
		if os.Getenv("KUBECONFIG") == "" {
			t.Fatal("set KUBECONFIG to a cluster that the tests may use up, or run them with .ci/e2e")
		}
		kubectl := func(args ...string) string {
			return execute(nil, binary(t, "kubectl"), append([]string{"-n", gatewayNamespace}, args...)...).must(t)
		}
		kubectl("apply", "-f", "testdata/gateway.yaml")
		kubectl("rollout", "status", "--timeout=5m", "deployment/gateway")
		resolver := kubectl("exec", "deployment/gateway", "--", "cat", "/etc/resolv.conf")
		host := &hostCluster{
			admin: kubeconfig.Parse([]byte(kubectl("config", "view", "--minify", "--flatten"))),
			gateway: net.JoinHostPort(kubectl("get", "pods", "-o=jsonpath={.items[0].status.hostIP}"),
				kubectl("get", "service", "gateway", "-o=jsonpath={.spec.ports[0].nodePort}")),
			domain: regexp.MustCompile(` svc\.(\S+)`).FindStringSubmatch(resolver)[1],
		}
		eventually(t, "the gateway", func() error { return knock(host.dial(t.Context(), "tcp", "kubernetes.default.svc:443")) })
		shared.host = host
	})
	if shared.host == nil {
		t.Fatal("the cluster could not be set up: the first test to fail says why")
	}
	return shared.host
}

// dial connects as the gateway's pod, which also looks the name up.
func (h *hostCluster) dial(ctx context.Context, _, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", h.gateway)
	if err != nil {
		return nil, err
	}
	_ = conn.SetDeadline(time.Now().Add(requestTimeout))
	_, _ = fmt.Fprintf(conn, "CONNECT %s HTTP/1.1\r\nHost: %[1]s\r\n\r\n", address) // The read below fails too.
	// No server here speaks first, so the buffer takes nothing of what follows.
	response, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // The body is the tunnel.
	if err == nil && response.StatusCode != http.StatusOK {
		why, _ := io.ReadAll(response.Body)
		err = fmt.Errorf("the gateway says: %s", why)
	}
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("connecting to %s: %w", address, err)
	}
	return conn, conn.SetDeadline(time.Time{})
}

// execute runs a program whose HTTPS requests go through the gateway.
func (h *hostCluster) execute(stdin []byte, program string, args ...string) outcome {
	return execute(stdin, "env", append([]string{"HTTPS_PROXY=http://" + h.gateway, "NO_PROXY=", "no_proxy=", program}, args...)...)
}

func knock(conn net.Conn, err error) error {
	if err != nil {
		return err
	}
	return conn.Close()
}
