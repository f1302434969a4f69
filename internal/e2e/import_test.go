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

// TestAPlaneMovesFromHelm follows the page on the fixture that the tool's own tests import.
func TestAPlaneMovesFromHelm(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person, here := newOnCall(ns), strings.NewReplacer("karmada-system", ns.name)
	step := func(heading string) string { return here.Replace(codeUnder("migration.md", heading)) }
	ca := fixture.CA("ca", rsaKey())
	admin := ca.Issue("system:admin", rsaKey(), fixture.Names("*."+ns.name+".svc", "*."+ns.name+".svc.cluster.local"),
		func(c *x509.Certificate) { c.Subject.Organization = []string{"system:masters"} })
	root := fixture.Secret("karmada-cert", map[string][]byte{
		"server-ca.crt": ca.CertPEM(), "server-ca.key": ca.KeyPEM(), "karmada.crt": admin.CertPEM(), "karmada.key": admin.KeyPEM(),
	})
	ns.apply(&root)
	chart := fixture.Must(os.ReadFile(repository + "/examples/karmadagen/testdata/helm.yaml"))
	ns.kubectl([]byte(here.Replace(string(chart))), "create -f -").must(t)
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

	person.must("old=karmada-apiserver\n" + step("Write the spec"))
	move := step("Move")
	person.fails(`kubectl create -f secrets.yaml && karmadagen apply --adopt --crds crds.tar.gz -f spec.yaml`, "still runs")
	person.must("kubectl delete -f secrets.yaml\n" + move)
	works()
	old.store("after")

	// The old etcd knows nothing of the new one's writes.
	person.must(step("Go back"))
	ns.waitReady("deployments", "karmada-apiserver")
	works()
	person.fails(applyCommand, "give restore a new id")
	if err := old.do("GET", secretsPath+"/after", nil, nil); err == nil {
		t.Error("the old control plane has a write of the new one")
	}

	// Stands in for helm uninstall.
	person.must(`kubectl delete -n ` + ns.name + ` deployments,statefulsets,services -l app.kubernetes.io/managed-by=Helm`)
	person.must("kubectl delete -n " + ns.name +
		" secret karmada-cert && kubectl delete -n " + ns.name + " pod demo-karmada-etcd-0\n" + applyCommand)
	person.must(step("Keep the old name"))
	works()
	old.find("after")
}
