package plane

import (
	"net/netip"
	"strconv"
	"strings"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/naming"
)

// APIServerPort is the port of karmada-apiserver and of its Service.
const APIServerPort = 5443

func (p *Plane) apiServer() Program {
	settings := p.Spec.Components.KarmadaAPIServer
	return p.withEtcd(Program{
		Container: "kube-apiserver",
		Binary:    "kube-apiserver",
		Managed: pairs(
			"allow-privileged", "true",
			"authorization-mode", "Node,RBAC",
			"bind-address", anyAddress,
			"client-ca-file", fromTable,
			"disable-admission-plugins", "StorageObjectInUseProtection,ServiceAccount",
			"enable-admission-plugins", p.nodeRestriction(),
			"enable-bootstrap-token-auth", "true",
			// No pod runs in this cluster to use the Endpoints, and a reconciler makes
			// the server exit when its address and serviceSubnet differ in family.
			"endpoint-reconciler-type", "none",
			"feature-gates", flags.Gates(nil, settings.FeatureGates),
			"max-mutating-requests-inflight", "500",
			"max-requests-inflight", "1500",
			"proxy-client-cert-file", fromTable,
			"proxy-client-key-file", fromTable,
			"requestheader-allowed-names", "front-proxy-client",
			"requestheader-client-ca-file", fromTable,
			"requestheader-extra-headers-prefix", "X-Remote-Extra-",
			"requestheader-group-headers", "X-Remote-Group",
			"requestheader-username-headers", "X-Remote-User",
			"secure-port", "5443",
			// A name inside every token, not an address: it does not follow dnsDomain.
			"service-account-issuer", "https://kubernetes.default.svc.cluster.local",
			"service-account-key-file", fromTable,
			"service-account-signing-key-file", fromTable,
			"service-cluster-ip-range", p.ServiceSubnet(),
			ShutdownDelayFlag, leavingTime.String(),
			// Without it, open watches keep the server from stopping.
			"shutdown-send-retry-after", "true",
			"tls-cert-file", fromTable,
			"tls-min-version", "VersionTLS13",
			"tls-private-key-file", fromTable,
			"v", "2",
		),
		RootVolume: "apiserver-cert",
		Ports:      []Port{{Name: "http", Number: APIServerPort, Flag: "secure-port", Service: APIServerPort}},
		Liveness:   Probe{Port: APIServerPort, Path: livezWithoutEtcd, TLS: true},
		Readiness:  Probe{Port: APIServerPort, Path: "/readyz", TLS: true},
		Sidecars:   settings.SidecarContainers,
	})
}

// ServiceSubnet is the spec's serviceSubnet without spaces or host bits.
func (p *Plane) ServiceSubnet() string {
	subnets := strings.Split(*p.Spec.Components.KarmadaAPIServer.ServiceSubnet, ",")
	for i, text := range subnets {
		if subnet, err := netip.ParsePrefix(strings.TrimSpace(text)); err == nil {
			subnets[i] = subnet.Masked().String()
		}
	}
	return strings.Join(subnets, ",")
}

// ServiceURL is the API server's address inside the host cluster.
func (p *Plane) ServiceURL() string {
	return "https://" + naming.Host(p.Karmada, naming.Name(p.Karmada, v1alpha1.ComponentAPIServer)) + ":" + strconv.Itoa(APIServerPort)
}
