package karmadagen_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// running gives the options of a render that sees all of an earlier one in its clusters.
func running(m *karmadagen.Manifests) karmadagen.Options {
	o := options(fixture.Secrets(m.Host)...)
	o.Live = slices.Concat(m.Host, m.Karmada)
	return o
}

func obsoleteNames(m *karmadagen.Manifests) (names []string) {
	for _, ref := range m.Obsolete {
		names = append(names, string(ref.Cluster)+" "+ref.Kind+" "+ref.Name)
	}
	return names
}

func objectNames(m *karmadagen.Manifests) (names []string) {
	for _, object := range m.Host {
		names = append(names, "host "+kindAndName(object))
	}
	for _, object := range m.Karmada {
		names = append(names, "karmada "+kindAndName(object))
	}
	return names
}

// optionalParts each add objects to a plane that has none of them.
var optionalParts = []string{
	`components: {karmadaSearch: {podDisruptionBudgetConfig: {maxUnavailable: 1}}}`,
	`components: {karmadaDescheduler: {}}`,
	`components: {etcd: {local: {podDisruptionBudgetConfig: {maxUnavailable: 1}}}}`,
	`networkPolicy: {}, components: {karmadaSearch: {}}`,
	`networkPolicy: {}, schedulerEstimators: [{cluster: one, kubeconfigSecretRef: {name: one},
		podDisruptionBudgetConfig: {minAvailable: 1}}]`,
	`components: {etcd: {local: {defragSchedule: "0 3 * * 0", backups: [{name: daily, schedule: "0 2 * * *", claimName: backups}]}}}`,
}

func TestAllThatASpecDropsIsObsolete(t *testing.T) {
	for _, namespace := range []string{fixture.Namespace, "karmada-system"} {
		for _, part := range optionalParts {
			with, without := fixture.Spec(part), fixture.Spec(``)
			with.Namespace, without.Namespace = namespace, namespace
			before := render(t, with, options())
			after := render(t, without, running(before))
			kept, obsolete := objectNames(after), obsoleteNames(after)
			for _, name := range objectNames(before) {
				if slices.Contains(kept, name) == slices.Contains(obsolete, name) {
					t.Errorf("%s: %s is both kept and obsolete, or neither", part, name)
				}
			}
			karmadaFirst := func(a, b karmadagen.Ref) int { return strings.Compare(string(b.Cluster), string(a.Cluster)) }
			if !slices.IsSortedFunc(after.Obsolete, karmadaFirst) {
				t.Errorf("%s: a server goes before its registration: %q", part, obsolete)
			}
			if !strings.Contains(strings.Join(after.Warnings, "\n"), "prune") {
				t.Errorf("%s: the warnings are %q", part, after.Warnings)
			}
			if steady := render(t, without, running(after)); strings.Contains(strings.Join(steady.Warnings, "\n"), "prune") {
				t.Errorf("%s: once pruned, the warnings are %q", part, steady.Warnings)
			}
		}
	}
}

func TestAServerWithNoReplicasLeavesItsAPIServiceToPrune(t *testing.T) {
	m := render(t, fixture.Spec(`components: {karmadaMetricsAdapter: {replicas: 0}}`), running(render(t, fixture.Spec(``), options())))
	const name = "APIService v1beta1.metrics.k8s.io"
	if !slices.Contains(obsoleteNames(m), "karmada "+name) || !strings.Contains(strings.Join(m.Warnings, "\n"), "prune "+name) {
		t.Errorf("obsolete: %q\nwarnings: %q", obsoleteNames(m), m.Warnings)
	}
}

func TestANeighboursObjectsAreNotObsolete(t *testing.T) {
	// Its objects' names start as those of demo's estimators do.
	neighbour := fixture.Spec(`components: {etcd: {local: {defragSchedule: "0 3 * * 0"}}}`)
	neighbour.Name = "demo-karmada-estimator-one"
	live := render(t, neighbour, options()).Host
	for _, name := range obsoleteNames(render(t, fixture.Spec(``), karmadagen.Options{OmitSecrets: true, Live: live})) {
		if strings.Contains(name, neighbour.Name) {
			t.Errorf("%s is obsolete", name)
		}
	}
}

func TestSecretsAloneTellWhatToPrune(t *testing.T) {
	const estimator = `schedulerEstimators: [{cluster: one, kubeconfigSecretRef: {name: one}}]`
	before := render(t, fixture.Spec(estimator+`, components: {karmadaSearch: {}}`), options())
	warnings := strings.Join(render(t, fixture.Spec(``), options(fixture.Secrets(before.Host)...)).Warnings, "\n")
	for _, name := range []string{
		"spec.components.karmadaSearch:", "Secret tenant-a/demo-karmada-search-config", "Deployment tenant-a/demo-karmada-search",
		"APIService v1alpha1.search.karmada.io", "Deployment tenant-a/demo-karmada-estimator-one",
	} {
		if !strings.Contains(warnings, name) {
			t.Errorf("%q is not in %q", name, warnings)
		}
	}
}

