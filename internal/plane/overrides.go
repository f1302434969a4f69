package plane

import (
	"slices"

	"github.com/karmadagen/karmadagen/internal/flags"
)

// exclusive lists, for a flag that users may add, ours that the program refuses beside it.
var exclusive = map[string][]string{
	"authorization-config":             {"authorization-mode"},
	"service-account-signing-endpoint": {"service-account-key-file", "service-account-signing-key-file"},
}

// resolveFlags applies the user's flags to ours.
func (p *Plane) resolveFlags(program *Program) {
	for key := range program.ExtraArgs {
		dropped := exclusive[flags.Normal(key)]
		program.Managed = slices.DeleteFunc(program.Managed, func(f flags.Flag) bool { return slices.Contains(dropped, f.Name) })
	}
	program.Flags = program.Managed.Override(program.ExtraArgs)
}
