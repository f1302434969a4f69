package flagcheck

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// expanded is a value after the kubelet has put in its variables.
type expanded struct {
	text string
	// opaque is true if only the kubelet knows a part of it.
	opaque bool
	// tooLong is true if the variables that are known come to more than an argument can hold.
	tooLong bool
	// undefined is a variable that nothing defines, and that stays in the text as it is written.
	undefined string
}

// variables are those of a program's container.
type variables struct {
	defined map[string]expanded
	sources []corev1.EnvFromSource
}

const (
	// anyPodAddress stands for the pod's address where only its form matters.
	anyPodAddress = "192.0.2.1"
	// maxArgument is the longest argument that Linux passes to a program.
	maxArgument = 128 << 10
)

var (
	// serviceVariable matches those that the kubelet defines for each Service.
	serviceVariable = regexp.MustCompile(`^[A-Z0-9_]+_(SERVICE_HOST|SERVICE_PORT(_[A-Z0-9_]+)?|PORT(_\d+_(TCP|UDP|SCTP)(_[A-Z]+)?))$`)
	variableName    = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,63}$`)
)

func variablesOf(program *plane.Program) variables {
	all := variables{defined: map[string]expanded{plane.AddressVariable: {text: anyPodAddress}}, sources: program.EnvFrom}
	for _, variable := range program.Env {
		value := all.expand(variable.Value)
		value.opaque = value.opaque || variable.ValueFrom != nil
		all.defined[variable.Name] = value
	}
	if program.Component == v1alpha1.ComponentEtcd {
		all.defined[plane.MemberVariable] = expanded{text: program.Name + "-0"}
	}
	return all
}

func (all variables) expand(written string) (result expanded) {
	room := maxArgument
	result.text = flags.Expand(written, func(name string) (string, bool) {
		value, defined := all.defined[name]
		room -= len(value.text)
		result.tooLong = result.tooLong || room < 0
		switch {
		case defined && !value.opaque && room >= 0:
			return value.text, true
		case defined || all.mayDefine(name):
			result.opaque = true
			return "_", true
		case variableName.MatchString(name):
			result.undefined = name
		}
		return "", false
	})
	return result
}

func (all variables) mayDefine(name string) bool {
	return serviceVariable.MatchString(name) || slices.ContainsFunc(all.sources, func(source corev1.EnvFromSource) bool {
		return strings.HasPrefix(name, source.Prefix)
	})
}
