package main

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/live"
)

var (
	oldCA   = fixture.CA("old", nil)
	oldLeaf = oldCA.Issue("system:admin", nil, fixture.Names("*.karmada-system.svc", "", "localhost", "karmada.example.com", "192.0.2.7"))
)

// oldInstall is an export of an installer's namespace.
func oldInstall(installer string, ca fixture.Pair) string {
	root := fixture.Secret("karmada-cert", map[string][]byte{"karmada.crt": oldLeaf.CertPEM(), "karmada.key": oldLeaf.KeyPEM()})
	root.Namespace = "karmada-system"
	if installer == "helm" {
		root.Data["server-ca.crt"], root.Data["server-ca.key"] = ca.CertPEM(), ca.KeyPEM()
	} else {
		root.Labels = map[string]string{"karmada.io/bootstrapping": "secret-defaults"}
		root.Data["ca.crt"], root.Data["ca.key"], root.Data["etcd-ca.crt"] = ca.CertPEM(), ca.KeyPEM(), oldCA.CertPEM()
		root.Data["etcd-client.crt"], root.Data["etcd-client.key"] = oldLeaf.CertPEM(), oldLeaf.KeyPEM()
	}
	secret := fixture.Must(karmadagen.Marshal([]karmadagen.Object{&root}))
	return string(fixture.Must(os.ReadFile("testdata/"+installer+".yaml"))) + string(secret)
}

func rootSecretIn(t *testing.T, output string) map[string][]byte {
	t.Helper()
	root := fixture.Must(v1alpha1.DecodeObjects([]byte(output), "Secret"))[0]
	if root.GetName() != "demo-karmada-cert" {
		t.Fatalf("the first Secret is %s", root.GetName())
	}
	return fixture.Must(live.As[corev1.Secret](root)).Data
}

func TestImport(t *testing.T) {
	for _, installer := range []string{"helm", "karmadactl"} {
		spec, findings := tool(t, 0, oldInstall(installer, oldCA), "import", "--name=demo", "--existing=-", "--no-secrets")
		got, pinned := spec+"---\n# "+strings.ReplaceAll(strings.TrimSpace(findings), "\n", "\n# ")+"\n", "testdata/"+installer+".imported.yaml"
		if os.Getenv("UPDATE_GOLDEN") != "" {
			put(t, pinned, got)
		}
		if diff := cmp.Diff(string(fixture.Must(os.ReadFile(pinned))), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", pinned, diff)
		}
	}
}

func TestAnImportStartsOnTheOldKeysOnceTheOldPlaneHasStopped(t *testing.T) {
	for installer, ca := range map[string]fixture.Pair{"helm": oldCA, "karmadactl": oldCA.Issue("intermediate", nil, fixture.AsCA)} {
		old := oldInstall(installer, ca)
		imported, _ := tool(t, 0, old, "import", "--name=demo", "--existing=-")
		secrets, _ := tool(t, 0, old, "import", "--name=demo", "--existing=-", "--only-secrets")
		render := []string{"render", "--adopt", someTime, "-f", file(t, imported), "--existing", "-", file(t, secrets)}
		_, stderr := tool(t, 1, old, render...)
		contains(t, stderr, "the Deployment karmada-apiserver, still runs")

		stopped := strings.NewReplacer("replicas: 3", "replicas: 0",
			"  selector: {matchLabels: {app: karmada-apiserver}}\n", "  replicas: 0\n").Replace(old)
		objects, _ := tool(t, 0, stopped, render...)
		root := rootSecretIn(t, objects)
		if !bytes.Equal(root["ca.crt"], ca.CertPEM()) || !bytes.Equal(root["sa.key"], oldLeaf.KeyPEM()) {
			t.Errorf("after %s, the CA or the token key is new", installer)
		}
	}
}

