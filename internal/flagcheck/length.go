package flagcheck

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/finding"
)

const tooLong = "is longer than the 128 KiB that Linux can pass to a program in one argument or variable, " +
	"so the container would not start: shorten it, or split it"

// lengths checks the program's own flags and variables.
func (v checker) lengths(line *commandLine) {
	for _, flag := range line.Flags {
		value := line.variables.expand(flag.Value)
		if value.tooLong || len("--=")+len(flag.Name)+len(value.text) >= maxArgument {
			v.Refuse(cmp.Or(line.paths[flag.Name], line.Path), "the flag --%s "+tooLong, flag.Name)
			line.refused[flag.Name] = true
		}
	}
	Lengths(v.List, line.Path, &corev1.Container{Env: line.Env})
}

// Lengths checks a container's command, arguments and variables, as they are written.
func Lengths(findings *finding.List, at *field.Path, container *corev1.Container) {
	check := func(list string, i, length int) {
		if length >= maxArgument {
			findings.Refuse(at.Child(list).Index(i), tooLong)
		}
	}
	for i, word := range container.Command {
		check("command", i, len(word))
	}
	for i, word := range container.Args {
		check("args", i, len(word))
	}
	for i, variable := range container.Env {
		check("env", i, len(variable.Name)+len("=")+len(variable.Value))
	}
}
