//go:build linux

package e2e

import (
	"bytes"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

func rsaKey() crypto.Signer { return fixture.Must(rsa.GenerateKey(rand.Reader, 2048)) }

func TestRenewalUnderARunningPlane(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	// On an emptyDir, so that a roll of etcd would show as lost data. The CAs are
	// seven years old and the leaves 300 days, so all of them are due.
	k := ns.spec(`components: {etcd: {local: {replicas: 3}}}`)
	born := render(t, k, karmadagen.Options{Now: time.Now().AddDate(0, 0, -2700)})
	old := render(t, k, karmadagen.Options{Now: time.Now().AddDate(0, 0, -300), Existing: fixture.Secrets(born.Host)})
	p := boot(ns, k, old.Host, withControllers...)
	p.admin.store("precious")
	token, oldAdmin := p.admin.newToken(), p.admin
	members, servers := p.uids(v1alpha1.ComponentEtcd), p.uids(v1alpha1.ComponentAPIServer)

	renewed := render(t, k, karmadagen.Options{Existing: p.secrets})
	for _, key := range []string{"ca.crt", "etcd-ca.crt", "apiserver.crt"} {
		if !slices.Contains(renewed.Changes, pki.Change{Secret: "demo-karmada-cert", Key: key, Reason: pki.ReasonDue}) {
			t.Fatalf("%s was not renewed: %v", key, renewed.Changes)
		}
	}
	p.apply(renewed.Host, withControllers...)
	p.wait(withControllers...)

	p.admin.find("precious")
	p.admin.store("later")
	oldAdmin.is("system:admin")
	p.admin.withToken(token).is(robot)
	p.controllersWork()
	if !slices.Equal(p.uids(v1alpha1.ComponentEtcd), members) || slices.Equal(p.uids(v1alpha1.ComponentAPIServer), servers) {
		t.Error("the API server should have rolled, and etcd not")
	}
	// The kubelet brings a changed Secret to a running pod within a minute or two.
	eventually(t, "etcd's new certificate", func() error {
		store := p.etcd()
		response, err := store.http.Get(store.config.Server + "/version")
		if err != nil {
			return err
		}
		served := fixture.Pair{Cert: response.TLS.PeerCertificates[0]}
		if !bytes.Equal(served.CertPEM(), p.secret(naming.RoleLocalEtcd)["etcd-server.crt"]) {
			err = errors.New("it still serves the old one")
		}
		return errors.Join(err, response.Body.Close())
	})
}

func TestSecretsReadBackFromAServerAreSteady(t *testing.T) {
	takeTurn(t)
	host, tool, spec := bareServer(t).admin, binary(t, "karmadagen"), exampleFile("local-etcd")
	first := execute(nil, tool, "render", "--init", "-f", spec).must(t)
	host.createNamespace(fixture.Namespace)
	host.kubectl([]byte(first), "apply -f -").must(t)
	for _, format := range []string{"yaml", "json"} {
		live := host.kubectl(nil, "get secrets,deployments -n "+fixture.Namespace+" --show-managed-fields -o "+format).must(t)
		again := execute([]byte(live), tool, "render", "-f", spec, "--existing", "-").must(t)
		if regexp.MustCompile(`  resourceVersion: .*\n`).ReplaceAllString(again, "") != first {
			t.Errorf("the Secrets read back as %s render differently", format)
		}
	}
}

func TestCustomIntermediateCA(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	corporate := fixture.CA("corporate root", rsaKey())
	team := corporate.Issue("team CA", rsaKey(), fixture.AsCA)
	custom := fixture.Secret("team-ca", map[string][]byte{"tls.crt": append(team.CertPEM(), corporate.CertPEM()...), "tls.key": team.KeyPEM()})
	custom.Namespace = ns.name
	k := ns.spec(`customCertificate: {apiServerCACert: {name: team-ca}}`)
	p := boot(ns, k, render(t, k, karmadagen.Options{Existing: []corev1.Secret{custom}}).Host,
		withControllers...)
	p.controllersWork()

	// A client that trusts only the root can verify the server.
	config := p.admin.config
	config.CA = corporate.CertPEM()
	connect(t, config).is("system:admin")

	// Others under the same root cannot log in.
	outsider := corporate.Issue("outsider", nil, func(c *x509.Certificate) { c.Subject.Organization = []string{"system:masters"} })
	config.Cert, config.Key = outsider.CertPEM(), outsider.KeyPEM()
	err := connect(t, config).do("GET", secretsPath, nil, nil)
	if !hasStatus(err, http.StatusUnauthorized) && !hasStatus(err, http.StatusForbidden) {
		t.Errorf("a certificate of the corporate root gave %v", err)
	}
}

// asTheOperatorRunsIt turns our pods into the operator's: root, whole Secrets,
// karmada.key for tokens, and etcd's default peer address.
func asTheOperatorRunsIt(pod *corev1.PodSpec) {
	pod.SecurityContext, pod.Containers[0].SecurityContext = nil, nil
	for _, volume := range pod.Volumes {
		if volume.Secret != nil {
			volume.Secret.Items, volume.Secret.DefaultMode = nil, nil
		}
	}
	command := slices.DeleteFunc(pod.Containers[0].Command,
		func(arg string) bool { return strings.HasPrefix(arg, "--initial-advertise-peer-urls") })
	for i := range command {
		command[i] = strings.Replace(command[i], "/sa.key", "/karmada.key", 1)
	}
	pod.Containers[0].Command = command
}

// asTheOperatorInstallsIt gives a control plane's objects the operator's labels, pods and Secrets.
func asTheOperatorInstallsIt(t *testing.T, k *v1alpha1.Karmada, outsideName string) []karmadagen.Object {
	objects := render(t, k, karmadagen.Options{OmitSecrets: true}).Host
	for _, object := range objects {
		object.SetLabels(map[string]string{naming.LabelManagedBy: "karmada-operator", "left-by": "the-operator"})
		object.SetAnnotations(nil)
		if template := templateOf(object); template != nil {
			asTheOperatorRunsIt(&template.Spec)
		}
	}
	for _, secret := range fixture.OperatorSecrets(k, time.Now(), outsideName, rsaKey) {
		objects = append(objects, &secret)
	}
	return objects
}

func TestAdoption(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	const outside = "karmada.example.test"
	k := withReplicasOnly(ns.spec(`components: {etcd: {local: {replicas: 3, plaintextPeers: true, `+claim+`}}}`), withControllers...)
	p := boot(ns, k, asTheOperatorInstallsIt(t, k, outside), core...)

	// The old kubeconfig goes on expecting the outside name, which the spec does not know.
	old := p.admin.config
	oldAdmin := func() *client {
		c := connect(t, kubeconfig.Config{Server: p.insideURL(), CA: old.CA, Cert: old.Cert, Key: old.Key})
		c.http.Transport.(*http.Transport).TLSClientConfig.ServerName = outside
		return c
	}
	oldAdmin().store("inherited")
	token, members := oldAdmin().newToken(), p.uids(v1alpha1.ComponentEtcd)

	person := newOnCall(ns)
	person.save("spec.yaml", k)
	person.fails(installCommand, "adopt")
	person.leaveTheOperator(k)
	mustSay(t, person.must(applyCommand), "nothing to do")
	if left := ns.kubectl(nil, "get deployments,statefulsets,services -o name -l left-by").must(t); left != "" {
		t.Errorf("the operator's label is left on %s", left)
	}
	p.wait(withControllers...)
	p = ns.plane(k)
	if slices.ContainsFunc(p.uids(v1alpha1.ComponentEtcd), func(uid string) bool { return slices.Contains(members, uid) }) {
		t.Error("a member still runs as the operator started it")
	}
	// The administrator's kubeconfig keeps the outside address, which nothing here resolves.
	inside := p.admin.config
	if inside.Server != old.Server {
		t.Errorf("the kubeconfig dials %s, and before %s", inside.Server, old.Server)
	}
	inside.Server = p.insideURL()
	p.admin = newClient(t, inside.Marshal())
	p.admin.find("inherited")
	oldAdmin().find("inherited")
	p.admin.withToken(token).is(robot)
	p.admin.store("after")
	p.controllersWork()
	if again := render(t, k, karmadagen.Options{Existing: p.secrets}); len(again.Changes) > 0 {
		t.Errorf("the next render changes %v", again.Changes)
	}
}
