package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
)

// readCRDs collects the CRDs of an unpacked release.
func readCRDs(folder fs.FS) ([]*unstructured.Unstructured, error) {
	var crds []*unstructured.Unstructured
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		// Patches look like CRDs, and a mounted volume repeats its files under "..".
		case entry.IsDir() && (entry.Name() == "patches" || strings.HasPrefix(entry.Name(), "..")):
			return fs.SkipDir
		case entry.IsDir() || path.Ext(name) != ".yaml":
			return nil
		}
		data, err := fs.ReadFile(folder, name)
		if err != nil {
			return err
		}
		found, err := v1alpha1.DecodeObjects(data, "CustomResourceDefinition")
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		for _, crd := range found {
			// With the label, they are read back with the rest of our objects.
			crd.SetLabels(labels.Merge(crd.GetLabels(), labels.Set{naming.LabelManagedBy: operatorName}))
		}
		crds = append(crds, found...)
		return nil
	})
	if err == nil && len(crds) == 0 {
		err = errors.New("no .yaml file in it holds a CRD")
	}
	return crds, err
}
