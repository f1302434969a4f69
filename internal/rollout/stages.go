// Package rollout takes built objects to a cluster: it finishes them, cuts them
// into stages, and makes the requests that write them safely.
package rollout

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

// Stage is karmadagen's type of that name.
type Stage struct {
	Name, Cluster string
	Objects       []live.Object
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
	stageRoles:         {Name: "roles", Cluster: live.Karmada},
	stageStorage:       {Name: "storage", Cluster: live.Host},
	stageAPIServer:     {Name: "API server", Cluster: live.Host},
	stageDefinitions:   {Name: "definitions", Cluster: live.Karmada},
	stageServers:       {Name: "servers", Cluster: live.Host},
	stageRegistrations: {Name: "registrations", Cluster: live.Karmada},
	stageComponents:    {Name: "components", Cluster: live.Host},
	stageComponentAPIs: {Name: "component APIs", Cluster: live.Karmada},
	stageAddOns:        {Name: "add-ons", Cluster: live.Host},
}

// Stages cuts the objects of the two clusters where one must wait. changes are what was issued.
func Stages(p *accepted.Spec, host, karmada []live.Object, changes []pki.Change) []Stage {
	all := emptyStages
	rolesFirst := p.LeastPrivilege() && p.Inherited.KeepsMasters && canLogIn(p, changes)
	for _, object := range host {
		stage := &all[hostStage(p, object)]
		stage.Objects = append(stage.Objects, object)
	}
	for _, object := range karmada {
		stage := &all[karmadaStage(object)]
		if ref := live.RefOf(object); rolesFirst && (ref.APIVersion == live.RBACVersion || ref.Kind == "Namespace") {
			stage = &all[stageRoles]
		}
		stage.Objects = append(stage.Objects, object)
	}
	// With no API server to take them, these stages would hold up the others for ever.
	replicas := all[stageAPIServer].Objects[0].(*appsv1.Deployment).Spec.Replicas
	stopped := replicas != nil && *replicas == 0
	return slices.DeleteFunc(all[:], func(stage Stage) bool {
		return len(stage.Objects) == 0 || stopped && stage.Cluster == live.Karmada
	})
}

// canLogIn is false if the caller may need the later stages to reach the API server at all. No stage for it can then come first.
func canLogIn(p *accepted.Spec, changes []pki.Change) bool {
	reissued := slices.ContainsFunc(changes, func(change pki.Change) bool { return change.Secret == p.SecretName(naming.RoleAdmin) })
	server := p.Live.Workload(p.Program(v1alpha1.ComponentAPIServer).Name)
	return !reissued && (server == nil || server.Available > 0)
}

func hostStage(p *accepted.Spec, object live.Object) int {
	switch object := object.(type) {
	case *batchv1.CronJob:
		return stageAddOns
	case *appsv1.Deployment:
		if mustLeaveBundle(p, object) {
			return stageAPIServer
		}
		return deploymentStage(object.Spec.Selector.MatchLabels[naming.LabelName])
	}
	return stageStorage
}

// mustLeaveBundle holds for kube-controller-manager as a rotation of the CA begins. Its old pods cannot start on the
// new ca.crt, and a roll of the API server may restart them, so it cannot wait for that unless its release changes too.
func mustLeaveBundle(p *accepted.Spec, deployment *appsv1.Deployment) bool {
	const c = v1alpha1.ComponentKubeControllerManager
	tag, runs := p.Previous.Versions[c].From(record.Workloads)
	return deployment.Name == p.Program(c).Name && runs && tag == p.Program(c).ImageTag &&
		p.Next.Keys.Rotation.PhaseOf(v1alpha1.RotateCA) == v1alpha1.RotationTrust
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

func karmadaStage(object live.Object) int {
	switch live.KindOf(object) {
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		return stageRegistrations
	case "APIService":
		if slices.Contains(component.Find(v1alpha1.ComponentAggregatedAPIServer).APIServices(), object.GetName()) {
			return stageRegistrations
		}
		return stageComponentAPIs
	}
	return stageDefinitions
}
