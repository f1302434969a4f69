package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/internal/crdfiles"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: resourcebindings.work.karmada.io}, spec: {group: work.karmada.io, versions: []}}`

var crdRelease = map[string]string{
	"crds/bases/work/bindings.yaml":   crd,
	"crds/bases/work/._bindings.yaml": "\x00\x05",
	"crds/patches/bindings.yaml":      `url: https://{{name}}`,
	"crds/kustomization.yaml":         "resources: [bases]",
}

func tarball(t *testing.T, files map[string]string, more ...*tar.Header) []byte {
	t.Helper()
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	w := tar.NewWriter(zipped)
	for name, content := range files {
		_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))})
		_, _ = w.Write([]byte(content))
	}
	for _, header := range more {
		_ = w.WriteHeader(header)
	}
	_, _ = w.Close(), zipped.Close()
	return out.Bytes()
}

func TestCRDsFromAFolderOrATarball(t *testing.T) {
	folder := tree(t, crdRelease)
	args := []string{"render", "--target=karmada", "--init", seed(t), someTime, "-f", localSpec}
	_, stderr := tool(t, 0, "", args...)
	contains(t, stderr, "CRDs are missing")
	want, _ := tool(t, 0, "", append(args, "--crds", folder)...)
	contains(t, want, "url: https://demo-karmada-webhook.tenant-a.svc:443/convert")
	for _, source := range []string{file(t, string(tarball(t, crdRelease))), file(t, crd)} {
		if got, _ := tool(t, 0, "", append(args, "--crds", source)...); got != want {
			t.Errorf("%s gives other objects than the folder", source)
		}
	}

	if err := os.Symlink(file(t, crd), filepath.Join(folder, "link.yaml")); err == nil {
		_, stderr = tool(t, 1, "", append(args, "--crds", folder)...)
		contains(t, stderr, "escapes")
	}
}

func TestBadTarballs(t *testing.T) {
	many := make([]*tar.Header, crdfiles.MaxEntries+1)
	for i := range many {
		many[i] = &tar.Header{Name: "folder/", Typeflag: tar.TypeDir}
	}
	whole := tarball(t, crdRelease)
	for want, data := range map[string][]byte{
		"leads out":           tarball(t, map[string]string{"../a.yaml": crd}),
		"not a regular file":  tarball(t, nil, &tar.Header{Name: "a.yaml", Typeflag: tar.TypeSymlink, Linkname: "b.yaml"}),
		"larger than 8 MiB":   tarball(t, map[string]string{"a.yaml": strings.Repeat(" ", crdfiles.MaxFile+1)}),
		"more than 64 MiB":    tarball(t, nil, &tar.Header{Name: "huge.bin", Size: 1 << 40}),
		"1000 entries":        tarball(t, nil, many...),
		"not a whole tar":     whole[:len(whole)-4],
		"no CustomResourceDe": tarball(t, nil),
	} {
		_, stderr := tool(t, 1, "", "render", "--init", "-f", localSpec, "--crds", file(t, string(data)))
		contains(t, stderr, want)
	}
}

func TestAnArchiveThatWasCutOffOrJoinedIsRefused(t *testing.T) {
	zipped := tarball(t, map[string]string{"a.yaml": crd, "b.yaml": strings.Replace(crd, "resource", "clusterresource", 1)})
	plain := fixture.Must(io.ReadAll(fixture.Must(gzip.NewReader(bytes.NewReader(zipped)))))
	read := func(data []byte) error {
		_, err := readCRDs(file(t, string(data)))
		return err
	}
	// tar pads an archive with zeros.
	if err := read(slices.Concat(plain, make([]byte, 8192))); err != nil {
		t.Fatal(err)
	}
	for end := 128; end < len(plain); end += 128 {
		var rezipped bytes.Buffer
		zipper := gzip.NewWriter(&rezipped)
		_, _ = zipper.Write(plain[:end])
		_ = zipper.Close()
		if read(plain[:end]) == nil || read(rezipped.Bytes()) == nil {
			t.Errorf("the first %d of %d bytes pass for an archive", end, len(plain))
		}
	}
	for _, joined := range [][]byte{slices.Concat(plain, plain), slices.Concat(zipped, zipped)} {
		if err := read(joined); err == nil || !strings.Contains(err.Error(), "two are joined") {
			t.Errorf("two archives give %v", err)
		}
	}
}

func TestCRDsAddUp(t *testing.T) {
	other := file(t, strings.Replace(crd, "resource", "clusterresource", 1))
	objects, _ := tool(t, 0, "", "render", "--target=karmada", "--init", "-f", localSpec, "--crds", file(t, crd), "--crds", other)
	contains(t, objects, "name: resourcebindings.work", "name: clusterresourcebindings.work")
}
