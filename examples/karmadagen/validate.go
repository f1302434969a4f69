package main

import (
	"flag"

	"github.com/karmadagen/karmadagen/validation"
)

// validate is a render without Secrets whose objects are dropped, so that the two cannot disagree.
type validate struct {
	renderer
	strict bool
}

func (v *validate) declare(flags *flag.FlagSet) {
	v.declareChange(flags)
	flags.BoolVar(&v.strict, "strict", false, "fail on warnings too")
}

func (v *validate) check(in *invocation) error { return in.needSpecs() }

func (v *validate) run(in *invocation) {
	v.options.OmitSecrets, v.target = true, targetHost
	specs := in.specs(in.files)
	if !v.prepare(in, specs) {
		return
	}
	results := eachSpec(in.stderr, specs, func(s *spec) outcome {
		_, result := v.plane(s, v.live(s))
		if result.err != nil {
			// A refusal comes without the warnings, and one run should tell everything.
			result.warnings, _ = validation.Validate(s.Karmada)
		}
		return result
	})
	for i, result := range results {
		in.outcome(specs[i], result)
	}
	if v.strict {
		in.errors += in.warnings
	}
}
