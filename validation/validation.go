// Package validation gives verdicts on a spec, an update, a fleet and supplied
// Secrets.
//
// Use it where nothing is rendered, as in an admission webhook or a linter, and for
// the checks between control planes, which a render of one cannot make. [Accept]
// also gives the [Spec] that the builders in pki, etcd and apiserver take.
//
// Every function reports all faults at once, each with its JSON path. Warnings
// read "path: text", as an admission webhook returns them. No finding holds a
// key or a password.
package validation

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

// Spec is a checked, defaulted copy of a spec. Only [Accept] and [AcceptLive] make
// one, so an invalid spec cannot reach a builder. It never changes, and goroutines
// may share it.
type Spec accepted.Sealed

// Karmada returns a copy of the spec, with its defaults.
func (s *Spec) Karmada() *v1alpha1.Karmada {
	if p := accepted.Plane(s); p != nil {
		return p.DeepCopy()
	}
	return nil
}

// Secrets returns the spec's Secret plan.
func (s *Spec) Secrets() naming.SecretPlan {
	if p := accepted.Plane(s); p != nil {
		return p.Secrets
	}
	return naming.SecretPlan{}
}

// Validate checks one spec, with or without defaults.
func Validate(k *v1alpha1.Karmada) (warnings []string, errs field.ErrorList) {
	_, warnings, errs = Accept(k)
	return warnings, errs
}

// Accept is [Validate], and also returns the [Spec] if there are no errors. The builders
// then give the objects of a new control plane. For one that runs, use [AcceptLive].
func Accept(k *v1alpha1.Karmada) (*Spec, []string, field.ErrorList) {
	if k == nil {
		return nil, nil, errNilSpec()
	}
	v := judge(k)
	v.nodePort()
	return v.seal(&accepted.Spec{Plane: v.plane})
}

func (v *verdict) seal(spec *accepted.Spec) (*Spec, []string, field.ErrorList) {
	if len(v.Errs) > 0 {
		return nil, v.Warnings, v.Errs
	}
	return new(Spec(accepted.Seal(spec))), v.Warnings, nil
}

// judge applies the rules that need nothing but the spec.
func judge(k *v1alpha1.Karmada) *verdict {
	v := &verdict{plane: plane.New(k)}
	v.List = finding.For(k.Annotations)
	v.names()
	v.references()
	v.planeSettings()
	v.etcd()
	v.dataPlace()
	v.apiServer()
	v.authorities()
	v.keyRotation()
	v.networkPolicy()
	v.programSettings()
	v.programs()
	return v
}

// findings are errors and warnings.
type findings struct{ kubecheck.Checker }

// verdict is the findings about one plane.
type verdict struct {
	findings
	plane *plane.Plane
}

func errNilSpec() field.ErrorList {
	return field.ErrorList{field.Required(specPath, "the spec is nil")}
}

// Paths never change once made, so the common ones are shared.
var (
	namePath      = field.NewPath("metadata", "name")
	namespacePath = field.NewPath("metadata", "namespace")
	specPath      = field.NewPath("spec")
	domainPath    = specPath.Child("hostCluster", "networking", "dnsDomain")
	etcdPath      = specPath.Child("components", "etcd")
	externalPath  = etcdPath.Child("external")
	localPath     = v1alpha1.ComponentEtcd.Path()
	storagePath   = localPath.Child("volumeData")
	serverPath    = v1alpha1.ComponentAPIServer.Path()
)
