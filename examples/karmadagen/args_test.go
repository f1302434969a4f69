package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

func TestWrongUsage(t *testing.T) {
	for args, want := range map[string]string{
		"":                                            "no command",
		"frobnicate":                                  "unknown command",
		"rendre -f x":                                 "did you mean render?",
		"help validat":                                "did you mean validate?",
		"-n a render":                                 "the command comes first",
		"render":                                      "at least one spec",
		"render spec.yaml":                            "name files with -f",
		"render -f x --init y":                        "unexpected argument",
		"render -f":                                   "-f needs a value",
		"render -f - --existing -":                    "only once",
		"render -f - --seed-file -":                   "only once",
		"render -f x --target moon":                   "host or karmada",
		"render -f x -o xml":                          "yaml or json",
		"render -f x --eixsting y":                    "did you mean --existing?",
		"render -f x -no-secret":                      "did you mean --no-secrets?",
		"render -f x --init=perhaps":                  "--init cannot be",
		"apply -f x --timeout 0s":                     "above zero",
		"apply -f x --existing y":                     "apply has no flag --existing",
		"status -f x -o yaml":                         "text or json",
		"render -f x --out-dir=":                      "name of a folder",
		"render -f x --out-dir y -ojson":              "only YAML",
		"render -f x --only-secrets -no-secrets":      "leaves nothing",
		"render -f x --only-secrets --target karmada": "is for the host",
		"validate -f x --init":                        "validate has no flag --init",
		"validate -f x --now yesterday":               "write it like",
		"preflight -f x --timeout 0s":                 "above zero",
		"certs":                                       "--existing",
		"kubeconfig -f x --existing y":                "--user",
		"kubeconfig -f x --user a --ttl 0":            "a second or more",
		"diff -f x":                                   "--existing",
		"fn -f x":                                     "ResourceList",
	} {
		_, stderr := tool(t, exitUsage, "", strings.Fields(args)...)
		contains(t, stderr, "error: ", want, "Usage: ")
	}
}

func TestEverySpellingOfTheFlags(t *testing.T) {
	t.Chdir(tree(t, map[string]string{
		"specs/a.yaml": "{apiVersion: " + v1alpha1.APIVersion + ", kind: Karmada, metadata: {name: a}}",
		"specs/b.yml":  named("b", ""),
	}))
	want, _ := tool(t, 0, "", strings.Fields("render --no-secrets -n blue -o json -f specs/a.yaml -f specs/b.yml")...)
	contains(t, want, `"name": "a-karmada-etcd"`, `"name": "b-karmada-etcd"`, `"namespace": "blue"`)
	for _, args := range []string{
		"-no-secrets --n blue --o=json --f specs/a.yaml -f=specs/b.yml --",
		"--no-secrets=true --namespace blue --output json --filename specs/a.yaml specs/b.yml",
		"--no-secrets -nblue -ojson -fspecs/a.yaml specs/b.yml",
		"-f specs --no-secrets --namespace=blue -n blue -o=json",
		"-f specs/* --no-secrets -n blue -o json",
		"-f specs specs/a.yaml --no-secrets -n blue -o json",
		"-Rf . --no-secrets -n blue -o json",
		"--recursive -f . --no-secrets -n blue -o json",
	} {
		if got, _ := tool(t, 0, "", strings.Fields("render "+args)...); got != want {
			t.Errorf("%s gives other output", args)
		}
	}
}

func TestFolders(t *testing.T) {
	t.Chdir(tree(t, map[string]string{
		"tenants/a/spec.yaml":          named("a", "typo: 1"),
		"tenants/a/kustomization.yaml": "resources: [spec.yaml]",
		"tenants/a/namespace.yaml":     "{kind: Namespace, metadata: {name: a}}",
		"tenants/a/README.md":          "not: [yaml",
		"tenants/.git/spec.yaml":       "not: [yaml",
		"other/namespace.yaml":         "{kind: Namespace, metadata: {name: a}}",
	}))
	for args, want := range map[string]string{
		"-R -f tenants": filepath.FromSlash("tenants/a/spec.yaml") + ": tenant-a/a: spec.typo",
		"-f tenants/a/kustomization.yaml tenants/a/spec.yaml": "spec.typo",
		"-f tenants":              "-R also reads",
		"-f other":                "none of its files holds a spec",
		"-f other/namespace.yaml": "holds no spec",
		"-f absent/*.yaml":        "absent/*.yaml: ",
	} {
		_, stderr := tool(t, 1, "", strings.Fields("validate "+args)...)
		contains(t, stderr, want)
		if strings.Count(stderr, "error: ") != 1 {
			t.Errorf("%s gives:\n%s", args, stderr)
		}
	}
}

func TestALinkToNothingIsAnError(t *testing.T) {
	link := filepath.Join(t.TempDir(), "spec.yaml")
	if err := os.Symlink("absent.yaml", link); err != nil {
		t.Skip("this system makes no links:", err)
	}
	for _, word := range []string{link, filepath.Dir(link), link + "*"} {
		_, stderr := tool(t, 1, "", "validate", "-f", word)
		contains(t, stderr, link+": ")
	}
}

