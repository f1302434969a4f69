package v1alpha1_test

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

const clean = `apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: demo
spec:
  suspend: true
  components:
    karmadaScheduler:
      replicas: 2
      annotations: {note: "grüße 🙂", day: 2030-01-01}
    karmadaWebhook:
      replicas: 2
`

func inUTF16(text string, order binary.AppendByteOrder) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

func savedForms() map[string]string {
	asJSON := string(fixture.Must(yaml.YAMLToJSON([]byte(clean))))
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	untyped := strings.NewReplacer(`"apiVersion":"operator.karmada.io/v1alpha1",`, "", `"kind":"Karmada",`, "").Replace(asJSON)
	return map[string]string{
		"CRLF":                 crlf,
		"CR":                   strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":      "\ufeff" + clean,
		"joined with a mark":   "kind: ConfigMap\n---\n\ufeff" + clean,
		"PowerShell":           inUTF16("\ufeff"+crlf, binary.LittleEndian),
		"UTF-16 big-endian":    inUTF16("\ufeff"+clean, binary.BigEndian),
		"JSON":                 asJSON,
		"JSON, escaped":        strings.NewReplacer("🙂", `\ud83d\ude42`, "/", `\/`, ",", ",\n\t", ":2", ":2.0").Replace(asJSON),
		"JSON stream":          `{"kind":"ConfigMap"}` + asJSON,
		"JSON array":           "[" + asJSON + "]",
		"List":                 `{"apiVersion":"v1","kind":"List","items":[{"kind":"Secret"},` + asJSON + `]}`,
		"KarmadaList":          `{"apiVersion":"operator.karmada.io/v1alpha1","kind":"KarmadaList","items":[` + untyped + `]}`,
		"empty documents":      "---\n# nothing\n---\n" + clean + "...\n---\n",
		"other kinds' faults":  "kind: ConfigMap\ndata: {a: 1, a: {{b}}}\n---\n" + clean,
		"another group's list": "kind: IPAllowList\nitems: [192.0.2.0/24]\n---\n" + clean,
		"YAML 1.1 boolean":     strings.Replace(clean, "true", "yes", 1),
		"nulls":                clean + "    karmadaSearch:\n  featureGates: ~\nstatus:\n",
		"an unknown status":    clean + "status: {phase: 1, conditions: 2}\n",
		"anchors": strings.NewReplacer("karmadaScheduler:\n      replicas: 2", "karmadaScheduler:\n      <<: &two {replicas: 2}",
			"karmadaWebhook:\n      replicas: 2", "karmadaWebhook: *two").Replace(clean),
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := fixture.Must(v1alpha1.Decode([]byte(clean)))
	if got := want[0].Spec.Components.KarmadaScheduler.Annotations; got["note"] != "grüße 🙂" || got["day"] != "2030-01-01" {
		t.Fatalf("the clean file gives %v", got)
	}
	for name, text := range savedForms() {
		got, err := v1alpha1.Decode([]byte(text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestKubectlGetOutput(t *testing.T) {
	got, err := v1alpha1.Decode([]byte(strings.Replace(clean, "  name: demo\n", `  name: demo
  creationTimestamp: "2030-01-01T00:00:00Z"
  resourceVersion: "42"
  generation: 3
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"spec":{"components":{"etcd":{"local":{}}}}}
  managedFields:
  - {manager: kubectl, operation: Update, time: "2030-01-01T00:00:00Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {".": {}}}}
`, 1) + "status:\n  secretRef: {name: demo-admin}\n"))
	if err != nil || got[0].ResourceVersion != "42" || got[0].Status.SecretRef.Name != "demo-admin" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func aliasBomb() string {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	return text
}

func TestWhatIsAmbiguousIsRefused(t *testing.T) {
	scheduler := func(fields string) string {
		return fixture.Document("components: {karmadaScheduler: {" + fields + "}}")
	}
	const at = "demo: spec.components.karmadaScheduler."
	for _, tc := range []struct{ text, want string }{
		{scheduler("replicas: 1, replicas: 2"), at + "replicas: is given twice"},
		{`{"kind":"Karmada","spec":{"suspend":true,"suspend":false}}`, "spec.suspend: is given twice"},
		{clean + clean, "is a --- missing"},
		{scheduler("<<: {replicas: 1}, <<: {replicas: 3}"), "karmadaScheduler: has two merges"},
		{"kind: List\nItems: []", "Items: unknown field: write items"},
		{"Kind: Karmada\nSpec: {}", "Kind: unknown field: write kind"},
		{scheduler("imagetag: v1"), at + "imagetag: unknown field: write imageTag"},
		{scheduler("image_tag: v1"), "write imageTag"},
		{scheduler("replica: 1"), at + "replica: unknown field: did you mean replicas?"},
		{fixture.Document("components: {etcd: {local: {volumeData: {volumeClaims: {}}}}}"), "did you mean volumeClaim?"},
		{fixture.Document("components: {karmadaAggregratedAPIServer: {}}"), "write karmadaAggregatedAPIServer"},
		{fixture.Document("components: {KarmadaDescheduler: {}}"), "write karmadaDescheduler"},
		{scheduler("imageTag: 1.10"), at + "imageTag: is a number, but text belongs here: put it in quotes"},
		{scheduler("labels: {a: on}"), at + "labels[a]: is a boolean"},
		{scheduler("extraArgs: {password: 1234567}"), at + "extraArgs[password]: is a number"},
		{scheduler("extraArgs: {v: }"), at + "extraArgs[v]: has no value"},
		{scheduler("extraArgs: {token=hunter2}"), at + "extraArgs[token=...]: has no value"},
		{scheduler("extraArgs: [--v=4]"), at + "extraArgs: is a list, but a mapping belongs here"},
		{scheduler("extraArgs: {token: *hunter2}"), "no such anchor"},
		{scheduler("extraArgs: {token: !hunter2 x}"), "YAML tag"},
		{scheduler(`replicas: "2"`), at + "replicas: is text, but a whole number"},
		{scheduler("replicas: 1.5"), at + "replicas: is a number, but a whole number"},
		{scheduler("replicas: 3000000000"), "at most 32 bits"},
		{scheduler("replicas: .inf"), "out of range"},
		{scheduler(`featureGates: {Failover: "true"}`), "true or false"},
		{scheduler("resources: {limits: {cpu: 2 cores}}"), at + "resources.limits[cpu]: is text, but a quantity"},
		{scheduler(`resources: {limits: {cpu: "1e-2000000000"}}`), "a quantity"},
		{scheduler("imageTag: {{tag}}"), at + "imageTag: holds an unfilled {{placeholder}}"},
		{scheduler(`imageRepository: "{{ .Values.registry }}/scheduler"`), at + "imageRepository: holds an unfilled"},
		{clean + "      imageRepository: {{registry}}/webhook\n", "line 13 holds an unfilled"},
		{clean + "\treplicas: 1\n", "line 13 is indented with a tab"},
		{"```yaml\n" + clean + "```\n", "line 1 is a Markdown fence"},
		{"{\n// note\n\"kind\": \"Karmada\"\n\"a\": 1}", "line 2 is a // comment"},
		{"// note\n{\n\"kind\": \"Karmada\"\n}", "line 1 is a // comment"},
		{strings.Replace(clean, ": ", ":\u00a0", 1), "line 1 has a no-break space"},
		{fixture.Document("components: {etcd: {external: {keyData: hunter2!}}}"), "external.keyData: is text, but the base64"},
		{strings.Replace(clean, "v1alpha1", "v1", 1), "apiVersion: must be operator.karmada.io/v1alpha1"},
		{strings.Replace(clean, "kind: Karmada", "kind: karmada", 1), "kind: must be Karmada"},
		{strings.Replace(clean, "kind: Karmada\n", "", 1), "kind: must be Karmada"},
		{"", "holds no spec"},
		{"kind: ConfigMap", "holds no spec"},
		{"just some words", "not a Kubernetes object"},
		{clean + "# gr\xfc\xdfe\n", "line 13 is neither UTF-8"},
		{inUTF16(clean, binary.LittleEndian), "UTF-16 with a byte-order mark"},
		{clean + "#" + strings.Repeat("x", 4<<20), "larger than 4 MiB"},
		{`{"a":"` + strings.Repeat("x", 4<<20) + `"}`, "larger than 4 MiB"},
		{strings.Repeat("[", 200) + strings.Repeat("]", 200), "nested more than 100"},
		{"a: " + strings.Repeat("[", 20000), "nested more than 100"},
		{"a: &a [*a]", "nested more than 100"},
		{aliasBomb(), "aliases expand"},
	} {
		specs, err := v1alpha1.Decode([]byte(tc.text))
		switch {
		case err == nil || !strings.Contains(err.Error(), tc.want):
			t.Errorf("%.200q gave %v, want %q", tc.text, err, tc.want)
		case specs != nil || errors.Is(err, v1alpha1.ErrUnknownField):
			t.Errorf("%.200q invites the caller to go on", tc.text)
		case strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "1234567"):
			t.Errorf("a password shows in %v", err)
		}
	}
}

func TestOneBadSpecDoesNotHideTheOthers(t *testing.T) {
	specs, err := v1alpha1.Decode([]byte(fixture.Document("suspend: 1") + "---\n" + clean))
	if len(specs) != 1 || err == nil || errors.Is(err, v1alpha1.ErrUnknownField) ||
		!strings.HasPrefix(err.Error(), "tenant-a/demo: spec.suspend: ") {
		t.Errorf("got %v, %v", specs, err)
	}
}

func TestTheSizeLimitIsForEachDocument(t *testing.T) {
	document := "---\n" + clean + "#" + strings.Repeat("x", 3<<20) + "\n"
	if specs, err := v1alpha1.Decode([]byte(document + document)); err != nil || len(specs) != 2 {
		t.Errorf("got %d specs, %v", len(specs), err)
	}
}

func TestTemplatesForOthersStayText(t *testing.T) {
	server := fixture.Spec(`components: {karmadaAPIServer: {annotations: {inject: "{{ .Data }}"},
		sidecarContainers: [{name: a, args: ["{{x}}"]}]}}`).Spec.Components.KarmadaAPIServer
	if server.Annotations["inject"] != "{{ .Data }}" || server.SidecarContainers[0].Args[0] != "{{x}}" {
		t.Errorf("got %+v", server)
	}
}

func TestUnknownFieldsAloneLetTheCallerGoOn(t *testing.T) {
	specs, err := v1alpha1.Decode([]byte(clean + "      novelty: 1\n    karmadaNovelty: {}\n"))
	if !errors.Is(err, v1alpha1.ErrUnknownField) || len(specs) != 1 || *specs[0].Spec.Components.KarmadaWebhook.Replicas != 2 {
		t.Fatalf("got %v, %v", specs, err)
	}
	if lines := strings.Split(err.Error(), "\n"); len(lines) != 2 || !strings.HasSuffix(lines[1], "check its indentation") {
		t.Errorf("got %v", err)
	}
	if _, err := v1alpha1.Decode([]byte(clean + "      imageTag: 1\n    karmadaNovelty: {}\n")); errors.Is(err, v1alpha1.ErrUnknownField) {
		t.Errorf("%v passes for unknown fields alone", err)
	}
}

// Karmada stands for the operator's own Go type, as a client returns it.
type Karmada struct {
	runtime.Object `json:"-"`
	Spec           json.RawMessage `json:"spec"`
}

func TestFromObject(t *testing.T) {
	want := fixture.Must(v1alpha1.Decode([]byte(clean)))[0]
	for _, object := range []runtime.Object{want, fixture.Must(v1alpha1.DecodeObjects([]byte(clean)))[0]} {
		if got, err := v1alpha1.FromObject(object); err != nil || got == want || !cmp.Equal(got, want) {
			t.Errorf("%T gave %+v, %v", object, got, err)
		}
	}
	got, err := v1alpha1.FromObject(&Karmada{Spec: []byte(`{"components":{"etcd":{"external":{"endpoints":["a"],"secretRef":{}}}}}`)})
	if err != nil || got.Kind != v1alpha1.Kind || got.ExternalEtcd().SecretRef != nil {
		t.Errorf("the operator's type gave %+v, %v", got, err)
	}
	for _, object := range []runtime.Object{nil, (*Karmada)(nil), &corev1.Pod{}, &unstructured.Unstructured{}} {
		if got, err := v1alpha1.FromObject(object); err == nil {
			t.Errorf("%T gave %+v", object, got)
		}
	}
}

func TestDecodeObjectsRefusesFlawsInWhatItReturns(t *testing.T) {
	file := []byte("kind: Secret\nmetadata: {name: s}\ndata: {a: b, a: c}")
	if objects, err := v1alpha1.DecodeObjects(file, "ConfigMap"); objects != nil || err != nil {
		t.Errorf("a kind that was not asked for gives %v, %v", objects, err)
	}
	_, err := v1alpha1.DecodeObjects(file)
	if err == nil || !strings.HasPrefix(err.Error(), "s: data.a: is given twice") {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, text := range savedForms() {
		f.Add([]byte(text))
	}
	f.Add([]byte(fixture.Document(`components: {etcd: {external: {caData: YQ==}},
		karmadaAPIServer: {resources: {limits: {cpu: 1e3}}, podDisruptionBudgetConfig: {minAvailable: 5%}}}`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		objects, _ := v1alpha1.DecodeObjects(data)
		for _, object := range objects {
			object.DeepCopy() // panics on a value that is not JSON
		}
		specs, _ := v1alpha1.Decode(data)
		for _, k := range specs {
			again, err := v1alpha1.FromObject(k)
			if err != nil {
				t.Fatalf("what was decoded does not decode again: %v", err)
			}
			if a, b := fixture.Must(json.Marshal(k.Spec)), fixture.Must(json.Marshal(again.Spec)); string(a) != string(b) {
				t.Fatalf("%s came back as %s", a, b)
			}
		}
	})
}
