//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// etcdTenant is a control plane on the etcd of startEtcd. Its Secret is as Bitnami writes it, and its CA in a ConfigMap.
type etcdTenant struct {
	ns          *namespace
	spec        *v1alpha1.Karmada
	certificate fixture.Pair
	secret      corev1.Secret
	trust       *corev1.ConfigMap
}

func newEtcdTenant(store *client, name, commonName string) etcdTenant {
	ns := newNamespace(store.t)
	k := ns.spec(`components: {etcd: {external: {endpoints: ["` + store.config.Server + `"], prefix: /tenants/` + name + `,
		compactionInterval: 0s, secretRef: {name: client}, secretKeys: {cert: cert.pem, key: key.pem},
		caRef: {kind: ConfigMap, name: trust}}}}`)
	k.Name = name
	certificate := etcdCA.Issue(commonName, nil)
	secret := fixture.Secret("client", map[string][]byte{"cert.pem": certificate.CertPEM(), "key.pem": certificate.KeyPEM()})
	secret.Namespace = ns.name
	return etcdTenant{ns: ns, spec: k, certificate: certificate, secret: secret, trust: &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Namespace: ns.name, Name: "trust"},
		Data:       map[string]string{"ca.crt": string(etcdCA.CertPEM())},
	}}
}

func TestTenantsCannotReadEachOther(t *testing.T) {
	takeTurn(t)
	store, tool := newNamespace(t).startEtcd("https"), binary(t, "karmadagen")
	endpoint := "https://" + store.forward()
	as := func(who fixture.Pair, script string) outcome {
		return execute(nil, "env", "PATH="+filepath.Dir(binary(t, "etcdctl"))+":"+os.Getenv("PATH"), "ETCDCTL_ENDPOINTS="+endpoint,
			"ETCDCTL_CACERT="+writeFile(t, "ca", etcdCA.CertPEM()), "ETCDCTL_CERT="+writeFile(t, "crt", who.CertPEM()),
			"ETCDCTL_KEY="+writeFile(t, "key", who.KeyPEM()), "sh", "-e", "-c", script)
	}
	ask := func(about etcdTenant, command ...string) outcome {
		k := about.spec.DeepCopy()
		k.ExternalEtcd().Endpoints = []string{endpoint}
		existing := writeFile(t, "existing.yaml", fixture.Must(karmadagen.Marshal([]karmadagen.Object{&about.secret, about.trust})))
		return execute(fixture.Must(yaml.Marshal(k)), tool, append(command, "-f", "-", "--existing", existing)...)
	}
	root := etcdCA.Issue("root", nil)
	as(root, "etcdctl user add root --no-password; etcdctl user grant-role root root; etcdctl auth enable").must(t)

	// One prefix starts with the other, and one name is hard on a shell and on a flag parser.
	tenants := []etcdTenant{newEtcdTenant(store, "a", "a"), newEtcdTenant(store, "ab", `-ab: it's $(odd)`)}
	var planes []*controlPlane
	for _, each := range tenants {
		if got := ask(each, "preflight"); got.err == nil || got.stdout != "" || !strings.Contains(got.stderr, ": no rights: ") {
			t.Errorf("with no user, preflight gave %v\n%s%s", got.err, got.stdout, got.stderr)
		}
		as(root, ask(each, "etcd", "grants").must(t)).must(t)
		if got := ask(each, "preflight"); got.err != nil || !strings.Contains(got.stdout, "healthy") ||
			strings.Contains(got.stderr, "unchecked") {
			t.Errorf("with its user, preflight gave %v\n%s%s", got.err, got.stdout, got.stderr)
		}
		objects := append(render(t, each.spec, karmadagen.Options{}).Host, &each.secret, each.trust)
		planes = append(planes, boot(each.ns, each.spec, objects, core...))
	}
	for _, p := range planes {
		p.admin.store("private")
		p.admin.find("private")
	}
	for _, reader := range tenants {
		for _, owner := range tenants {
			got := as(reader.certificate, "etcdctl get /tenants/"+owner.spec.Name+"/secrets/default/private")
			own := reader.spec == owner.spec
			if strings.Contains(got.stdout, plaintextOf("private")) != own || strings.Contains(got.stderr, "permission denied") == own {
				t.Errorf("%s reading the Secret of %s gave %v\n%s", reader.spec.Name, owner.spec.Name, got.err, got.stderr)
			}
		}
	}
}

func TestAReaderSharesAnEtcdAndRemovesATenant(t *testing.T) {
	takeTurn(t)
	store, session := newNamespace(t).startEtcd("https"), newTerminal(t)
	session.packCRDs()
	session.write("ca.crt", etcdCA.CertPEM())
	for _, name := range []string{"root", "blue", "green"} {
		client := etcdCA.Issue(name, nil)
		session.write(name+".crt", client.CertPEM())
		session.write(name+".key", client.KeyPEM())
	}
	useNamespace(t, "tenant-blue")
	useNamespace(t, "tenant-green")
	endpoint := "https://" + store.forward()
	session.must("export ETCDCTL_ENDPOINTS=" + endpoint + " ETCDCTL_CACERT=ca.crt ETCDCTL_CERT=root.crt ETCDCTL_KEY=root.key")
	k := withReplicasOnly(fixture.Must(v1alpha1.Decode([]byte(blocksOf("shared-etcd.md", "yaml")[0].code)))[0], core...)
	k.ExternalEtcd().Endpoints = []string{store.config.Server}
	session.write("blue.yaml", fixture.Must(yaml.Marshal(k)))
	session.run(blocksOf("shared-etcd.md", "sh")...)

	// Preflight dials from the terminal, which knows no Service.
	k.ExternalEtcd().Endpoints = []string{endpoint}
	session.write("spec.yaml", fixture.Must(yaml.Marshal(k)))
	asBlue := []string{fixture.Namespace, "tenant-blue", "demo", "blue", "https://etcd-0.example.com:2379", endpoint}
	session.run(blocksUnder("external-etcd.md", "Preflight")[0].with(asBlue...))

	session.run(blocksUnder("removal.md", "Stop it")[0].with(asBlue...))
	session.run(blocksUnder("removal.md", "Delete the data on a shared etcd")...)
	if left := session.must("etcdctl get --prefix --keys-only /"); strings.Contains(left, "/blue/") || !strings.Contains(left, "/green/") {
		t.Errorf("etcd holds:\n%.2000s", left)
	}
	session.must("karmadagen status -f green.yaml")
}
