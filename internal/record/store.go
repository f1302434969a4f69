package record

import (
	"net/netip"
	"path"
	"strings"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/naming"
)

// defaultPrefix is where an API server stores without --etcd-prefix.
const defaultPrefix = "/registry"

// Store is where one API server keeps its objects.
type Store struct {
	// Prefix is a digest of the key prefix. PrefixText is the prefix itself, unless a flag of the user's set it.
	Prefix     string `json:"prefix"`
	PrefixText string `json:"prefixText,omitempty"`
	// Local means that one of its endpoints is the control plane's own etcd.
	Local bool `json:"local,omitempty"`
	// Hosts are digests of its endpoints' hosts.
	Hosts []string `json:"hosts,omitempty"`
	// Overrides is a digest of --etcd-servers-overrides.
	Overrides string `json:"overrides,omitempty"`
	// Encrypted means that it has --encryption-provider-config.
	Encrypted bool `json:"encrypted,omitempty"`
}

// StoreOf reads a server's flags. ok is false for a program that stores nothing.
func StoreOf(k *v1alpha1.Karmada, command flags.List) (store Store, ok bool) {
	servers, ok := command.Get("etcd-servers")
	if !ok {
		return Store{}, false
	}
	prefix, set := command.Get("etcd-prefix")
	if !set {
		prefix = defaultPrefix
	}
	store.PrefixText = path.Join("/", strings.ReplaceAll(prefix, "$$", "$"))
	store.Prefix = Digest(store.PrefixText)

	clients, members := naming.EtcdClientService(k)+"."+k.Namespace, naming.Name(k, v1alpha1.ComponentEtcd)+"."+k.Namespace
	for _, u := range endpoint.List(strings.Split(servers, ",")) {
		host := Host(k, u)
		store.Local = store.Local || host == clients || strings.HasSuffix("."+host, "."+members)
		store.Hosts = append(store.Hosts, Digest(host))
	}
	overrides, _ := command.Get("etcd-servers-overrides")
	config, _ := command.Get("encryption-provider-config")
	store.Overrides, store.Encrypted = Digest(overrides), config != ""
	return store, true
}

// Host gives one name to all the spellings of a Service that a pod's search path allows.
func Host(k *v1alpha1.Karmada, u endpoint.URL) string {
	if address, err := netip.ParseAddr(u.Host); err == nil {
		return address.Unmap().String()
	}
	name := strings.TrimSuffix(strings.TrimSuffix(u.Host, "."), "."+naming.Domain(k))
	if !strings.Contains(name, ".") {
		name += "." + k.Namespace
	}
	return strings.TrimSuffix(name, ".svc")
}
