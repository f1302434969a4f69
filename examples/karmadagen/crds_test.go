package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: resourcebindings.work.karmada.io}, spec: {group: work.karmada.io, versions: []}}`

var crdRelease = map[string]string{
	"crds/bases/work/bindings.yaml":   crd,
	"crds/bases/work/._bindings.yaml": "\x00\x05",
	"crds/patches/bindings.yaml":      `url: https://{{name}}`,
	"crds/kustomization.yaml":         "resources: [bases]",
}

func tarball(t *testing.T, files map[string]string) []byte {
	t.Helper()
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	w := tar.NewWriter(zipped)
	for name, content := range files {
		_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))})
		_, _ = w.Write([]byte(content))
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

func TestABadTarballIsNamed(t *testing.T) {
	whole := tarball(t, crdRelease)
	cut := file(t, string(whole[:len(whole)-4]))
	_, stderr := tool(t, 1, "", "render", "--init", "-f", localSpec, "--crds", cut)
	contains(t, stderr, cut, "not a whole tar")
}

func TestCRDsAddUp(t *testing.T) {
	other := file(t, strings.Replace(crd, "resource", "clusterresource", 1))
	objects, _ := tool(t, 0, "", "render", "--target=karmada", "--init", "-f", localSpec, "--crds", file(t, crd), "--crds", other)
	contains(t, objects, "name: resourcebindings.work", "name: clusterresourcebindings.work")
}
