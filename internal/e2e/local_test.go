//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

func TestTheToolsOutputBoots(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.own(example("local-etcd")[0])
	file := bytes.ReplaceAll(fixture.Must(os.ReadFile(exampleFile("local-etcd"))), []byte(fixture.Namespace), []byte(ns.name))
	output := execute(file, binary(t, "karmadagen"), "render", "--init", "-f", "-").must(t)
	p := boot(ns, k, typed(t, []byte(output)), withControllers...)
	p.admin.is("system:admin")
	p.admin.store("first")
	p.admin.find("first")
	p.controllersWork()

	// The claim outlives the pod.
	p.ns.deletePods(p.pods(v1alpha1.ComponentEtcd)[0])
	p.wait(v1alpha1.ComponentEtcd)
	p.admin.find("first")
}

// controllersWork shows that kube-controller-manager gets by without system:masters.
func (p *controlPlane) controllersWork() {
	p.t.Helper()
	p.admin.createNamespace("doomed")
	p.admin.kubectl(nil, "delete namespace doomed --timeout=2m").must(p.t)

	// A legacy token is signed by the controller manager and verified by the API server.
	p.admin.newToken()
	p.admin.create(secretsPath, `{"metadata":{"name":"legacy","annotations":{"kubernetes.io/service-account.name":"robot"}},
	  "type":"kubernetes.io/service-account-token"}`)
	var secret corev1.Secret
	eventually(p.t, "the token controller", func() error {
		if err := p.admin.do("GET", secretsPath+"/legacy", nil, &secret); err != nil || secret.Data["token"] != nil {
			return err
		}
		return fmt.Errorf("no token yet")
	})
	p.admin.withToken(string(secret.Data["token"])).is(robot)
}

// .ci/e2e also runs this on a cluster with IPv6 and another DNS domain.
func TestThreeMembersFormFromColdAndSurviveALoss(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.spec(`components: {etcd: {local: {replicas: 3, ` + claim + `}}}`)
	p := boot(ns, k, render(t, k, karmadagen.Options{}).Host, withControllers...)
	p.admin.store("before")

	lost := p.pods(v1alpha1.ComponentEtcd)[0]
	p.ns.stopPods(lost)
	p.admin.store("during")
	p.admin.find("before")

	p.ns.deletePods(lost)
	p.wait(v1alpha1.ComponentEtcd)
	p.admin.find("during")

	// The peer port lets in only those with a certificate of etcd's CA.
	member := naming.Name(k, v1alpha1.ComponentEtcd) + "-1." + naming.Host(k, naming.Name(k, v1alpha1.ComponentEtcd))
	stranger := connect(t, kubeconfig.Config{Server: "https://" + member + ":2380", CA: p.secret(naming.RoleLocalEtcd)["etcd-ca.crt"]})
	if err := stranger.do("GET", "/members", nil, nil); err == nil || strings.Contains(err.Error(), "x509") {
		t.Errorf("a peer request without a certificate gave %v", err)
	}
}

func TestKilledMembersComeBackWithTheirData(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.etcdAlone(`replicas: 3, ` + claim)
	// A kubelet always asks a program to stop first, so the signal comes from a neighbour in the pod.
	addNeighbour := func(object karmadagen.Object) error {
		if set, ok := object.(*appsv1.StatefulSet); ok {
			pod := &set.Spec.Template.Spec
			pod.ShareProcessNamespace = new(true)
			pod.Containers = append(pod.Containers, corev1.Container{
				Name: "neighbour", Image: testpodImage, Command: []string{"sleep", "inf"}, SecurityContext: pod.Containers[0].SecurityContext,
			})
		}
		return nil
	}
	p := boot(ns, k, render(t, k, karmadagen.Options{Patch: addNeighbour}).Host, v1alpha1.ComponentEtcd)
	before := p.voters(3)
	p.etcdMember(0).etcdStore("/test/before")

	pods := p.pods(v1alpha1.ComponentEtcd)
	for _, pod := range pods {
		ns.kubectl(nil, "exec "+pod.Name+" --container neighbour -- killall -KILL etcd").must(t)
	}
	for _, pod := range pods {
		ns.waitPod(pod.Name, "is back from a kill", func(now corev1.Pod) bool { return restarts(now) > restarts(pod) && isReady(now) })
	}
	for ordinal := range pods {
		member := p.etcdMember(ordinal)
		member.etcdStore("/test/after")
		member.etcdHolds("/test/after", "/test/before")
	}
	if after := p.voters(3); !slices.Equal(before, after) {
		t.Errorf("the members were %x, and are %x", before, after)
	}
}

