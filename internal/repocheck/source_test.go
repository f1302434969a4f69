package repocheck

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/internal/fixture"
)

const module = "github.com/karmadagen/karmadagen"

var repository = os.DirFS("../..")

func read(name string) string { return string(fixture.Must(fs.ReadFile(repository, name))) }

// files lists the repository's files, without hidden folders.
func files(t *testing.T, suffix string) (names []string) {
	t.Helper()
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(name, suffix) {
			names = append(names, name)
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Fatal("no files:", err)
	}
	return names
}

// sources parses the root module's code, without its tests, by folder.
func sources(t *testing.T) map[string][]*ast.File {
	packages := map[string][]*ast.File{}
	for _, name := range files(t, ".go") {
		if !strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(name, "internal/e2e/") && !strings.HasPrefix(name, "examples/operator/") {
			file := fixture.Must(parser.ParseFile(token.NewFileSet(), name, read(name), parser.ParseComments))
			packages[path.Dir(name)] = append(packages[path.Dir(name)], file)
		}
	}
	return packages
}

func imports(files []*ast.File) (paths []string) {
	for _, file := range files {
		for _, spec := range file.Imports {
			paths = append(paths, fixture.Must(strconv.Unquote(spec.Path.Value)))
		}
	}
	return paths
}

// layers is the order of docs/project/architecture.md: a package imports only those before it.
var layers = strings.Fields(`
	internal/release internal/component internal/suggest internal/decode api/v1alpha1 internal/credential naming
	internal/blockyaml internal/finding internal/endpoint internal/flags internal/kubecheck
	internal/crdfiles internal/kubeconfig internal/pemfile internal/supplied internal/record
	internal/plane internal/flagcheck internal/workload internal/live internal/checksum internal/mounted internal/accepted internal/guard
	validation pki etcd apiserver internal/diff internal/prune internal/rollout internal/health . golden
	examples/karmadagen internal/fixture internal/repocheck`)

func TestLayers(t *testing.T) {
	for dir, code := range sources(t) {
		for _, imported := range imports(code) {
			inner, ours := strings.CutPrefix(imported, module)
			if ours && slices.Index(layers, path.Clean("./"+inner)) >= slices.Index(layers, dir) {
				t.Errorf("%s imports %s", dir, imported)
			}
		}
	}
}

func TestTheLibraryIsPure(t *testing.T) {
	impure := regexp.MustCompile(`^(os|log|io/fs|io/ioutil|net/http|crypto/rand|math/rand|sync|unsafe|k8s.io/klog)($|/)`)
	calls := regexp.MustCompile(`^(time\.(Now|Since|Until|Sleep|After)|net\.(Dial|Listen|Lookup)\w*|fmt\.Print\w*|x509\.SystemCertPool)$`)
	for dir, code := range sources(t) {
		if dir == "golden" || strings.HasPrefix(dir, "examples/") {
			continue
		}
		for _, imported := range imports(code) {
			if impure.MatchString(imported) {
				t.Errorf("%s imports %s", dir, imported)
			}
		}
		for _, file := range code {
			for node := range ast.Preorder(file) {
				if selector, ok := node.(*ast.SelectorExpr); ok && calls.MatchString(text(selector)) {
					t.Errorf("%s uses %s", dir, text(selector))
				}
			}
		}
	}
}

func TestFourDependencies(t *testing.T) {
	var direct []string
	for _, match := range regexp.MustCompile(`(?m)^\t(\S+) v\S+$`).FindAllStringSubmatch(read("go.mod"), -1) {
		direct = append(direct, match[1])
	}
	// apimachinery brings x/text anyway.
	want := []string{"github.com/google/go-cmp", "golang.org/x/text", "k8s.io/api", "k8s.io/apimachinery", "sigs.k8s.io/yaml"}
	if !slices.Equal(direct, want) || strings.Contains(read("go.mod"), "replace") || strings.Contains(read("go.mod"), "client-go") {
		t.Errorf("go.mod requires %v, or has a replace or client-go", direct)
	}
}

func TestNoPrivateKeyIsStored(t *testing.T) {
	// In PEM, and in the base64 of the three usual PEM headers.
	key := regexp.MustCompile(`PRIVATE KEY-----\s|LS0tLS1CRUdJTi(BQUklW|BFQyBQ|BSU0Eg)`)
	for _, name := range append(files(t, ".yaml"), files(t, ".md")...) {
		if (strings.Contains(name, "testdata/") || strings.HasPrefix(name, "examples/") || strings.HasPrefix(name, "docs/")) &&
			key.MatchString(read(name)) {
			t.Errorf("%s holds a private key", name)
		}
	}
}