func TestDataAndOtherPeoplesObjectsAreNeverObsolete(t *testing.T) {
	k := fixture.Spec(`components: {
		etcd: {external: {endpoints: ["https://demo-karmada-etcd-client:2379"], secretRef: {name: demo-karmada-external-etcd}}},
		karmadaWebhook: {extraVolumes: [{name: a, secret: {secretName: demo-karmada-search-config}}]}}`)
	usersBudget := &policyv1.PodDisruptionBudget{}
	usersBudget.Namespace, usersBudget.Name = fixture.Namespace, "demo-karmada-apiserver"
	m := render(t, k, karmadagen.Options{OmitSecrets: true, Live: []karmadagen.Object{usersBudget}})
	got := slices.DeleteFunc(obsoleteNames(m), func(name string) bool {
		return strings.Contains(name, "Budget") && !strings.HasSuffix(name, usersBudget.Name) || strings.Contains(name, "NetworkPolicy")
	})
	want := []string{
		"karmada APIService v1alpha1.search.karmada.io", "karmada Service demo-karmada-search",
		"host Deployment demo-karmada-search", "host Service demo-karmada-search",
		"host Deployment demo-karmada-descheduler", "host Secret demo-karmada-descheduler-config",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhatIsDroppedIsToldWhateverShowsIt(t *testing.T) {
	k := fixture.Spec(``)
	for _, part := range optionalParts {
		old := fixture.Spec(part)
		before := render(t, old, karmadagen.Options{OmitSecrets: true})
		for source, o := range map[string]karmadagen.Options{
			"the old spec":       {OmitSecrets: true, Old: old},
			"relabelled objects": {OmitSecrets: true, Live: relabelled(slices.Concat(before.Host, before.Karmada))},
		} {
			after := render(t, k, o)
			kept, obsolete, advice := objectNames(after), obsoleteNames(after), strings.Join(after.Warnings, "\n")
			for _, name := range objectNames(before) {
				words := strings.Fields(name)
				if slices.Contains(kept, name) || source == "the old spec" && strings.Contains(words[1], "Role") {
					continue
				}
				if !slices.Contains(obsolete, name) || !strings.Contains(advice, words[2]) {
					t.Errorf("%s, from %s: nothing is said of %s", part, source, name)
				}
			}
		}
	}
}

func TestTheHostAloneTellsThatAnAPIServiceLosesItsServer(t *testing.T) {
	stopped := fixture.Spec(`components: {karmadaMetricsAdapter: {replicas: 0}}`)
	o := karmadagen.Options{OmitSecrets: true}
	o.Live = render(t, fixture.Spec(``), o).Host
	for _, told := range []bool{true, false} {
		m := render(t, stopped, o)
		if strings.Contains(strings.Join(m.Warnings, "\n"), "APIService v1beta1.metrics.k8s.io") != told {
			t.Errorf("told: %t, in %q", !told, m.Warnings)
		}
		o.Live = m.Host
	}
}

func TestPullModeIsNotPrunedBecauseTheAddressIsUnknown(t *testing.T) {
	const address = `components: {karmadaAPIServer: {externalURL: "https://karmada.example.com"}}`
	const none = `components: {karmadaAPIServer: {externalURL: "https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443"}}`
	o := karmadagen.Options{OmitSecrets: true}
	o.Live = render(t, fixture.Spec(address), o).Karmada
	for spec, pruned := range map[string]bool{``: false, none: true} {
		if got := obsoleteNames(render(t, fixture.Spec(spec), o)); slices.Contains(got, "karmada ClusterRole karmadagen:agents") != pruned {
			t.Errorf("{%s} gives %q", spec, got)
		}
	}
}

func TestWhatHoldsUsersDataIsMarkedAgainstPruning(t *testing.T) {
	o := options()
	o.CRDs = append(o.CRDs, testCRD("widgets.example.com"))
	o.CRDs[0].SetAnnotations(map[string]string{"argocd.argoproj.io/sync-options": "ServerSideApply=true,Prune=true"})
	marked := 0
	for _, object := range render(t, fixture.Spec(`components: {karmadaAPIServer: {externalURL: "https://a.test"}}`), o).Karmada {
		kind, annotations := strings.Fields(kindAndName(object))[0], object.GetAnnotations()
		want := "Prune=false,Delete=false"
		if kind == "CustomResourceDefinition" {
			want = "ServerSideApply=true," + want
		}
		kept := annotations["argocd.argoproj.io/sync-options"] == want && annotations["kustomize.toolkit.fluxcd.io/prune"] == "disabled"
		if kept != (kind == "Namespace" || kind == "CustomResourceDefinition") {
			t.Errorf("%s: kept: %t", kindAndName(object), kept)
		} else if kept {
			marked++
		}
	}
	if marked != 3 {
		t.Errorf("%d objects are marked", marked)
	}
}
