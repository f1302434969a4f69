package etcd_test

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/validation"
)

const (
	onHostPath = `volumeData: {hostPath: {path: /data}}`
	restoreA   = `restore: {id: a, claimName: snapshots, file: daily.db}`
)

// running is a healthy etcd, as a render of the given fields leaves it once its first note is written.
func running(t *testing.T, local string) etcd.Observed {
	t.Helper()
	spec := accept(t, "local: {"+local+"}")
	set := etcd.StatefulSet(spec)
	set.Status.UpdatedReplicas = *set.Spec.Replicas
	seen := etcd.Observed{StatefulSets: []appsv1.StatefulSet{*set}}
	for i := range *set.Spec.Replicas {
		name := fmt.Sprintf("%s-%d", set.Name, i)
		seen.Members = append(seen.Members, etcd.Member{
			ID: uint64(i + 1), Name: name, PeerURLs: []string{"https://" + name + "." + set.Name + ".tenant-a.svc.cluster.local:2380"},
		})
		seen.Pods = append(seen.Pods, corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: set.Namespace, Name: name, UID: "pod"},
			Spec:       *set.Spec.Template.Spec.DeepCopy(),
			Status:     corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
		})
	}
	if notes, written := fixture.Must(etcd.Next(spec, seen)).Object.(*corev1.ConfigMap); written {
		seen.ConfigMaps = []corev1.ConfigMap{*notes}
	}
	return seen
}

