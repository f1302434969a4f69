package main

import (
	"go/ast"
	"slices"
	"strings"
)

func gateState(on, locked bool) string {
	state := "off"
	if on {
		state = "on"
	}
	if locked {
		return "always-" + state
	}
	return state
}

// gates reads the maps that are keyed by feature: those of defaults, and those of the gates that each gate needs.
func gates(code []*file, packages []string) map[string]string {
	states, needs := map[string]string{"AllAlpha": "off", "AllBeta": "off"}, map[string][]string{}
	for f, literal := range nodes[*ast.CompositeLit](code, "Feature]") {
		kind, isMap := literal.Type.(*ast.MapType)
		wanted := packages == nil || slices.ContainsFunc(packages, func(prefix string) bool { return strings.HasPrefix(f.pkg, prefix) })
		if !isMap || !wanted || lastName(kind.Key) != "Feature" {
			continue
		}
		for _, element := range literal.Elts {
			pair := element.(*ast.KeyValueExpr)
			name, spec := f.constant(pair.Key), pair.Value
			switch _, isList := kind.Value.(*ast.ArrayType); {
			case isList:
				for _, needed := range elements(spec) {
					needs[name] = append(needs[name], f.constant(needed))
				}
			case lastName(kind.Value) == "VersionedSpecs":
				stages := elements(spec)
				spec = stages[len(stages)-1]
				fallthrough
			case lastName(kind.Value) == "FeatureSpec":
				states[name] = gateState(f.isTrue(fieldOf(spec, "Default")), f.isTrue(fieldOf(spec, "LockToDefault")))
			}
		}
	}
	delete(states, "")
	for name := range states {
		for _, needed := range slices.Compact(slices.Sorted(slices.Values(needs[name]))) {
			states[name] += "+" + needed
		}
	}
	return states
}

// isTrue holds for true, and for a constant of the file's package that is true.
func (f *file) isTrue(expr ast.Expr) bool {
	name := lastName(expr)
	if name != "" && name != "true" && name != "false" {
		_, expr = f.checkout.declared(f.pkg, name)
	}
	return lastName(expr) == "true"
}
