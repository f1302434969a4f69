package karmadagen

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

// Cluster says which API server an object is for.
type Cluster string

// The two clusters of a control plane.
const (
	// ClusterHost runs the pods.
	ClusterHost Cluster = "host"
	// ClusterKarmada is the control plane's own API server.
	ClusterKarmada Cluster = "karmada"
)

// Kinds lists the kinds that a control plane has in a cluster, but for Secrets. A
// controller lists these into Options.Live, and watches those of the host.
func (c Cluster) Kinds() []schema.GroupVersionKind {
	var kinds []schema.GroupVersionKind
	for _, kind := range slices.Sorted(maps.Keys(knownKinds)) {
		known, inBoth := knownKinds[kind], kind == "Service" || kind == "ConfigMap"
		// Jobs come from etcd's steps and CronJobs, and never from a render.
		if kind != "Secret" && kind != "Job" && (known.Cluster == c || inBoth && c == ClusterKarmada) {
			kinds = append(kinds, schema.FromAPIVersionAndKind(known.APIVersion, kind))
		}
	}
	return kinds
}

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

// No stage needs a later one to become ready.
const (
	stageRoles         = iota // Only when a running plane turns leastPrivilege on: its pods must not lose their rights first.
	stageStorage              // All Secrets and Services are here, so a stage that is stuck holds up no renewal.
	stageAPIServer            // It must roll before the controllers, which may not be newer than it.
	stageDefinitions          // Narrow identities do nothing without their roles, nor controllers without the CRDs.
	stageServers              // The webhook must serve a path before that is registered, since it fails closed.
	stageRegistrations        // The other components read the Cluster API, and write through the webhook.
	stageComponents
	stageComponentAPIs // An APIService with no server behind it breaks discovery.
	stageAddOns        // An estimator is ready only while its member answers, so nothing waits for one.
)

var emptyStages = [...]Stage{
	stageRoles:         {Name: "roles", Cluster: ClusterKarmada},
	stageStorage:       {Name: "storage", Cluster: ClusterHost},
	stageAPIServer:     {Name: "API server", Cluster: ClusterHost},
	stageDefinitions:   {Name: "definitions", Cluster: ClusterKarmada},
	stageServers:       {Name: "servers", Cluster: ClusterHost},
	stageRegistrations: {Name: "registrations", Cluster: ClusterKarmada},
	stageComponents:    {Name: "components", Cluster: ClusterHost},
	stageComponentAPIs: {Name: "component APIs", Cluster: ClusterKarmada},
	stageAddOns:        {Name: "add-ons", Cluster: ClusterHost},
}

// stages cuts the manifests where one must wait.
func stages(p *plane.Plane, m *Manifests, running live.Objects) []Stage {
	all := emptyStages
	narrowing := p.LeastPrivilege() && p.Was != nil && p.Was.LeastPrivilege != nil && !*p.Was.LeastPrivilege
	rolesFirst := narrowing && canLogIn(p, m, running)
	for _, object := range m.Host {
		stage := &all[hostStage(object)]
		stage.Objects = append(stage.Objects, object)
	}
	for _, object := range m.Karmada {
		stage := &all[karmadaStage(object)]
		if rolesFirst && (refOf(object).APIVersion == rbacVersion || kindOf(object) == "Namespace") {
			stage = &all[stageRoles]
		}
		stage.Objects = append(stage.Objects, object)
	}
	// With no API server to take them, these stages would hold up the others for ever.
	stopped := slices.ContainsFunc(all[stageAPIServer].Objects, func(object Object) bool {
		return *object.(*appsv1.Deployment).Spec.Replicas == 0
	})
	return slices.DeleteFunc(all[:], func(stage Stage) bool {
		return len(stage.Objects) == 0 || stopped && stage.Cluster == ClusterKarmada
	})
}

// canLogIn is false if the caller may need the later stages to reach the API server at all. No stage for it can then come first.
func canLogIn(p *plane.Plane, m *Manifests, running live.Objects) bool {
	admin, _ := p.Secrets.Slot(naming.RoleAdmin)
	reissued := slices.ContainsFunc(m.Changes, func(change pki.Change) bool { return change.Secret == admin.Name() })
	server := running.Deployments[p.Program(v1alpha1.ComponentAPIServer).Name]
	return !reissued && (server == nil || server.Status.AvailableReplicas > 0)
}

func hostStage(object Object) int {
	switch object := object.(type) {
	case *batchv1.CronJob:
		return stageAddOns
	case *appsv1.Deployment:
		return deploymentStage(object.Spec.Selector.MatchLabels[naming.LabelName])
	}
	return stageStorage
}

func deploymentStage(app string) int {
	switch app {
	case naming.App(v1alpha1.ComponentAPIServer):
		return stageAPIServer
	case naming.App(v1alpha1.ComponentAggregatedAPIServer), naming.App(v1alpha1.ComponentWebhook):
		return stageServers
	}
	if slices.ContainsFunc(component.All, func(c component.Component) bool { return c.App == app }) {
		return stageComponents
	}
	return stageAddOns
}

func karmadaStage(object Object) int {
	switch kindOf(object) {
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		return stageRegistrations
	case "APIService":
		if slices.Contains(apiServiceNames(component.Find(v1alpha1.ComponentAggregatedAPIServer)), object.GetName()) {
			return stageRegistrations
		}
		return stageComponentAPIs
	}
	return stageDefinitions
}
