//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/release"
)

const (
	deploymentsPath = "/apis/apps/v1/namespaces/default/deployments/"
	// karmadaCRDs is where cluster/images has put those of the release in KARMADA_BIN.
	karmadaCRDs = repository + "/.cache/crds"
)

// register applies the tool's --target karmada output with a plain kubectl apply.
func (p *controlPlane) register(crds string) {
	p.t.Helper()
	var secrets []karmadagen.Object
	for _, secret := range p.secrets {
		secrets = append(secrets, &secret)
	}
	spec := writeFile(p.t, "spec.json", fixture.Must(json.Marshal(p.spec)))
	output := execute(fixture.Must(karmadagen.Marshal(secrets)), binary(p.t, "karmadagen"),
		"render", "--target", "karmada", "-f", spec, "--existing", "-", "--crds", crds).must(p.t)
	p.admin.kubectl([]byte(output), "apply -f -").must(p.t)
}

func TestRegistrationsApplyBeforeKarmadaRuns(t *testing.T) {
	takeTurn(t)
	ns, crds := newNamespace(t), karmadaCRDs
	if !hasKarmada() {
		crds = filepath.Dir(writeFile(t, "bindings.yaml", []byte(convertedCRD)))
	}
	k := ns.spec(`components: {karmadaSearch: {}}`)
	p := boot(ns, k, render(t, k, karmadagen.Options{}).Host, core...)
	p.register(crds)
	p.register(crds)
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

// .ci/e2e also runs this on a cluster with IPv6 and another DNS domain.
func TestKarmadaSchedules(t *testing.T) {
	needKarmada(t)
	t.Parallel()
	for _, storage := range []string{"local", "external"} {
		t.Run(storage, func(t *testing.T) { testKarmada(t, storage == "external") })
	}
}

// hasKarmada reports whether the cluster has the images of Karmada's programs.
func hasKarmada() bool { return os.Getenv("KARMADA_BIN") != "" }

func needKarmada(t *testing.T) {
	t.Helper()
	if !hasKarmada() {
		t.Skip("skipped: set KARMADA_BIN and KARMADA_CRDS to run Karmada's own programs")
	}
}

func karmadactlBinary() string { return filepath.Join(os.Getenv("KARMADA_BIN"), "karmadactl") }

// karmadaTag is the release of the programs, or the default if they were not built to know it.
func karmadaTag(t *testing.T) string {
	t.Helper()
	needKarmada(t)
	output := execute(nil, karmadactlBinary(), "version").must(t)
	if match := regexp.MustCompile(`GitVersion:"(v1\.\d+\.\d+)`).FindStringSubmatch(output); match != nil {
		return match[1]
	}
	return release.Karmada.Default
}

// karmadaVersion starts the text of a spec.
func karmadaVersion(t *testing.T) string { return "karmadaVersion: " + karmadaTag(t) + ", " }

// contains suits eventually.
func contains(text, wanted string) error {
	if !strings.Contains(text, wanted) {
		return fmt.Errorf("no %q in:\n%s", wanted, text[max(0, len(text)-2000):])
	}
	return nil
}

func testKarmada(t *testing.T, external bool) {
	takeTurn(t)
	ns, etcd := newNamespace(t), `{local: {}}`
	var store *client
	if external {
		store = ns.startEtcd("https")
		ns.apply(new(fixture.TLS("etcd-client", etcdCA, etcdClient)))
		etcd = `{external: {endpoints: ["` + store.config.Server + `"], prefix: /demo, secretRef: {name: etcd-client}}}`
	}
	k := ns.spec(karmadaVersion(t) + `featureGates: {Failover: true},
		components: {etcd: ` + etcd + `, karmadaSearch: {}, karmadaDescheduler: {}}`)
	p := bootAll(ns, k, karmadagen.Options{})

	p.aggregatedAPIsAnswer()
	p.schedules()
	if store != nil {
		keys := store.etcdKeys("/")
		for _, key := range []string{"/demo/search.karmada.io/resourceRegistries/everything", "/demo/cluster.karmada.io/clusters/member"} {
			if keys[key] == nil {
				t.Errorf("etcd lacks %s", key)
			}
		}
		return
	}
	// Karmada's controllers hold watches open on the aggregated servers.
	took := p.stopsCleanly(v1alpha1.ComponentAggregatedAPIServer, v1alpha1.ComponentMetricsAdapter, v1alpha1.ComponentSearch,
		v1alpha1.ComponentWebhook)
	t.Logf("the servers stopped in %s", took.Round(time.Second))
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
