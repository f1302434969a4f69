package guard

import (
	"slices"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// rotation refuses a step that would leave a program trusting no key that signs. None has a token.
func (c *change) rotation() {
	const trust, sign, retire = v1alpha1.RotationTrust, v1alpha1.RotationSign, v1alpha1.RotationRetire
	if c.was.Keys == nil {
		return
	}
	at := specPath.Child("keyRotation")
	want, was := c.plane.Spec.KeyRotation, c.was.Keys.Rotation
	same := want != nil && was != nil && want.ID == was.ID
	switch {
	case !same && was.UnderWay() && was.Phase == sign:
		c.Forbid(at, "the rotation %q is at the phase Sign: go on to Retire, or step back to Trust, before you remove it or change its id",
			was.ID)
	case want == nil, same && len(was.Keys) == 0:
	case !same && want.Phase != trust:
		c.Forbid(at.Child("phase"), "a new id begins at the phase Trust: programs must trust the new keys before those sign")
	case !same:
	case was.Phase == retire && want.Phase != retire:
		c.Forbid(at.Child("phase"), "cannot step back from Retire, since the old keys are gone: to rotate again, choose a new id")
	case was.Phase == trust && want.Phase == retire:
		c.Forbid(at.Child("phase"), "cannot skip Sign: the old keys still sign, and to drop them would lock every program out")
	case was.UnderWay() && !slices.Equal(c.now.Keys.Rotation.Keys, was.Keys):
		c.Forbid(at.Child("keys"), "cannot change from %v under one id: finish this rotation, and begin another", was.Keys)
	}
}
