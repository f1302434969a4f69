package karmadagen_test

import (
	"crypto"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/release"
)

func init() {
	maps.Copy(samples, map[string]sample{
		"karmadaVersion": {value: "v1.17.5"}, "kubernetesVersion": {value: "v1.34.3"}, "repeatedArgs": {value: `{v: ["3"]}`},
		"extraArgs": {value: `{v: "3"}`}, "karmadaAPIServer.featureGates": {value: "{WatchList: false}"},
		"kubeControllerManager.featureGates": {value: "{WatchList: false}"},
	})
}

// everyRelease returns a spec with all components for each supported minor release of each project.
func everyRelease() (specs []string) {
	formats := map[*release.Project]string{
		release.Karmada:    "karmadaVersion: v1.%d.0, components: {",
		release.Kubernetes: "kubernetesVersion: v1.%d.0, components: {",
		release.Etcd:       "components: {etcd: {local: {imageTag: 3.%d.0-0}}, ",
	}
	for project, format := range formats {
		for minor := project.Oldest.Minor; minor <= project.Newest.Minor; minor++ {
			specs = append(specs, "featureGates: {Failover: true}, "+fmt.Sprintf(format, minor)+"karmadaSearch: {}, karmadaDescheduler: {}}")
		}
	}
	return specs
}

func TestEveryReleaseHasTheFlagsThatItIsGiven(t *testing.T) {
	for _, text := range everyRelease() {
		p := plane.New(fixture.Spec(text))
		for _, program := range p.Programs {
			for _, flag := range program.Flags {
				if pinned := p.Release(&program); !pinned.Has(release.Flag, flag.Name) {
					t.Errorf("%s has no --%s", pinned, flag.Name)
				}
			}
		}
	}
}

func TestTheRenderFollowsTheRelease(t *testing.T) {
	for words, tags := range map[string]string{
		"/validate-resourcebinding":                    "v1.14.0 v1.18.2 latest v1.99.0",
		"/validate-clustertaintpolicy":                 "v1.14.0 v1.18.2 latest v1.99.0",
		"--failover-eviction-timeout=30s":              "v1.12.0 v1.13.10 v1.14.0",
		"--default-not-ready-toleration-seconds=30":    "v1.12.0 v1.13.10 v1.14.0",
		"--default-unreachable-toleration-seconds=30":  "v1.12.0 v1.13.10 v1.14.0",
		"/bin/karmada-webhook --feature-gates":         "v1.14.0 v1.18.2 latest v1.99.0",
		"/bin/karmada-metrics-adapter --metrics-bind-": "v1.13.10 v1.14.0 v1.18.2 latest v1.99.0",
	} {
		for tag := range strings.FieldsSeq("v1.12.0 v1.13.10 v1.14.0 v1.18.2 latest v1.99.0") {
			k := fixture.Spec("featureGates: {Failover: true}, karmadaVersion: " + tag)
			m := fixture.Must(karmadagen.Render(k, karmadagen.Options{OmitSecrets: true}))
			output := string(fixture.Must(karmadagen.Marshal(m.Karmada)))
			for _, program := range plane.New(k).Programs {
				for _, flag := range program.Flags {
					output += fmt.Sprintf("%s --%s=%s\n", program.Binary, flag.Name, flag.Value)
				}
			}
			if got, want := strings.Contains(output, words), slices.Contains(strings.Fields(tags), tag); got != want {
				t.Errorf("%s has %q: %v, want %v", tag, words, got, want)
			}
		}
	}
}

func TestEveryServedWebhookIsRegistered(t *testing.T) {
	m := fixture.Must(karmadagen.Render(fixture.Spec("karmadaVersion: latest"), karmadagen.Options{OmitSecrets: true}))
	output := string(fixture.Must(karmadagen.Marshal(m.Karmada)))
	paths := release.Of("karmada-webhook", "", "latest", true).Names(release.Webhook)
	for _, path := range paths {
		if path != "/convert" && !strings.Contains(output, path+"\n") {
			t.Errorf("%s is not registered", path)
		}
	}
	if len(paths) < 20 {
		t.Errorf("the table has only %v", paths)
	}
}

