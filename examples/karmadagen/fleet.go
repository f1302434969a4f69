package main

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/validation"
)

// fleet checks specs against each other, with those of their Secrets that are known. Both sides of a conflict are bad.
func (in *invocation) fleet(specs []*spec, secrets ...corev1.Secret) {
	if len(specs) < 2 {
		return
	}
	warnings, errs := validation.ValidateFleetSecrets(resourcesOf(specs), secrets)
	for _, warning := range warnings {
		in.warning(locate(specs, warning))
	}
	for _, err := range errs {
		in.error(locate(specs, err.Error()))
	}
	if len(errs) == 0 || !in.keepGoing {
		return
	}
	in.leaveOutRivals(specs, errs)
	// An error names only the first spec that another conflicts with, so the other order finds the rest.
	reversed := slices.Clone(specs)
	slices.Reverse(reversed)
	_, errs = validation.ValidateFleetSecrets(resourcesOf(reversed), secrets)
	in.leaveOutRivals(reversed, errs)
}

func (in *invocation) leaveOutRivals(specs []*spec, errs field.ErrorList) {
	for _, err := range errs {
		index, isConflict := err.BadValue.(int)
		if !isConflict {
			continue
		}
		one, _ := locate(specs, err.Error())
		for _, pair := range [][2]*spec{{one, specs[index]}, {specs[index], one}} {
			if !pair[0].bad {
				in.error(pair[0], "is left out, since it conflicts with "+pair[1].id())
			}
		}
	}
}

func resourcesOf(specs []*spec) []*v1alpha1.Karmada {
	all := make([]*v1alpha1.Karmada, len(specs))
	for i, s := range specs {
		all[i] = s.Karmada
	}
	return all
}

// locate takes the items[i]. off the start of a fleet's finding, and gives that spec.
func locate(specs []*spec, finding string) (*spec, string) {
	index, rest, _ := strings.Cut(strings.TrimPrefix(finding, "items["), "].")
	i, _ := strconv.Atoi(index)
	return specs[i], rest
}
