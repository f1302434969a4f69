package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"slices"
	"time"
)

// harmlessLead is as far as certificates are backdated.
const harmlessLead = 10 * time.Minute

type render struct {
	renderer
	format, outDir string
}

func (r *render) declare(flags *flag.FlagSet) {
	r.renderer.declare(flags)
	r.declareSecrets(flags)
	flags.StringVar(&r.format, "o", formatYAML, "the format: `yaml|json`; JSON is one List")
	flags.StringVar(&r.outDir, "out-dir", "", "write a kustomization for each control plane under `DIR`; no keys, unless --only-secrets")
}

func (r *render) check(in *invocation) error {
	_, toFolder := in.given["out-dir"]
	switch {
	case r.format != formatYAML && r.format != formatJSON:
		return errors.New("-o must be yaml or json")
	case toFolder && (r.outDir == "" || r.outDir == "-"):
		// An unset variable must not send the keys to standard output.
		return errors.New("--out-dir needs the name of a folder")
	case toFolder && r.format != formatYAML:
		return errors.New("--out-dir writes only YAML")
	}
	return cmp.Or(in.needSpecs(), r.renderer.check(in))
}

// rendered is one plane's outcome. Nothing is written until all have succeeded.
type rendered struct {
	outcome
	output held
	files  []string // with --out-dir, a name for each document of the output
}

func (r *render) run(in *invocation) {
	specs := in.specs(in.files)
	if r.outDir != "" {
		r.options.OmitSecrets = !r.onlySecrets
	} else if r.target == targetKarmada {
		in.one(specs, "--target karmada without --out-dir")
	}
	if !r.prepare(in, specs) {
		return
	}
	results := eachSpec(in.stderr, specs, func(s *spec) rendered { return r.output(s, len(specs)) })
	for i, result := range results {
		in.outcome(specs[i], result.outcome)
	}
	switch {
	case in.errors > 0:
	case r.outDir != "":
		r.writeFolders(in, specs, results)
	default:
		in.outputError(write(in.stdout, r.format, results))
	}
	if in.errors == 0 && r.target == targetHost {
		for i, result := range results {
			reportIssued(in, specs[i], result.outcome)
		}
		issues := func(result rendered) bool { return result.newCA || len(result.changes) > 0 }
		if ahead := time.Until(in.now); ahead > harmlessLead && slices.ContainsFunc(results, issues) {
			in.warning(nil, "--now: is ahead of this machine's clock, so the certificates that were issued are not valid yet: do not apply them")
		}
	}
}

func (r *render) output(s *spec, fleetSize int) rendered {
	m, result := r.plane(s, r.live(s))
	if m == nil {
		return rendered{outcome: result}
	}
	objects := r.selected(m)
	var encoded []byte
	var files []string
	encoded, result.err = encode(r.format, objects)
	if r.outDir != "" {
		files = fileNames(objects, s.Namespace)
	}
	return rendered{outcome: result, output: hold(encoded, fleetSize), files: files}
}

// reportIssued says which keys of the output the cluster does not have yet.
func reportIssued(in *invocation, s *spec, result outcome) {
	if result.newCA {
		in.warning(s, fmt.Sprintf("has a new root CA, in the Secret %s, and so is a new control plane: back that Secret up", rootSlot(s)))
	}
	for _, change := range result.changes {
		in.note(s, change.String())
	}
}
