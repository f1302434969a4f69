package record

import (
	"net/netip"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/naming"
)

// DefaultPrefix is where an API server stores without --etcd-prefix.
const DefaultPrefix = "/registry"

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
	// Writers are the keys that may have written what is stored. They are not known until a render has been given that file.
	Writers KeysByResource `json:"writers,omitempty"`
}

// StoreOf reads a server's flags, and the variables that they refer to. ok is false for a program that stores nothing.
func StoreOf(k *v1alpha1.Karmada, command flags.List, env []corev1.EnvVar) (store Store, ok bool) {
	get := func(name string) (string, bool) {
		value, set := command.Get(name)
		return Expand(value, env), set
	}
	// Each time that a list is given adds to it.
	servers := Expand(strings.Join(command.Values("etcd-servers"), ","), env)
	if _, stores := command.Get("etcd-servers"); !stores {
		return Store{}, false
	}
	prefix, set := get("etcd-prefix")
	if !set {
		prefix = DefaultPrefix
	}
	store.PrefixText = path.Join("/", prefix)
	store.Prefix = Digest(store.PrefixText)

	clients, members := naming.EtcdClientService(k)+"."+k.Namespace, naming.Name(k, v1alpha1.ComponentEtcd)+"."+k.Namespace
	for _, u := range endpoint.List(strings.Split(servers, ",")) {
		host := Host(k, u)
		store.Local = store.Local || host == clients || strings.HasSuffix("."+host, "."+members)
		store.Hosts = append(store.Hosts, Digest(host))
	}
	overrides := Expand(strings.Join(command.Values("etcd-servers-overrides"), ","), env)
	config, _ := get("encryption-provider-config")
	store.Overrides, store.Encrypted = Digest(overrides), config != ""
	return store, true
}

// Expand puts in the variables whose values a container spells out, so that a change
// to one shows as a change to the flag. Others stay as they are written.
func Expand(value string, env []corev1.EnvVar) string {
	const longest = 4096 // variables that repeat each other could grow without bound
	known := map[string]string{}
	lookup := func(name string) (string, bool) {
		text, ok := known[name]
		return text, ok
	}
	for i := 0; strings.Contains(value, "$(") && i < len(env); i++ {
		if variable := env[i]; variable.ValueFrom != nil {
			delete(known, variable.Name)
		} else if text := flags.Expand(variable.Value, lookup); len(text) > longest {
			known[variable.Name] = Digest(text)
		} else {
			known[variable.Name] = text
		}
	}
	return flags.Expand(value, lookup)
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
