package plane

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/naming"
)

const (
	// MaxMembers bounds a local cluster. Each member slows every write.
	MaxMembers = 9
	// DataVolume is the name of etcd's volume, and so part of every claim's name.
	DataVolume = "etcd-data"
	// MemberVariable holds the name of an etcd pod.
	MemberVariable = "KARMADA_ETCD_NAME"

	etcdClientPort  = 2379
	etcdPeerPort    = 2380
	etcdMetricsPort = 2381
)

// EtcdVersion is the release that a local etcd's tag names, or nil.
func (p *Plane) EtcdVersion() *version.Version {
	v, _ := version.ParseGeneric(p.Etcd.Local.ImageTag)
	return v
}

func (p *Plane) etcdMember() Program {
	const data = "/var/lib/etcd"
	local, name := p.Etcd.Local, naming.Name(p.Karmada, v1alpha1.ComponentEtcd)
	peerURL := func(host string) string {
		return endpoint.URL{TLS: !local.PlaintextPeers, Host: host, Port: etcdPeerPort}.String()
	}
	domain := "." + naming.Host(p.Karmada, name)
	members := make([]string, max(0, min(*local.Replicas, MaxMembers)))
	for i := range members {
		member := name + "-" + strconv.Itoa(i)
		members[i] = member + "=" + peerURL(member+domain)
	}
	program := Program{
		Binary: "/usr/local/bin/etcd",
		Managed: pairs(
			"name", "$("+MemberVariable+")",
			"advertise-client-urls", p.Etcd.Endpoints[0].String(),
			"cert-file", fromTable,
			"client-cert-auth", "true",
			"data-dir", data,
			"initial-advertise-peer-urls", peerURL("$("+MemberVariable+")"+domain),
			"initial-cluster", strings.Join(members, ","),
			"initial-cluster-state", "new",
			"key-file", fromTable,
			"listen-client-urls", "https://"+anyAddress+":2379",
			"listen-metrics-urls", "http://"+anyAddress+":2381",
			"listen-peer-urls", peerURL(anyAddress),
			"snapshot-count", "10000",
			"trusted-ca-file", fromTable,
		),
		Data: data,
		Ports: []Port{
			{Name: "client", Number: etcdClientPort, Flag: "listen-client-urls", Service: etcdClientPort},
			{Name: "server", Number: etcdPeerPort, Flag: "listen-peer-urls", Service: etcdPeerPort},
			{Name: "metrics", Number: etcdMetricsPort, Flag: "listen-metrics-urls"},
		},
		Liveness:  Probe{Port: etcdMetricsPort, Path: "/livez"},
		Readiness: Probe{Port: etcdMetricsPort, Path: "/readyz"},
	}
	if !local.PlaintextPeers {
		program.Managed = slices.Concat(program.Managed, pairs(
			"peer-cert-file", fromTable,
			"peer-client-cert-auth", "true",
			"peer-key-file", fromTable,
			"peer-trusted-ca-file", fromTable,
		))
	}
	// Every release has /health, so it also serves a tag that names no version.
	if v := p.EtcdVersion(); v == nil || v.LessThan(version.MajorMinor(3, 5).WithPatch(11)) {
		program.Liveness.Path, program.Readiness.Path = "/health?exclude=NOSPACE&serializable=true", "/health?exclude=NOSPACE"
	}
	return program
}