func TestHostPathAndAnOldEtcdsProbes(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.spec(`components: {etcd: {local: {imageTag: 3.5.9-0,
	  volumeData: {hostPath: {path: /var/lib/` + ns.name + `, type: DirectoryOrCreate}}}}}`)
	boot(ns, k, render(t, k, karmadagen.Options{}).Host, v1alpha1.ComponentEtcd)
}

func TestSubnetsAtTheirLimitsBoot(t *testing.T) {
	t.Parallel()
	for _, subnet := range []string{"10.96.0.0/29", "fd00:96::/64, 10.1.2.3/8"} {
		t.Run(subnet, func(t *testing.T) {
			takeTurn(t)
			ns := newNamespace(t)
			k := ns.spec(`components: {karmadaAPIServer: {serviceSubnet: "` + subnet + `"}}`)
			p := boot(ns, k, render(t, k, karmadagen.Options{}).Host, core...)
			p.admin.create("/api/v1/namespaces/default/services", `{"metadata":{"name":"web"},"spec":{"ports":[{"port":80}]}}`)
		})
	}
}

func TestOverriddenSecurityContextsBoot(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	const arbitrary = `podSecurityContext: {runAsUser: 1000680000, runAsNonRoot: true}, securityContext: {capabilities: {drop: [ALL]}}`
	k := ns.spec(`components: {etcd: {local: {` + arbitrary + `}}, karmadaAPIServer: {` + arbitrary + `}}`)
	boot(ns, k, render(t, k, karmadagen.Options{}).Host, core...).admin.store("anyone")
}

// etcd dials the plane's local etcd as its API servers do.
func (p *controlPlane) etcd() *client {
	spec, _, _ := validation.Accept(p.spec)
	data := p.secret(naming.RoleLocalEtcd)
	return connect(p.t, kubeconfig.Config{
		Server: strings.TrimPrefix(etcd.Client(spec).Args[0], "--etcd-servers="),
		CA:     data["etcd-ca.crt"], Cert: data["etcd-client.crt"], Key: data["etcd-client.key"],
	})
}

func TestEncryptionAtRest(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	config := fixture.Secret("encryption-config", map[string][]byte{"config.yaml": fmt.Appendf(nil, `
apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
- resources: [secrets]
  providers: [{secretbox: {keys: [{name: first, secret: %s}]}}]`, strings.Repeat("A", 43)+"=")})
	k := ns.own(example("encryption-at-rest")[0])
	p := boot(ns, k, append(render(t, k, karmadagen.Options{}).Host, &config), core...)
	p.admin.store("hidden")
	p.admin.find("hidden")

	const key = "/registry/secrets/default/hidden"
	stored := p.etcd().etcdKeys(key)[key]
	if !bytes.HasPrefix(stored, []byte("k8s:enc:secretbox:v1:first:")) || bytes.Contains(stored, []byte(plaintextOf("hidden"))) {
		t.Errorf("etcd holds %q", stored)
	}
}

func TestAuthenticationWebhook(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	config := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: fixture.Namespace, Name: "token-webhook"},
		Data: map[string]string{"config.yaml": `{apiVersion: v1, kind: Config, current-context: c, users: [{name: u}],
clusters: [{name: s, cluster: {server: "http://127.0.0.1:9443"}}], contexts: [{name: c, context: {cluster: s, user: u}}]}`},
	}
	k := ns.own(example("authentication-webhook")[0])
	p := boot(ns, k, append(render(t, k, karmadagen.Options{}).Host, config), core...)
	p.admin.withToken(goodToken).is("webhook-user")
	if err := p.admin.withToken("wrong").do("GET", "/version", nil, nil); !hasStatus(err, http.StatusUnauthorized) {
		t.Errorf("a wrong token gave %v", err)
	}
}
