//go:build linux

package podrun

import (
	"context"
	"io"
	"net"
	"net/netip"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// proxy stands in for kube-proxy on one port of a Service.
type proxy struct {
	cluster  *Cluster
	service  *service
	listener *net.TCPListener

	// Guarded by cluster.mu.
	port corev1.ServicePort
	turn int
}

func (c *Cluster) startProxy(s *service, port int32) (*proxy, error) {
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(netip.AddrPortFrom(s.address, uint16(port))))
	if err != nil {
		return nil, err
	}
	p := &proxy{cluster: c, service: s, listener: listener}
	context.AfterFunc(c.ctx, p.stopListening)
	c.tasks.Go(func() {
		for {
			client, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			c.tasks.Go(func() { p.forward(client) })
		}
	})
	return p, nil
}

func (p *proxy) stopListening() { _ = p.listener.Close() }

// nextBackend takes the Service's pods in turn.
func (p *proxy) nextBackend() (address string, found bool) {
	p.cluster.mu.Lock()
	defer p.cluster.mu.Unlock()
	target := p.port.TargetPort
	if target == intstr.FromInt32(0) || target == intstr.FromString("") {
		target = intstr.FromInt32(p.port.Port)
	}
	var backends []string
	for _, pod := range p.cluster.endpoints(p.service) {
		for _, ctr := range pod.containers {
			if address, err := ctr.portAddress(target); err == nil {
				backends = append(backends, address)
				break
			}
		}
	}
	if len(backends) == 0 {
		return "", false
	}
	p.turn++
	return backends[p.turn%len(backends)], true
}

// forward dials from the client's own network, so that the backend and its filter see the true client.
func (p *proxy) forward(client *net.TCPConn) {
	address, found := p.nextBackend()
	if !found {
		reset(client)
		return
	}
	conn, err := p.cluster.dialerFor(client)(p.cluster.ctx, "tcp", address)
	if err != nil {
		reset(client)
		return
	}
	backend := conn.(*net.TCPConn)
	closeBoth := func() { _, _ = client.Close(), backend.Close() }
	defer closeBoth()
	stop := context.AfterFunc(p.cluster.ctx, closeBoth)
	defer stop()

	var directions sync.WaitGroup
	directions.Go(func() { relay(backend, client) })
	directions.Go(func() { relay(client, backend) })
	directions.Wait()
}

// relay copies one direction, and passes on how it ended.
func relay(to, from *net.TCPConn) {
	if _, err := io.Copy(to, from); err != nil {
		reset(to)
		return
	}
	_ = to.CloseWrite()
}

func reset(conn *net.TCPConn) {
	_ = conn.SetLinger(0)
	_ = conn.Close()
}
