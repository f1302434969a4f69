//go:build linux

package e2e

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// reader follows the task pages on a running control plane.
type reader struct {
	onCall
	plane *controlPlane
}

func newReader(t *testing.T) reader {
	ns := newNamespace(t)
	r := reader{onCall: newOnCall(ns)}
	r.plane = r.install(ns.coreSpec(`components: {etcd: {local: {` + claim + `}}}`))
	r.saveKubeconfig("karmada.config", r.plane.admin)
	return r
}

// block is one of a page's shell blocks.
func (r reader) block(page string, i int) block {
	return blocksOf(page, "sh")[i].with(fixture.Namespace, r.ns.name)
}

// addSettings merges the page's spec into the plane's, and saves that.
func (r reader) addSettings(page string) {
	var shown v1alpha1.Karmada
	check(r.t, yaml.UnmarshalStrict([]byte(blocksOf(page, "yaml")[0].code), &shown))
	from, to := shown.Settings(v1alpha1.ComponentAPIServer), v1alpha1.Defaulted(r.plane.spec)
	server := to.Settings(v1alpha1.ComponentAPIServer)
	server.ExtraArgs = labels.Merge(server.ExtraArgs, from.ExtraArgs)
	server.ExtraVolumes = append(server.ExtraVolumes, from.ExtraVolumes...)
	server.ExtraVolumeMounts = append(server.ExtraVolumeMounts, from.ExtraVolumeMounts...)
	r.plane.spec = to
	r.save("spec.yaml", to)
}

func TestAReaderEncryptsSecretsAndReplacesTheKey(t *testing.T) {
	takeTurn(t)
	r := newReader(t)
	create, publish, rewrite, addKey, dropKey := r.block("encryption.md", 0), r.block("encryption.md", 1), r.block("encryption.md", 2),
		r.block("encryption.md", 3), r.block("encryption.md", 5)
	r.plane.admin.store("hidden")
	storedUnder := func(name string) {
		t.Helper()
		r.run(rewrite)
		const key = "/registry/secrets/default/hidden"
		if stored := r.plane.etcdMember(0).etcdKeys(key)[key]; !bytes.HasPrefix(stored, []byte("k8s:enc:secretbox:v1:"+name+":")) {
			t.Fatalf("etcd holds %.40q", stored)
		}
	}
	r.addSettings("encryption.md")
	r.run(create)
	r.must("cp encryption.yaml whole.yaml && sed -i /identity/d encryption.yaml")
	r.fails(publish.code, "stored in plaintext")
	r.must("mv whole.yaml encryption.yaml")
	r.run(publish)
	storedUnder("first")

	// One replica can take the first two steps at once.
	r.run(addKey, r.block("encryption.md", 4))
	r.must(publish.code)
	storedUnder("second")
	r.run(dropKey)
	refusal, _ := r.paste(publish.code)
	mustSay(t, refusal, "has dropped or changed a key")
	r.plane.spec.Annotations = map[string]string{finding.AllowAnnotation: fixture.Waivers(errors.New(refusal))}
	r.save("spec.yaml", r.plane.spec)
	r.must(publish.code)
	r.plane.wait(v1alpha1.ComponentAPIServer)
	r.plane.admin.find("hidden")
}

// startProvider serves the keys of the OIDC provider that the page names, and returns its address and a token of it.
func (ns *namespace) startProvider() (address, token string) {
	const host = "login.example.com"
	key, encode := fixture.Key("provider"), base64.RawURLEncoding.EncodeToString
	point := fixture.Must(key.PublicKey.Bytes())
	site := fixture.TLS("provider", etcdCA, etcdCA.Issue(host, nil, fixture.Names(host)))
	site.Data["openid-configuration"] = []byte(`{"issuer": "https://` + host + `", "jwks_uri": "https://` + host + `/keys"}`)
	site.Data["keys"] = fmt.Appendf(nil, `{"keys": [{"kty": "EC", "crv": "P-256", "x": %q, "y": %q}]}`,
		encode(point[1:33]), encode(point[33:]))
	ns.apply(&site)
	ns.kubectl([]byte(`---
{apiVersion: v1, kind: Service, metadata: {name: provider}, spec: {selector: {app: provider}, ports: [{port: 443, targetPort: 8443}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: provider, labels: {app: provider}},
  spec: {volumes: [{name: s, secret: {secretName: provider}}],
  containers: [{name: site, image: "`+testpodImage+`", args: [--site=/site], volumeMounts: [{name: s, mountPath: /site}]}]}}`),
		"create -f -").must(ns.t)

	claims := fmt.Appendf(nil, `{"iss": "https://%s", "aud": "karmada", "exp": %d, "email": "ada@example.com", "groups": ["platform"]}`,
		host, time.Now().Add(time.Hour).Unix())
	signed := encode([]byte(`{"alg": "ES256"}`)) + "." + encode(claims)
	digest := sha256.Sum256([]byte(signed))
	r, s, err := ecdsa.Sign(rand.Reader, key, digest[:])
	check(ns.t, err)
	token = signed + "." + encode(append(r.FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...))
	return ns.kubectl(nil, "get service provider -o jsonpath={.spec.clusterIP}").must(ns.t), token
}

func TestAReaderLogsInWithOIDCAndIsAudited(t *testing.T) {
	takeTurn(t)
	r := newReader(t)
	address, token := r.ns.startProvider()
	r.addSettings("audit.md")
	r.addSettings("oidc.md")
	// The provider has no name in DNS, and no public CA.
	server := r.plane.spec.Settings(v1alpha1.ComponentAPIServer)
	server.HostAliases = []corev1.HostAlias{{IP: address, Hostnames: []string{"login.example.com"}}}
	check(t, yaml.UnmarshalStrict([]byte(`[{name: SSL_CERT_FILE, value: /provider/ca.crt}]`), &server.Env))
	server.ExtraVolumes = append(server.ExtraVolumes,
		corev1.Volume{Name: "provider", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "provider"}}})
	server.ExtraVolumeMounts = append(server.ExtraVolumeMounts, corev1.VolumeMount{Name: "provider", MountPath: "/provider"})
	r.save("spec.yaml", r.plane.spec)

	r.run(r.block("audit.md", 0), r.block("oidc.md", 0), r.block("oidc.md", 1))
	r.plane.wait(v1alpha1.ComponentAPIServer)
	r.plane.admin.withToken(token).is("oidc:ada@example.com")
	r.must("token=" + token)
	r.run(r.block("oidc.md", 2))
	mustSay(t, r.run(r.block("oidc.md", 3)), "oidc:platform", "yes")
	mustSay(t, r.run(r.block("audit.md", 1)), `"username":"oidc:ada@example.com"`)
}
