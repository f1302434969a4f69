package rollout

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/diff"
	"github.com/karmadagen/karmadagen/internal/live"
)

// keepQuorum holds etcd's rollout while it cannot spare a member. Kubernetes would stop
// the highest one for a new template, whichever of the others is down.
func (s *stamper) keepQuorum(wanted *appsv1.StatefulSet) {
	running := s.Live.Workload(wanted.Name)
	set := running.StatefulSet()
	if set == nil || !running.HasStatus || wanted.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType {
		return
	}
	// With fewer than a quorum there is nothing to keep, and a rollout may be the cure.
	if running.Ready == running.Wanted || running.Ready != running.Wanted/2+1 {
		return
	}
	onDelete := set.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType
	// A rollout that stopped at its first member has broken the highest, which is also the next to be replaced.
	stoppedAtFirst := set.Status.CurrentRevision != set.Status.UpdateRevision &&
		set.Status.CurrentReplicas == running.Wanted-1 && running.Ready == running.Wanted-1
	if stoppedAtFirst && !onDelete && !running.Stale {
		return
	}
	stillHeld := onDelete && (running.Stale || running.Updated < running.Wanted)
	if !stillHeld && !changesPods(wanted, set, s.Live.Get(live.RefOf(wanted))) {
		return
	}
	wanted.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType}
	s.warnings.Warn(v1alpha1.ComponentEtcd.Path(), "only %d of %d members are ready, and restarting another would lose the quorum, "+
		"so the rollout is held: karmadagen apply repairs the member first; "+
		"by hand, apply this, follow karmadagen etcd next, and render again",
		running.Ready, running.Wanted)
}

// changesPods takes the live StatefulSet typed, and as it was given.
func changesPods(wanted, set *appsv1.StatefulSet, given live.Object) bool {
	// Without managedFields, what only the live pods carry may be ours and dropped.
	if pods := set.Spec.Template; len(given.GetManagedFields()) == 0 &&
		(len(pods.Labels) > len(wanted.Spec.Template.Labels) || len(pods.Annotations) > len(wanted.Spec.Template.Annotations)) {
		return true
	}
	found := diff.Compare(wanted, given)
	changed := slices.Concat(found.Fields, found.Doubtful)
	return slices.ContainsFunc(changed, func(field string) bool { return strings.HasPrefix(field, "spec.template.") })
}
