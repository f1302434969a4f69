package pki

import (
	"fmt"

	"github.com/karmadagen/karmadagen/naming"
)

// claim checks that an existing Secret is ours, or may become ours.
func (s *state) claim(d *secret) error {
	labels := d.found.Labels
	manager := labels[naming.LabelManagedBy]
	instance, hasInstance := labels[naming.LabelInstance]
	if manager == s.managedBy && instance == s.plane.Name {
		return nil
	}
	// The operator sets no instance label.
	adoptable := manager == operatorLabel && !hasInstance ||
		(manager == operatorLabel || manager == naming.DefaultManagedBy) && instance == s.plane.Name
	switch {
	case adoptable && s.adopt:
		d.fromOperator = manager == operatorLabel
		return nil
	case adoptable:
		return fmt.Errorf("the Secret %s is %w but managed by %s: to take it over, adopt it", d.slot, ErrNotOwned, manager)
	}
	return fmt.Errorf("the Secret %s is %w, which labels its own %s=%s and %s=%s, and will not be overwritten: move it to another name, or rename the control plane",
		d.slot, ErrNotOwned, naming.LabelManagedBy, s.managedBy, naming.LabelInstance, s.plane.Name)
}
