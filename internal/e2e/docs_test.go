//go:build linux

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
)

// writeSpec saves the manual's spec with some fields set, each given by its
// path under components. Karmada's own programs are not at hand, so they get no replicas.
func (s *terminal) writeSpec(fields map[string]any) {
	spec := fixture.Must(v1alpha1.DecodeObjects([]byte(blocksOf("install.md", "yaml")[0].code)))[0]
	set := func(path string, value any) {
		check(s.t, unstructured.SetNestedField(spec.Object, value, strings.Split("spec.components."+path, ".")...))
	}
	for _, component := range fixture.Spec("").Enabled() {
		if !slices.Contains(core, component) {
			set(string(component)+".replicas", int64(0))
		}
	}
	for path, value := range fields {
		set(path, value)
	}
	s.write("spec.yaml", fixture.Must(yaml.Marshal(spec)))
}

// packCRDs writes crds.tar.gz. Without Karmada's own, it holds an empty CRD for each of their names.
func (s *terminal) packCRDs() {
	folder := "testdata/crds"
	if hasKarmada() {
		folder = karmadaCRDs
	}
	s.must("tar czf crds.tar.gz -C '" + fixture.Must(filepath.Abs(folder)) + "' .")
}

// TestTheManualAsWritten pastes the shell blocks of six pages into one
// terminal. The pages make the namespace.
func TestTheManualAsWritten(t *testing.T) {
	takeTurn(t)
	useNamespace(t, fixture.Namespace)
	session := newTerminal(t)
	session.writeSpec(nil)
	session.packCRDs()

	reference, install, gitops := blocksOf("tool.md", "sh"), blocksOf("install.md", "sh"), blocksOf("gitops.md", "sh")
	// The first block is for a clone.
	session.must("cd '" + fixture.Must(filepath.Abs(repository)) + "'\n" + reference[0].code + "cd -")
	under := map[string]string{}
	pasteAll := func(blocks []block) (printed string) {
		for _, next := range blocks {
			printed += session.run(next)
			under[next.heading] += next.code
		}
		return printed
	}
	printed := pasteAll(install)
	t.Log(printed)
	mustSay(t, printed, "back up the root Secret", "tenant-a/demo: healthy", "nothing to do")
	const inKarmada = "kubectl --kubeconfig karmada.config "
	session.must(inKarmada + "get crd works.work.karmada.io && " + inKarmada + "create configmap kept --from-literal=a=b")

	// An object's generation counts the changes to its spec, and a Secret's version those to its keys.
	state := func() string {
		return session.must(`kubectl get -n tenant-a statefulsets,deployments -o jsonpath='{.items[*].metadata.generation}' &&
			kubectl get -n tenant-a secrets -o jsonpath='{.items[*].metadata.resourceVersion}'`)
	}
	installed := state()
	unchanged := func(by string) {
		t.Helper()
		if now := state(); now != installed {
			t.Errorf("%s changed the plane from\n%s to\n%s", by, installed, now)
		}
	}
	session.must(installCommand)
	unchanged("a second --init")
	// The first block of that page shows a control plane that is ill.
	session.run(blocksOf("troubleshooting.md", "sh")[1:]...)
	session.run(blocksUnder("alerts.md", "Two checks")...)
	checkPodMonitor(t, session)
	unchanged("the checks")

	session.must("mkdir -p base/tenants && cp spec.yaml base/tenants/")
	pasteAll(gitops)
	installed = state() // Another field manager has come in.
	session.must("cp -R rendered first-pass\n" + under["Render after a merge, and on a schedule"] + "diff -r rendered first-pass")
	unchanged("GitOps")
	checkKustomizeOutput(t, session)
	session.must(inKarmada + "apply --server-side --force-conflicts -k rendered-karmada/tenant-a/demo")
	if printed := pasteAll(reference[1:]); !strings.Contains(printed, "[developers system:authenticated]") {
		t.Errorf("the API server does not know the new kubeconfig's group:\n%s", printed)
	}

	// Applied as it stands, this would make two new members form an empty cluster.
	session.writeSpec(map[string]any{"etcd.local.replicas": int64(3)})
	session.must("cp spec.yaml tenants/tenant-a/")
	for _, heading := range []string{"Without a GitOps tool", "Check a pull request", "Render after a merge, and on a schedule"} {
		if printed, ok := session.paste(under[heading]); ok || !strings.Contains(printed, "etcd.local.replicas: Forbidden") {
			t.Errorf("%s lets etcd grow:\n%s", heading, printed)
		}
		unchanged(heading + ", which was refused,")
	}

	checkDiff(t, session, under["diff"], under["Without a GitOps tool"])
	session.must("kubectl rollout status -n tenant-a deployment/demo-karmada-apiserver")
	// The forwarded port went with the old pod.
	admin := kubeconfig.Parse(session.read("karmada.config"))
	admin.Server = "https://demo-karmada-apiserver.tenant-a.svc:5443"
	eventually(t, "reading what was stored before", func() error {
		return connect(t, admin).do("GET", "/api/v1/namespaces/default/configmaps/kept", nil, nil)
	})

	for _, heading := range []string{"Stop it", "Delete the data of a local etcd", "Delete the keys"} {
		session.run(blocksUnder("removal.md", heading)...)
	}
	if left := session.must("kubectl get -n tenant-a -o name $kinds,pods,pvc"); strings.Contains(left, "demo") {
		t.Errorf("the removal leaves:\n%s", left)
	}
}

