package plane

import (
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/naming"
)

// APIServerPort is the port of karmada-apiserver and of its Service.
const APIServerPort = 5443

// securePort stands behind a Service's 443, which a non-root user cannot bind.
var securePort = Port{Name: "https", Number: 8443, Flag: "secure-port", Service: 443}

func (p *Plane) apiServer() Program {
	settings := p.Spec.Components.KarmadaAPIServer
	return p.withEtcd(Program{
		Container: "kube-apiserver",
		Binary:    "kube-apiserver",
		Managed: pairs(
			"allow-privileged", "true",
			"authorization-mode", "Node,RBAC",
			"bind-address", anyAddress,
			"client-ca-file", pkiDir+"/ca.crt",
			"disable-admission-plugins", "StorageObjectInUseProtection,ServiceAccount",
			"enable-admission-plugins", "NodeRestriction",
			"enable-bootstrap-token-auth", "true",
			// No pod runs in this cluster to use the Endpoints, and a reconciler makes
			// the server exit when its address and serviceSubnet differ in family.
			"endpoint-reconciler-type", "none",
			"feature-gates", flags.Gates(nil, settings.FeatureGates),
			"max-mutating-requests-inflight", "500",
			"max-requests-inflight", "1500",
			"proxy-client-cert-file", pkiDir+"/front-proxy-client.crt",
			"proxy-client-key-file", pkiDir+"/front-proxy-client.key",
			"requestheader-allowed-names", "front-proxy-client",
			"requestheader-client-ca-file", pkiDir+"/front-proxy-ca.crt",
			"requestheader-extra-headers-prefix", "X-Remote-Extra-",
			"requestheader-group-headers", "X-Remote-Group",
			"requestheader-username-headers", "X-Remote-User",
			"secure-port", "5443",
			// A name inside every token, not an address: it does not follow dnsDomain.
			"service-account-issuer", "https://kubernetes.default.svc.cluster.local",
			"service-account-key-file", pkiDir+"/sa.key",
			"service-account-signing-key-file", pkiDir+"/sa.key",
			"service-cluster-ip-range", p.ServiceSubnet(),
			"tls-cert-file", pkiDir+"/apiserver.crt",
			"tls-min-version", "VersionTLS13",
			"tls-private-key-file", pkiDir+"/apiserver.key",
			"v", "2",
		),
		Mounts: []Mount{p.mount("apiserver-cert", pkiDir, naming.RoleRoot,
			"apiserver.crt", "apiserver.key", "ca.crt", "front-proxy-ca.crt", "front-proxy-client.crt", "front-proxy-client.key", "sa.key")},
		Ports:     []Port{{Name: "http", Number: APIServerPort, Flag: "secure-port", Service: APIServerPort}},
		Liveness:  Probe{APIServerPort, "/livez", true},
		Readiness: Probe{APIServerPort, "/readyz", true},
		Sidecars:  settings.SidecarContainers,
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

var aggregatedFlags = pairs(
	"audit-log-maxage", "0",
	"audit-log-maxbackup", "0",
	"audit-log-path", "-",
	"authentication-kubeconfig", kubeconfigFile,
	"authorization-kubeconfig", kubeconfigFile,
	"bind-address", anyAddress,
	"kubeconfig", kubeconfigFile,
	"secure-port", "8443",
	"tls-cert-file", pkiDir+"/karmada.crt",
	"tls-min-version", "VersionTLS13",
	"tls-private-key-file", pkiDir+"/karmada.key",
)

// aggregated is what the three servers behind karmada-apiserver have in common.
func (p *Plane) aggregated(c v1alpha1.Component, volume string, own flags.List, moreKeys ...string) Program {
	return Program{
		Managed:   slices.Concat(aggregatedFlags, own),
		Mounts:    []Mount{p.kubeconfig(c), p.mount(volume, pkiDir, naming.RoleRoot, append(moreKeys, "karmada.crt", "karmada.key")...)},
		Ports:     []Port{securePort},
		Liveness:  Probe{securePort.Number, "/livez", true},
		Readiness: Probe{securePort.Number, "/readyz", true},
	}
}

func (p *Plane) aggregatedAPIServer() Program {
	gates := flags.Gates(p.Spec.FeatureGates, p.Spec.Components.KarmadaAggregatedAPIServer.FeatureGates)
	return p.withEtcd(p.aggregated(v1alpha1.ComponentAggregatedAPIServer, "apiserver-cert", pairs("feature-gates", gates)))
}

func (p *Plane) search() Program {
	r := p.aggregated(v1alpha1.ComponentSearch, "k8s-certs", nil)
	// Search lists its own API through its own Service, so an HTTP probe that
	// gates readiness, as the startup probe does too, would wait for itself.
	r.Readiness = Probe{Port: securePort.Number}
	r.Startup = r.Readiness
	return p.withEtcd(r)
}

func (p *Plane) metricsAdapter() Program {
	own := pairs("client-ca-file", pkiDir+"/ca.crt", "metrics-bind-address", ":8080")
	r := p.aggregated(v1alpha1.ComponentMetricsAdapter, "karmada-cert", own, "ca.crt")
	r.Ports = append(r.Ports, metricsPort)
	r.TolerateMaster, r.Requests = true, map[corev1.ResourceName]string{corev1.ResourceCPU: "100m"}
	return r
}

func (p *Plane) withEtcd(r Program) Program {
	r.Managed = append(r.Managed, p.Etcd.Flags...)
	if p.Etcd.Credentials != nil {
		r.Mounts = append(r.Mounts, *p.Etcd.Credentials)
	}
	return r
}
