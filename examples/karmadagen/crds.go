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

const crdsUsage = "Karmada's CRDs: a `DIR-OR-TARBALL`, such as a release's crds.tar.gz"

// crds reads the values of --crds.
func (in *invocation) crds(sources []string) (all []*unstructured.Unstructured) {
	for _, source := range in.withoutEmpty("crds", sources) {
		crds, err := readCRDs(source)
		in.fileError(source, err)
		// As with any repeated flag, the last one counts.
		all = append(slices.DeleteFunc(all, func(earlier *unstructured.Unstructured) bool {
			return slices.ContainsFunc(crds, func(crd *unstructured.Unstructured) bool { return crd.GetName() == earlier.GetName() })
		}), crds...)
	}
	return all
}

func readCRDs(source string) ([]*unstructured.Unstructured, error) {
	info, err := os.Stat(source)
	if err != nil {
		return nil, err
	}
	var c crdReader
	if info.IsDir() {
		err = c.folder(source)
	} else {
		err = c.file(source)
	}
	if err == nil && len(c.crds) == 0 {
		err = errors.New("holds no CustomResourceDefinition: pass a release's crds.tar.gz, or the folder that it unpacks to")
	}
	return c.crds, err
}

// wanted skips hidden files, as macOS adds, and a release's patches, which the library applies itself.
func wanted(name string) bool {
	skipped := func(part string) bool { return part == "patches" || strings.HasPrefix(part, ".") }
	return isManifest(name) && !slices.ContainsFunc(strings.Split(name, "/"), skipped)
}

func (c *crdReader) count(size int) error {
	c.entries, c.bytes = c.entries+1, c.bytes+size
	if c.entries > maxCRDEntries || c.bytes > maxCRDTotal {
		return errCRDsTooLarge
	}
	return nil
}

func (c *crdReader) folder(dir string) error {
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
			return c.count(0)
		}
		info, err := root.Stat(name)
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s: is not a regular file", name)
		}
		opened, err := root.Open(name)
		if err != nil {
			return err
		}
		defer func() { _ = opened.Close() }()
		if err := c.count(int(min(info.Size(), maxCRDFile))); err != nil {
			return err
		}
		return c.manifest(name, opened)
	})
}

// file reads a tarball, gzipped or not, or a single manifest.
func (c *crdReader) file(name string) error {
	opened, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = opened.Close() }()
	const tarMagicAt = 257
	stream := bufio.NewReader(opened)
	switch head, _ := stream.Peek(tarMagicAt + len("ustar")); {
	case bytes.HasPrefix(head, []byte{0x1f, 0x8b}):
		unzipped, err := gzip.NewReader(stream)
		if err != nil {
			return err
		}
		return c.tarball(unzipped)
	case bytes.HasSuffix(head, []byte("ustar")):
		return c.tarball(stream)
	}
	return c.manifest(filepath.Base(name), stream)
}

func (c *crdReader) tarball(stream io.Reader) error {
	// The limit also bounds headers, which no entry's size counts.
	limited := &io.LimitedReader{R: stream, N: 2 * maxCRDTotal}
	for archive := tar.NewReader(limited); ; {
		if _, err := io.Copy(io.Discard, archive); err != nil {
			return notWhole(err)
		}
		afterEntry := limited.N
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return checkArchiveEnd(afterEntry-limited.N, limited)
		}
		if err != nil {
			return notWhole(err)
		}
		if err := c.count(int(min(header.Size, maxCRDTotal+1))); err != nil {
			return err
		}
		switch name := path.Clean(header.Name); {
		case !filepath.IsLocal(name):
			return fmt.Errorf("%s: leads out of the archive", header.Name)
		case header.Typeflag == tar.TypeDir || !wanted(name):
		case header.Typeflag != tar.TypeReg:
			return fmt.Errorf("%s: is not a regular file", name)
		default:
			if err := c.manifest(name, archive); err != nil {
				return err
			}
		}
	}
}

func notWhole(cause error) error {
	return fmt.Errorf("is not a whole tar archive (%w): download it again", cause)
}

// checkArchiveEnd catches what package tar passes over: an archive that stops
// between two entries, and one with a second behind it.
func checkArchiveEnd(markerSize int64, rest io.Reader) error {
	const endMarker = 2 * 512 // two blocks of zeros
	if markerSize < endMarker {
		return notWhole(errors.New("it has no end marker"))
	}
	// Reading to the end also checks gzip's checksum.
	padding, err := io.ReadAll(rest)
	if len(bytes.Trim(padding, "\x00")) > 0 {
		return errors.New("goes on after the end of its archive, as when two are joined: pass each with a --crds of its own")
	}
	if err != nil {
		return notWhole(err)
	}
	return nil
}

func (c *crdReader) manifest(name string, content io.Reader) error {
	data, err := readAtMost(content, maxCRDFile)
	var objects []*unstructured.Unstructured
	if err == nil {
		objects, err = v1alpha1.DecodeObjects(data, "CustomResourceDefinition")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	c.crds = append(c.crds, objects...)
	return nil
}
