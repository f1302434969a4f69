package etcd_test

import (
	"fmt"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/validation"
)

func TestARestoreSuspendsTheBackupsAndResumesOnlyThose(t *testing.T) {
	const local = onClaims + `, defragSchedule: "@daily", backups: [
		{name: a, schedule: "@daily", claimName: c}, {name: paused, schedule: "@daily", claimName: c}]`
	seen, plain := running(t, local), accept(t, "local: {"+local+"}")
	for _, cronJob := range etcd.CronJobs(plain) {
		cronJob.UID, cronJob.ResourceVersion = types.UID(cronJob.Name), "1"
		cronJob.Spec.Suspend = new(strings.HasSuffix(cronJob.Name, "paused"))
		seen.CronJobs = append(seen.CronJobs, *cronJob)
	}
	ownedBy := func(owner metav1.Object, name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: fixture.Namespace, Name: name, UID: types.UID(name), ResourceVersion: "1",
			OwnerReferences: []metav1.OwnerReference{{UID: owner.GetUID(), Controller: new(true)}}}
	}
	seen.Jobs = []batchv1.Job{{ObjectMeta: ownedBy(&seen.CronJobs[0], "run")}}
	seen.Pods = append(seen.Pods, corev1.Pod{ObjectMeta: ownedBy(&seen.Jobs[0], "running")})

	// afterPatches takes them, and says what is then suspended and what comes next.
	afterPatches := func(spec *validation.Spec) string {
		for {
			step := fixture.Must(etcd.Next(spec, seen))
			if step.Action != etcd.ActionPatch {
				return fmt.Sprint(*seen.CronJobs[0].Spec.Suspend, *seen.CronJobs[1].Spec.Suspend, *seen.CronJobs[2].Spec.Suspend,
					*seen.Jobs[0].Spec.Suspend, " ", step.Action)
			}
			if cronJob := live.Named(seen.CronJobs, fixture.Namespace, step.Object.GetName()); cronJob != nil {
				patched, _ := patch(cronJob, step.Patch)
				*cronJob = *patched
			} else {
				patched, _ := patch(&seen.Jobs[0], step.Patch)
				seen.Jobs[0] = *patched
			}
		}
	}
	restoring := accept(t, "local: {"+restoreA+", "+local+"}")
	if got := afterPatches(restoring); got != "true true false true wait" {
		t.Errorf("while a backup's pod runs: %s", got)
	}
	seen.Pods = seen.Pods[:1]
	if got := afterPatches(restoring); got != "true true false true create" {
		t.Errorf("once it has ended: %s", got)
	}
	if got := afterPatches(plain); got != "false true false false done" {
		t.Errorf("once the restore is given up: %s", got)
	}
}
