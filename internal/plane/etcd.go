package plane

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/naming"
)

const (
	// MaxMembers bounds a local cluster. Each member slows every write.
	MaxMembers = 9
	// DefaultPrefix is where an API server stores its keys without --etcd-prefix.
	DefaultPrefix = "/registry"
	// DataVolume is the name of etcd's volume, and so part of every claim's name.
	DataVolume = "etcd-data"
	// MemberVariable holds the name of an etcd pod.
	MemberVariable = "KARMADA_ETCD_NAME"

	etcdClientPort  = 2379
	etcdPeerPort    = 2380
	etcdMetricsPort = 2381
)

// Etcd is how the API servers reach their store.
type Etcd struct {
	// Local is nil with an external etcd.
	Local     *v1alpha1.LocalEtcd
	Endpoints []endpoint.URL
	Flags     flags.List
	// Credentials is nil when there are none.
	Credentials *Mount
}

func (p *Plane) describeEtcd() Etcd {
	const volume, dir = "etcd-client-cert", pkiDir + "/etcd-client"
	var e Etcd
	var prefix string
	if external := p.ExternalEtcd(); external == nil {
		e.Local = p.Spec.Components.Etcd.Local
		e.Endpoints = []endpoint.URL{{TLS: true, Host: naming.Host(p.Karmada, naming.EtcdClientService(p.Karmada)), Port: etcdClientPort}}
		e.Credentials = new(p.mount(volume, dir, naming.RoleLocalEtcd, "etcd-ca.crt", "etcd-client.crt", "etcd-client.key"))
	} else {
		e.Endpoints = endpoint.List(external.Endpoints)
		if external.Prefix != "" {
			prefix = flags.Literal(CleanPrefix(external.Prefix))
		}
		if slot, inline := p.Secrets.Slot(naming.RoleInlineEtcd); inline {
			e.Credentials = &Mount{volume, dir, slot.Name(), slot.Keys()}
		} else if ref := external.SecretRef; ref != nil && ref.Name != "" {
			e.Credentials = &Mount{volume, dir, ref.Name, []string{"ca.crt", "tls.crt", "tls.key"}}
		}
	}

	servers := make([]string, len(e.Endpoints))
	for i, u := range e.Endpoints {
		servers[i] = u.String()
	}
	e.Flags = pairs("etcd-servers", strings.Join(servers, ","), "etcd-prefix", prefix)
	if e.Credentials != nil {
		for _, key := range e.Credentials.Keys {
			e.Flags = append(e.Flags, flags.Flag{Name: credentialFlags[key], Value: dir + "/" + key})
		}
	}
	return e
}

var credentialFlags = map[string]string{
	"ca.crt": "etcd-cafile", "etcd-ca.crt": "etcd-cafile",
	"tls.crt": "etcd-certfile", "etcd-client.crt": "etcd-certfile",
	"tls.key": "etcd-keyfile", "etcd-client.key": "etcd-keyfile",
}

// CleanPrefix is the place that an API server takes a prefix to mean.
func CleanPrefix(prefix string) string { return path.Join("/", prefix) }

// Storage is where a program really keeps its data, extraArgs included. A
// program that stores nothing has no endpoints and no prefix.
func (r *Program) Storage() (endpoints []endpoint.URL, prefix string) {
	servers, stores := r.Flags.Get("etcd-servers")
	if !stores {
		return nil, ""
	}
	prefix, set := r.Flags.Get("etcd-prefix")
	if !set {
		prefix = DefaultPrefix
	}
	return endpoint.List(strings.Split(servers, ",")), CleanPrefix(strings.ReplaceAll(prefix, "$$", "$"))
}

// EtcdVersion is the release that a local etcd's tag names, or nil.
func (p *Plane) EtcdVersion() *version.Version {
	v, _ := version.ParseGeneric(p.Etcd.Local.ImageTag)
	return v
}

func (p *Plane) etcdMember() Program {
	const dir, data = pkiDir + "/etcd", "/var/lib/etcd"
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
	r := Program{
		Binary: "/usr/local/bin/etcd",
		Managed: pairs(
			"name", "$("+MemberVariable+")",
			"advertise-client-urls", p.Etcd.Endpoints[0].String(),
			"cert-file", dir+"/etcd-server.crt",
			"client-cert-auth", "true",
			"data-dir", data,
			"initial-advertise-peer-urls", peerURL("$("+MemberVariable+")"+domain),
			"initial-cluster", strings.Join(members, ","),
			"initial-cluster-state", "new",
			"key-file", dir+"/etcd-server.key",
			"listen-client-urls", "https://"+anyAddress+":2379",
			"listen-metrics-urls", "http://"+anyAddress+":2381",
			"listen-peer-urls", peerURL(anyAddress),
			"snapshot-count", "10000",
			"trusted-ca-file", dir+"/etcd-ca.crt",
		),
		Mounts: []Mount{p.mount("etcd-cert", dir, naming.RoleLocalEtcd, "etcd-ca.crt", "etcd-server.crt", "etcd-server.key")},
		Data:   data,
		Ports: []Port{
			{"client", etcdClientPort, "listen-client-urls", etcdClientPort},
			{"server", etcdPeerPort, "listen-peer-urls", etcdPeerPort},
			{"metrics", etcdMetricsPort, "listen-metrics-urls", 0},
		},
		Liveness:  Probe{Port: etcdMetricsPort, Path: "/livez"},
		Readiness: Probe{Port: etcdMetricsPort, Path: "/readyz"},
	}
	if !local.PlaintextPeers {
		r.Managed = slices.Concat(r.Managed, pairs(
			"peer-cert-file", dir+"/etcd-peer.crt",
			"peer-client-cert-auth", "true",
			"peer-key-file", dir+"/etcd-peer.key",
			"peer-trusted-ca-file", dir+"/etcd-ca.crt",
		))
		r.Mounts[0].Keys = append(r.Mounts[0].Keys, "etcd-peer.crt", "etcd-peer.key")
	}
	// Every release has /health, so it also serves a tag that names no version.
	if v := p.EtcdVersion(); v == nil || v.LessThan(version.MajorMinor(3, 5).WithPatch(11)) {
		r.Liveness.Path, r.Readiness.Path = "/health?exclude=NOSPACE&serializable=true", "/health?exclude=NOSPACE"
	}
	return r
}