func TestImportRefuses(t *testing.T) {
	helm := oldInstall("helm", oldCA)
	elsewhere := strings.ReplaceAll(helm, "karmada-system", "other")
	without := func(document string) string {
		documents := strings.Split(helm, "---\n")
		return strings.Join(slices.DeleteFunc(documents, func(text string) bool { return strings.Contains(text, document) }), "---\n")
	}
	ours, _ := tool(t, 0, "", "render", "--no-secrets", "-f", localSpec)
	for _, c := range []struct{ name, export, says string }{
		{"karmada", helm, "as that of the Deployment karmada-apiserver does"},
		{"Not a name", helm, "--name"},
		{"demo", ours, "has no API server that Helm"},
		{"demo", helm + "---\n" + elsewhere, "pick a namespace with -n"},
		{"demo", without("kind: Secret"), "export the Secrets too"},
		{"demo", without("kind: StatefulSet"), "export the StatefulSets too"},
		{"demo", without("kube-controller-manager"), "no Deployment of kube-controller-manager"},
		{"demo", oldInstall("helm", fixture.Pair{Cert: oldCA.Cert, Key: oldLeaf.Key}), "server-ca.key does not match"},
	} {
		_, stderr := tool(t, 1, c.export, "import", "--name", c.name, "--existing=-")
		contains(t, stderr, c.says)
	}
	spec, _ := tool(t, 0, helm+"---\n"+elsewhere, "import", "--name=demo", "--existing=-", "-n", "other")
	contains(t, spec, "etcd-client.other.svc")
}

func TestAnInstallersPlaneIsNotAdoptedInPlace(t *testing.T) {
	for installer, says := range map[string]string{"helm": "Karmada's Helm chart", "karmadactl": "karmadactl init"} {
		old := oldInstall(installer, oldCA)
		workloads := old[:strings.LastIndex(old, "---\n")]
		for _, c := range []struct{ name, export, flag string }{
			{"karmada", old, "--adopt"}, {"demo", old, "--adopt"}, {"karmada", old, "--init"}, {"karmada", workloads, "--no-secrets"},
		} {
			spec := file(t, strings.Replace(named(c.name, ""), fixture.Namespace, "karmada-system", 1))
			_, stderr := tool(t, 1, c.export, "render", c.flag, "-f", spec, "--existing=-")
			contains(t, stderr, says, "karmadagen import")
		}
	}
}

func TestImportLosesNothingInSilence(t *testing.T) {
	for _, c := range []struct{ usual, changed, says string }{
		{"etcd:3.6.6-0", "etcd:3.5.16-0", "has no etcdutl with which to restore"},
		{"--client-ca-file=/etc/kubernetes/pki/server-ca.crt", "--client-ca-file=/etc/kubernetes/pki/karmada.crt", "--client-ca-file is not"},
		{"account-key-file=/etc/kubernetes/pki/karmada.key", "account-key-file=/etc/kubernetes/pki/karmada.crt", "account-key-file is not"},
		{"ports: [{port: 5443}]", "ports: [{port: 443}]", "the port 443 of the Service"},
		{"ports: [{port: 5443}]", "externalIPs: [192.0.2.1]", "the field externalIPs"},
		{"replicas: 0", "minReadySeconds: 5", "minReadySeconds"},
		{"      - name: kube-controller-manager\n", "      - {name: a, image: b, volumeMounts: [{name: keys, mountPath: /a}]}\n" +
			"      - name: kube-controller-manager\n", "keys is the installer's volume"},
	} {
		_, stderr := tool(t, 0, strings.Replace(oldInstall("helm", oldCA), c.usual, c.changed, 1), "import", "--name=demo", "--existing=-")
		contains(t, stderr, c.says)
	}
}

func TestTheInstallersEtcdIsCopiedUnderAnyOfItsNames(t *testing.T) {
	for host, field := range map[string]string{
		"store.karmada-system.svc": "restore:", "etcd-1.store.karmada-system": "restore:", "store": "restore:", "store.other.svc": "external:",
	} {
		old := strings.NewReplacer("name: etcd-client", "name: store", "etcd-client.karmada-system.svc.cluster.local", host)
		spec, _ := tool(t, 0, old.Replace(oldInstall("helm", oldCA)), "import", "--name=demo", "--existing=-", "--no-secrets")
		contains(t, spec, field)
	}
}

func TestASidecarIsImportedWithTheVolumeOfItsDevice(t *testing.T) {
	const program, volumes = "      - name: kube-controller-manager\n", "volumes: ["
	old := strings.NewReplacer(
		program, "      - {name: a, image: b, volumeDevices: [{name: tape, devicePath: /dev/tape}]}\n"+program,
		volumes, volumes+"{name: tape, persistentVolumeClaim: {claimName: tape}}, ",
	).Replace(oldInstall("helm", oldCA))
	stdout, _ := tool(t, 0, old, "import", "--name=demo", "--existing=-")
	contains(t, stdout, "claimName: tape")
}
