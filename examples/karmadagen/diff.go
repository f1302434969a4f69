package main

import (
	"cmp"
	"errors"
	"flag"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen"
)

// diff renders as render would with the same flags, and prints what applying that would change.
type diff struct{ renderer }

func (d *diff) declare(flags *flag.FlagSet) {
	d.renderer.declare(flags)
	d.declareSecrets(flags)
}

func (d *diff) check(in *invocation) error {
	if len(in.existing) == 0 {
		return errors.New("name what the cluster holds with --existing")
	}
	return cmp.Or(in.needSpecs(), d.renderer.check(in))
}

// compared is one plane's outcome, with a line for each difference.
type compared struct {
	outcome
	lines []string
}

func (d *diff) run(in *invocation) {
	specs := in.specs(in.files)
	if d.target == targetKarmada {
		in.one(specs, "--target karmada")
	}
	if !d.prepare(in, specs) {
		return
	}
	var text strings.Builder
	for i, result := range eachSpec(in.stderr, specs, d.compare) {
		in.outcome(specs[i], result.outcome)
		for _, line := range result.lines {
			if !specs[i].bad {
				text.WriteString(oneLine(specs[i].id()+": "+line) + "\n")
			}
		}
	}
	if !in.stopped() {
		in.print(text.String())
	}
}

func (d *diff) compare(s *spec) compared {
	live := d.live(s)
	m, result := d.plane(s, live)
	if m == nil {
		return compared{outcome: result}
	}
	if len(live) == 0 && !m.NewCA && !d.onlySecrets {
		result.warnings = append(result.warnings, "--existing: holds none of its objects but Secrets, so all others show as new")
	}
	secrets := d.held.secretsAndLeftovers(s)
	for i := range secrets {
		// The library counts a Secret without a namespace as the spec's, and so must the comparison.
		secrets[i].Namespace = cmp.Or(secrets[i].Namespace, s.Namespace)
		live = append(live, &secrets[i])
	}

	var lines []string
	if d.target == targetHost {
		lines = issueLines(m)
	}
	for _, difference := range slices.DeleteFunc(karmadagen.Diff(m, live), d.leavesOut) {
		lines = append(lines, difference.String())
	}
	return compared{outcome: result, lines: lines}
}

func (d *diff) leavesOut(difference karmadagen.Difference) bool {
	return string(difference.Cluster) != d.target || d.onlySecrets && difference.Kind != "Secret"
}

// issueLines say which keys and certificates a render has made.
func issueLines(m *karmadagen.Manifests) (lines []string) {
	if m.NewCA {
		return []string{"issue a new root CA: this is a new control plane"}
	}
	for _, change := range m.Changes {
		lines = append(lines, "issue "+change.String())
	}
	return lines
}
