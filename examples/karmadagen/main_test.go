package main

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

const (
	localSpec = "../specs/local-etcd.yaml"
	someTime  = "--now=2030-01-01T00:00:00Z"
)

func file(t *testing.T, content string) string {
	t.Helper()
	return filepath.Join(tree(t, map[string]string{"input.yaml": content}), "input.yaml")
}

// tree writes files into a new folder.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		put(t, filepath.Join(folder, name), content)
	}
	return folder
}

func put(t *testing.T, name, content string) {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// named is a document for a plane in tenant-a.
func named(name, spec string) string { return strings.Replace(fixture.Document(spec), "demo", name, 1) }

func seed(t *testing.T) string { return "--seed-file=" + file(t, strings.Repeat("ab", 32)+"\r\n") }

// tool runs a command and checks its exit code, and the shape of what it prints.
func tool(t *testing.T, code int, stdin string, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	if got := run(args, strings.NewReader(stdin), &out, &errs); got != code {
		t.Fatalf("%v exits with %d, want %d:\n%s", args, got, code, &errs)
	}
	reportsAsItFails := slices.ContainsFunc(args, func(arg string) bool {
		return slices.Contains([]string{"preflight", "fn", "--check", "--keep-going", "status"}, arg)
	})
	if code != 0 && out.Len() > 0 && !reportsAsItFails {
		t.Errorf("%v fails, yet prints %d bytes", args, out.Len())
	}
	for line := range strings.Lines(errs.String()) {
		if level, _, _ := strings.Cut(line, ": "); code != exitUsage && !slices.Contains([]string{"error", "warning", "note"}, level) {
			t.Errorf("%v prints %q", args, line)
		}
	}
	return out.String(), errs.String()
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.2000s", part, text)
		}
	}
}

func TestFormatsAgreeAndFleetsKeepTheirOrder(t *testing.T) {
	var fleet strings.Builder
	const size = 120
	for i := range size {
		fmt.Fprintf(&fleet, "---\n{apiVersion: %s, kind: Karmada, metadata: {name: p%d}}\n", v1alpha1.APIVersion, i)
	}
	asYAML, _ := tool(t, 0, fleet.String(), "render", "--no-secrets", "-f", "-", "-n", "tenants")
	asJSON, _ := tool(t, 0, fleet.String(), "render", "--no-secrets", "-f", "-", "-n", "tenants", "-o", "json")
	objects := fixture.Must(v1alpha1.DecodeObjects([]byte(asYAML)))
	if !reflect.DeepEqual(objects, fixture.Must(v1alpha1.DecodeObjects([]byte(asJSON)))) {
		t.Error("YAML and JSON differ")
	}
	for i, object := range objects {
		want := fmt.Sprintf("p%d-", i/(len(objects)/size))
		if !strings.HasPrefix(object.GetName(), want) || object.GetNamespace() != "tenants" {
			t.Fatalf("object %d is %s/%s", i, object.GetNamespace(), object.GetName())
		}
	}
}

func TestASeedFileRepeats(t *testing.T) {
	first, _ := tool(t, 0, "", "render", "--init", "-f", localSpec, someTime, seed(t))
	if second, _ := tool(t, 0, "", "render", "--init", "-f", localSpec, someTime, seed(t)); first != second {
		t.Error("two renders differ")
	}
	for _, bad := range []string{"abc", strings.Repeat("0", 64)} {
		tool(t, 1, "", "render", "--init", "-f", localSpec, "--seed-file", file(t, bad))
	}
}

func TestFindingsNameTheFileTheSpecAndTheField(t *testing.T) {
	twin := file(t, named("demo-karmada", `typo: 1, components: {karmadaWebhook: {replicas: -1, labels: {"a\nb": c}}}`))
	for _, command := range [][]string{{"validate"}, {"render", "--init"}} {
		_, stderr := tool(t, 1, "", append(command, "-f", localSpec, "-f", twin)...)
		contains(t, stderr,
			"error: "+twin+": tenant-a/demo-karmada: spec.typo: unknown field",
			"error: "+twin+": tenant-a/demo-karmada: spec.components.karmadaWebhook.replicas: ",
			"error: "+twin+": tenant-a/demo-karmada: metadata.name: Forbidden: tenant-a/demo-karmada and tenant-a/demo both generate")
	}
}

func TestValidate(t *testing.T) {
	tool(t, 0, "", "validate", "--strict", "-f", localSpec, "--old", localSpec)
	tool(t, 0, fixture.Document(``), "validate", "-f", "-")
	tool(t, 1, fixture.Document(``), "validate", "--strict", "-f", "-")
	_, stderr := tool(t, 1, strings.Replace(fixture.Document(``), "demo", "renamed", 1), "validate", "-f", "-", "--old", localSpec)
	contains(t, stderr, "metadata.name: Forbidden", "volumeData: Forbidden")
	_, stderr = tool(t, 0, "", "validate", "-f", localSpec, "--old", "../specs/shared-etcd.yaml")
	contains(t, stderr, "tenant-blue/blue: metadata.name: is not among the new specs")
	const emptySecret = "{kind: Secret, metadata: {name: etcd-client}}"
	_, stderr = tool(t, 1, emptySecret, "validate", "-f", "../specs/external-etcd.yaml", "--existing", "-")
	contains(t, stderr, "has no tls.key")
}

func TestPreflightRetriesAndTimesOut(t *testing.T) {
	var asked atomic.Int32
	replies := map[string]string{"/version": `{"etcdserver":"3.6.17"}`, "/health": `{"health":"true"}`}
	recovering := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/health" && asked.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = w.Write([]byte(cmp.Or(replies[r.URL.Path], "?")))
	}))
	defer recovering.Close()
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer silent.Close()
	spec := func(url string) string {
		return fixture.Document(`components: {etcd: {external: {endpoints: ["` + url + `"]}}}`)
	}

	stdout, _ := tool(t, 0, spec(recovering.URL), "preflight", "-f", "-")
	contains(t, stdout, recovering.URL+": etcd 3.6.17, healthy")
	_, stderr := tool(t, 1, spec(silent.URL), "preflight", "-f", "-", "--timeout=20ms")
	contains(t, stderr, silent.URL+": unreachable: timed out")
}
