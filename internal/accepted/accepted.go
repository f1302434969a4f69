// Package accepted is the inside of a validation.Spec, which importers can pass on but can neither forge nor change.
package accepted

import (
	"errors"

	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

// ErrNotAccepted is for a spec that cannot be opened.
var ErrNotAccepted = errors.New("the spec must come from validation.Accept")

// Spec is a valid spec. All but its plane are nil until the guard has compared it with what runs.
type Spec struct {
	*plane.Plane
	// Live is what runs.
	Live *live.Snapshot
	// Previous is what the control plane was, and Next what it will remember.
	Previous *record.Previous
	Next     *record.Record
}

// Sealed hides a Spec. validation.Spec is defined as one.
type Sealed struct{ spec *Spec }

// Seal hides s.
func Seal(s *Spec) Sealed { return Sealed{s} }

// Open returns the inside of a *validation.Spec, or nil if that was not accepted.
func Open[Public ~struct{ spec *Spec }](s *Public) *Spec {
	if s == nil {
		return nil
	}
	return Sealed(*s).spec
}

// Plane is Open for a builder, which needs only the description.
func Plane[Public ~struct{ spec *Spec }](s *Public) *plane.Plane {
	if spec := Open(s); spec != nil {
		return spec.Plane
	}
	return nil
}
