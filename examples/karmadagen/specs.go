package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/decode"
)

// spec is a spec and where it came from.
type spec struct {
	*v1alpha1.Karmada
	file string
	// bad means that an error concerns it.
	bad bool
}

func (s *spec) id() string     { return s.Namespace + "/" + s.Name }
func (s *spec) String() string { return s.file + ": " + s.id() }

// specs returns all that can be read, so that one run reports every fault.
func (in *invocation) specs(words []string) []*spec {
	var specs []*spec
	holdsSpecs := map[string]bool{}
	for _, word := range words {
		files, found, err := in.filesOf(word)
		in.fileError(word, err)
		// A shell's *.yaml takes in a kustomization too.
		mayLack := found || len(words) > 1 && isKustomization(word)
		errorsBefore, fruitful := in.errors, false
		for _, file := range files {
			name := filepath.Clean(file)
			if !holdsSpecs[name] {
				more := in.specsOf(file, mayLack)
				specs, holdsSpecs[name] = append(specs, more...), len(more) > 0
			}
			fruitful = fruitful || holdsSpecs[name]
		}
		if found && err == nil && !fruitful && in.errors == errorsBefore {
			in.fileError(word, errors.New("none of its files holds a spec"+in.recursionHint()))
		}
	}
	if len(words) > 0 && len(specs) == 0 && in.errors == 0 {
		in.error(nil, "none of the files holds a spec")
	}
	return specs
}

func (in *invocation) specsOf(file string, mayLack bool) (specs []*spec) {
	data, err := in.read(file)
	var decoded []*v1alpha1.Karmada
	if err == nil {
		decoded, err = v1alpha1.Decode(data)
	}
	if !mayLack || !errors.Is(err, decode.ErrNoSpec) {
		in.fileError(file, err)
	}
	for _, k := range decoded {
		faulty := decode.Concerns(err, k.Namespace, k.Name)
		s := in.newSpec(k, displayName(file))
		specs, s.bad = append(specs, s), faulty
	}
	in.warnOfBareBlocks(data, specs)
	return specs
}

func (in *invocation) newSpec(k *v1alpha1.Karmada, file string) *spec {
	if k.Namespace == "" || k.Namespace == in.namespace {
		k.Namespace, in.usedNamespace = in.namespace, true
	}
	return &spec{Karmada: k, file: file}
}

// one returns the only spec, and refuses several for what can serve only one.
func (in *invocation) one(specs []*spec, what string) (*spec, bool) {
	in.keepGoing = false // A spec that could not be read may be the one that was meant.
	if len(specs) > 1 {
		in.error(nil, fmt.Sprintf("%s is for one control plane, but there are %d specs: name only one with -f", what, len(specs)))
	}
	if len(specs) != 1 {
		return nil, false
	}
	return specs[0], true
}

// previous reads the files of --old, and pairs specs with their old selves by namespace and name.
func (in *invocation) previous(files []string, specs []*spec) map[string]*v1alpha1.Karmada {
	errorsBefore := in.errors
	old := in.specs(files)
	whole := in.errors == errorsBefore
	// One against one is the same control plane, even if it was renamed.
	if whole && len(old) == 1 && len(specs) == 1 {
		return map[string]*v1alpha1.Karmada{specs[0].id(): old[0].Karmada}
	}
	previous, fileOf, kept := map[string]*v1alpha1.Karmada{}, map[string]string{}, map[string]*spec{}
	for _, s := range specs {
		kept[s.id()] = s
	}
	for _, s := range old {
		switch twin := previous[s.id()]; {
		case twin != nil && equality.Semantic.DeepEqual(twin.Spec, s.Spec):
		case twin != nil && fileOf[s.id()] != s.file && slices.Contains(files, s.file):
			in.warning(s, "metadata.name: is in --old twice, with different specs, and this file counts since it is named last")
		case twin != nil:
			in.error(cmp.Or(kept[s.id()], s), "metadata.name: is in --old twice, with different specs: keep the one that runs")
		case kept[s.id()] == nil:
			in.warning(s, "metadata.name: is not among the new specs: if it was renamed or moved, the new one starts empty")
		}
		previous[s.id()], fileOf[s.id()] = s.Karmada, s.file
	}
	for _, s := range specs {
		if !whole && in.keepGoing && previous[s.id()] == nil {
			in.error(s, "--old: a part that could not be read may hold this control plane, so its change cannot be checked")
		}
	}
	return previous
}
