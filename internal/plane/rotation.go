package plane

import (
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/record"
)

// Rotation is what the record will say: the spec's rotation, or the last one if that is finished.
func (p *Plane) Rotation() *record.Rotation {
	var was *record.Rotation
	if p.Was != nil && p.Was.Keys != nil {
		was = p.Was.Keys.Rotation
	}
	want := p.Spec.KeyRotation
	if want == nil {
		if was.UnderWay() {
			return nil
		}
		return was
	}
	next := &record.Rotation{ID: want.ID, Phase: want.Phase, Signed: want.Phase != v1alpha1.RotationTrust}
	same := was != nil && was.ID == want.ID
	if same && was.Signed {
		next.Signed = true
	}
	if born := p.Informed && (p.Was == nil || p.Was.Keys == nil); born || same && len(was.Keys) == 0 {
		return next
	}
	for _, row := range credential.Roots {
		if row.Rotating(p.Karmada) {
			next.Keys = append(next.Keys, row.RotationKey)
		}
	}
	return next
}

// Retires reports whether this is the render that drops a rotation's old keys.
func (p *Plane) Retires() bool {
	want := p.Spec.KeyRotation
	return want != nil && want.Phase == v1alpha1.RotationRetire && p.Was != nil && p.Was.Keys != nil && p.Was.Keys.Rotation.UnderWay()
}

// frontProxyFlags are what a server needs to believe the API server about who is calling.
var frontProxyFlags = []string{
	"requestheader-allowed-names", "requestheader-extra-headers-prefix", "requestheader-group-headers", "requestheader-username-headers",
}

// trustFrontProxy completes the flags of a server that reads the front proxy's CA from a
// file. Without that file it would read a ConfigMap that keeps every CA it has ever held.
func (p *Plane) trustFrontProxy(program *Program) {
	if _, reads := program.Managed.Get("requestheader-client-ca-file"); !reads || program.Component == v1alpha1.ComponentAPIServer {
		return
	}
	for _, name := range frontProxyFlags {
		value, _ := p.Program(v1alpha1.ComponentAPIServer).Managed.Get(name)
		program.Managed = append(program.Managed, flags.Flag{Name: name, Value: value})
	}
}
