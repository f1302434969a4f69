//go:build linux

package podrun

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
)

type service struct {
	key     types.NamespacedName
	spec    corev1.ServiceSpec
	address netip.Addr       // Zero if the Service is headless.
	proxies map[int32]*proxy // By Service port.
}

func (s *service) headless() bool { return !s.address.IsValid() }

func (c *Cluster) storeService(object *corev1.Service) error {
	if err := checkFields(&object.Spec, serviceFields); err != nil {
		return err
	}
	headless := object.Spec.ClusterIP == corev1.ClusterIPNone
	s := c.services[keyOf(object)]
	if s == nil {
		s = &service{key: keyOf(object), proxies: map[int32]*proxy{}}
		if !headless {
			var err error
			if s.address, err = c.network.addServiceAddress(); err != nil {
				return fmt.Errorf("add the cluster address: %w", err)
			}
		}
		c.services[s.key] = s
	}
	if headless != s.headless() {
		return errors.New("clusterIP is immutable")
	}
	s.spec = object.Spec
	if headless {
		return nil
	}
	return c.syncProxies(s)
}

func (c *Cluster) removeService(key types.NamespacedName) {
	if s := c.services[key]; s != nil {
		for _, p := range s.proxies {
			p.stopListening()
		}
		delete(c.services, key)
	}
}

// syncProxies leaves the listeners of unchanged ports, and all connections, alone.
func (c *Cluster) syncProxies(s *service) error {
	for number, p := range s.proxies {
		if !slices.ContainsFunc(s.spec.Ports, func(port corev1.ServicePort) bool { return port.Port == number }) {
			p.stopListening()
			delete(s.proxies, number)
		}
	}
	for _, port := range s.spec.Ports {
		if s.proxies[port.Port] == nil {
			p, err := c.startProxy(s, port.Port)
			if err != nil {
				return err
			}
			s.proxies[port.Port] = p
		}
		s.proxies[port.Port].port = port
	}
	return nil
}

// endpoints returns the pods that a Service publishes.
func (c *Cluster) endpoints(s *service) []*Pod {
	if len(s.spec.Selector) == 0 {
		return nil
	}
	selector := labels.SelectorFromSet(s.spec.Selector)
	return slices.DeleteFunc(c.livePods(), func(p *Pod) bool {
		selected := p.Namespace == s.key.Namespace && selector.Matches(p.labels)
		// A pod that waits for its volumes has no address yet in Kubernetes.
		published := p.ready() || s.spec.PublishNotReadyAddresses && p.volumes != nil && p.result == ""
		return !selected || !published
	})
}
