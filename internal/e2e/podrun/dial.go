//go:build linux

package podrun

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"slices"

	"github.com/miekg/dns"
	"golang.org/x/sys/unix"
)

// DialContext connects from the node to an IP address, to localhost, or to a
// cluster name in any of the forms name.ns, name.ns.svc and name.ns.svc.domain.
// A gRPC target needs the passthrough scheme for its name to get here.
func (c *Cluster) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	return c.dialName(ctx, network, address, new(net.Dialer).DialContext)
}

// DialContext is like [Cluster.DialContext], but connects from the pod, so NetworkPolicies apply.
func (p *Pod) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	return p.cluster.dialName(ctx, network, address, p.dialAddress)
}

type dialFunc func(ctx context.Context, network, address string) (net.Conn, error)

func (c *Cluster) dialName(ctx context.Context, network, address string, dial dialFunc) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	if _, err := netip.ParseAddr(host); err == nil || host == "localhost" {
		return dial(ctx, network, address)
	}
	var candidates []string
	for _, suffix := range []string{"", "." + c.config.Domain, ".svc." + c.config.Domain} {
		candidates = append(candidates, dns.CanonicalName(host+suffix))
	}
	var failures []error
	for _, r := range c.records() {
		if slices.Contains(candidates, r.name) {
			conn, err := dial(ctx, network, net.JoinHostPort(r.address.String(), port))
			if err == nil {
				return conn, nil
			}
			failures = append(failures, err)
		}
	}
	if len(failures) == 0 {
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	return nil, errors.Join(failures...)
}

// dialAddress makes its socket in the pod's network namespace, where the socket then stays.
func (p *Pod) dialAddress(ctx context.Context, network, address string) (conn net.Conn, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		// Never unlocked, so the thread ends with the goroutine and runs nothing else in there.
		runtime.LockOSThread()
		p.cluster.locked(func() {
			if p.link == nil {
				err = fmt.Errorf("pod %s has no network", p.Name)
			} else {
				err = unix.Setns(int(p.link.namespace.Fd()), unix.CLONE_NEWNET)
			}
		})
		if err == nil {
			// A fallback to another address family would dial on another thread.
			conn, err = (&net.Dialer{FallbackDelay: -1}).DialContext(ctx, network, address)
		}
	}()
	<-done
	return conn, err
}

// dialerFor dials from the pod behind a connection, or from the node if there is none.
func (c *Cluster) dialerFor(client net.Conn) dialFunc {
	address := client.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range c.livePods() {
		if p.address == address {
			return p.dialAddress
		}
	}
	return new(net.Dialer).DialContext
}
