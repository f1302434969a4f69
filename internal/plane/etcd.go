package plane

import (
	"maps"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/release"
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

// EtcdHasReadyz reports whether a local etcd is known to serve /livez and /readyz.
func (p *Plane) EtcdHasReadyz() bool { return p.etcdIsAtLeast(3, 5, 11) }

func (p *Plane) etcdIsAtLeast(major, minor, patch int) bool {
	v, named := release.Parse(p.Etcd.Local.ImageTag)
	return named && v.Compare(release.Version{Major: major, Minor: minor, Patch: patch}) >= 0
}

// skipPeerAddressCheck stops members from looking a caller's address up in DNS. A cached answer lacks a pod
// that has just started, which is then turned away, and exits if it is new. Peers still need a certificate of etcd's CA.
func (p *Plane) skipPeerAddressCheck() flags.List {
	const name = "peer-skip-client-san-verification"
	// etcd exits if it gets the setting twice, under either name and as a flag or a variable.
	local := p.Etcd.Local
	theirs := slices.Concat(slices.Collect(maps.Keys(local.ExtraArgs)), slices.Collect(maps.Keys(local.RepeatedArgs)))
	for _, variable := range local.Env {
		theirs = append(theirs, strings.ToLower(variable.Name))
	}
	switch {
	case slices.ContainsFunc(theirs, func(given string) bool { return strings.HasSuffix(flags.Normal(given), name) }):
		return nil
	case p.etcdIsAtLeast(3, 6, 0):
		return pairs(name, "true")
	case p.etcdIsAtLeast(3, 5, 0):
		return pairs("experimental-"+name, "true")
	}
	return nil
}

// etcdMember has no --initial-cluster-state. That changes over a cluster's life, so it is a variable: see EtcdState.
func (p *Plane) etcdMember() Program {
	local := p.Etcd.Local
	ordinals := make([]int, max(0, min(p.EtcdShape().Members, MaxMembers)))
	for i := range ordinals {
		ordinals[i] = i
	}
	program := Program{
		Binary: "/usr/local/bin/etcd",
		Managed: pairs(
			"name", "$("+MemberVariable+")",
			"advertise-client-urls", p.Etcd.Endpoints[0].String(),
			"cert-file", fromTable,
			"client-cert-auth", "true",
			"data-dir", EtcdFolder(p.EtcdShape().Restore),
			"initial-advertise-peer-urls", p.EtcdPeerURL("$("+MemberVariable+")"),
			"initial-cluster", p.EtcdMembers(ordinals),
			"key-file", fromTable,
			"listen-client-urls", "https://"+anyAddress+":2379",
			"listen-metrics-urls", "http://"+anyAddress+":2381",
			"listen-peer-urls", endpoint.URL{TLS: !local.PlaintextPeers, Host: anyAddress, Port: etcdPeerPort}.String(),
			"snapshot-count", "10000",
			"trusted-ca-file", fromTable,
		),
		Data: etcdDataMount,
		Ports: []Port{
			{Name: "client", Number: etcdClientPort, Flag: "listen-client-urls", Service: etcdClientPort},
			{Name: "server", Number: etcdPeerPort, Flag: "listen-peer-urls", Service: etcdPeerPort},
			{Name: "metrics", Number: etcdMetricsPort, Flag: "listen-metrics-urls"},
		},
		// The read that is left out waits for a defragmentation, which a restart would only make begin again.
		Liveness:  Probe{Port: etcdMetricsPort, Path: "/livez?exclude=serializable_read"},
		Readiness: Probe{Port: etcdMetricsPort, Path: "/readyz"},
	}
	if !local.PlaintextPeers {
		program.Managed = slices.Concat(program.Managed, pairs(
			"peer-cert-file", fromTable,
			"peer-client-cert-auth", "true",
			"peer-key-file", fromTable,
			"peer-trusted-ca-file", fromTable,
		), p.skipPeerAddressCheck())
	}
	// Every release has /health, so it also serves a tag that names no version. It always reads, so liveness only connects.
	if !p.EtcdHasReadyz() {
		program.Liveness.Path, program.Readiness.Path = "", "/health?exclude=NOSPACE"
	}
	return program
}
