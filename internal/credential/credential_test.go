// These tests pin which keys a rotation covers, which files it adds, and who may read a root's private key.

package credential_test

import (
	"slices"
	"testing"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

const (
	rotation = "keyRotation: {id: one, phase: Trust}"
	onlyCA   = "keyRotation: {id: one, phase: Trust, keys: [" + string(v1alpha1.RotateCA) + "]}"
	hostPath = "components: {etcd: {local: {volumeData: {hostPath: {path: /data}}}}}"
	external = "components: {etcd: {external: {endpoints: ['https://etcd.example.test:2379']}}}"
)

func TestWhatARotationCoversAndWhichFilesItAdds(t *testing.T) {
	for name, tc := range map[string]struct {
		spec     string
		row      *credential.Credential
		rotating bool
		keys     []string
	}{
		"no rotation":                    {"", credential.RootCA, false, []string{"ca.crt", "ca.key"}},
		"a CA that a program signs with": {rotation, credential.RootCA, true, []string{"ca-signer.crt", "ca.crt", "ca.key"}},
		"the token key":                  {rotation, credential.ServiceAccount, true, []string{"sa.key", "sa.pub"}},
		"a key that is listed":           {onlyCA, credential.RootCA, true, []string{"ca-signer.crt", "ca.crt", "ca.key"}},
		"a key that is not listed":       {onlyCA, credential.ServiceAccount, false, []string{"sa.key"}},
		"a leaf":                         {rotation, credential.APIServer, false, []string{"apiserver.crt", "apiserver.key"}},
		"etcd that survives a restart":   {rotation + ", " + hostPath, credential.EtcdCA, true, []string{"etcd-ca.crt", "etcd-ca.key"}},
		"etcd on an emptyDir":            {rotation, credential.EtcdCA, false, []string{"etcd-ca.crt", "etcd-ca.key"}},
	} {
		k := fixture.Spec(tc.spec)
		if rotating, keys := tc.row.Rotating(k), tc.row.Keys(k); rotating != tc.rotating || !slices.Equal(keys, tc.keys) {
			t.Errorf("%s: got %t and %v, want %t and %v", name, rotating, keys, tc.rotating, tc.keys)
		}
	}
}

func TestOnlyThoseWhoSignReadARootsPrivateKey(t *testing.T) {
	k := fixture.Spec("components: {karmadaSearch: {}, karmadaDescheduler: {}, etcd: {local: {defragSchedule: '@daily'}}}")
	for key, want := range map[string][]credential.Consumer{
		"ca.key":             {v1alpha1.ComponentKubeControllerManager},
		"sa.key":             {v1alpha1.ComponentAPIServer, v1alpha1.ComponentKubeControllerManager},
		"front-proxy-ca.key": nil,
		"etcd-ca.key":        nil,
	} {
		var readers []credential.Consumer
		for _, who := range append(k.Enabled(), credential.EtcdClients, credential.EtcdJobs) {
			if slices.ContainsFunc(credential.Files(k, credential.Of(k), who), func(f credential.File) bool { return f.Key == key }) {
				readers = append(readers, who)
			}
		}
		if !slices.Equal(readers, want) {
			t.Errorf("%s is read by %v, want %v", key, readers, want)
		}
	}
}

func TestOnlyALocalEtcdHasCredentialsOfOurs(t *testing.T) {
	ofEtcd := func(c *credential.Credential) bool { return c == credential.EtcdCA || c.Issuer == credential.EtcdCA }
	for spec, want := range map[string]bool{"": true, hostPath: true, external: false} {
		if got := slices.ContainsFunc(credential.Of(fixture.Spec(spec)), ofEtcd); got != want {
			t.Errorf("{%s}: got %t, want %t", spec, got, want)
		}
	}
}

func TestAUsersFlagCanTakeOverTheFrontProxy(t *testing.T) {
	for settings, ours := range map[string]bool{
		"extraArgs: {v: '4'}":                               true,
		"extraArgs: {proxy_client_cert_file: /own/tls.crt}": false,
		"repeatedArgs: {requestheader-allowed-names: [a]}":  false,
	} {
		if got := credential.OwnFrontProxy(fixture.Spec("components: {karmadaAPIServer: {" + settings + "}}")); got != ours {
			t.Errorf("%s: got %t, want %t", settings, got, ours)
		}
	}
}
