package diff_test

import (
	"reflect"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/diff"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// deployment takes flow YAML for the inside of the metadata and of the pod's spec.
func deployment(metadata, pod string) *unstructured.Unstructured {
	text := `{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, labels: {app.kubernetes.io/managed-by: us}, ` + metadata + `},
		spec: {template: {spec: {` + pod + `}}}}`
	return fixture.Must(v1alpha1.DecodeObjects([]byte(text)))[0]
}

// entry is one of managedFields, with the fields inside the pod's spec. Those called us and backup also hold our label.
func entry(manager, operation, pod string) string {
	label := ""
	if manager == "us" || manager == "backup" {
		label = `"f:metadata": {"f:labels": {"f:app.kubernetes.io/managed-by": {}}}, `
	}
	return `{manager: ` + manager + `, operation: ` + operation +
		`, fieldsV1: {` + label + `"f:spec": {"f:template": {"f:spec": {` + pod + `}}}}}`
}

func managed(entries ...string) string {
	return `uid: u, managedFields: [` + strings.Join(entries, ", ") + `]`
}

const (
	alone   = `containers: [{name: a}]`
	both    = `containers: [{name: s}, {name: a}]`
	ownsA   = `"f:containers": {'k:{"name":"a"}': {".": {}, "f:name": {}}}`
	ownsS   = `"f:containers": {'k:{"name":"s"}': {".": {}, "f:name": {}}}`
	ownsAll = `"f:containers": {'k:{"name":"a"}': {".": {}, "f:name": {}}, 'k:{"name":"s"}': {".": {}, "f:name": {}}}`
	pinned  = `, "f:nodeSelector": {}`
	account = alone + `, serviceAccountName: old, serviceAccount: old`
)

func short(fields []string) string {
	return strings.ReplaceAll(strings.Join(fields, " "), "spec.template.spec.", "")
}

func TestWhoseAnExtraFieldIs(t *testing.T) {
	lastApplied := func(pod string) string {
		return `annotations: {` + corev1.LastAppliedConfigAnnotation + `: '` + string(fixture.Must(deployment(``, pod).MarshalJSON())) + `'}`
	}
	for about, tc := range map[string]struct{ metadata, held, fields, lingering string }{
		"a rendered file":    {held: both, fields: "containers[s]"},
		"managers not shown": {metadata: `uid: u`, held: both, fields: "containers[s]", lingering: "containers[s]"},
		"our item":           {metadata: managed(entry("us", "Apply", ownsAll)), held: both, fields: "containers[s]"},
		"another's item":     {metadata: managed(entry("us", "Apply", ownsA), entry("mesh", "Apply", ownsS)), held: both},
		"a webhook's item":   {metadata: managed(entry("us", "Apply", ownsA)), held: both},
		"another's port": {
			metadata: managed(entry("us", "Apply", ownsA), entry("mesh", "Update",
				`"f:containers": {'k:{"name":"a"}': {"f:ports": {'k:{"containerPort":1,"protocol":"TCP"}': {}}}}`)),
			held: `containers: [{name: a, ports: [{containerPort: 1, protocol: TCP}]}]`,
		},
		"an item that another applies too": {
			metadata: managed(entry("us", "Apply", ownsAll), entry("mesh", "Apply", ownsS)), held: both, fields: "containers[s]",
		},
		"what a backup tool holds too": {
			metadata: managed(entry("us", "Apply", ownsAll+pinned), entry("backup", "Update", ownsAll+pinned)),
			held:     both + `, nodeSelector: {pool: old}`,
			fields:   "containers[s] nodeSelector.pool", lingering: "containers[s] nodeSelector.pool",
		},
		"an earlier applier's item": {metadata: managed(entry("backup", "Apply", ownsAll), entry("us", "Apply", ownsA)), held: both},
		"an item that an earlier applier holds too": {
			metadata: managed(entry("backup", "Apply", ownsAll), entry("us", "Apply", ownsAll)), held: both,
			fields: "containers[s]", lingering: "containers[s]",
		},
		"our item, after another applier": {
			metadata: managed(entry("us", "Apply", ownsAll), entry("backup", "Apply", ownsA)), held: both,
			fields: "containers[s]", lingering: "containers[s]",
		},
		"a later applier's item": {
			metadata: managed(entry("us", "Apply", ownsA), entry("backup", "Apply", ownsAll)), held: both, fields: "containers[s]",
		},
		"an account that came back": {
			metadata: managed(entry("us", "Apply", ownsA)), held: account,
			fields: "serviceAccount serviceAccountName", lingering: "serviceAccount serviceAccountName",
		},
		"another's account": {metadata: managed(entry("us", "Apply", ownsA), entry("edit", "Update", `"f:serviceAccountName": {}`)),
			held: account},
		"kubectl's item":     {metadata: lastApplied(both), held: both, fields: "containers[s]"},
		"not kubectl's item": {metadata: lastApplied(alone), held: both},
		"a step's note":      {metadata: `annotations: {karmadagen/etcd-restored: first}`, held: alone},
	} {
		got := diff.Compare(deployment(``, alone), deployment(tc.metadata, tc.held))
		if short(got.Fields) != tc.fields || short(got.Lingering) != tc.lingering {
			t.Errorf("%s: %q differ, and %q linger", about, got.Fields, got.Lingering)
		}
	}
}

func TestListsAreComparedByNameAndOrder(t *testing.T) {
	for held, want := range map[string]string{
		`[x, --a=1, --b=2]`: "", `[x, --b=2, --a=1]`: "containers[a].command", `[x, --a=1, --b=3]`: "containers[a].command[--b]",
		`[x, --a=1]`: "containers[a].command[--b]", `[x, --a=1, --b=2, --b=3]`: "containers[a].command[--b]",
		`[y, --a=1, --b=2]`: "containers[a].command[0]",
	} {
		metadata := managed(entry("us", "Apply", `"f:containers": {'k:{"name":"a"}': {"f:command": {}}}`))
		pod := func(command string) string { return `containers: [{name: a, command: ` + command + `}]` }
		got := diff.Compare(deployment(``, pod(`[x, --a=1, --b=2]`)), deployment(metadata, pod(held)))
		if short(got.Fields) != want || got.Lingering != nil {
			t.Errorf("%s: %q differ, and %q linger", held, got.Fields, got.Lingering)
		}
	}
}

func TestReleaseTakesOnlyWhatWeDroppedFromOthers(t *testing.T) {
	held := deployment(managed(entry("us", "Apply", ownsAll), entry("backup", "Update", ownsAll+pinned)), both+`, nodeSelector: {a: b}`)
	want := deployment(managed(entry("us", "Apply", ownsAll), entry("backup", "Update", ownsA+pinned)), both+`, nodeSelector: {a: b}`)
	copied := held.DeepCopy()
	if !diff.Compare(deployment(``, alone), held).Release(copied) || !reflect.DeepEqual(copied, want) {
		t.Errorf("got %v", copied)
	}
	if diff.Compare(deployment(``, both), held).Release(held.DeepCopy()) {
		t.Error("a field is released though nothing was dropped")
	}
}

func TestReleaseLeavesAFieldWithUsThoughAnotherAppliedLater(t *testing.T) {
	held := deployment(managed(entry("us", "Apply", ownsAll), entry("backup", "Apply", ownsAll)), both)
	want := deployment(managed(entry("us", "Apply", ownsAll), entry("backup", "Apply", ownsA)), both)
	copied := held.DeepCopy()
	if !diff.Compare(deployment(``, alone), held).Release(copied) || !reflect.DeepEqual(copied, want) {
		t.Errorf("got %v", copied)
	}
}
