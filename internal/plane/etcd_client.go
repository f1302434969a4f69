package plane

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

const (
	compactionFlag = "etcd-compaction-interval"
	// defaultCompaction is that flag's, in all three servers.
	defaultCompaction = 5 * time.Minute
)

// Etcd is how the API servers reach their store.
type Etcd struct {
	// Local is nil with an external etcd.
	Local     *v1alpha1.LocalEtcd
	Endpoints []endpoint.URL
	Flags     flags.List
	// Credentials is empty when there are none.
	Credentials []Mount
	// External says where an external etcd's credentials come from.
	External ExternalFiles
}

func (p *Plane) describeEtcd() Etcd {
	var e Etcd
	var prefix, compaction string
	var files flags.List
	if external := p.ExternalEtcd(); external == nil {
		e.Local = p.Spec.Components.Etcd.Local
		host := naming.Host(p.Karmada, naming.EtcdClientService(p.Karmada))
		e.Endpoints = []endpoint.URL{{TLS: true, Host: host, Port: etcdClientPort}}
		e.Credentials, files = p.CredentialsOf(credential.EtcdClients, "")
	} else {
		e.Endpoints = endpoint.List(external.Endpoints)
		if external.Prefix != "" {
			prefix = flags.Literal(CleanPrefix(external.Prefix))
		}
		compaction = external.CompactionInterval
		e.External = ExternalFilesOf(external, p.Secrets)
		e.Credentials, files = e.External.mounts()
	}

	servers := make([]string, len(e.Endpoints))
	for i, u := range e.Endpoints {
		servers[i] = u.String()
	}
	e.Flags = append(pairs("etcd-servers", strings.Join(servers, ","), "etcd-prefix", prefix, compactionFlag, compaction), files...)
	return e
}

// EtcdClientFiles are the credentials that the API servers show their etcd, local or external.
func (p *Plane) EtcdClientFiles() ExternalFiles {
	if p.Etcd.Local == nil {
		return p.Etcd.External
	}
	slot, _ := p.Secrets.Slot(naming.RoleLocalEtcd)
	generated := func(key string) *ExternalFile {
		return &ExternalFile{At: v1alpha1.ComponentEtcd.Path(), Secret: slot.Name(), Key: key}
	}
	return ExternalFiles{
		CA:   generated(credential.EtcdCA.CertFile()),
		Cert: generated(credential.EtcdClient.CertFile()),
		Key:  generated(credential.EtcdClient.KeyFile()),
	}
}

// withEtcd makes a program one of the servers that store.
func (p *Plane) withEtcd(program Program) Program {
	program.Managed = append(program.Managed, p.Etcd.Flags...)
	program.Mounts = append(program.Mounts, p.Etcd.Credentials...)
	return program
}

// CleanPrefix is the place that an API server takes a prefix to mean.
func CleanPrefix(prefix string) string { return path.Join("/", prefix) }

// Storage is where a program really keeps its data, extraArgs included. A
// program that stores nothing has no endpoints and no prefix.
func (program *Program) Storage() (endpoints []endpoint.URL, prefix string) {
	_, stores := program.Flags.Get("etcd-servers")
	if !stores {
		return nil, ""
	}
	prefix, set := program.Flags.Get("etcd-prefix")
	if !set {
		prefix = record.DefaultPrefix
	}
	return endpoint.List(program.Flags.Items("etcd-servers")), CleanPrefix(strings.ReplaceAll(prefix, "$$", "$"))
}

// sharesEtcd reports whether a program stores on any of the spec's endpoints.
func (p *Plane) sharesEtcd(program *Program) bool {
	endpoints, _ := program.Storage()
	return slices.ContainsFunc(endpoints, func(u endpoint.URL) bool { return slices.Contains(p.Etcd.Endpoints, u) })
}

// ExternalPrefixes lists where the servers keep their keys on the spec's endpoints, each with its final slash.
func (p *Plane) ExternalPrefixes() (prefixes []string) {
	for i := range p.Programs {
		if program := &p.Programs[i]; p.sharesEtcd(program) {
			_, prefix := program.Storage()
			prefixes = append(prefixes, strings.TrimSuffix(prefix, "/")+"/")
		}
	}
	slices.Sort(prefixes)
	return slices.Compact(prefixes)
}

// CompactionIntervals lists how often the servers compact the etcd at the spec's endpoints. Zero means never.
func (p *Plane) CompactionIntervals() (intervals []time.Duration) {
	for i := range p.Programs {
		if program := &p.Programs[i]; p.sharesEtcd(program) {
			text, _ := program.Flags.Get(compactionFlag)
			interval, err := time.ParseDuration(text)
			if err != nil {
				interval = defaultCompaction
			}
			intervals = append(intervals, interval)
		}
	}
	slices.Sort(intervals)
	return slices.Compact(intervals)
}
