// Package plane works out what a spec means: for each program its flags, its
// mounts, its ports and its probes. Validation checks users' additions against
// this description and the builders turn it into objects, so the two cannot
// drift apart.
package plane

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/naming"
)

// Plane is a control plane. Nothing changes it once New returns.
type Plane struct {
	// Karmada is a defaulted copy of the spec.
	*v1alpha1.Karmada
	Secrets naming.SecretPlan
	// Clashes are the plan's errors.
	Clashes field.ErrorList
	// Credentials are the rows of the credential table that this spec has.
	Credentials []*credential.Credential
	Etcd        Etcd
	// Programs are the components that run, in apply order.
	Programs  []Program
	Inherited Inherited
}

// New describes a spec, which must not be nil but may be invalid.
func New(k *v1alpha1.Karmada) *Plane {
	p := &Plane{Karmada: v1alpha1.Defaulted(k)}
	p.Secrets, p.Clashes = naming.Secrets(p.Karmada)
	p.Credentials = credential.Of(p.Karmada)
	p.describe()
	return p
}

func (p *Plane) describe() {
	p.Etcd = p.describeEtcd()
	enabled := p.Enabled()
	p.Programs = make([]Program, len(enabled))
	for i, c := range enabled {
		p.Programs[i] = describers[c](p)
		p.Programs[i].complete(p, c)
	}
	p.Programs = append(p.Programs, p.describeEstimators()...)
}

// SecretName is the name of a generated Secret. It is empty if the spec has none of that role.
func (p *Plane) SecretName(role naming.Role) string {
	slot, _ := p.Secrets.Slot(role)
	return slot.Name()
}

// Program finds a component. It is nil if the component is off or p is nil.
func (p *Plane) Program(c v1alpha1.Component) *Program {
	if p == nil {
		return nil
	}
	for i := range p.Programs {
		if p.Programs[i].Component == c {
			return &p.Programs[i]
		}
	}
	return nil
}