func TestTheControllerManagerFollowsTheAPIServer(t *testing.T) {
	for text, want := range map[string]string{
		`components: {karmadaAPIServer: {imageTag: "v1.31.3@sha256:00"}}`:                    "v1.31.3",
		`components: {karmadaAPIServer: {imageTag: v1.31.3-acme.1}}`:                         "v1.31.3",
		`components: {karmadaAPIServer: {imageTag: v1.36.0-rc.1}}`:                           "v1.36.0-rc.1",
		`components: {karmadaAPIServer: {imageTag: nightly}}`:                                release.Kubernetes.Default,
		`kubernetesVersion: v1.33.4, components: {karmadaAPIServer: {imageTag: v1.34.3}}`:    "v1.33.4",
		`kubernetesVersion: v1.33.4, components: {kubeControllerManager: {imageTag: other}}`: "other",
	} {
		if got := v1alpha1.Defaulted(fixture.Spec(text)).Spec.Components.KubeControllerManager.ImageTag; got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

// crdsOf makes CRDs with the fields that the table lists for a release.
func crdsOf(tag string) (crds []*unstructured.Unstructured) {
	schemas := map[string]map[string]any{}
	for _, entry := range release.Of("karmada-controller-manager", "", tag, true).Names(release.CRD) {
		name, field, isField := strings.Cut(entry, "/")
		if isField {
			part, child, _ := strings.Cut(field, ".")
			_ = unstructured.SetNestedMap(schemas[name], map[string]any{}, "properties", part, "properties", child)
			continue
		}
		schemas[name] = map[string]any{}
		version := map[string]any{"storage": true, "schema": map[string]any{"openAPIV3Schema": schemas[name]}}
		crds = append(crds, &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": map[string]any{"name": name},
			"spec": map[string]any{"group": "a", "versions": []any{version}},
		}})
	}
	return crds
}

func TestCRDsOfAnotherReleaseDrawAWarning(t *testing.T) {
	for _, tc := range []struct{ pinned, given, want string }{
		{pinned: "v1.18.2", given: "v1.18.2"},
		{pinned: "latest", given: "v1.13.10"},
		{pinned: "v1.14.0", given: "v1.13.10", want: "lack clustertaintpolicies.policy.karmada.io, which Karmada 1.14 uses"},
		{pinned: "v1.18.2", given: "v1.16.0", want: "resourcebindings.work.karmada.io/spec.workloadAffinityGroups, which Karmada 1.18 uses"},
		{pinned: "v1.13.10", given: "v1.14.0", want: "have clustertaintpolicies.policy.karmada.io, which Karmada 1.13 ignores"},
	} {
		got := strings.Join(release.Of("karmada-controller-manager", "", tc.pinned, true).CheckCRDs(crdsOf(tc.given)), "\n")
		if (got == "") != (tc.want == "") || !strings.Contains(got, tc.want) {
			t.Errorf("%+v: got %q", tc, got)
		}
	}
}

func TestCRDsThatWouldDropAStoredFieldAreRefused(t *testing.T) {
	k := fixture.Spec(`karmadaVersion: v1.18.2`)
	for _, tc := range []struct {
		live, given string
		refused     bool
	}{
		{live: "v1.18.2", given: "v1.16.0", refused: true},
		{live: "v1.16.0", given: "v1.16.0"},
		{live: "v1.16.0", given: "v1.18.2"},
	} {
		o := karmadagen.Options{OmitSecrets: true, CRDs: crdsOf(tc.given)}
		for _, crd := range crdsOf(tc.live) {
			o.Live = append(o.Live, crd)
		}
		if _, err := karmadagen.Render(k, o); (err != nil) != tc.refused || tc.refused && !strings.Contains(err.Error(), "would drop") {
			t.Errorf("%+v: got %v", tc, err)
		}
	}
}

func TestAnAdoptedEtcdKeepsItsUser(t *testing.T) {
	const claim = `volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}`
	k := fixture.Spec(`components: {etcd: {local: {` + claim + `}}}`)
	user := func(m *karmadagen.Manifests) int64 { return *templates(m.Host)["etcd"].Spec.SecurityContext.RunAsUser }
	warns := func(m *karmadagen.Manifests, words string) bool {
		return strings.Contains(strings.Join(m.Warnings, "\n"), words)
	}

	adoption := options(fixture.OperatorSecrets(k, options().Now, "a.test", func() crypto.Signer { return fixture.Key("operator") })...)
	adoption.Adopt = true
	adopted := render(t, k, adoption)
	later := options(fixture.Secrets(adopted.Host)...)
	for name, o := range map[string]karmadagen.Options{
		"the adoption":                 adoption,
		"the adoption without Secrets": {Adopt: true, OmitSecrets: true},
		"a render from the record":     later,
		"a render from the workloads":  {OmitSecrets: true, Live: adopted.Host},
	} {
		if m := render(t, k, o); user(m) != 0 || warns(m, "goes on running as root") != o.Adopt {
			t.Errorf("%s runs etcd as %d, and warns of %q", name, user(m), m.Warnings)
		}
	}
	if user(render(t, k, options())) == 0 {
		t.Error("a new etcd runs as root")
	}

	left := render(t, fixture.Spec(`components: {etcd: {local: {podSecurityContext: {runAsUser: 65532, fsGroup: 65532}, `+claim+`}}}`), later)
	if !warns(left, "ran as root and no longer does") {
		t.Errorf("leaving root warns of %q", left.Warnings)
	}
	if user(render(t, k, options(fixture.Secrets(left.Host)...))) == 0 {
		t.Error("etcd goes back to root")
	}
}
