// Package crdfiles gathers Karmada's CRDs from a release's archive or its files. It unpacks nothing to disk, and bounds what it reads.
package crdfiles

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// The limits. A release has some 20 files, of 700 KiB together.
const (
	maxEntries = 1000
	MaxFile    = 8 << 20
	maxTotal   = 64 << 20
)

// Reader gathers CRDs. The zero value is ready for use.
type Reader struct {
	crds           []*unstructured.Unstructured
	entries, bytes int64
}

// CRDs are those that were read. None is an error.
func (r *Reader) CRDs() ([]*unstructured.Unstructured, error) {
	if len(r.crds) == 0 {
		return nil, errors.New("holds no CustomResourceDefinition: pass a release's crds.tar.gz, or the folder that it unpacks to")
	}
	return r.crds, nil
}

// Wanted skips hidden files, as macOS adds, and a release's patches, which the library applies itself.
func Wanted(name string) bool {
	skipped := func(part string) bool { return part == "patches" || strings.HasPrefix(part, ".") }
	isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
	return isManifest && !slices.ContainsFunc(strings.Split(name, "/"), skipped)
}

// Count adds an entry of a folder or an archive, and fails once there is too much.
func (r *Reader) Count(size int64) error {
	r.entries, r.bytes = r.entries+1, r.bytes+min(size, maxTotal+1)
	if r.entries > maxEntries || r.bytes > maxTotal {
		return fmt.Errorf("holds more than %d MiB or %d entries, far more than Karmada's CRDs", maxTotal>>20, maxEntries)
	}
	return nil
}

// Manifest reads one file of YAML or JSON.
func (r *Reader) Manifest(content io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(content, MaxFile+1))
	if err != nil {
		return err
	}
	if len(data) > MaxFile {
		return fmt.Errorf("is larger than %d MiB", MaxFile>>20)
	}
	objects, err := v1alpha1.DecodeObjects(data, "CustomResourceDefinition")
	r.crds = append(r.crds, objects...)
	return err
}

// File reads a tarball, gzipped or not, or a single manifest.
func (r *Reader) File(content io.Reader) error {
	const tarMagicAt = 257
	stream := bufio.NewReader(content)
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
	return r.Manifest(stream)
}

func (r *Reader) tarball(stream io.Reader) error {
	// The limit also bounds headers, which no entry's size counts.
	limited := &io.LimitedReader{R: stream, N: 2 * maxTotal}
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
		if err := r.Count(header.Size); err != nil {
			return err
		}
		switch name := path.Clean(header.Name); {
		case !filepath.IsLocal(name):
			return fmt.Errorf("%s: leads out of the archive", header.Name)
		case header.Typeflag == tar.TypeDir || !Wanted(name):
		case header.Typeflag != tar.TypeReg:
			return fmt.Errorf("%s: is not a regular file", name)
		default:
			if err := r.Manifest(archive); err != nil {
				return fmt.Errorf("%s: %w", name, err)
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
		return errors.New("goes on after the end of its archive, as when two are joined: pass them one by one")
	}
	if err != nil {
		return notWhole(err)
	}
	return nil
}
