package main

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/internal/crdfiles"
)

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
	opened, err := os.Open(source)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	if info, err := opened.Stat(); err != nil || !info.IsDir() {
		return apiserver.DecodeCRDs(opened)
	}
	var reader crdfiles.Reader
	if err := readCRDFolder(&reader, source); err != nil {
		return nil, err
	}
	return reader.CRDs()
}

func readCRDFolder(reader *crdfiles.Reader, dir string) error {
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
		case entry.IsDir() || !crdfiles.Wanted(name):
			return reader.Count(0)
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
		if err := reader.Count(min(info.Size(), crdfiles.MaxFile)); err != nil {
			return err
		}
		if err := reader.Manifest(opened); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}
