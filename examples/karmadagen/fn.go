package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	yaml "sigs.k8s.io/yaml/goyaml.v3"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/record"
)

// localConfig marks an item that kustomize and kpt keep out of the cluster.
const localConfig = "config.kubernetes.io/local-config"

// function is a KRM function: it reads a ResourceList, and writes it back with
// each Karmada turned into its objects, without the Secrets.
type function struct{ renderer }

func (f *function) check(in *invocation) error {
	if len(in.files) > 0 {
		return errors.New("fn takes its specs from the ResourceList on standard input, and not from -f")
	}
	return cmp.Or(in.reserve("-"), f.renderer.check(in))
}

func (f *function) run(in *invocation) {
	data, err := in.read("-")
	var list *resourceList
	if err == nil {
		list, err = parseResourceList(data)
	}
	if err != nil {
		in.fileError("-", err)
		return
	}
	in.observe = list.addResult
	f.options.OmitSecrets = true
	specs := takeSpecs(in, list)
	if f.target == targetKarmada {
		in.one(specs, "--target karmada")
	}
	if f.prepare(in, specs) {
		f.generate(in, list, specs)
	}
	// kustomize and kpt leave everything as it was when a function fails.
	if in.errors > 0 {
		list.items = nil
	}
	in.outputError(list.write(in.stdout))
}

// takeSpecs decodes the specs among the items, and the function's own
// configuration if that is one. It removes those that would reach a cluster.
func takeSpecs(in *invocation, list *resourceList) (specs []*spec) {
	list.items = slices.DeleteFunc(list.items, func(candidate item) bool {
		s, isSpec := specOf(in, candidate)
		if s != nil {
			specs = append(specs, s)
		}
		// kpt writes the items back to their files, so it would delete a spec that is left out.
		keep := s != nil && s.Annotations[localConfig] == "true"
		if keep && s.ExternalEtcd() != nil && len(s.ExternalEtcd().KeyData) > 0 {
			in.error(s, "spec.components.etcd.external.keyData: would be in the output, since the spec is local-config: use secretRef")
		}
		return isSpec && !keep
	})
	if list.config != nil {
		s, _ := specOf(in, *list.config)
		if s != nil && !slices.ContainsFunc(specs, func(other *spec) bool { return other.id() == s.id() }) {
			specs = append(specs, s)
		}
	}
	if len(specs) == 0 && in.errors == 0 {
		in.warning(nil, "the ResourceList holds no "+v1alpha1.Kind+", so nothing is rendered")
	}
	return specs
}

// specOf decodes an item that is meant as a spec, as strictly as a file.
func specOf(in *invocation, candidate item) (s *spec, isSpec bool) {
	if !strings.EqualFold(candidate.Kind, v1alpha1.Kind) && !strings.HasPrefix(candidate.APIVersion, v1alpha1.Group+"/") {
		return nil, false
	}
	text, err := yaml.Marshal(candidate.node)
	if err != nil {
		in.fileError(candidate.file(), fmt.Errorf("%s: %w", candidate.Metadata.Name, err))
		return nil, true
	}
	specs, err := v1alpha1.Decode(text)
	in.fileError(candidate.file(), err)
	if len(specs) != 1 {
		return nil, true
	}
	k := specs[0]
	_, namespaceGiven := in.given["n"]
	unplaced := k.Namespace == "" && !namespaceGiven
	s = in.newSpec(k, candidate.file())
	in.warnOfBareBlocks(text, []*spec{s})
	if unplaced {
		// The objects hold the namespace in DNS names, which kustomize would not rewrite.
		in.error(s, "metadata.namespace: Required value: the objects cannot be moved to another namespace once they are rendered")
	}
	return s, true
}

func (f *function) generate(in *invocation, list *resourceList, specs []*spec) {
	type generated struct {
		outcome
		items    []item
		obsolete []karmadagen.Ref
	}
	earlier := lastOutput(in, list)
	results := eachSpec(in.stderr, specs, func(s *spec) (result generated) {
		var m *karmadagen.Manifests
		m, result.outcome = f.plane(s, withFallback(f.live(s), f.liveIn(earlier, s)))
		if m != nil {
			result.obsolete = m.Obsolete
			result.items, result.err = toItems(f.selected(m))
		}
		return result
	})
	places := map[resourceRef]int{}
	for i, existing := range list.items {
		places[existing.ref()] = i
	}
	obsolete := map[resourceRef]string{} // with the name of their plane
	for i, result := range results {
		in.outcome(specs[i], result.outcome)
		for _, ref := range result.obsolete {
			if string(ref.Cluster) == f.target {
				obsolete[resourceRef{APIVersion: ref.APIVersion, Kind: ref.Kind, Name: ref.Name, Namespace: ref.Namespace}] = specs[i].Name
			}
		}
		for _, fresh := range result.items {
			switch at, taken := places[fresh.ref()]; {
			case !taken:
				list.items = append(list.items, fresh)
			case list.items[at].isGenerated():
				// kpt hands back what the last run generated.
				list.items[at] = fresh
			default:
				in.error(specs[i], "metadata.name: generates the "+fresh.Kind+" "+fresh.Metadata.Name+
					", and the ResourceList has another of that name")
			}
		}
	}
	list.items = slices.DeleteFunc(list.items, func(old item) bool {
		plane, _ := record.Owner(old.Metadata.Labels)
		// fn renders no Secrets, so one among the items is not its own output.
		return old.isGenerated() && old.Kind != "Secret" && plane != "" && obsolete[old.ref()] == plane
	})
}

// lastOutput is the items that an earlier run generated. Without a cluster, they are the best picture of what runs.
func lastOutput(in *invocation, list *resourceList) *cluster {
	var objects []*stored
	for _, candidate := range list.items {
		if !candidate.isGenerated() || candidate.Kind == "Secret" {
			continue
		}
		text, err := yaml.Marshal(candidate.node)
		if err == nil {
			var more []*stored
			more, err = storePiece(exportPiece{text: text})
			objects = append(objects, more...)
		}
		in.fileError(candidate.file(), err)
	}
	return newCluster(objects)
}

// withFallback adds those of the lesser objects that the cluster does not have.
func withFallback(objects, lesser []karmadagen.Object) []karmadagen.Object {
	held := map[[2]string]bool{}
	for _, object := range objects {
		held[[2]string{live.KindOf(object), object.GetName()}] = true
	}
	isHeld := func(object karmadagen.Object) bool { return held[[2]string{live.KindOf(object), object.GetName()}] }
	return append(objects, slices.DeleteFunc(lesser, isHeld)...)
}
