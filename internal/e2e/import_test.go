//go:build linux

package e2e

import (
	"crypto/x509"
	"os"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
)

const migration = "migration.md"

// chartHooks are objects that outlast a release, and one that appears if the uninstall runs its hooks.
const chartHooks = `---
apiVersion: v1
kind: ServiceAccount
metadata: {name: karmada-hook-job, namespace: karmada-system, annotations: {helm.sh/hook: pre-install}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: karmada-hook-job, annotations: {helm.sh/hook: pre-install}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: karmada-hook-job, annotations: {helm.sh/hook: pre-install}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: karmada-hook-job}
---
apiVersion: v1
kind: Secret
metadata: {name: karmada-kubeconfig, namespace: karmada-system, annotations: {helm.sh/hook: pre-install}}
---
apiVersion: v1
kind: Secret
metadata: {name: karmada-webhook-cert, namespace: karmada-system, annotations: {helm.sh/hook: pre-install}}
---
apiVersion: v1
kind: Secret
metadata: {name: hooks-have-run, namespace: karmada-system, annotations: {helm.sh/hook: post-delete}}
`

func importFixture(name string) string {
	return string(fixture.Must(os.ReadFile(repository + "/examples/karmadagen/testdata/" + name)))
}

// TestAPlaneMovesFromHelm follows the page on the fixture that the tool's own tests import.
func TestAPlaneMovesFromHelm(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person := newOnCall(ns)
	ca := fixture.CA("ca", rsaKey())
	admin := ca.Issue("system:admin", rsaKey(), fixture.Names("*."+ns.name+".svc", "*."+ns.name+".svc.cluster.local"),
		func(c *x509.Certificate) { c.Subject.Organization = []string{"system:masters"} })
	root := fixture.Secret("karmada-cert", map[string][]byte{
		"server-ca.crt": ca.CertPEM(), "server-ca.key": ca.KeyPEM(), "karmada.crt": admin.CertPEM(), "karmada.key": admin.KeyPEM(),
	})
	ns.apply(&root)
	person.must("mkdir -p chart/templates && export HELM_CACHE_HOME=$PWD/helm")
	person.write("chart/Chart.yaml", []byte("{apiVersion: v2, name: karmada, version: 1.0.0}"))
	person.write("chart/templates/all.yaml", []byte(strings.ReplaceAll(importFixture("helm.yaml")+chartHooks, "karmada-system", ns.name)))
	person.must("helm install karmada ./chart -n " + ns.name)
	ns.waitReady("deployments", "karmada-apiserver")
	old := connect(t, kubeconfig.Config{
		Server: "https://karmada-apiserver." + ns.name + ".svc.cluster.local:5443", CA: ca.CertPEM(), Cert: admin.CertPEM(), Key: admin.KeyPEM(),
	})
	old.store("before")
	token := old.newToken()
	works := func() {
		t.Helper()
		eventually(t, "the old address", func() error { return old.do("GET", secretsPath, nil, nil) })
		old.find("before")
		old.withToken(token).is(robot)
	}

	person.must("old=karmada-apiserver")
	person.follow(migration, "Write the spec")
	person.fails(`kubectl create -f secrets.yaml && karmadagen apply --adopt --crds crds.tar.gz -f spec.yaml`, "still runs")
	person.must("kubectl delete -f secrets.yaml")
	person.follow(migration, "Move")
	works()
	old.store("after")

	// The old etcd knows nothing of the new one's writes.
	person.follow(migration, "Go back")
	ns.waitReady("deployments", "karmada-apiserver")
	works()
	person.fails(applyCommand, "give restore a new id")
	if err := old.do("GET", secretsPath+"/after", nil, nil); err == nil {
		t.Error("the old control plane has a write of the new one")
	}

	person.run(person.under(migration, "Uninstall the old one")[0])
	left := ns.kubectl(nil, "get deployments,statefulsets,services,secrets,serviceaccounts -o name").must(t)
	for _, name := range strings.Fields(left) {
		if !strings.Contains(name, "/demo-karmada-") && name != "serviceaccount/default" {
			t.Errorf("the uninstall leaves %s", name)
		}
	}
	person.must("kubectl delete -n " + ns.name + " pod demo-karmada-etcd-0\n" + applyCommand)
	person.follow(migration, "Keep the old name")
	works()
	old.find("after")
}

func TestUninstallingAfterKarmadactlLeavesOurObjects(t *testing.T) {
	takeTurn(t)
	host, session := bareServer(t).admin, newTerminal(t)
	session.saveKubeconfig("host.config", host)
	session.write("spec.yaml", []byte(importFixture("karmadactl.imported.yaml")))
	session.write("old.yaml", []byte(strings.ReplaceAll(importFixture("helm.yaml"),
		"app.kubernetes.io/managed-by: Helm", "karmada.io/bootstrapping: app-defaults")))
	const list = "kubectl get deployments,statefulsets,services,secrets -n karmada-system -o name"
	session.must(`export KUBECONFIG=host.config && kubectl create namespace karmada-system &&
		karmadagen render --init -f spec.yaml | kubectl create -f -`)
	ours := session.must(list)
	session.must(`kubectl create -f old.yaml && old="karmada-apiserver karmada-kube-controller-manager"`)
	session.run(blocksUnder(migration, "Uninstall the old one")[1])
	if left := session.must(list); left != ours {
		t.Errorf("our objects are\n%sbut the uninstall leaves\n%s", ours, left)
	}
}
