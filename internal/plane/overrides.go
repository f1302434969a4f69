package plane

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/release"
)

// exclusive lists, for a flag that users may add, ours that the program refuses beside it.
var exclusive = map[string][]string{
	"admission-control":                {"disable-admission-plugins", "enable-admission-plugins"},
	"authorization-config":             {"authorization-mode"},
	"service-account-signing-endpoint": {"service-account-key-file", "service-account-signing-key-file"},
}

// opposite maps a list to the one that may not share an item with it.
var opposite = map[string]string{
	"disable-admission-plugins": "enable-admission-plugins",
	"enable-admission-plugins":  "disable-admission-plugins",
}

const issuerFlag = "service-account-issuer"

// OverrideAt is the path of the entry of extraArgs or repeatedArgs that sets one of the flags, or nil.
func (program *Program) OverrideAt(names ...string) *field.Path {
	for _, name := range names {
		if key := flags.KeyOf(program.ExtraArgs, name); key != "" {
			return program.Path.Child("extraArgs").Key(key)
		}
		if key := flags.KeyOf(program.RepeatedArgs, name); key != "" {
			return program.Path.Child("repeatedArgs").Key(key)
		}
	}
	return nil
}

// Overrides reports whether the user sets a flag.
func (program *Program) Overrides(flag string) bool { return program.OverrideAt(flag) != nil }

// FlagPath is where the user sets a flag, or would.
func (program *Program) FlagPath(flag string) *field.Path {
	if at := program.OverrideAt(flag); at != nil {
		return at
	}
	return program.Path.Child("extraArgs").Key(flag)
}

// resolveFlags fits our flags to the release, and applies the user's to them.
func (p *Plane) resolveFlags(program *Program) {
	p.fitRelease(program)
	if theirs := (flags.List{}).Override(program.ExtraArgs).Repeat(program.RepeatedArgs); len(theirs) > 0 {
		program.Managed = giveWay(program.Managed, theirs)
	}
	program.Flags = program.Managed.Override(program.ExtraArgs).Repeat(program.RepeatedArgs)
	// Tokens that we issued stay valid under the user's issuer, which signs since it comes first. repeatedArgs can end that.
	ours, theirs := program.Managed.Values(issuerFlag), program.Flags.Values(issuerFlag)
	inExtraArgs := (flags.List{}).Override(program.ExtraArgs).Values(issuerFlag) != nil
	if len(ours) == 1 && len(theirs) == 1 && inExtraArgs && theirs[0] != ours[0] && theirs[0] != "" {
		program.Flags = program.Flags.Repeat(map[string][]string{issuerFlag: {theirs[0], ours[0]}})
	}
	if p.NeedlessProfiling(program) {
		program.Flags = program.Flags.Without("profiling")
	}
}

// NeedlessProfiling reports whether the spec turns profiling off in a program that has no such flag, and does not
// profile unless it is asked to. Hardening guides ask for that setting, and stored specs give it to every component.
func (p *Plane) NeedlessProfiling(program *Program) bool {
	if program.ExtraArgs["profiling"] != "false" {
		return false
	}
	pinned := p.Release(program)
	return !pinned.Private && !pinned.Has(release.Flag, "profiling")
}

// giveWay returns our flags less all that clashes with the user's.
func giveWay(ours, theirs flags.List) (kept flags.List) {
	for name, dropped := range exclusive {
		if value, _ := theirs.Get(name); value != "" {
			ours = ours.Without(dropped...)
		}
	}
	for _, flag := range ours {
		if other, isList := opposite[flag.Name]; isList {
			claimed := theirs.Items(other)
			items := slices.DeleteFunc(strings.Split(flag.Value, ","), func(item string) bool { return slices.Contains(claimed, item) })
			if len(items) == 0 {
				continue
			}
			flag.Value = strings.Join(items, ",")
		}
		kept = append(kept, flag)
	}
	return kept
}

// ListedNames are a component's featureGates and controllers, if it has such fields.
func (p *Plane) ListedNames(c v1alpha1.Component) (gates map[string]bool, controllers []string) {
	switch all := p.Spec.Components; c {
	case v1alpha1.ComponentAPIServer:
		return all.KarmadaAPIServer.FeatureGates, nil
	case v1alpha1.ComponentAggregatedAPIServer:
		return all.KarmadaAggregatedAPIServer.FeatureGates, nil
	case v1alpha1.ComponentKubeControllerManager:
		return all.KubeControllerManager.FeatureGates, all.KubeControllerManager.Controllers
	case v1alpha1.ComponentControllerManager:
		return all.KarmadaControllerManager.FeatureGates, all.KarmadaControllerManager.Controllers
	case v1alpha1.ComponentScheduler:
		return all.KarmadaScheduler.FeatureGates, nil
	}
	return nil, nil
}
