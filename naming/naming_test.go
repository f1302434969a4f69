package naming_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

func TestAClashWithholdsItsSlot(t *testing.T) {
	plan, errs := naming.Secrets(fixture.Spec(`customCertificate: {apiServerCACert: {name: demo-karmada-webhook-cert}}`))
	if _, given := plan.Slot(naming.RoleWebhook); given || len(errs) != 1 || len(plan.Referenced()) != 1 {
		t.Errorf("got %v, %v", plan.Generated(), errs)
	}
}

func TestEveryKindOfReferenceIsFound(t *testing.T) {
	plan, errs := naming.Secrets(fixture.Spec(`
  hostCluster: {secretRef: {name: host, namespace: other}}, imagePullSecrets: [{name: pull}],
  customCertificate: {apiServerCACert: {name: ca, namespace: pki}},
  components: {
    etcd: {external: {secretRef: {name: etcd}}},
    karmadaAPIServer: {sidecarContainers: [{env: [{valueFrom: {secretKeyRef: {name: env, key: k}}}],
      envFrom: [{secretRef: {name: from}}]}]},
    karmadaSearch: {extraVolumes: [
      {secret: {secretName: volume}}, {projected: {sources: [{secret: {name: projected}}, {secret: {name: demo-karmada-cert}}]}},
      {csi: {nodePublishSecretRef: {name: csi}}}, {azureFile: {secretName: azure}}, {rbd: {secretRef: {name: rbd}}}]}}`))
	got := strings.ReplaceAll(fmt.Sprint(plan.Referenced(), plan.Borrowed(), errs), fixture.Namespace+"/", "")
	if want := "[etcd pki/ca other/host pull volume projected csi azure rbd env from] [demo-karmada-cert] []"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyComponentsThatRunGetAKubeconfig(t *testing.T) {
	for spec, want := range map[string]bool{``: false, `components: {karmadaSearch: {}}`: true} {
		plan, _ := naming.Secrets(fixture.Spec(spec))
		got := slices.ContainsFunc(plan.Generated(), func(s naming.Slot) bool { return s.Name() == "demo-karmada-search-config" })
		if got != want {
			t.Errorf("{%s} gives %v", spec, plan.Generated())
		}
	}
}

func ExampleName() {
	for _, name := range []string{"blue", "karmada-blue"} {
		k := &v1alpha1.Karmada{}
		k.Name = name
		fmt.Println(naming.Name(k, v1alpha1.ComponentAPIServer))
	}
	// Output:
	// blue-karmada-apiserver
	// karmada-blue-apiserver
}

func ExampleSecrets() {
	specs, _ := v1alpha1.Decode([]byte(`
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata: {name: demo, namespace: tenant-a}
spec: {components: {etcd: {external: {endpoints: ["https://etcd.example.com:2379"], secretRef: {name: etcd-client}}}}}`))
	plan, _ := naming.Secrets(specs[0])
	for _, reference := range plan.Referenced() {
		fmt.Println("yours:", reference, reference.Keys)
	}
	for _, slot := range plan.Generated()[1:3] {
		fmt.Println("generated:", slot, slot.Keys())
	}
	// Output:
	// yours: tenant-a/etcd-client [ca.crt tls.crt tls.key]
	// generated: tenant-a/demo-karmada-webhook-cert [tls.crt tls.key]
	// generated: tenant-a/demo-karmada-admin-config [karmada.config]
}