func TestAFlagThatDoesNothingSaysSo(t *testing.T) {
	for flag, args := range map[string][]string{
		"--crds":      {"render", "--no-secrets", "--crds", file(t, crd)},
		"--init":      {"render", "--no-secrets", "--init"},
		"--seed-file": {"render", "--out-dir", t.TempDir(), seed(t)},
		"--adopt":     {"render", "--no-secrets", "--adopt"},
		"--old":       {"validate", "--old", ""},
		"-R":          {"validate", "--strict", "-R"},
		"-n":          {"validate", "--strict", "-n", "elsewhere"},
	} {
		_, stderr := tool(t, 0, "", append(args, "-f", localSpec)...)
		contains(t, stderr, "warning: "+flag+": does nothing here")
	}
	if _, stderr := tool(t, 0, "", "validate", "-n", "tenant-a", "-f", localSpec); stderr != "" {
		t.Error(stderr)
	}
}

func TestHelp(t *testing.T) {
	overview, _ := tool(t, 0, "", "help")
	tool(t, 0, "", "help", "help")
	manual := string(fixture.Must(os.ReadFile("../../docs/reference/tool.md")))
	for _, listed := range verbs {
		words := strings.Fields(listed.name)
		text, _ := tool(t, 0, "", append([]string{"help"}, words...)...)
		if same, _ := tool(t, 0, "", append(words, "-h")...); same != text || len(listed.examples) == 0 {
			t.Errorf("%s: -h differs from help, or there is no example", listed.name)
		}
		contains(t, overview, listed.summary)
		contains(t, text, listed.examples...)
		for _, option := range regexp.MustCompile(`(?m)^  (-[\w-]+)`).FindAllStringSubmatch(text, -1) {
			if !strings.Contains(manual, "`"+option[1]) {
				t.Errorf("tool.md lacks %s of %s", option[1], listed.name)
			}
		}
		parseCommands(t, listed.name, strings.Join(listed.examples, "\n"))
	}
	text, _ := tool(t, 0, "", "help", "render")
	contains(t, text, "-f, --filename FILES", "--no-secrets\n", "(default yaml)")
}

// parseCommands checks the usage of each call of the tool in some shell code, and counts them.
func parseCommands(t *testing.T, source, code string) int {
	t.Helper()
	call := regexp.MustCompile(`(?:^|[\s(/])karmadagen ([a-z][^|<>&;)#\n]*)`)
	calls := call.FindAllStringSubmatch(strings.ReplaceAll(code, "\\\n", ""), -1)
	for _, match := range calls {
		if _, _, err := new(invocation).parse(strings.Fields(match[1])); err != nil {
			t.Errorf("%s: %s: %v", source, match[0], err)
		}
	}
	return len(calls)
}

// TestTheDocsCommandsParse needs no cluster, unlike the end-to-end test that runs them.
func TestTheDocsCommandsParse(t *testing.T) {
	found := 0
	for _, page := range append(fixture.Must(filepath.Glob("../../docs/*/*.md")), "../../README.md") {
		for _, block := range strings.Split(string(fixture.Must(os.ReadFile(page))), "```sh\n")[1:] {
			code, _, _ := strings.Cut(block, "```")
			found += parseCommands(t, page, code)
		}
	}
	if found < 8 {
		t.Errorf("only %d commands were found", found)
	}
}

func TestTheREADMEShowsARealRefusal(t *testing.T) {
	const spec = "testdata/refused.yaml"
	_, stderr := tool(t, 1, "", "validate", "-f", spec)
	readme := strings.ReplaceAll(string(fixture.Must(os.ReadFile("../../README.md"))), "\n    ", " ")
	contains(t, readme, strings.ReplaceAll(stderr, spec, "spec.yaml"))
}

func TestVersion(t *testing.T) {
	text, _ := tool(t, 0, "", "version")
	defaults := v1alpha1.Defaulted(fixture.Spec(""))
	contains(t, text, "karmadagen ", "Karmada: 1.", "the default is "+defaults.Settings(v1alpha1.ComponentAPIServer).ImageTag)
	if same, _ := tool(t, 0, "", "--version"); same != text {
		t.Errorf("--version prints %s", same)
	}
}

func TestTheLastValueOfARepeatedFlagCounts(t *testing.T) {
	spec := "{apiVersion: " + v1alpha1.APIVersion + ", kind: Karmada, metadata: {name: a}}"
	key := seed(t)
	last := []string{"-o", "json", "-n", "blue", "--target", "host", "--server", "https://b.example.com", "--no-secrets=false", someTime, key}
	first := []string{"-o", "yaml", "-n", "red", "--target", "karmada", "--server", "https://a.example.com", "--no-secrets",
		"--now=2031-01-01T00:00:00Z", "--seed-file=absent"}
	want, _ := tool(t, 0, spec, append([]string{"render", "--init", "-f", "-"}, last...)...)
	if got, _ := tool(t, 0, spec, slices.Concat([]string{"render", "--init", "-f", "-"}, first, last)...); got != want {
		t.Error("an earlier value counts")
	}
}
