package main

import (
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

const (
	targetHost    = "host"
	targetKarmada = "karmada"
)

// renderer is what render, diff, validate and fn share: the flags that shape a
// plane's objects, the inputs that they name, and the call of the library.
type renderer struct {
	options           karmadagen.Options
	init, onlySecrets bool
	seedFile, target  string
	old               fileList
	crds              textList

	single   bool // there is one spec
	held     *cluster
	previous map[string]*v1alpha1.Karmada
}

// declareChange adds the flags that say what a plane changes from.
func (r *renderer) declareChange(flags *flag.FlagSet) {
	flags.Var(&r.old, "old", "`FILES` of the specs as they run now, to check the change from them")
	flags.BoolVar(&r.options.Adopt, "adopt", false, "take over the operator's Secrets in --existing")
}

func (r *renderer) declare(flags *flag.FlagSet) {
	r.declareChange(flags)
	flags.StringVar(&r.target, "target", targetHost, "`host|karmada`: the objects for the cluster with the pods, or for the new API server")
	flags.Var(&r.crds, "crds", crdsUsage)
}

// declareSecrets adds the flags of the commands that can make keys.
func (r *renderer) declareSecrets(flags *flag.FlagSet) {
	flags.BoolVar(&r.init, "init", false, "create the root CA of a control plane that --existing does not hold")
	flags.BoolVar(&r.options.OmitSecrets, "no-secrets", false, "leave out the Secrets, for output that is safe to commit")
	flags.BoolVar(&r.onlySecrets, "only-secrets", false, "leave out all but the Secrets")
	flags.StringVar(&r.seedFile, "seed-file", "", "derive keys from the 64 hex digits in `FILE`; for tests")
	flags.StringVar(&r.options.Server, "server", "", "the API server's outside `URL`, for one spec without an externalURL")
}

func (r *renderer) check(in *invocation) error {
	switch {
	case r.target != targetHost && r.target != targetKarmada:
		return errors.New("--target must be host or karmada")
	case r.onlySecrets && r.options.OmitSecrets:
		return errors.New("--only-secrets with --no-secrets leaves nothing")
	case r.onlySecrets && r.target == targetKarmada:
		return errors.New("--only-secrets is for the host, which holds all the Secrets")
	}
	return in.reserve(r.seedFile)
}

// prepare reads every input but the specs. It returns false if no plane can be judged.
func (r *renderer) prepare(in *invocation, specs []*spec) bool {
	if r.options.Server != "" && len(specs) > 1 {
		in.warning(nil, fmt.Sprintf("--server: is one address, which can lead to only one of the %d control planes: "+
			"give each its own, as spec.components.karmadaAPIServer.externalURL", len(specs)))
	}
	r.options.Now, r.single = in.now, len(specs) == 1
	errorsBefore := in.errors
	r.previous = in.previous(in.withoutEmpty("old", r.old), specs)
	if in.keepGoing {
		errorsBefore = in.errors // The planes that those errors may concern are marked as bad.
	}
	r.held, _ = in.cluster()
	if r.seedFile != "" {
		in.fileError(r.seedFile, readSeed(in, r.seedFile, &r.options.Seed))
	}
	r.options.CRDs = in.crds(r.crds)
	if r.target == targetHost {
		in.idle("crds", "the CRDs go to the new API server, with --target karmada")
		r.options.CRDs = nil
	}
	if r.options.OmitSecrets {
		in.idle("init", "no Secrets are rendered")
		in.idle("seed-file", "no Secrets are rendered")
	}
	if len(in.existing) == 0 {
		in.idle("adopt", "the operator's Secrets come with --existing")
	}
	if in.errors > errorsBefore {
		return false
	}
	in.fleet(specs, r.held.referenced(specs)...)
	return true
}

// outcome is what there is to say about one plane.
type outcome struct {
	warnings []string
	err      error
	newCA    bool
	changes  []pki.Change
}

// live returns the objects, other than Secrets, that a plane is compared with.
func (r *renderer) live(s *spec) []karmadagen.Object { return r.liveIn(r.held, s) }

func (r *renderer) liveIn(held *cluster, s *spec) []karmadagen.Object {
	if r.single && (r.target == targetKarmada || s.Spec.KeyRotation != nil) {
		// The objects inside Karmada do not carry their plane's name. A rotation waits for their CA bundles.
		return othersAmong(held.sorted)
	}
	if r.options.Adopt {
		return othersAmong(held.inNamespace(s.Namespace)) // Another installer's objects have names of their own.
	}
	return held.live(s)
}

// plane renders one spec. The manifests are nil if it is refused.
func (r *renderer) plane(s *spec, live []karmadagen.Object) (*karmadagen.Manifests, outcome) {
	options := r.options
	options.Existing, options.Live, options.Old = r.held.secretsAndLeftovers(s), live, r.previous[s.id()]
	if options.Adopt {
		options.Existing = secretsAmong(append(r.held.planned(s), r.held.inNamespace(s.Namespace)...))
	}
	if r.seedFile == "" {
		_, _ = rand.Read(options.Seed[:]) // it never fails
	}
	m, err := karmadagen.Render(s.Karmada, options)
	if err == nil && m.NewCA {
		err = r.allowNewCA(s)
	}
	if err == nil && r.target == targetKarmada && r.seedFile == "" && beginsRotation(s, m) {
		err = errors.New("spec.keyRotation: the Secrets in --existing are not at the phase Trust, so the CA bundles would hold a CA " +
			"that nothing has: render and apply the host first, and export its Secrets again")
	}
	if err != nil {
		return nil, outcome{err: err}
	}
	result := outcome{warnings: m.Warnings, newCA: m.NewCA}
	if !m.NewCA {
		result.changes = m.Changes
	}
	if r.target != targetKarmada {
		result.warnings = slices.DeleteFunc(m.Warnings, func(warning string) bool { return slices.Contains(m.KarmadaWarnings, warning) })
	} else if m.NewCA && r.seedFile == "" {
		result.warnings = append(m.Warnings, "caBundle: comes from a new CA that is not printed, so it matches no running control plane: "+
			"render the host first, and pass that with --existing")
	}
	return m, result
}

// beginsRotation reports whether a render brought a second root CA in.
func beginsRotation(s *spec, m *karmadagen.Manifests) bool {
	if rotation := s.Spec.KeyRotation; rotation == nil || rotation.Phase != v1alpha1.RotationTrust {
		return false
	}
	return slices.Contains(m.Changes, pki.Change{Secret: rootSlot(s).Name(), Key: "ca.crt", Reason: pki.ReasonRotated})
}

func (r *renderer) allowNewCA(s *spec) error {
	if cut := r.held.cutRoot; cut != nil {
		return fmt.Errorf("--existing has a root Secret called %q without the field type, which kubectl writes last, so the file may "+
			"have been cut off before it reached this control plane's keys: export it again", cut.name)
	}
	if !r.init {
		return fmt.Errorf("the Secret %s is not in --existing, so this would create a new root CA: "+
			"pass the live Secrets with --existing, or --init for a new control plane", rootSlot(s))
	}
	if r.previous[s.id()] != nil {
		return fmt.Errorf("--old says that this control plane runs, but the Secret %s is not in --existing, "+
			"so this would replace its root CA: pass the live Secrets", rootSlot(s))
	}
	return nil
}

func rootSlot(s *spec) naming.Slot {
	plan, _ := naming.Secrets(s.Karmada)
	root, _ := plan.Slot(naming.RoleRoot)
	return root
}

// selected returns the objects that the flags ask for.
func (r *renderer) selected(m *karmadagen.Manifests) []karmadagen.Object {
	switch {
	case r.target == targetKarmada:
		return m.Karmada
	case r.onlySecrets:
		return slices.DeleteFunc(slices.Clone(m.Host), func(object karmadagen.Object) bool { return !isSecret(object) })
	}
	return m.Host
}

func isSecret(object karmadagen.Object) bool {
	_, secret := object.(*corev1.Secret)
	return secret
}
