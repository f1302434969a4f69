package record

import (
	"slices"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// Rotation is the last one that was rendered. A finished one stays, so that its id is not begun again.
type Rotation struct {
	ID    string                 `json:"id"`
	Phase v1alpha1.RotationPhase `json:"phase"`
	// Keys is empty if the control plane was installed with this id in its spec, and so has no old keys.
	Keys []v1alpha1.RotationKey `json:"keys,omitempty"`
	// Signed means that the new keys have signed, even if the rotation has stepped back since.
	Signed bool `json:"signed,omitempty"`
}

// PhaseOf is where one key stands. It is empty for a key that takes no part, or if r is nil.
func (r *Rotation) PhaseOf(key v1alpha1.RotationKey) v1alpha1.RotationPhase {
	if r == nil || !slices.Contains(r.Keys, key) {
		return ""
	}
	return r.Phase
}

// IsAt is false if r is nil.
func (r *Rotation) IsAt(phase v1alpha1.RotationPhase) bool { return r != nil && r.Phase == phase }

// UnderWay reports whether two keys are trusted.
func (r *Rotation) UnderWay() bool {
	return r != nil && len(r.Keys) > 0 && r.Phase != v1alpha1.RotationRetire
}

// MustSettleBefore reports whether the step to next is safe only once every program
// has taken up r. To step back from Sign is always safe, since both keys stay trusted.
func (r *Rotation) MustSettleBefore(next *Rotation) bool {
	switch {
	case !r.UnderWay():
		return false
	case next == nil || next.ID != r.ID:
		return r.Signed
	}
	return next.Phase != r.Phase && next.Phase != v1alpha1.RotationTrust
}
