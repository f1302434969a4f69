package repocheck

import (
	"go/ast"
	"go/importer"
	"go/printer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/internal/fixture"
)

const apiFile = "testdata/api.txt"

func text(node ast.Node) string {
	var out strings.Builder
	_ = printer.Fprint(&out, token.NewFileSet(), node)
	return strings.Join(strings.Fields(out.String()), " ")
}

// compiled reads packages from the compiler's output, which the build cache already holds.
func compiled(t *testing.T, paths []string) (packages []*types.Package) {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...)
	list.Stderr = t.Output()
	out, err := list.Output()
	if err != nil {
		t.Fatal("go list:", err)
	}
	archives := map[string]string{}
	for line := range strings.Lines(string(out)) {
		name, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		archives[name] = file
	}
	from := importer.ForCompiler(token.NewFileSet(), "gc", func(name string) (io.ReadCloser, error) { return os.Open(archives[name]) })
	for _, name := range paths {
		packages = append(packages, fixture.Must(from.Import(name)))
	}
	return packages
}

// toolFlags lists the flags that a file of the tool declares.
func toolFlags(file *ast.File) (lines []string) {
	for node := range ast.Preorder(file) {
		if call, ok := node.(*ast.CallExpr); ok && strings.HasPrefix(text(call.Fun), "flags.") {
			if i := slices.IndexFunc(call.Args, func(arg ast.Expr) bool { return strings.HasPrefix(text(arg), `"`) }); i >= 0 {
				lines = append(lines, "flag "+text(call.Args[i]))
			}
		}
	}
	return lines
}

// TestTheAPIOnlyGrows holds the code to every line of the file. An update adds
// lines and never removes one. It has a switch of its own, so that refreshing the
// golden files does not freeze an export that was made by accident.
func TestTheAPIOnlyGrows(t *testing.T) {
	var current, public []string
	// Reading the sources also tells go test when a cached result is stale.
	for dir, code := range sources(t) {
		if dir == "examples/karmadagen" {
			for _, file := range code {
				for _, line := range toolFlags(file) {
					current = append(current, dir+": "+line)
				}
			}
		} else if name := path.Join(module, dir); !internal(name) && code[0].Name.Name != "main" {
			public = append(public, name)
		}
	}
	slices.Sort(public)
	current = append(current, promises(compiled(t, public))...)
	data, _ := os.ReadFile(apiFile)
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	if os.Getenv("UPDATE_API") == "1" {
		promised = slices.Compact(slices.Sorted(slices.Values(append(promised, current...))))
		if err := os.WriteFile(apiFile, []byte(strings.Join(promised, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range promised {
		if !slices.Contains(current, line) {
			t.Errorf("an incompatible change: this is gone: %s", line)
		}
	}
	for _, line := range current {
		if !slices.Contains(promised, line) {
			t.Errorf("a new promise, to record with UPDATE_API=1 if importers need it: %s", line)
		}
	}
}
