// Package kubeconfig writes and reads kubeconfigs with one cluster and one
// client certificate.
package kubeconfig

import (
	"encoding/json"

	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/internal/blockyaml"
)

const clusterName = "karmada-apiserver"

// Config is what a kubeconfig says. CA, Cert and Key are PEM.
type Config struct {
	Server, User  string
	CA, Cert, Key []byte
}

type file struct {
	APIVersion     string  `json:"apiVersion"`
	Kind           string  `json:"kind"`
	CurrentContext string  `json:"current-context"`
	Clusters       []entry `json:"clusters"`
	Contexts       []entry `json:"contexts"`
	Users          []entry `json:"users"`
}

type entry struct {
	Name    string `json:"name"`
	Cluster struct {
		Server string `json:"server"`
		CA     []byte `json:"certificate-authority-data"`
	} `json:"cluster,omitzero"`
	Context struct {
		Cluster string `json:"cluster"`
		User    string `json:"user"`
	} `json:"context,omitzero"`
	User struct {
		Cert []byte `json:"client-certificate-data"`
		Key  []byte `json:"client-key-data"`
	} `json:"user,omitzero"`
}

// Marshal writes c as YAML.
func (c Config) Marshal() []byte {
	entries := []entry{{Name: clusterName}, {Name: c.User + "@" + clusterName}, {Name: c.User}}
	cluster, context, user := &entries[0], &entries[1], &entries[2]
	cluster.Cluster.Server, cluster.Cluster.CA = c.Server, c.CA
	context.Context.Cluster, context.Context.User = clusterName, c.User
	user.User.Cert, user.User.Key = c.Cert, c.Key
	encoded, _ := json.Marshal(&file{ // strings and bytes always encode
		APIVersion: "v1", Kind: "Config", CurrentContext: context.Name,
		Clusters: entries[0:1], Contexts: entries[1:2], Users: entries[2:3],
	})
	return blockyaml.Append(make([]byte, 0, len(encoded)), encoded)
}

// Parse reads the server and the credentials, and leaves empty what it cannot find. A damaged file gives nothing.
func Parse(data []byte) Config {
	var f file
	if yaml.Unmarshal(data, &f) != nil {
		return Config{}
	}
	var c Config
	if len(f.Clusters) > 0 {
		c.Server, c.CA = f.Clusters[0].Cluster.Server, f.Clusters[0].Cluster.CA
	}
	if len(f.Users) > 0 {
		c.User, c.Cert, c.Key = f.Users[0].Name, f.Users[0].User.Cert, f.Users[0].User.Key
	}
	return c
}
