// These tests pin the file to the format that kubectl reads, and say what is left of a damaged one.

package kubeconfig

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

var config = Config{Server: "https://[2001:db8::1]:5443", User: "system:admin", CA: []byte("ca"), Cert: []byte("cert"), Key: []byte("key")}

const byHand = `
apiVersion: v1
kind: Config
current-context: system:admin@karmada-apiserver
clusters: [{name: karmada-apiserver, cluster: {server: "https://[2001:db8::1]:5443", certificate-authority-data: Y2E=}}]
contexts: [{name: "system:admin@karmada-apiserver", context: {cluster: karmada-apiserver, user: "system:admin"}}]
users: [{name: "system:admin", user: {client-certificate-data: Y2VydA==, client-key-data: a2V5}}]
`

func TestTheCurrentContextJoinsTheClusterAndTheUser(t *testing.T) {
	got, err := yaml.YAMLToJSON(config.Marshal())
	if want, _ := yaml.YAMLToJSON([]byte(byHand)); err != nil || string(got) != string(want) {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}

func TestParseLeavesEmptyWhatItCannotFind(t *testing.T) {
	for name, tc := range map[string]struct {
		file string
		want Config
	}{
		"a whole file":    {byHand, config},
		"our own file":    {string(config.Marshal()), config},
		"no user":         {"clusters: [{cluster: {server: s}}]", Config{Server: "s"}},
		"a user by token": {"users: [{name: u, user: {token: t}}]", Config{User: "u"}},
		"no file":         {"", Config{}},
		"half a file":     {byHand[:len(byHand)-10], Config{}},
		"bad base64":      {"clusters: [{cluster: {server: s}}]\nusers: [{user: {client-key-data: '!'}}]", Config{}},
	} {
		if diff := cmp.Diff(tc.want, Parse([]byte(tc.file))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
