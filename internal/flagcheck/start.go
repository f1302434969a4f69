package flagcheck

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/release"
)

// usualSubnet is the default of serviceSubnet, which every release takes.
const usualSubnet = "10.96.0.0/12"

// sharedGate is a fault in spec.featureGates.
type sharedGate struct {
	name  string
	grade Grade
}

// startsWith asks whether the program would start on its command line, and reports each fault at the field behind it.
func (v checker) startsWith(line *commandLine) {
	pinned := v.plane.Release(line.Program)
	list, opaque := line.expanded(pinned)
	faulty := map[string]bool{}
	for _, fault := range check(pinned, list, opaque, v.peersOf(line)) {
		if slices.ContainsFunc(fault.Flags, func(name string) bool { return line.refused[name] }) {
			continue
		}
		name, at := v.culprit(line, fault)
		if at == nil {
			continue
		}
		if variable := line.undefined[name]; variable != "" {
			fault.Text += "; " + undefinedVariable(variable)
		}
		faulty[name] = true
		// Users have stored this digest, so the text of a refusal must never be reworded.
		v.report(at, fault, finding.Waiver("flag", at.String(), fault.Text))
	}
	for _, name := range slices.Sorted(maps.Keys(line.undefined)) {
		if !faulty[name] && !line.refused[name] {
			v.Warn(line.paths[name], "%s", undefinedVariable(line.undefined[name]))
		}
	}
}

func undefinedVariable(name string) string {
	return fmt.Sprintf("nothing defines $(%s), so the program gets it as it is written: add %[1]s to env", name)
}

func (v checker) report(at *field.Path, fault Fault, waiver string) {
	switch fault.Grade {
	case Malformed:
		v.Refuse(at, "%s", fault.Text)
	case Refused:
		v.Guard(at, waiver, "%s", fault.Text)
	default:
		v.Warn(at, "%s", fault.Text)
	}
}

// expanded returns the flags as the program will see them, and names those whose value only the kubelet knows.
func (line *commandLine) expanded(pinned release.Release) (list flags.List, opaque []string) {
	add := func(name string, value expanded) {
		list = append(list, flags.Flag{Name: name, Value: value.text})
		if value.opaque {
			opaque = append(opaque, name)
		}
	}
	for _, flag := range line.Flags {
		add(flag.Name, line.variables.expand(flag.Value))
	}
	if pinned.Project != release.Etcd {
		return list, opaque
	}
	// etcd also reads its flags from variables, and passes over those that it does not know or that are empty.
	for i, variable := range line.Env {
		suffix, isFlag := strings.CutPrefix(variable.Name, "ETCD_")
		name, value := flags.Normal(strings.ToLower(suffix)), line.variables.defined[variable.Name]
		clashes := line.paths[name] != nil || line.Managed.Values(name) != nil // reported with the variable
		if isFlag && !clashes && value.text != "" && name != "version" && pinned.Has(release.Flag, name) {
			line.paths[name] = line.Path.Child("env").Index(i).Child("value")
			add(name, value)
		}
	}
	return list, opaque
}

// culprit finds the flag and the field that the user can change. The field is nil if the fault is reported elsewhere.
func (v checker) culprit(line *commandLine, fault Fault) (flag string, at *field.Path) {
	for _, name := range fault.Flags {
		if line.paths[name] != nil {
			return name, line.paths[name]
		}
	}
	gates, controllers := v.plane.ListedNames(line.Component)
	switch flag = fault.Flags[0]; {
	case flag == "service-cluster-ip-range":
		return flag, v1alpha1.ComponentAPIServer.Path().Child("serviceSubnet")
	case flag == "controllers" && fault.Item == "" && len(controllers) > 0:
		return flag, line.Path.Child("controllers")
	case flag == "controllers":
		i := slices.IndexFunc(controllers, func(item string) bool { return strings.TrimPrefix(item, "-") == fault.Item })
		if i >= 0 && controllerName.MatchString(controllers[i]) {
			return flag, line.Path.Child("controllers").Index(i)
		}
	case flag == "feature-gates" && gateName.MatchString(fault.Item):
		if _, own := gates[fault.Item]; own {
			return flag, line.Path.Child("featureGates").Key(fault.Item)
		}
		// A gate of the whole plane is reported once, not for every program that gets it.
		if shared := (sharedGate{name: fault.Item, grade: fault.Grade}); !v.reported[shared] {
			v.reported[shared] = true
			return flag, field.NewPath("spec", "featureGates").Key(fault.Item)
		}
	}
	return flag, nil
}

// setsFlagsByField reports whether the spec gives a program any gates, controllers or subnet, which are flags too.
func (v checker) setsFlagsByField(program *plane.Program) bool {
	_, controllers := v.plane.ListedNames(program.Component)
	_, gated := program.Managed.Get("feature-gates")
	subnet, _ := program.Managed.Get("service-cluster-ip-range")
	return gated || len(controllers) > 0 || subnet != "" && subnet != usualSubnet
}

var (
	gateName       = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)
	controllerName = regexp.MustCompile(`^(\*|-?[A-Za-z][A-Za-z0-9-]*)$`)
)

func (v checker) gates(owner *field.Path, gates map[string]bool) {
	for _, name := range kubecheck.SortedKeys(gates) {
		if !gateName.MatchString(name) {
			v.Add(field.Invalid(owner.Child("featureGates"), name, "a gate's name is letters and digits, such as Failover"))
		}
	}
}

func (v checker) controllers(at *field.Path, names []string) {
	for i, name := range names {
		if !controllerName.MatchString(name) {
			v.Add(field.Invalid(at.Index(i), name, `must be "*", one controller's name, or a name after a minus sign`))
		}
	}
	if !slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, "-") }) {
		v.Warn(at, `replaces the default list and turns nothing on, so no controller runs: add "*" or the wanted names`)
	}
}
