// This test pins how "has rolled" differs from "is ready": a rollout that once worked stays done when a pod fails later.

package live_test

import (
	"testing"

	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/live"
)

func TestWhenAWorkloadHasRolledAndWhenItIsStillAwaited(t *testing.T) {
	const (
		deployment, set = "Deployment", "StatefulSet"
		seen            = "observedGeneration: 2, replicas: 3, "
		updated         = seen + "updatedReplicas: 3, "
		ready           = "readyReplicas: 3, availableReplicas: 3, "
		finished        = "currentRevision: b, updateRevision: b"
		unfinished      = "currentRevision: a, updateRevision: b"
		progressing     = "availableReplicas: 2, conditions: [{type: Progressing, reason: "
		onDelete        = "updateStrategy: {type: OnDelete}"
		partition       = "updateStrategy: {rollingUpdate: {partition: 2}}"
	)
	for name, tc := range map[string]struct {
		kind, spec, status string
		rolled, waits      bool
	}{
		"a rendered file":            {deployment, "", "", false, true},
		"done":                       {deployment, "", updated + ready, true, false},
		"done, for an earlier spec":  {deployment, "", "observedGeneration: 1, replicas: 3, updatedReplicas: 3, " + ready, false, true},
		"an old pod is left":         {deployment, "", "observedGeneration: 2, replicas: 4, updatedReplicas: 3, " + ready, false, true},
		"a new pod has never worked": {deployment, "", updated + progressing + "ReplicaSetUpdated}]", false, true},
		"a pod has failed since":     {deployment, "", updated + progressing + "NewReplicaSetAvailable}]", true, true},
		"past its deadline":          {deployment, "", updated + progressing + "ProgressDeadlineExceeded}]", false, true},

		"all members are new":           {set, "", updated + ready + finished, true, false},
		"new, for an earlier spec":      {set, "", "observedGeneration: 1, updatedReplicas: 3, " + ready + finished, false, true},
		"the last member is starting":   {set, "", updated + "readyReplicas: 2, " + unfinished, false, true},
		"a member has failed since":     {set, "", updated + "readyReplicas: 2, " + finished, true, true},
		"a partition holds two back":    {set, partition, seen + "updatedReplicas: 1, " + ready + unfinished, false, false},
		"no member was deleted by hand": {set, onDelete, seen + ready + unfinished, false, false},
		"each was deleted by hand":      {set, onDelete, updated + ready + unfinished, true, false},
	} {
		o := object(tc.kind, "name: a, generation: 2", "spec: {replicas: 3, "+tc.spec+"}, status: {"+tc.status+"}")
		got := fixture.Must(live.AsWorkload(o)).Progress
		if got.HasRolled != tc.rolled || (live.WaitsFor(o) != "") != tc.waits || got.HasStatus != (tc.status != "") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
