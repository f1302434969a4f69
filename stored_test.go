package karmadagen_test

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/record"
)

// store writes a new format's file. A spec with a rotation is stored as a plane that has begun it.
func store(t *testing.T, k *v1alpha1.Karmada, file string) {
	before, o := k.DeepCopy(), options()
	before.Spec.KeyRotation = nil
	m := render(t, k, steady(t, before))
	s := fixture.Stored{Contract: contract(loose(slices.Concat(m.Host, m.Karmada))), Secrets: fixture.Secrets(m.Host)}
	if err := os.WriteFile(file, fixture.Hide(k, o.Seed, o.Now, s), 0o644); err != nil {
		t.Fatal(err)
	}
}

// The stored files are written once, and never updated.
func TestWhatEarlierReleasesStoredStillRenders(t *testing.T) {
	specs := fixture.Must(filepath.Glob("testdata/stored/*/*.spec.yaml"))
	if len(specs) == 0 {
		t.Fatal("nothing is stored")
	}
	for _, spec := range specs {
		k, file, o := specFile(spec), strings.Replace(spec, ".spec.", ".cluster.", 1), options()
		if _, err := os.Stat(file); err != nil && os.Getenv("UPDATE_GOLDEN") == "1" {
			store(t, k, file)
		}
		s := fixture.Reveal(k, o.Seed, o.Now, fixture.Must(os.ReadFile(file)))
		want := map[string]map[string][]byte{}
		for _, secret := range s.Secrets {
			want[secret.Name] = maps.Clone(secret.Data)
		}

		// With no seed, nothing can be issued anew.
		m := render(t, k, karmadagen.Options{Now: o.Now, Existing: s.Secrets})
		secrets := fixture.Secrets(m.Host)
		if root := want[secrets[0].Name]; root[record.Key] == nil {
			// A control plane of format 1 gains its record, and keeps its identities.
			root[record.Key] = secrets[0].Data[record.Key]
			if gained := fixture.Must(record.Parse(root[record.Key])); *gained.LeastPrivilege {
				t.Errorf("%s: its identities are narrowed", file)
			}
		}
		for _, secret := range secrets {
			if !reflect.DeepEqual(secret.Data, want[secret.Name]) {
				t.Errorf("%s: %s changes: %v", file, secret.Name, m.Changes)
			}
		}
		now := contract(loose(slices.Concat(m.Host, m.Karmada)))
		for _, fact := range s.Contract {
			if !slices.Contains(now, fact) {
				t.Errorf("%s: no longer true: %s", file, fact)
			}
		}
	}
}
