// This test pins that only a sealed spec can be opened, and that the others give nil instead of a panic.

package accepted_test

import (
	"testing"

	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// public is defined as validation.Spec is.
type public accepted.Sealed

func TestOnlyASealedSpecOpens(t *testing.T) {
	inside := &accepted.Spec{Plane: &plane.Plane{}}
	for name, tc := range map[string]struct {
		given *public
		spec  *accepted.Spec
		plane *plane.Plane
	}{
		"sealed":              {new(public(accepted.Seal(inside))), inside, inside.Plane},
		"nil":                 {nil, nil, nil},
		"made by an importer": {&public{}, nil, nil},
	} {
		if spec, p := accepted.Open(tc.given), accepted.Plane(tc.given); spec != tc.spec || p != tc.plane {
			t.Errorf("%s: got %p and %p, want %p and %p", name, spec, p, tc.spec, tc.plane)
		}
	}
}
