// Package kubeconfig writes and reads kubeconfigs with one cluster and one
// client certificate.
package kubeconfig

import (
	"bytes"
	"encoding/base64"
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
	return blockyaml.Append(make([]byte, 0, len(encoded)+len(encoded)/8), encoded)
}

// Parse reads the server and the credentials, and leaves empty what it cannot find.
func Parse(data []byte) Config {
	// A YAML parser would triple the cost of a steady render, so it is kept for
	// files that are not laid out as ours and kubectl's are.
	c := Config{
		Server: string(lineValue(data, " server: ")),
		CA:     lineBytes(data, " certificate-authority-data: "),
		Cert:   lineBytes(data, " client-certificate-data: "),
		Key:    lineBytes(data, " client-key-data: "),
	}
	var f file
	if len(data) == 0 || c.Cert != nil && c.Key != nil || yaml.Unmarshal(data, &f) != nil || len(f.Clusters) == 0 || len(f.Users) == 0 {
		return c
	}
	cluster, user := f.Clusters[0].Cluster, f.Users[0].User
	return Config{Server: cluster.Server, CA: cluster.CA, Cert: user.Cert, Key: user.Key}
}

func lineValue(data []byte, label string) []byte {
	_, rest, _ := bytes.Cut(data, []byte(label))
	value, _, _ := bytes.Cut(rest, []byte("\n"))
	return bytes.TrimSpace(value)
}

func lineBytes(data []byte, label string) []byte {
	decoded, err := base64.StdEncoding.AppendDecode(nil, lineValue(data, label))
	if err != nil {
		return nil
	}
	return decoded
}
