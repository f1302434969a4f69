package karmadagen

import (
	"cmp"
	"fmt"

	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/rollout"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// Stamp finishes objects as [Render] does, for someone who composes the packages by
// hand. To change a rendered object, Options.Patch is simpler. Stamp sets the ownership
// labels wherever there is a managed-by, and the checksums on the pods of Deployments
// and of etcd, typed or unstructured. While etcd cannot spare a member, it holds
// etcd's rollout. It reads the Secrets among objects, and of o it reads Existing, Live and
// ManagedBy. Where those are left out, it takes what [validation.AcceptLive] was given.
//
// Unlike the library's other functions, it changes the objects that it is given.
func Stamp(s *validation.Spec, objects []Object, o Options) error {
	opened := accepted.Open(s)
	if opened == nil {
		return accepted.ErrNotAccepted
	}
	p, whose := *opened, live.Plane{Namespace: opened.Namespace, Name: opened.Name, Manager: naming.DefaultManagedBy}
	if p.Live != nil {
		whose = p.Live.Plane
	}
	whose.Manager = cmp.Or(o.ManagedBy, whose.Manager)
	err := record.CheckManager(whose.Manager)
	if err != nil {
		return err
	}
	if p.Live != nil && o.Existing == nil && o.Live == nil {
		p.Live = new(*p.Live)
		p.Live.Plane = whose
	} else if p.Live, err = live.New(whose, o.Existing, o.Live); err != nil {
		return fmt.Errorf("among the live objects, %w", err)
	}
	_, err = rollout.Stamp(&p, objects)
	return err
}
