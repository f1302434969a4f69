package main

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// A release has some 20 files, of 700 KiB together.
const (
	maxCRDEntries = 1000
	maxCRDFile    = 8 << 20
	maxCRDTotal   = 64 << 20
)

var errCRDsTooLarge = fmt.Errorf("holds more than %d MiB or %d entries, far more than Karmada's CRDs", maxCRDTotal>>20, maxCRDEntries)

// crdReader gathers CRDs. It unpacks nothing to disk.
type crdReader struct {
	crds           []*unstructured.Unstructured
	entries, bytes int
}

func readCRDs(source string) ([]*unstructured.Unstructured, error) {
	info, err := os.Stat(source)
	if err != nil {
		return nil, err
	}
	var r crdReader
	if info.IsDir() {
		err = r.folder(source)
	} else {
		err = r.file(source)
	}
	if err == nil && len(r.crds) == 0 {
		err = errors.New("holds no CustomResourceDefinition: pass a release's crds.tar.gz, or the folder that it unpacks to")
	}
	return r.crds, err
}

// wanted skips hidden files, as macOS adds, and a release's patches, which the library applies itself.
func wanted(name string) bool {
	skipped := func(part string) bool { return part == "patches" || strings.HasPrefix(part, ".") }
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))) &&
		!slices.ContainsFunc(strings.Split(name, "/"), skipped)
}

func (r *crdReader) count(size int) error {
	if r.entries, r.bytes = r.entries+1, r.bytes+size; r.entries > maxCRDEntries || r.bytes > maxCRDTotal {
		return errCRDsTooLarge
	}
	return nil
}

func (r *crdReader) folder(dir string) error {
	// A root refuses links that lead out of the folder.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() || !wanted(name):
			return r.count(0)
		}
		info, err := root.Stat(name)
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s: is not a regular file", name)
		}
		f, err := root.Open(name)
		if err != nil {
			return err
		}
		defer func() { _ = f.Close() }()
		if err := r.count(int(min(info.Size(), maxCRDFile))); err != nil {
			return err
		}
		return r.manifest(name, f)
	})
}

// file reads a tarball, gzipped or not, or a single manifest.
func (r *crdReader) file(name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	const tarMagicAt = 257
	stream := bufio.NewReader(f)
	switch head, _ := stream.Peek(tarMagicAt + len("ustar")); {
	case bytes.HasPrefix(head, []byte{0x1f, 0x8b}):
		unzipped, err := gzip.NewReader(stream)
		if err != nil {
			return err
		}
		return r.tarball(unzipped)
	case bytes.HasSuffix(head, []byte("ustar")):
		return r.tarball(stream)
	}
	return r.manifest(filepath.Base(name), stream)
}

func (r *crdReader) tarball(stream io.Reader) error {
	// The limit also bounds headers, which no entry's size counts.
	limited := io.LimitReader(stream, 2*maxCRDTotal)
	for archive := tar.NewReader(limited); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// gzip's checksum comes after the last entry.
			if _, err = io.Copy(io.Discard, limited); err == nil {
				return nil
			}
		}
		if err != nil {
			return fmt.Errorf("is not a whole tar archive: %w", err)
		}
		if err := r.count(int(min(header.Size, maxCRDTotal+1))); err != nil {
			return err
		}
		switch name := path.Clean(header.Name); {
		case !filepath.IsLocal(name):
			return fmt.Errorf("%s: leads out of the archive", header.Name)
		case header.Typeflag == tar.TypeDir || !wanted(name):
		case header.Typeflag != tar.TypeReg:
			return fmt.Errorf("%s: is not a regular file", name)
		default:
			if err := r.manifest(name, archive); err != nil {
				return err
			}
		}
	}
}

func (r *crdReader) manifest(name string, content io.Reader) error {
	data, err := readAtMost(content, maxCRDFile)
	var objects []*unstructured.Unstructured
	if err == nil {
		objects, err = v1alpha1.DecodeObjects(data, "CustomResourceDefinition")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	r.crds = append(r.crds, objects...)
	return nil
}
