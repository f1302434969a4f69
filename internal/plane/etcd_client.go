package plane

import (
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/naming"
)

// DefaultPrefix is where an API server stores its keys without --etcd-prefix.
const DefaultPrefix = "/registry"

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
	var e Etcd
	var prefix string
	var files flags.List
	if external := p.ExternalEtcd(); external == nil {
		e.Local = p.Spec.Components.Etcd.Local
		host := naming.Host(p.Karmada, naming.EtcdClientService(p.Karmada))
		e.Endpoints = []endpoint.URL{{TLS: true, Host: host, Port: etcdClientPort}}
		var mounts []Mount
		mounts, files = p.CredentialsOf(credential.EtcdClients, "")
		e.Credentials = &mounts[0]
	} else {
		e.Endpoints = endpoint.List(external.Endpoints)
		if external.Prefix != "" {
			prefix = flags.Literal(CleanPrefix(external.Prefix))
		}
		e.Credentials, files = p.externalCredentials(external)
	}

	servers := make([]string, len(e.Endpoints))
	for i, u := range e.Endpoints {
		servers[i] = u.String()
	}
	e.Flags = append(pairs("etcd-servers", strings.Join(servers, ","), "etcd-prefix", prefix), files...)
	return e
}

var externalFileFlags = map[string]string{
	credential.SuppliedCA: "etcd-cafile", corev1.TLSCertKey: "etcd-certfile", corev1.TLSPrivateKeyKey: "etcd-keyfile",
}

func (p *Plane) externalCredentials(external *v1alpha1.ExternalEtcd) (mount *Mount, files flags.List) {
	mount = &Mount{Volume: credential.EtcdClientVolume, Path: credential.EtcdClientDir}
	if slot, inline := p.Secrets.Slot(naming.RoleInlineEtcd); inline {
		mount.Secret, mount.Keys = slot.Name(), slot.Keys()
	} else if ref := external.SecretRef; ref != nil && ref.Name != "" {
		mount.Secret, mount.Keys = ref.Name, []string{credential.SuppliedCA, corev1.TLSCertKey, corev1.TLSPrivateKeyKey}
	} else {
		return nil, nil
	}
	for _, key := range mount.Keys {
		files = append(files, flags.Flag{Name: externalFileFlags[key], Value: mount.Path + "/" + key})
	}
	return mount, files
}

// withEtcd makes a program one of the servers that store.
func (p *Plane) withEtcd(program Program) Program {
	program.Managed = append(program.Managed, p.Etcd.Flags...)
	if p.Etcd.Credentials != nil {
		program.Mounts = append(program.Mounts, *p.Etcd.Credentials)
	}
	return program
}

// CleanPrefix is the place that an API server takes a prefix to mean.
func CleanPrefix(prefix string) string { return path.Join("/", prefix) }

// Storage is where a program really keeps its data, extraArgs included. A
// program that stores nothing has no endpoints and no prefix.
func (program *Program) Storage() (endpoints []endpoint.URL, prefix string) {
	servers, stores := program.Flags.Get("etcd-servers")
	if !stores {
		return nil, ""
	}
	prefix, set := program.Flags.Get("etcd-prefix")
	if !set {
		prefix = DefaultPrefix
	}
	return endpoint.List(strings.Split(servers, ",")), CleanPrefix(strings.ReplaceAll(prefix, "$$", "$"))
}