func TestNextInUnusualCases(t *testing.T) {
	const (
		three     = "replicas: 3, "
		ownState  = "extraArgs: {initial-cluster-state: new}, " + onClaims
		ownFolder = "extraArgs: {data-dir: /var/lib/etcd/restore-a}, " + onClaims
	)
	for name, tc := range map[string]struct {
		was, now string
		edit     func(*etcd.Observed)
		// want is part of "action: reason", or of "error: text".
		want string
	}{
		"a trial": {want: "done: "},
		"an emptyDir grows": {now: three,
			want: "error: spec.components.etcd.local.replicas: Forbidden: an etcd on an emptyDir is not resized"},
		"an emptyDir shrinks":        {was: three, want: "is not resized"},
		"other storage":              {now: three + onClaims, want: "error: spec.components.etcd.local.volumeData"},
		"a hostPath grows":           {was: onHostPath, now: three + onHostPath, want: "add learner: demo-karmada-etcd-1"},
		"no /readyz":                 {was: onClaims, now: three + "imageTag: 3.5.9-0, " + onClaims, want: "upgrade to 3.5.19"},
		"a ready learner":            {was: onClaims, now: three + "imageTag: 3.5.18-0, " + onClaims, want: "upgrade to 3.5.19"},
		"an unready learner":         {was: onClaims, now: three + "imageTag: 3.5.19-0, " + onClaims, want: "add learner: "},
		"a ready learner still runs": {was: "imageTag: 3.5.18-0, " + onClaims, now: three + onClaims, want: "upgrade to 3.5.19"},
		"a restore that could not grow": {
			was:  three + "imageRepository: example.com/etcd, imageTag: v3.5.18, " + onClaims,
			now:  three + "imageRepository: example.com/etcd, imageTag: v3.5.18, " + restoreA + ", " + onClaims,
			want: "upgrade to 3.5.19",
		},
		"own flags at rest":      {was: ownState, now: ownState, want: "done: "},
		"own flags and a resize": {was: onClaims, now: three + ownState, want: "extraArgs[initial-cluster-state]"},
		"a folder named like a restore's": {
			was: ownFolder, now: ownFolder,
			want: "done: ",
		},
		"a rescue's flag still runs": {
			was: `extraArgs: {force-new-cluster: "true"}, ` + onClaims, now: three + onClaims, want: "another --force-new-cluster",
		},
		"peers change with a resize": {was: "plaintextPeers: true, " + onClaims, now: three + onClaims, want: "another --listen-peer-urls"},
		"the log moves with a restore": {
			was: "extraArgs: {wal-dir: /var/lib/etcd/wal}, " + onClaims, now: restoreA + ", " + onClaims, want: "another --wal-dir",
		},
		"an upgrade with a resize": {was: "imageTag: 3.5.9-0, " + onClaims, now: three + onClaims, want: "another release"},
		"a pod that has not restarted": {
			was: onClaims, now: three + onClaims, want: "wait: demo-karmada-etcd-0 has yet to restart with the spec's --force-new-cluster",
			edit: func(seen *etcd.Observed) {
				container := &seen.Pods[0].Spec.Containers[0]
				container.Command = append(container.Command, "--force-new-cluster=true")
			},
		},
		"scaled by hand": {
			was: onClaims, now: onClaims, want: "update the StatefulSet to match",
			edit: func(seen *etcd.Observed) { seen.StatefulSets[0].Spec.Replicas = new(int32(3)) },
		},
		"an emptyDir grows during a repair": {
			was: three, now: "replicas: 5", want: "is not resized",
			edit: func(seen *etcd.Observed) {
				seen.StatefulSets[0].Annotations = map[string]string{"karmadagen/etcd-in-progress": "3"}
			},
		},
		"every volume is lost, and one member is trying again": {
			was: three + onClaims, now: three + onClaims, want: "every member has started on an empty volume",
			edit: func(seen *etcd.Observed) {
				seen.Members = nil
				for i := range seen.Pods {
					crash(&seen.Pods[i], "cannot fetch cluster info from peer urls")
				}
				status := &seen.Pods[0].Status.ContainerStatuses[0]
				status.LastTerminationState.Terminated = cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
				status.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
			},
		},
		"every emptyDir is lost": {
			was: three, now: three, want: "into a new control plane on claims",
			edit: func(seen *etcd.Observed) {
				seen.Members = nil
				for i := range seen.Pods {
					crash(&seen.Pods[i], "cannot fetch cluster info from peer urls")
				}
			},
		},
		"restore is taken out": {was: restoreA + ", " + onClaims, now: onClaims, want: "keep that id"},
		"restore is taken out, and the notes are lost": {
			was: restoreA + ", " + onClaims, now: onClaims, edit: func(seen *etcd.Observed) { seen.ConfigMaps = nil }, want: "write it again",
		},
		"an ID is used again": {
			was: restoreA + ", " + onClaims, now: restoreA + ", " + onClaims,
			edit: func(seen *etcd.Observed) { seen.ConfigMaps[0].Data["restores"] = "a b" }, want: "never used",
		},
		"an earlier release's StatefulSet": {
			was: onClaims, now: three + onClaims, want: "first apply a render",
			edit: func(seen *etcd.Observed) { seen.StatefulSets[0].Spec.Template.Spec.Containers[0].Env = nil },
		},
		"an earlier release's pod": {
			was: onClaims, now: three + onClaims, want: "wait: demo-karmada-etcd-0 has yet to restart",
			edit: func(seen *etcd.Observed) {
				seen.Pods[0].Spec.Containers[0].Env, seen.StatefulSets[0].Status.UpdatedReplicas = nil, 0
			},
		},
		"claims that go with their pods": {
			was: onClaims, now: restoreA + ", " + onClaims, want: "whenScaled",
			edit: func(seen *etcd.Observed) {
				policy := &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenScaled: "Delete"}
				seen.StatefulSets[0].Spec.PersistentVolumeClaimRetentionPolicy = policy
			},
		},
		"an http address on record": {
			was: onClaims, now: three + onClaims, want: "update member: ",
			edit: func(seen *etcd.Observed) {
				seen.Members[0].PeerURLs[0] = "http" + strings.TrimPrefix(seen.Members[0].PeerURLs[0], "https")
			},
		},
		"another etcd's members": {
			was: onClaims, now: three + onClaims, want: "error: the member 1 is not a pod",
			edit: func(seen *etcd.Observed) { seen.Members[0].PeerURLs = []string{"https://elsewhere:2380"} },
		},
		"someone else's ConfigMap": {
			was: onClaims, now: onClaims, want: "belongs to something else",
			edit: func(seen *etcd.Observed) { seen.ConfigMaps[0].Data = nil },
		},
		"a member that crashes for another reason": {
			was: three + onClaims, now: three + onClaims, want: "wait: the member demo-karmada-etcd-1 is not ready",
			edit: func(seen *etcd.Observed) { crash(&seen.Pods[1], "flag provided but not defined") },
		},
		"a lost member on an emptyDir": {
			was: three, now: three, want: "demo-karmada-etcd-1 lost its data",
			edit: func(seen *etcd.Observed) { crash(&seen.Pods[1], "member 1 has already been bootstrapped") },
		},
		"a claim without its volume": {
			was: three + onClaims, now: three + onClaims, want: "demo-karmada-etcd-1 lost its data",
			edit: func(seen *etcd.Observed) {
				seen.Pods[1].Status = corev1.PodStatus{}
				seen.Claims = []corev1.PersistentVolumeClaim{{
					ObjectMeta: metav1.ObjectMeta{Namespace: fixture.Namespace, Name: "etcd-data-demo-karmada-etcd-1"},
					Status:     corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimLost},
				}}
			},
		},
		"nothing observed": {edit: func(seen *etcd.Observed) { *seen = etcd.Observed{} }, want: "wait: there is no StatefulSet"},
	} {
		seen := running(t, tc.was)
		if tc.edit != nil {
			tc.edit(&seen)
		}
		if got := nextIn(t, tc.now, seen); !strings.Contains(got, tc.want) {
			t.Errorf("%s: want %q, got %q", name, tc.want, got)
		}
	}
}

