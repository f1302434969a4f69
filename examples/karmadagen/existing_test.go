package main

import (
	"encoding/json"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

const emptyList = "apiVersion: v1\nitems: []\nkind: List\nmetadata:\n  resourceVersion: \"\"\n"

// exportItems gives the objects of some kinds as kubectl get prints them in a List, after kubectl apply.
func exportItems(manifests string, kinds ...string) []byte {
	var items []map[string]any
	for _, object := range fixture.Must(v1alpha1.DecodeObjects([]byte(manifests), kinds...)) {
		applied := string(fixture.Must(json.Marshal(object))) + "\n"
		annotations := object.GetAnnotations()
		if annotations == nil {
			annotations = map[string]string{}
		}
		annotations[corev1.LastAppliedConfigAnnotation] = applied
		object.SetAnnotations(annotations)
		object.SetResourceVersion("4711")
		object.SetUID("0b5f6a0e-6c1d-4c0f-9d57-1f4d0c3a2b19")
		object.Object["metadata"].(map[string]any)["creationTimestamp"] = "2030-01-01T00:00:00Z"
		items = append(items, object.Object)
	}
	return fixture.Must(yaml.Marshal(items))
}

func export(manifests string, kinds ...string) string {
	return strings.Replace(emptyList, " []\n", "\n"+string(exportItems(manifests, kinds...)), 1)
}

func TestOnlyInitCreatesACA(t *testing.T) {
	_, stderr := tool(t, 1, "", "render", "-f", localSpec)
	contains(t, stderr, "error: "+localSpec+": tenant-a/demo: ", "--init")

	first, stderr := tool(t, 0, emptyList, "render", "--init", "-f", localSpec, "--existing", "-")
	contains(t, stderr, "warning: "+localSpec+": tenant-a/demo: has a new root CA")
	if other, _ := tool(t, 0, "", "render", "--init", "-f", localSpec); other == first {
		t.Error("keys repeat")
	}
	asJSON := string(fixture.Must(yaml.YAMLToJSON([]byte(export(first, "Secret")))))
	// Each Secret asks for the version that the export showed, and a file shows none.
	const absent, exported = "  resourceVersion: \"1\"\n", "  resourceVersion: \"4711\"\n"
	contains(t, first, absent)
	for live, version := range map[string]string{first: "", export(first, "Secret"): exported, asJSON: exported} {
		again, stderr := tool(t, 0, live, "render", "--init", "-f", localSpec, "--existing", "-")
		if again != strings.ReplaceAll(first, absent, version) || stderr != "" {
			t.Errorf("keys are not kept; %s", stderr)
		}
	}
}

func TestARenewalIsAnnounced(t *testing.T) {
	first, _ := tool(t, 0, "", "render", "--init", "-f", localSpec, someTime)
	_, stderr := tool(t, 0, first, "render", "-f", localSpec, "--existing", "-", "--now=2030-10-01T00:00:00Z")
	contains(t, stderr, "note: "+localSpec+": tenant-a/demo: demo-karmada-cert/apiserver.crt: due for renewal\n")
}

func TestWhatIsNoExportDoesNotPassForAnEmptyCluster(t *testing.T) {
	for text, want := range map[string]string{
		"":                 "is empty",
		"# nothing\n---\n": "is empty",
		"null\n":           "is empty",
		"No resources found in tenant-a namespace.\n":                    "not a Kubernetes object",
		"error: You must be logged in to the server (Unauthorized)\n":    "has no kind",
		"Error from server (Forbidden): secrets is forbidden: hunter2\n": "not valid YAML",
		"<html><body>502 Bad Gateway</body></html>":                      "not a Kubernetes object",
		`{"kind":"Status","apiVersion":"v1","metadata":{},"code":403}`:   "a request that failed",
		`{"kind":"SecretList","metadata":{"continue":"x"},"items":[]}`:   "only one page",
		`{"kind":"Table","metadata":{},"rows":[]}`:                       "leaves out",
		"apiVersion: v1\nkind: List\n":                                   "has no items",
		"apiVersion: v1\nkind: Config\nclusters: []\n":                   "no metadata.name",
		"{kind: secret, metadata: {name: a}}":                            "did you mean Secret?",
		"{kind: Secrets, metadata: {name: a}}":                           "did you mean Secret?",
		"{kind: Secret, metadata: {name: a\u00a0}}":                      "only ASCII",
		"{kind: Secret, metadata: {name: a, namespace: 2030}}":           "put it in quotes",
		"{kind: Secret, metadata: {name: a}, data: {a: hunter2!}}":       "must be base64",
	} {
		_, stderr := tool(t, 1, text, "render", "--init", "-f", localSpec, "--existing", "-")
		contains(t, stderr, "error: (standard input): ", want)
		if strings.Contains(stderr, "hunter2") {
			t.Error(stderr)
		}
	}
	tool(t, 1, "", "render", "--init", "-f", localSpec, "--existing", "absent.yaml")
	tool(t, 1, "", "render", "--init", "-f", localSpec, "--existing", t.TempDir())
}

func TestAnExportThatWasCutOffGivesNoNewCA(t *testing.T) {
	first, _ := tool(t, 0, "", "render", "--init", "-f", localSpec)
	list := export(first, "Secret")
	for end := 0; end < strings.LastIndex(list, "kind: List"); end += len(list) / 39 {
		tool(t, 1, list[:end], "render", "--init", "-f", localSpec, "--existing", "-")
	}
	// Documents have no closing line. The root Secret comes first, and is cut at each byte of its metadata.
	for end := strings.Index(first, "kind: Secret"); end < strings.Index(first, "type: Opaque"); end++ {
		var stderr strings.Builder
		args := []string{"render", "--init", "-f", localSpec, "--existing", "-"}
		run(args, strings.NewReader(first[:end]), &strings.Builder{}, &stderr)
		if strings.Contains(stderr.String(), "has a new root CA") {
			t.Errorf("cut after %q: %s", first[end-30:end], &stderr)
		}
	}
}

func TestWhatServesOnePlaneObjectsToSeveral(t *testing.T) {
	two := named("a", "") + "\n---\n" + named("b", "")
	_, stderr := tool(t, 0, two, "render", "--init", "-f", "-", "--server", "https://karmada.example.com")
	contains(t, stderr, "warning: --server: is one address", "externalURL")
	_, stderr = tool(t, 1, two, "render", "--init", "-f", "-", "--target", "karmada")
	contains(t, stderr, "--target karmada", "2 specs")
}

func TestEveryOldFileCounts(t *testing.T) {
	oldA, oldB := file(t, named("a", "")), file(t, named("b", ""))
	resized := named("a", "components: {etcd: {local: {replicas: 3}}}") + "\n---\n" + named("b", "")
	for _, command := range [][]string{{"validate"}, {"render", "--no-secrets"}} {
		_, stderr := tool(t, 1, resized, append(command, "-f", "-", "--old", oldA, "--old", oldB)...)
		contains(t, stderr, "tenant-a/a: spec.components.etcd.local.replicas: ")
		_, stderr = tool(t, 0, resized, append(command, "-f", "-", "--old", oldA, "--old", file(t, resized))...)
		contains(t, stderr, "is in --old twice")
		tool(t, 1, resized, append(command, "-f", "-", "--old", file(t, named("a", "")+"\n---\n"+resized))...)
	}
}

func TestInitIsRefusedForAPlaneThatRuns(t *testing.T) {
	first, _ := tool(t, 0, "", "render", "--init", "-f", localSpec)
	// kubectl prints the kinds that it may read, and fails for the rest.
	_, stderr := tool(t, 1, export(first, "Deployment", "Service"), "render", "--init", "-f", localSpec, "--existing", "-")
	contains(t, stderr, "workloads exist")
	_, stderr = tool(t, 1, emptyList, "render", "--init", "-f", localSpec, "--old", localSpec, "--existing", "-")
	contains(t, stderr, "--old says that this control plane runs")
	tool(t, 0, first, "render", "--init", "-f", file(t, named("demo-karmada-2", "")), "--existing", "-")
}

func TestEveryCommandRefusesAChangeThatLosesData(t *testing.T) {
	first, _ := tool(t, 0, named("demo", ""), "render", "--init", "-f", "-")
	resized := file(t, named("demo", "components: {etcd: {local: {replicas: 3}}}"))
	// Argo CD rewrites the instance label.
	const label = "\n      app.kubernetes.io/instance: "
	workloads := strings.ReplaceAll(export(first, "StatefulSet"), label+"demo", label+"app")
	for _, live := range []string{export(first, "Secret"), workloads} {
		for _, command := range []string{"validate", "render", "render --no-secrets", "render --only-secrets"} {
			_, stderr := tool(t, 1, live, append(strings.Fields(command), "-f", resized, "--existing", "-")...)
			contains(t, stderr, "spec.components.etcd.local.replicas: ")
		}
	}
}

func TestTheTwoHalvesOfGitOpsMakeAFullRender(t *testing.T) {
	first, _ := tool(t, 0, "", "render", "--init", "-f", localSpec, someTime)
	const later = "--now=2030-10-01T00:00:00Z"
	keys := seed(t)
	full, _ := tool(t, 0, first, "render", "-f", localSpec, "--existing", "-", later, keys)
	secrets, _ := tool(t, 0, first, "render", "--only-secrets", "-f", localSpec, "--existing", "-", later, keys)
	rest, stderr := tool(t, 0, secrets, "render", "--no-secrets", "-f", localSpec, "--existing", "-", later)
	if secrets+rest != full || full == first || anyKey.MatchString(rest) || stderr != "" {
		t.Errorf("the halves differ from the whole, or nothing was renewed; %s", stderr)
	}
	_, stderr = tool(t, 0, first, "validate", "-f", localSpec, "--existing", "-", "--now=2032-01-01T00:00:00Z")
	contains(t, stderr, "expired")
}

func TestLeftoversAreNamed(t *testing.T) {
	first, _ := tool(t, 0, named("demo", "components: {karmadaSearch: {}}"), "render", "--init", "-f", "-")
	_, stderr := tool(t, 0, export(first, "Secret"), "render", "-f", file(t, named("demo", "")), "--existing", "-")
	contains(t, stderr, "prune Secret tenant-a/demo-karmada-search-config")
}

func TestAMalformedSecretNamesItsField(t *testing.T) {
	const secret = `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a", "creationTimestamp": "2026-12-25 18:44:44Z"}}`
	_, stderr := tool(t, 1, secret, "validate", "-f", localSpec, "--existing", "-")
	contains(t, stderr, "the Secret a is malformed at metadata.creationTimestamp")
}

func TestABlockWithNoValueDrawsAWarning(t *testing.T) {
	_, stderr := tool(t, 0, named("a", "components: {karmadaSearch: , karmadaDescheduler: {}}"), "validate", "-f", "-")
	if contains(t, stderr, "tenant-a/a: spec.components.karmadaSearch: has no value"); strings.Contains(stderr, "karmadaDescheduler") {
		t.Error(stderr)
	}
}
