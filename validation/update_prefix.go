package validation

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/plane"
)

// prefixPath is the field that sets a program's prefix.
func prefixPath(program *plane.Program) *field.Path {
	if key := program.Overrides("etcd-prefix"); key != "" {
		return program.Path.Child("extraArgs").Key(key)
	}
	return externalPath.Child("prefix")
}
