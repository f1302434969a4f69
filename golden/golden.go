// Package golden pins rendered control planes in files that a reviewer can read.
//
// Use it in the tests of a program that renders, so that a change of a spec or of
// this library shows in review before it reaches a cluster.
//
// A golden file holds no private key and no base64: a certificate appears as its
// subject, issuer, names and validity. A value in a Secret of your own also has
// a short digest, so that any change shows. A weak password can be guessed from
// that, so keep real ones out of tests. To write or refresh the files, run the
// tests with UPDATE_GOLDEN=1.
package golden

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

const updateVariable = "UPDATE_GOLDEN"

// T is the part of testing.TB that this package uses.
type T interface {
	Helper()
	Errorf(format string, args ...any)
}

// Options has a fixed seed and time. The seed is public: never apply what it renders.
func Options() karmadagen.Options {
	return karmadagen.Options{
		Now:  time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC),
		Seed: pki.Seed([]byte("karmadagen golden files, not key")),
	}
}

// Spec renders every spec of a file with [Options], and compares the objects,
// for the host and for the new API server, with a golden file. A spec without a
// namespace is in karmada-system.
func Spec(t T, specFile, goldenFile string) {
	t.Helper()
	objects, err := renderFile(specFile)
	if err != nil {
		t.Errorf("%s: %v", specFile, err)
		return
	}
	Objects(t, objects, goldenFile)
}

func renderFile(file string) ([]karmadagen.Object, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	specs, err := v1alpha1.Decode(data)
	if err != nil {
		return nil, err
	}
	var objects []karmadagen.Object
	for _, k := range specs {
		if k.Namespace == "" {
			k.Namespace = naming.SystemNamespace
		}
		m, err := karmadagen.Render(k, Options())
		if err != nil {
			return nil, err
		}
		objects = append(append(objects, m.Host...), m.Karmada...)
	}
	return objects, nil
}

// Objects compares any objects with a golden file. Each difference names the
// object and the field.
func Objects(t T, objects []karmadagen.Object, goldenFile string) {
	t.Helper()
	if err := compare(objects, goldenFile); err != nil {
		t.Errorf("%s: %v", goldenFile, err)
	}
}

func compare(objects []karmadagen.Object, file string) error {
	got, err := Marshal(objects)
	if err != nil {
		return err
	}
	if update, _ := strconv.ParseBool(os.Getenv(updateVariable)); update {
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		return os.WriteFile(file, got, 0o644)
	}
	want, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("does not exist: run the test with %s=1 to write it", updateVariable)
	} else if err != nil {
		return err
	}
	differences, err := difference(want, got)
	if err != nil || differences == "" {
		return err
	}
	return fmt.Errorf("differs (-golden +rendered); to accept this, run the test with %s=1\n%s", updateVariable, differences)
}
