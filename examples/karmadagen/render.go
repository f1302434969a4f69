package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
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

// rendered is one plane's outcome. Nothing is written until all are known.
type rendered struct {
	outcome
	spec   *spec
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
	results := eachSpec(in.stderr, specs, func(s *spec) rendered { return r.output(in, s, len(specs)) })
	for _, result := range results {
		in.outcome(result.spec, result.outcome)
	}
	results = slices.DeleteFunc(results, func(result rendered) bool { return result.spec.bad })
	if in.stopped() || len(results) == 0 {
		return
	}
	if r.outDir != "" {
		results = r.writeFolders(in, results)
	} else if err := write(in.stdout, r.format, results); err != nil {
		in.outputError(err)
		return
	}
	if r.target == targetHost {
		reportIssued(in, results)
	}
}

func (r *render) output(in *invocation, s *spec, fleetSize int) rendered {
	m, result := r.plane(s, r.live(s))
	if m == nil {
		return rendered{spec: s, outcome: result}
	}
	objects := r.selected(m)
	var encoded []byte
	var files []string
	if r.outDir != "" {
		files = fileNames(objects, s.Namespace)
	} else if len(in.existing) > 0 && !r.options.Adopt {
		setPreconditions(objects, r.held.secrets(s))
	}
	encoded, result.err = encode(r.format, objects)
	return rendered{spec: s, outcome: result, output: hold(encoded, fleetSize), files: files}
}

// setPreconditions has a server-side apply refuse each Secret that has changed since the export, or has
// appeared. Secrets with no UID come from files and not from a cluster, so they say nothing about that.
func setPreconditions(objects []karmadagen.Object, existing []corev1.Secret) {
	// An apply ignores the version if it creates the object, and no object that exists has this one.
	const absent = "1"
	versions := map[string]string{}
	for _, secret := range existing {
		if !slices.ContainsFunc(objects, func(o karmadagen.Object) bool { return isSecret(o) && isSame(o, &secret) }) {
			continue
		}
		if secret.UID == "" || secret.ResourceVersion == "" {
			return
		}
		versions[secret.Name] = secret.ResourceVersion
	}
	for _, object := range objects {
		if isSecret(object) {
			object.SetResourceVersion(cmp.Or(versions[object.GetName()], absent))
		}
	}
}

func isSame(rendered karmadagen.Object, existing *corev1.Secret) bool {
	return existing.Name == rendered.GetName() && (existing.Namespace == "" || existing.Namespace == rendered.GetNamespace())
}

// reportIssued says which keys of the output the cluster does not have yet.
func reportIssued(in *invocation, results []rendered) {
	issued := false
	for _, result := range results {
		if s := result.spec; result.newCA {
			text := fmt.Sprintf("has a new root CA, in the Secret %s, and so is a new control plane: back that Secret up", rootSlot(s))
			if len(in.existing) == 0 {
				text += "; no --existing was given, so make sure that the cluster has no control plane of this name"
			}
			in.warning(s, text)
		}
		for _, change := range result.changes {
			in.note(result.spec, change.String())
		}
		issued = issued || result.newCA || len(result.changes) > 0
	}
	if issued && time.Until(in.now) > harmlessLead {
		in.warning(nil, "--now: is ahead of this machine's clock, so the certificates that were issued are not valid yet: do not apply them")
	}
}
