// These tests use the last commit as an importer would, from outside the
// checkout. Dependencies come from the local module cache.
package release

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	modules "golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/karmadagen/karmadagen/internal/fixture"
)

const module = "github.com/karmadagen/karmadagen"

const importer = `package main

import (
	"fmt"
	"time"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

func main() {
	k := &v1alpha1.Karmada{}
	k.Name, k.Namespace = "demo", "tenant-a"
	m, err := karmadagen.Render(k, karmadagen.Options{Now: time.Now(), Seed: [32]byte{1}})
	if err != nil {
		panic(err)
	}
	fmt.Print(m.Host[0].GetName())
}
`

type shell struct {
	t   *testing.T
	dir string
	env []string
}

func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, append(os.Environ(), s.env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s %v: %v\n%s", program, args, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func write(t *testing.T, file string, data []byte) {
	t.Helper()
	if os.MkdirAll(filepath.Dir(file), 0o755) != nil || os.WriteFile(file, data, 0o644) != nil {
		t.Fatal("cannot write", file)
	}
}

func TestImportAndInstall(t *testing.T) {
	checkout := shell{t: t, dir: fixture.Must(filepath.Abs("../../.."))}
	checkout.run("go", "mod", "download")
	cache := "file://" + filepath.Join(checkout.run("go", "env", "GOMODCACHE"), "cache/download")

	const version = "v0.0.1"
	clone, proxy := filepath.Join(t.TempDir(), "karmadagen"), t.TempDir()
	checkout.run("git", "clone", "--quiet", ".", clone)
	shell{t: t, dir: clone}.run("git", "tag", "--force", version)
	var archive bytes.Buffer
	if err := zip.CreateFromVCS(&archive, modules.Version{Path: module, Version: version}, clone, version, ""); err != nil {
		t.Fatal(err)
	}
	at := filepath.Join(proxy, module, "@v")
	write(t, filepath.Join(at, "list"), []byte(version))
	write(t, filepath.Join(at, version+".zip"), archive.Bytes())
	write(t, filepath.Join(at, version+".info"), []byte(`{"Version":"`+version+`"}`))
	write(t, filepath.Join(at, version+".mod"), fixture.Must(os.ReadFile(filepath.Join(clone, "go.mod"))))

	for name, source := range map[string][]string{
		"module zip": {"GOPROXY=file://" + proxy + "," + cache},
		"git URL": {
			"GOPROXY=" + cache, "GONOPROXY=" + module, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
			"GIT_CONFIG_KEY_0=url.file://" + clone + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		},
	} {
		t.Run(name, func(t *testing.T) {
			bin := t.TempDir()
			user := shell{t, t.TempDir(),
				append(source, "GOMODCACHE="+t.TempDir(), "GOFLAGS=-modcacherw -trimpath", "GOSUMDB=off", "GOWORK=off", "GOBIN="+bin)}
			write(t, filepath.Join(user.dir, "main.go"), []byte(importer))
			user.run("go", "mod", "init", "example.com/importer")
			user.run("go", "get", module+"@"+version)
			if got := user.run("go", "run", "."); got != "demo-karmada-cert" {
				t.Errorf("the importer prints %q", got)
			}
			footprint(user)

			user.run("go", "install", module+"/examples/karmadagen@"+version)
			out := checkout.run(filepath.Join(bin, "karmadagen"), "render", "--init", "-f", "examples/specs/local-etcd.yaml")
			if !strings.Contains(out, "kind: StatefulSet") {
				t.Errorf("the installed tool prints %.200q", out)
			}
		})
	}
}

// footprint logs the figures of docs/project/compatibility.md.
func footprint(user shell) {
	dirs := strings.Fields(user.run("go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Dir}}{{end}}{{end}}", "."))
	dirs = slices.Compact(slices.Sorted(slices.Values(dirs)))
	var source int64
	for _, dir := range dirs {
		if strings.Contains(dir, "client-go") {
			user.t.Errorf("an importer gets %s", dir)
		}
		_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				source += fixture.Must(entry.Info()).Size()
			}
			return err
		})
	}
	user.run("go", "build", "-o", "importer", ".")
	binary := fixture.Must(os.Stat(filepath.Join(user.dir, "importer"))).Size()
	user.t.Logf("%d modules with this one, %.0f MB of source, a binary of %.0f MB", len(dirs), float64(source)/1e6, float64(binary)/1e6)
}
