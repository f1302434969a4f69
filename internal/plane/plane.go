// Package plane works out what a spec means: for each program its flags, its
// mounts, its ports and its probes. Validation checks users' additions against
// this description and the builders turn it into objects, so the two cannot
// drift apart.
package plane

import (
	"errors"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/record"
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
	Programs []Program

	// Informed means that the plane comes from Knowing. Was is then what is known
	// to run, or nil for a new control plane.
	Informed bool
	Was      *record.Record
	// server is the outside address that the caller named.
	server string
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

// SharesNames holds for another control plane that generates the same names, as blue and blue-karmada do.
func (p *Plane) SharesNames(name string) bool {
	other := &v1alpha1.Karmada{}
	other.Name = name
	return name != p.Name && naming.EtcdClientService(other) == naming.EtcdClientService(p.Karmada)
}

// Sealed hides a Plane. validation.Spec is defined as one, so that importers
// can pass it on but neither forge nor change it.
type Sealed struct{ plane *Plane }

// Seal hides p.
func Seal(p *Plane) Sealed { return Sealed{p} }

// ErrNotAccepted is for a spec that Of cannot open.
var ErrNotAccepted = errors.New("the spec must come from validation.Accept")

// Of opens a *validation.Spec. It is nil unless the spec came from validation.Accept.
func Of[Spec ~struct{ plane *Plane }](s *Spec) *Plane {
	if s == nil {
		return nil
	}
	return Sealed(*s).plane
}
