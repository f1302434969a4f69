package main

import (
	"flag"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/validation"
)

type validate struct {
	old    fileList
	strict bool
}

func (v *validate) declare(flags *flag.FlagSet) {
	flags.Var(&v.old, "old", "`FILES` of the specs as they run now, to check the change from them")
	flags.BoolVar(&v.strict, "strict", false, "fail on warnings too")
}

func (v *validate) check(in *invocation) error { return in.needSpecs() }

func (v *validate) run(in *invocation) {
	specs := in.specs(in.files)
	secrets, _ := in.secrets()
	previous := in.previous(v.old, specs)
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