func crash(pod *corev1.Pod, lastWords string) {
	exit := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Message: lastWords}}
	pod.Status = corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: "etcd", State: exit}}}
}

func TestEachRestoreJumpsFurther(t *testing.T) {
	for earlier, bump := range map[string]string{"": "1000000000", "x y": "4000000000"} {
		seen := running(t, onClaims)
		seen.ConfigMaps[0].Data["restores"] = earlier
		spec := accept(t, `local: {restore: {id: a, claimName: b, file: "$(HOME).db"}, `+onClaims+`}`)
		command := fixture.Must(etcd.Next(spec, seen)).Object.(*batchv1.Job).Spec.Template.Spec.Containers[0].Command
		if line := strings.Join(command, " "); !strings.Contains(line, "--bump-revision="+bump+" ") || command[3] != "/backup/$$(HOME).db" {
			t.Errorf("after %q: %s", earlier, line)
		}
	}
}

func TestRunning(t *testing.T) {
	spec := func(local string) string { return `components: {etcd: {local: {` + local + `}}}` }
	for _, tc := range []struct{ was, now string }{
		{was: onClaims, now: spec("replicas: 3, " + restoreA + ", " + onClaims)},
		{was: "replicas: 3, " + restoreA + ", " + onClaims, now: spec(onClaims)},
		{was: "replicas: 3", now: ""},
		{was: "", now: ""},
	} {
		k, live := fixture.Spec(tc.now), etcd.StatefulSet(accept(t, "local: {"+tc.was+"}"))
		got, held := etcd.Running(k, live)
		accepted, _, errs := validation.Accept(got)
		if held || len(errs) > 0 || !reflect.DeepEqual(etcd.StatefulSet(accepted), live) || !reflect.DeepEqual(k, fixture.Spec(tc.now)) {
			t.Errorf("from %q to %q: held %v, %v", tc.was, tc.now, held, errs)
		}
	}
}

func TestParseMembers(t *testing.T) {
	want := []etcd.Member{{ID: 11593502411042284751, PeerURLs: []string{"https://a:2380"}, IsLearner: true}}
	for _, id := range []string{`11593502411042284751`, `"11593502411042284751"`} {
		got, err := etcd.ParseMembers([]byte(`{"members": [{"ID": ` + id + `, "peerURLs": ["https://a:2380"], "isLearner": true}]}`))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %v, %v", id, got, err)
		}
	}
	for _, text := range []string{``, `{}`, `Error: context deadline exceeded`, `{"members": [{"ID": -1}]}`, `{"members": [{}]}`} {
		if got, err := etcd.ParseMembers([]byte(text)); err == nil {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestNoStepTouchesAnotherPlanesEtcd(t *testing.T) {
	for _, local := range []string{"replicas: 1", "replicas: 3, " + restoreA} {
		seen := running(t, "replicas: 3, "+onClaims)
		k := fixture.Spec("components: {etcd: {local: {" + local + ", " + onClaims + "}}}")
		k.Name = "demo-karmada"
		other, _, _ := validation.Accept(k)
		if step, err := etcd.Next(other, seen); err == nil {
			t.Errorf("demo-karmada's spec gives, for demo's etcd, %s: %s", step.Action, step.Reason)
		}
	}
}
