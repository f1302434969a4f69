package rollout

import (
	"reflect"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/karmadagen/karmadagen/internal/workload"
)

// makeRoom stops an old pod first if the old pods repel the new ones, which the spec does not show. That is so
// when a required anti-affinity has just been dropped, and for kube-controller-manager as Karmada's operator runs it.
func (s *stamper) makeRoom(wanted *appsv1.Deployment) {
	running := s.Live.Workload(wanted.Name)
	if running == nil || wanted.Spec.Strategy != (appsv1.DeploymentStrategy{}) {
		return
	}
	strategy := workload.StopFirst()
	if running.Wanted == 1 {
		// This waits until the old pod is gone. The scheduler can take five minutes to retry a pod that came too early.
		strategy = appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}
	}
	// One free place is enough for all the new pods, so the strategy is needed only until the first of them exists.
	deployment, ok := running.Object.(*appsv1.Deployment)
	begun := ok && running.HasStatus && reflect.DeepEqual(deployment.Spec.Strategy, strategy)
	if begun && (running.Stale || running.Updated == 0) || workload.Repels(running.Pods.Spec.Affinity, wanted.Spec.Template.Labels) {
		wanted.Spec.Strategy = strategy
	}
}
