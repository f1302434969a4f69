package crdfiles

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: works.work.karmada.io}}`

type entry struct {
	tar.Header
	content string
}

func regular(name, content string) entry {
	return entry{tar.Header{Name: name, Size: int64(len(content))}, content}
}

// archive ignores errors, so that an entry may claim more bytes than it has.
func archive(entries ...entry) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, e := range entries {
		_ = w.WriteHeader(&e.Header)
		_, _ = w.Write([]byte(e.content))
	}
	_ = w.Close()
	return out.Bytes()
}

func zipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func read(data []byte) (count int, err error) {
	var r Reader
	if err := r.File(bytes.NewReader(data)); err != nil {
		return 0, err
	}
	crds, err := r.CRDs()
	return len(crds), err
}

func isRefused(t *testing.T, data []byte, says string) {
	t.Helper()
	if _, err := read(data); !strings.Contains(fmt.Sprint(err), says) {
		t.Errorf("got %v, want %q", err, says)
	}
}

func TestEachFormIsRead(t *testing.T) {
	release := archive(
		regular("crds/bases/works.YAML", crd),
		regular("crds/bases/._works.yaml", "\x00\x05"),
		regular("crds/patches/works.yaml", "url: https://{{name}}"),
		regular("crds/README.md", "{"),
	)
	for name, data := range map[string][]byte{
		"a manifest":        []byte(crd),
		"a plain archive":   release,
		"a zipped archive":  zipped(release),
		"padded with zeros": slices.Concat(release, make([]byte, 8192)),
	} {
		if count, err := read(data); count != 1 || err != nil {
			t.Errorf("%s gives %d CRDs, and %v", name, count, err)
		}
	}
}

func TestBadArchivesAreRefused(t *testing.T) {
	whole := archive(regular("a.yaml", crd))
	folder := entry{Header: tar.Header{Name: "folder/", Typeflag: tar.TypeDir}}
	for _, tc := range []struct {
		data []byte
		says string
	}{
		{archive(regular("../a.yaml", crd)), "leads out"},
		{archive(entry{Header: tar.Header{Name: "a.yaml", Typeflag: tar.TypeSymlink, Linkname: "b.yaml"}}), "not a regular file"},
		{archive(regular("a.yaml", strings.Repeat(" ", MaxFile+1))), "a.yaml: is larger than 8 MiB"},
		{archive(entry{Header: tar.Header{Name: "huge.bin", Size: 1 << 40}}), "more than 64 MiB"},
		{archive(slices.Repeat([]entry{folder}, maxEntries+1)...), "1000 entries"},
		{archive(folder), "no CustomResourceDefinition"},
		{slices.Concat(whole, whole), "two are joined"},
	} {
		isRefused(t, tc.data, tc.says)
		isRefused(t, zipped(tc.data), tc.says)
	}
	isRefused(t, zipped(archive()), "no CustomResourceDefinition")
	isRefused(t, slices.Concat(zipped(whole), zipped(whole)), "two are joined")
}

func TestAnArchiveThatWasCutOffIsRefused(t *testing.T) {
	whole := archive(regular("a.yaml", crd), regular("b.yaml", crd))
	for end := 128; end < len(whole); end += 128 {
		for _, cut := range [][]byte{whole[:end], zipped(whole[:end])} {
			if _, err := read(cut); err == nil {
				t.Errorf("the first %d of %d bytes pass for an archive", end, len(whole))
			}
		}
	}
}
