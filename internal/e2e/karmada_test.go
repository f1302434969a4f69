//go:build linux

package e2e

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/e2e/podrun"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

const deploymentsPath = "/apis/apps/v1/namespaces/default/deployments/"

// register applies the tool's --target karmada output with a plain kubectl apply.
func (p *controlPlane) register(specFile string, crdFlags ...string) {
	p.t.Helper()
	var secrets []karmadagen.Object
	for _, secret := range p.secrets {
		secrets = append(secrets, &secret)
	}
	args := append([]string{"render", "--target", "karmada", "-f", specFile, "--existing", "-"}, crdFlags...)
	output := execute(fixture.Must(karmadagen.Marshal(secrets)), buildTool(p.t), args...).must(p.t)
	p.admin.kubectl([]byte(output), "apply -f -").must(p.t)
}

func TestRegistrationsApplyBeforeKarmadaRuns(t *testing.T) {
	spec := writeFile(t, "spec.yaml", []byte(fixture.Document(`components: {karmadaSearch: {}}`)))
	crds := cmp.Or(karmadaCRDs(), filepath.Dir(writeFile(t, "bindings.yaml", []byte(convertedCRD))))
	p := hostCluster(t)
	p.register(spec, "--crds", crds)
	p.register(spec, "--crds", crds)
}

// convertedCRD has the name of one that gets a conversion webhook.
const convertedCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: resourcebindings.work.karmada.io}
spec:
  group: work.karmada.io
  scope: Namespaced
  names: {kind: ResourceBinding, plural: resourcebindings}
  versions:
  - {name: v1alpha1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
  - {name: v1alpha2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
`

func TestKarmadaSchedules(t *testing.T) {
	folder := karmadaFolder(t)
	for _, family := range []string{"IPv4", "IPv6"} {
		t.Run(family, func(t *testing.T) { testKarmada(t, folder, family == "IPv6") })
	}
}

func karmadaFolder(t *testing.T) string {
	t.Helper()
	folder := os.Getenv("KARMADA_BIN")
	if folder == "" {
		t.Skip("skipped: set KARMADA_BIN to a folder of Karmada's binaries to run all ten components")
	}
	if karmadaCRDs() == "" {
		t.Fatal("set KARMADA_CRDS to the crds.tar.gz of the release in $KARMADA_BIN, or to its folder")
	}
	return folder
}

// karmadaBinary is empty if the folder lacks the program.
func karmadaBinary(folder, name string) string {
	// go build names most of them after their folders, without the prefix.
	for _, file := range []string{filepath.Join(folder, name), filepath.Join(folder, strings.TrimPrefix(name, "karmada-"))} {
		if _, err := os.Stat(file); err == nil {
			return file
		}
	}
	return ""
}

// karmadaVersion starts a spec with the release of the binaries, if they were built to know it.
func karmadaVersion(t *testing.T) string {
	t.Helper()
	output := execute(nil, karmadaBinary(karmadaFolder(t), "karmada-scheduler"), "version").must(t)
	if match := regexp.MustCompile(`GitVersion:"(v1\.\d+\.\d+)`).FindStringSubmatch(output); match != nil {
		return "karmadaVersion: " + match[1] + ", "
	}
	return ""
}

func karmadaCRDs() string { return os.Getenv("KARMADA_CRDS") }

// contains suits eventually.
func contains(text, wanted string) error {
	if !strings.Contains(text, wanted) {
		return fmt.Errorf("no %q in:\n%s", wanted, text[max(0, len(text)-2000):])
	}
	return nil
}

func karmadaBinaries(t *testing.T, folder string, k *v1alpha1.Karmada) map[string]string {
	binaries := map[string]string{}
	for _, c := range k.Enabled() {
		name := naming.App(c)
		if !strings.HasPrefix(name, "karmada-") || c == v1alpha1.ComponentAPIServer {
			continue
		}
		binaries[name] = karmadaBinary(folder, name)
		if binaries[name] == "" {
			t.Fatalf("%s is not in $KARMADA_BIN", name)
		}
	}
	return binaries
}

