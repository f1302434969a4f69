package karmadagen

import (
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/rollout"
)

// Stage is a step of an install or an update: apply its objects in order, and
// go on to the next stage when [Ready] holds for each of them.
type Stage struct {
	// Name is for people. Releases may add stages, and move objects between them.
	Name string
	// Cluster is where the objects go.
	Cluster Cluster
	// Objects are those of [Manifests], not copies.
	Objects []Object
}

// Ready reports whether an object, typed or unstructured and as its cluster
// holds it, has done what its spec asks, and if not, why.
//
// A Deployment or StatefulSet is judged as kubectl rollout status does, so old
// pods that still serve do not make a rollout ready. A StatefulSet that updates
// OnDelete needs only its replicas ready. A Job must be complete, a CRD
// established and an APIService available. Anything else is ready once it
// exists. An object that is nil, or being deleted, is not.
func Ready(object Object) (ok bool, why string) {
	why = live.WaitsFor(object)
	return why == "", why
}

func stagesOf(p *accepted.Spec, m *Manifests) (stages []Stage) {
	for _, stage := range rollout.Stages(p, m.Host, m.Karmada, m.Changes) {
		stages = append(stages, Stage{Name: stage.Name, Cluster: Cluster(stage.Cluster), Objects: stage.Objects})
	}
	return stages
}
