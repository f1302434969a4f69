package plane

import (
	"slices"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
)

// Ingress says who may reach one of a program's ports.
type Ingress struct {
	Port int32
	// From is empty if anyone may. It shares memory with the plane.
	From []networkingv1.NetworkPolicyPeer
}

// Ingresses lists the ports that spec.networkPolicy leaves open. Probes need
// none, since a pod's own node always gets in. manager is the controller that
// runs the plane, if there is one: it dials etcd's members and the API server.
func (p *Plane) Ingresses(program *Program, manager []networkingv1.NetworkPolicyPeer) (open []Ingress) {
	policy := p.Spec.NetworkPolicy
	for _, port := range program.Ports {
		switch {
		case port.Service != 0 && program.Component != v1alpha1.ComponentAPIServer:
			open = append(open, Ingress{Port: port.Number, From: p.clientsOf(program, port)})
		case port.Service != 0 && len(policy.APIServerFrom) == 0:
			open = append(open, Ingress{Port: port.Number})
		case port.Service != 0:
			open = append(open, Ingress{Port: port.Number, From: slices.Concat(p.clientsOf(program, port), policy.APIServerFrom)})
		// kube-controller-manager has one port, for its probes and its metrics.
		case len(policy.MetricsFrom) > 0 && (port.Name == metricsPort.Name || program.Component == v1alpha1.ComponentKubeControllerManager):
			for _, number := range program.listensOn(port) {
				open = append(open, Ingress{Port: number, From: policy.MetricsFrom})
			}
		}
	}
	if port, dialled := managerPorts[program.Component]; dialled && len(manager) > 0 {
		open = append(open, Ingress{Port: port, From: manager})
	}
	return open
}

var managerPorts = map[v1alpha1.Component]int32{v1alpha1.ComponentEtcd: etcdClientPort, v1alpha1.ComponentAPIServer: APIServerPort}

// clientsOf lists the plane's own pods that dial a port behind a Service. There is always one.
func (p *Plane) clientsOf(server *Program, port Port) (peers []networkingv1.NetworkPolicyPeer) {
	admit := func(labels map[string]string) {
		peers = append(peers, networkingv1.NetworkPolicyPeer{PodSelector: &metav1.LabelSelector{MatchLabels: labels}})
	}
	for _, c := range p.Enabled() { // Estimators are not among these, and dial only their members.
		if client := p.Program(c); dials(client, server, port) {
			admit(client.Selector)
		}
	}
	if server.Component == v1alpha1.ComponentEtcd && port.Number == etcdClientPort {
		admit(p.EtcdJobLabels())
	}
	return peers
}

func dials(client, server *Program, port Port) bool {
	switch server.Component {
	case v1alpha1.ComponentEtcd:
		_, stores := client.Flags.Get("etcd-servers")
		return client.Component == v1alpha1.ComponentEtcd || stores && port.Number == etcdClientPort
	case v1alpha1.ComponentAPIServer:
		return component.Find(client.Component).HasKubeconfig()
	case v1alpha1.ComponentSchedulerEstimator:
		return client.Component == v1alpha1.ComponentScheduler || client.Component == v1alpha1.ComponentDescheduler
	}
	return client.Component == v1alpha1.ComponentAPIServer
}

// listensOn follows a port that extraArgs have moved, added to or turned off.
func (program *Program) listensOn(port Port) (numbers []int32) {
	addresses, set := program.Flags.Get(port.Flag)
	if !set {
		return []int32{port.Number}
	}
	for address := range strings.SplitSeq(addresses, ",") {
		number, err := strconv.ParseUint(address[strings.LastIndexByte(address, ':')+1:], 10, 16)
		if err == nil && number != 0 && !slices.Contains(numbers, int32(number)) {
			numbers = append(numbers, int32(number))
		}
	}
	return numbers
}
