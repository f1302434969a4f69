package plane

import (
	"fmt"
	"net/url"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// IsUsualNodePort reports whether a port is in the range that a host cluster has unless it was widened.
func IsUsualNodePort(port int) bool { return port >= 30000 && port <= 32767 }

// CheckNodePort warns if the outside address dials a node port that is not the API server's.
func (p *Plane) CheckNodePort() (warnings []string) {
	server := p.Spec.Components.KarmadaAPIServer
	address, err := url.Parse(p.Server())
	if err != nil || server.ServiceType != corev1.ServiceTypeNodePort || server.NodePort == nil || *server.NodePort == 0 {
		return nil
	}
	// Any other port may be that of a proxy in front of the nodes.
	if port, _ := strconv.Atoi(address.Port()); !IsUsualNodePort(port) || port == int(*server.NodePort) {
		return nil
	}
	return []string{fmt.Sprintf("%s: is %d, so the outside address %s does not reach the API server: make the two agree",
		v1alpha1.ComponentAPIServer.Path().Child("nodePort"), *server.NodePort, p.Server())}
}
