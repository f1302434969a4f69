package main

import (
	"errors"
	"flag"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/validation"
)

type validate struct {
	old    string
	strict bool
}

func (v *validate) declare(flags *flag.FlagSet) {
	flags.StringVar(&v.old, "old", "", "a `FILE` of the specs as they are now, to check the change from them")
	flags.BoolVar(&v.strict, "strict", false, "fail on warnings too")
}

func (v *validate) check(in *invocation) error { return errors.Join(in.needSpecs(), in.reserve(v.old)) }

func (v *validate) run(in *invocation) {
	specs := in.specs(in.files)
	secrets, _ := in.secrets()
	previous := v.previous(in, specs)
	type verdict struct {
		warnings []string
		errs     field.ErrorList
	}
	verdicts := eachSpec(in.stderr, specs, func(s *spec) verdict {
		warnings, errs := validation.ValidateUpdate(s.Karmada, previous[s.id()])
		secretWarnings, secretErrs := validation.ValidateSecrets(s.Karmada, secrets.of(s), in.now)
		return verdict{append(warnings, secretWarnings...), append(errs, secretErrs...)}
	})
	for i, verdict := range verdicts {
		in.findings(specs[i], verdict.warnings, verdict.errs)
	}
	in.fleet(specs)
	if v.strict {
		in.errors += in.warnings
	}
}

// previous pairs specs with their old selves by namespace and name.
func (v *validate) previous(in *invocation, specs []*spec) map[string]*v1alpha1.Karmada {
	if v.old == "" {
		return nil
	}
	old := in.specs([]string{v.old})
	// One against one is the same control plane, even if it was renamed.
	if len(old) == 1 && len(specs) == 1 {
		return map[string]*v1alpha1.Karmada{specs[0].id(): old[0].Karmada}
	}
	previous, kept := map[string]*v1alpha1.Karmada{}, map[string]bool{}
	for _, s := range specs {
		kept[s.id()] = true
	}
	for _, s := range old {
		if previous[s.id()] = s.Karmada; !kept[s.id()] {
			in.warning(s, "metadata.name: is not among the new specs: if it was renamed or moved, the new one starts empty")
		}
	}
	return previous
}
