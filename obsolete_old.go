package karmadagen

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/validation"
)

// presumed lists objects that were not shown, but that the old spec or a live server
// implies. Most callers show one cluster at most, and must still hear what to prune.
func presumed(p *plane.Plane, running live.Objects, o Options) (objects []Object) {
	var old *validation.Spec
	if o.Old != nil && o.Old.Name == p.Name && !equality.Semantic.DeepEqual(v1alpha1.Defaulted(o.Old).Spec, p.Spec) {
		old, _, _ = validation.Accept(o.Old)
	}
	if old != nil {
		registrations, _ := apiserver.Registrations(old, apiserver.Options{}) // Only CRDs can be refused.
		objects = append(host(old, nil, nil), registrations...)
		// Which roles there were depends on the record, and not on the spec alone.
		objects = slices.DeleteFunc(objects, func(object Object) bool { return refOf(object).APIVersion == rbacVersion })
	}
	for _, c := range component.Keys[v1alpha1.Component](component.Aggregated) {
		program := p.Program(c)
		if program == nil || *program.Replicas > 0 {
			continue
		}
		if server := running.Deployments[program.Name]; server != nil && (server.Spec.Replicas == nil || *server.Spec.Replicas > 0) {
			for _, name := range apiServiceNames(component.Find(c)) {
				objects = append(objects, newRef("APIService", "", name).object())
			}
		}
	}
	for _, object := range objects {
		object.SetLabels(map[string]string{record.LabelPlane: p.Name, record.LabelManager: o.ManagedBy})
	}
	return objects
}
