package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// anyKey finds a private key, in PEM or in the base64 of a Secret.
var anyKey = regexp.MustCompile(`PRIVATE KEY|LS0tLS1CRUdJTiB(QUklW|FQyBQ)|kind: Secret`)

// snapshot maps each path under a folder to its content, which is empty for all but plain files.
func snapshot(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		files[name] = ""
		if err == nil && entry.Type().IsRegular() {
			files[name] = string(fixture.Must(os.ReadFile(filepath.Join(folder, name))))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestOutDirHoldsWhatStandardOutputWould(t *testing.T) {
	annotated := named("a", `components: {karmadaWebhook: {annotations: {note: "x\n---\ny"}}}`)
	for _, target := range []string{targetHost, targetKarmada} {
		out := filepath.Join(t.TempDir(), "new")
		stdout, _ := tool(t, 0, annotated+"\n---\n"+named("b", ""), "render", "--init", "-f", "-", "--target", target, "--out-dir", out)
		files := snapshot(t, out)
		var joined string
		for _, listed := range regexp.MustCompile(`(?m)^- (.*)`).FindAllStringSubmatch(files["tenant-a/a/kustomization.yaml"], -1) {
			joined += "---\n" + files["tenant-a/a/"+listed[1]]
		}
		want, _ := tool(t, 0, annotated, "render", "--no-secrets", "-f", "-", "--target", target)
		if !reflect.DeepEqual(fixture.Must(v1alpha1.DecodeObjects([]byte(joined))), fixture.Must(v1alpha1.DecodeObjects([]byte(want)))) {
			t.Errorf("%s: the folder differs from standard output", target)
		}
		if stdout != "" || files["tenant-a/b/kustomization.yaml"] == "" {
			t.Errorf("%s: objects went to standard output, or the second plane is missing", target)
		}
		for name, content := range files {
			if anyKey.MatchString(content) || strings.Contains(name, ":") {
				t.Errorf("%s holds a key, or cannot be a file on Windows", name)
			}
		}
	}
}

func TestOutDirRemovesOnlyItsOwnFiles(t *testing.T) {
	out := t.TempDir()
	tool(t, 0, named("a", "components: {karmadaDescheduler: {}}")+"\n---\n"+named("b", ""), "render", "-f", "-", "--out-dir", out)
	const stale = "tenant-a/a/deployment_a-karmada-descheduler.yaml"
	generated := snapshot(t, out)[stale]
	put(t, filepath.Join(out, stale), strings.ReplaceAll(generated, "\n", "\r\n"))
	put(t, filepath.Join(out, "tenant-a/a/deployment_my-copy.yaml"), generated)
	put(t, filepath.Join(out, "tenant-a/a/README.md"), "ours")
	want := snapshot(t, out)

	tool(t, 0, named("a", ""), "render", "-f", "-", "--out-dir", out)
	got := snapshot(t, out)
	if _, stays := got[stale]; stays || generated == "" || strings.Contains(got["tenant-a/a/kustomization.yaml"], "descheduler") {
		t.Error("the descheduler stays")
	}
	for name, content := range want {
		theirs := !strings.HasPrefix(name, "tenant-a/a/") || strings.Contains(name, "copy") || strings.HasSuffix(name, ".md")
		if theirs && got[name] != content {
			t.Errorf("%s was touched", name)
		}
	}
}

func TestOutDirStaysWholeWhenARenderFails(t *testing.T) {
	changed := named("new", "") + "\n---\n" + named("a", "components: {karmadaWebhook: {replicas: 2}}") + "\n---\n"
	for says, tc := range map[string]struct {
		spec   string
		args   []string
		meddle func(folder string)
	}{
		"replicas":         {spec: "components: {karmadaWebhook: {replicas: -1}}"},
		"give the Secrets": {args: []string{"--init", "--only-secrets"}},
		"give the Karmada": {args: []string{"--target=karmada"}},
		"was not written":  {meddle: func(folder string) { put(t, folder+"/kustomization.yaml", "resources: []") }},
		"would be overwritten": {spec: "components: {karmadaSearch: {}}", meddle: func(folder string) {
			put(t, folder+"/deployment_b-karmada-search.yaml/a", "")
		}},
		"the edit would be lost": {meddle: func(folder string) {
			put(t, folder+"/kustomization.yaml", snapshot(t, folder)[kustomizationFile]+"namePrefix: x-\n")
		}},
	} {
		out := t.TempDir()
		tool(t, 0, named("a", "")+"\n---\n"+named("b", ""), "render", "-f", "-", "--out-dir", out)
		if tc.meddle != nil {
			tc.meddle(filepath.Join(out, "tenant-a/b"))
		}
		before := snapshot(t, out)
		_, stderr := tool(t, 1, changed+named("b", tc.spec), append([]string{"render", "-f", "-", "--out-dir", out}, tc.args...)...)
		contains(t, stderr, says)
		if diff := cmp.Diff(before, snapshot(t, out)); diff != "" {
			t.Errorf("%s:\n%.2000s", says, diff)
		}
	}
}

func TestAFailedCommitIsTakenBack(t *testing.T) {
	out := tree(t, map[string]string{"kept": "old", "removed": "old"})
	before := snapshot(t, out)
	change := fixture.Must(beginChange(out, false))
	change.remove("removed")
	for _, name := range []string{"kept", "folder/added", "last"} {
		if err := change.write(name, []byte("new")); err != nil {
			t.Fatal(err)
		}
	}
	if os.Remove(filepath.Join(out, stagedName("last"))) != nil || change.commit() == nil {
		t.Fatal("the last step did not fail")
	}
	change.close()
	if after := snapshot(t, out); !maps.Equal(before, after) {
		t.Errorf("the folder holds %v", after)
	}
}

func TestOutDirNeverOverwritesARootCA(t *testing.T) {
	out := t.TempDir()
	args := []string{"render", "--init", "--only-secrets", "-f", localSpec, "--out-dir", out}
	tool(t, 0, "", args...)
	before := snapshot(t, out)
	info := fixture.Must(os.Stat(filepath.Join(out, "tenant-a/demo/secret_demo-karmada-cert.yaml")))
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the root Secret has mode %v", info.Mode())
	}
	_, stderr := tool(t, 1, "", args...)
	contains(t, stderr, "name that file with --existing")
	tool(t, 0, "", append(args, "-R", "--existing", out)...)
	if !maps.Equal(before, snapshot(t, out)) {
		t.Error("the Secrets changed")
	}
}

func TestOutDirLosesNoKeyThatItDidNotRead(t *testing.T) {
	const search, trust = "components: {karmadaSearch: {}}", "keyRotation: {id: a, phase: Trust, keys: [ca]}"
	plain, _ := tool(t, 0, named("a", ""), "render", "--init", "--only-secrets", "-f", "-")
	existing := file(t, plain)
	// The folder gets keys that the export lacks. The second render would replace them, or remove their file.
	for _, specs := range [][2]string{{trust, trust}, {trust, ""}, {search, ""}} {
		out := t.TempDir()
		args := []string{"render", "--only-secrets", "-f", "-", "--existing", existing, "--out-dir", out}
		tool(t, 0, named("a", specs[0]), args...)
		before := snapshot(t, out)
		_, stderr := tool(t, 1, named("a", specs[1]), args...)
		contains(t, stderr, "is not in --existing, and would be lost")
		if !maps.Equal(before, snapshot(t, out)) {
			t.Errorf("%q changed the folder", specs)
		}
		tool(t, 0, named("a", specs[1]), "render", "--only-secrets", "-f", "-", "-R", "--existing", out, "--out-dir", out)
	}
}

func TestOutDirClearsUpAfterAKilledRun(t *testing.T) {
	secrets, _ := tool(t, 0, "", "render", "--init", "--only-secrets", "-f", localSpec)
	out := t.TempDir()
	args := []string{"render", "--init", "--only-secrets", "-f", localSpec, "--out-dir", out}
	tool(t, 0, secrets, append(args, "--existing", "-")...)
	want := snapshot(t, out)
	const root = "tenant-a/demo/secret_demo-karmada-cert.yaml"
	put(t, filepath.Join(out, stagedName(root)), "half a fi")
	// Format 2's tool set a file aside under such a name.
	if err := os.Rename(filepath.Join(out, root), filepath.Join(out, "tenant-a/demo/.karmadagen-RANDOM")); err != nil {
		t.Fatal(err)
	}
	_, stderr := tool(t, 1, "", args...)
	contains(t, stderr, "would be lost")
	tool(t, 0, secrets, append(args, "--existing", "-")...)
	if diff := cmp.Diff(want, snapshot(t, out)); diff != "" {
		t.Errorf("%.2000s", diff)
	}
}

func TestASignalBeforeTheCommitLeavesNothing(t *testing.T) {
	out := tree(t, map[string]string{"kept": "old"})
	before := snapshot(t, out)
	change := fixture.Must(beginChange(out, true))
	change.signals <- os.Interrupt
	if change.write("kept", []byte("new")) != nil || change.commit() == nil {
		t.Error("the change went on")
	}
	change.close()
	if after := snapshot(t, out); !maps.Equal(before, after) {
		t.Errorf("the folder holds %v", after)
	}
}