func testKarmada(t *testing.T, folder string, ipv6 bool) {
	// One run has a local etcd, and the other an external one.
	etcd := `{local: {}}`
	if ipv6 {
		etcd = `{external: {endpoints: ["https://etcd.storage.svc:2379"], prefix: /demo, secretRef: {name: etcd-client}}}`
	}
	text := karmadaVersion(t) + `featureGates: {Failover: true},
		components: {etcd: ` + etcd + `, karmadaSearch: {}, karmadaDescheduler: {}}`
	k := fixture.Spec(text)
	c := newCluster(t, podrun.Config{Binaries: karmadaBinaries(t, folder, k), IPv6: ipv6})
	var store *client
	if k.ExternalEtcd() != nil {
		store = startEtcd(t, c, "https")
		c.Apply(new(fixture.TLS("etcd-client", etcdCA, etcdClient)))
	}
	objects := render(t, k, karmadagen.Options{}).Host
	p := boot(t, c, k, objects, core...)
	p.register(writeFile(t, "spec.yaml", []byte(fixture.Document(text))), "--crds", karmadaCRDs())
	p.apply(objects, k.Enabled()...)
	p.wait(k.Enabled()...)

	p.aggregatedAPIsAnswer()
	p.schedules()
	if store != nil {
		keys := store.etcdKeys("/")
		for _, key := range []string{"/demo/search.karmada.io/resourceRegistries/everything", "/demo/cluster.karmada.io/clusters/member"} {
			if keys[key] == nil {
				t.Errorf("etcd lacks %s", key)
			}
		}
	}
}

func (p *controlPlane) aggregatedAPIsAnswer() {
	p.t.Helper()
	for _, path := range []string{
		"/apis/cluster.karmada.io/v1alpha1/clusters", "/apis/search.karmada.io/v1alpha1/resourceregistries",
		"/apis/metrics.k8s.io/v1beta1/nodes", "/apis/custom.metrics.k8s.io/v1beta2",
	} {
		eventually(p.t, path, func() error { return p.admin.do("GET", path, nil, nil) })
	}
	p.admin.create("/apis/search.karmada.io/v1alpha1/resourceregistries", `{
		"apiVersion":"search.karmada.io/v1alpha1","kind":"ResourceRegistry","metadata":{"name":"everything"},
		"spec":{"targetCluster":{"clusterNames":["absent"]},"resourceSelectors":[{"apiVersion":"v1","kind":"Pod"}]}}`)
	// In pull mode and with no address, nothing ever dials this member.
	p.admin.create("/apis/cluster.karmada.io/v1alpha1/clusters",
		`{"apiVersion":"cluster.karmada.io/v1alpha1","kind":"Cluster","metadata":{"name":"member"},"spec":{"syncMode":"Pull"}}`)
}

func (p *controlPlane) schedules() {
	t := p.t
	t.Helper()
	const policies = "/apis/policy.karmada.io/v1alpha1/namespaces/default/propagationpolicies"
	policy := func(name, placement string) string {
		return `{"apiVersion":"policy.karmada.io/v1alpha1","kind":"PropagationPolicy","metadata":{"name":"` + name + `"},
			"spec":{"resourceSelectors":[{"apiVersion":"apps/v1","kind":"Deployment","name":"web"}],"placement":` + placement + `}}`
	}
	p.admin.create(deploymentsPath, `{"metadata":{"name":"web"},"spec":{"selector":{"matchLabels":{"app":"web"}},
		"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"name":"web","image":"web"}]}}}}`)
	p.admin.create(policies, policy("web", `{"clusterAffinity":{"clusterNames":["absent"]}}`))

	var stored metav1.PartialObjectMetadata
	check(t, p.admin.do("GET", policies+"/web", nil, &stored))
	if stored.Labels["propagationpolicy.karmada.io/permanent-id"] == "" {
		t.Error("the mutating webhook did not see the policy")
	}
	bad := policy("bad", `{"spreadConstraints":[{"spreadByField":"cluster","minGroups":3,"maxGroups":1}]}`)
	err := p.admin.do("POST", policies, bad, nil)
	if err == nil || !strings.Contains(err.Error(), "denied the request") {
		t.Errorf("the validating webhook answered a bad policy with %v", err)
	}

	const binding = "/apis/work.karmada.io/%s/namespaces/default/resourcebindings/web-deployment"
	eventually(t, "the scheduler's verdict", func() error {
		var got struct {
			Status struct{ Conditions []metav1.Condition }
		}
		if err := p.admin.do("GET", fmt.Sprintf(binding, "v1alpha2"), nil, &got); err != nil {
			return err
		}
		if verdict := meta.FindStatusCondition(got.Status.Conditions, "Scheduled"); verdict == nil || verdict.Reason != "NoClusterFit" {
			return fmt.Errorf("conditions: %v", got.Status.Conditions)
		}
		return nil
	})
	var group metav1.APIResourceList
	check(t, p.admin.do("GET", "/apis/work.karmada.io/v1alpha1", nil, &group))
	if slices.ContainsFunc(group.APIResources, func(r metav1.APIResource) bool { return r.Name == "resourcebindings" }) {
		eventually(t, "the conversion webhook", func() error { return p.admin.do("GET", fmt.Sprintf(binding, "v1alpha1"), nil, nil) })
	}
}