// checkPodMonitor stores it under a bare CRD, and looks for the pods and ports that Prometheus would scrape.
func checkPodMonitor(t *testing.T, session *terminal) {
	t.Helper()
	session.write("crd.yaml", []byte(bareCRD("monitoring.coreos.com", "v1", "PodMonitor")))
	session.must("kubectl apply -f crd.yaml && until kubectl get podmonitors; do sleep 1; done")
	session.run(blocksUnder("alerts.md", "Scrape metrics")...)
	mustSay(t, session.must(`monitor="kubectl get podmonitor -n tenant-a demo -o"
		labels=$($monitor go-template='{{range $key, $value := .spec.selector.matchLabels}}{{$key}}={{$value}},{{end}}')
		port=$($monitor jsonpath='{.spec.podMetricsEndpoints[0].port}')
		kubectl get pods -n tenant-a -l "${labels%,}" -o jsonpath="{..ports[?(@.name=='$port')].containerPort}"`), "2381")
}

// bareCRD defines a kind of another project, with any content.
func bareCRD(group, version, kind string) string {
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[4]s.%[1]s},
  spec: {group: %[1]s, scope: Namespaced, names: {kind: %[3]s, plural: %[4]s}, versions: [
    {name: %[2]s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`,
		group, version, kind, strings.ToLower(kind)+"s")
}

// checkDiff runs karmadagen diff on what a real API server gives back, with its defaults filled in.
func checkDiff(t *testing.T, session *terminal, diff, apply string) {
	t.Helper()
	expect := func(fields map[string]any, want ...string) {
		t.Helper()
		session.writeSpec(fields)
		printed := session.must("{\n" + diff + "} 2>/dev/null")
		lacks := func(part string) bool { return !strings.Contains(printed, part) }
		if len(want) == 0 && printed != "" || slices.ContainsFunc(want, lacks) {
			t.Errorf("with %v, diff must print %q, but printed:\n%s", fields, want, printed)
		}
	}
	expect(nil)
	changed := map[string]any{"karmadaAPIServer.certSANs": []any{"karmada.example.com"}, "karmadaScheduler.extraArgs.kube-api-qps": "77"}
	expect(changed, "its pods roll: demo-karmada-cert/apiserver.crt: names changed")
	session.must(apply)
	expect(changed)
	delete(changed, "karmadaScheduler.extraArgs.kube-api-qps")
	expect(changed, "update Deployment tenant-a/demo-karmada-scheduler", "[--kube-api-qps]")
}

// checkKustomizeOutput compares what the real kustomize built through fn with a render.
func checkKustomizeOutput(t *testing.T, session *terminal) {
	t.Helper()
	session.must("karmadagen render --no-secrets -f spec.yaml > plain.yaml")
	documents := func(file string) (sorted []string) {
		for _, object := range fixture.Must(v1alpha1.DecodeObjects(session.read(file))) {
			sorted = append(sorted, string(fixture.Must(yaml.Marshal(object))))
		}
		slices.Sort(sorted)
		return sorted
	}
	if built, plain := documents("built.yaml"), documents("plain.yaml"); len(built) == 0 || !slices.Equal(built, plain) {
		t.Errorf("kustomize built\n%s\nbut a render gives\n%s", built, plain)
	}
}
