package main

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

type render struct {
	options                        karmadagen.Options
	init                           bool
	seedFile, target, crds, format string
}

func (r *render) declare(flags *flag.FlagSet) {
	flags.BoolVar(&r.init, "init", false, "create the root CA of a control plane that --existing does not hold")
	flags.BoolVar(&r.options.OmitSecrets, "no-secrets", false, "leave out the Secrets, for output that is safe to commit")
	flags.BoolVar(&r.options.Adopt, "adopt", false, "take over the operator's Secrets in --existing")
	flags.StringVar(&r.seedFile, "seed-file", "", "derive keys from the 64 hex digits in `FILE`; for tests")
	flags.StringVar(&r.options.Server, "server", "", "the API server's outside `URL`, for the administrator's kubeconfig")
	flags.StringVar(&r.target, "target", "host", "print the objects for the `host` cluster, or for the new karmada API server")
	flags.StringVar(&r.crds, "crds", "", "Karmada's CRDs: a `DIR-OR-TARBALL`, such as a release's crds.tar.gz")
	flags.StringVar(&r.format, "o", "yaml", "the format: `yaml`, or json for one List")
}

func (r *render) check(in *invocation) error {
	switch {
	case r.target != "host" && r.target != "karmada":
		return errors.New("--target must be host or karmada")
	case r.format != "yaml" && r.format != "json":
		return errors.New("-o must be yaml or json")
	}
	return errors.Join(in.needSpecs(), in.reserve(r.seedFile))
}

// rendered is one plane's outcome. Nothing is printed until all have succeeded.
type rendered struct {
	output   held
	warnings []string
	err      error
}

func (r *render) run(in *invocation) {
	secrets, _ := in.secrets()
	r.options.Now = in.now
	if r.seedFile != "" {
		in.fileError(r.seedFile, readSeed(in, r.seedFile, &r.options.Seed))
	}
	if r.crds != "" {
		var err error
		r.options.CRDs, err = readCRDs(r.crds)
		in.fileError(r.crds, err)
	}
	inputsRead := in.errors == 0
	specs := in.specs(in.files)
	if !inputsRead {
		return
	}
	in.fleet(specs)
	results := eachSpec(in.stderr, specs, func(s *spec) rendered { return r.plane(s, secrets.of(s), len(specs)) })
	outputs := make([]held, len(results))
	for i, result := range results {
		in.findings(specs[i], result.warnings, nil)
		if outputs[i] = result.output; result.err != nil {
			in.failure(specs[i], result.err)
		}
	}
	if in.errors > 0 {
		return
	}
	if err := write(in.stdout, r.format, outputs); err != nil {
		in.error(nil, "writing the output: "+err.Error())
	}
}

func (r *render) plane(s *spec, existing []corev1.Secret, fleetSize int) rendered {
	options := r.options
	options.Existing = existing
	if r.seedFile == "" {
		_, _ = rand.Read(options.Seed[:]) // it never fails
	}
	m, err := karmadagen.Render(s.Karmada, options)
	if err != nil {
		return rendered{err: err}
	}
	root, created := createdRoot(s, m)
	if created && !r.init {
		return rendered{err: fmt.Errorf("the Secret %s is not in --existing, so this would create a new root CA: pass the live Secrets with --existing, or --init for a new control plane", root)}
	}

	objects, warnings := m.Karmada, m.Warnings
	if r.target == "host" {
		objects = m.Host
		warnings = slices.DeleteFunc(warnings, func(w string) bool { return strings.HasPrefix(w, "CRDs:") || strings.HasPrefix(w, "caBundle:") })
	} else if created && r.seedFile == "" {
		warnings = append(warnings, "caBundle: comes from a new CA that is not printed, so it matches no running control plane: render the host first, and pass that with --existing")
	}
	encoded, err := encode(r.format, objects)
	return rendered{hold(encoded, fleetSize), warnings, err}
}

// createdRoot reports whether the render began a control plane: only then is the service-account key new.
func createdRoot(s *spec, m *karmadagen.Manifests) (naming.Slot, bool) {
	plan, _ := naming.Secrets(s.Karmada)
	root, _ := plan.Slot(naming.RoleRoot)
	return root, slices.Contains(m.Changes, pki.Change{Secret: root.Name(), Key: "sa.key", Reason: pki.ReasonNew})
}

func readSeed(in *invocation, file string, seed *pki.Seed) error {
	data, err := in.read(file)
	if err != nil {
		return err
	}
	// Dropping marks and NULs also reads the digits as PowerShell saves them.
	text := strings.NewReplacer("\ufeff", "", "\xff\xfe", "", "\xfe\xff", "", "\x00", "").Replace(string(data))
	raw, err := hex.DecodeString(strings.TrimSpace(text))
	if err != nil || len(raw) != len(seed) {
		return errors.New("must hold 64 hex digits: make one with openssl rand -hex 32")
	}
	if copy(seed[:], raw); *seed == (pki.Seed{}) {
		return errors.New("is all zeros: make one with openssl rand -hex 32")
	}
	return nil
}
