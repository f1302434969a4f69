package etcd_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// nextIn gives the step as "action: reason", or as "error: text".
func nextIn(t *testing.T, local string, seen etcd.Observed) string {
	t.Helper()
	step, err := etcd.Next(accept(t, "local: {"+local+"}"), seen)
	if err != nil {
		return "error: " + err.Error()
	}
	return fmt.Sprintf("%s: %s", step.Action, step.Reason)
}

func waiting(reason string) corev1.PodStatus {
	state := corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}
	return corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: "etcd", State: state}}}
}

func TestAPodThatAnOldTemplateBrokeIsReplaced(t *testing.T) {
	const (
		replaced = "delete: delete the pod demo-karmada-etcd-2, since it does not work"
		left     = "wait: the member demo-karmada-etcd-2 is not ready"
	)
	for name, tc := range map[string]struct {
		storage, pod, current, update string
		status                        corev1.PodStatus
		unobserved                    bool
		want                          string
	}{
		"reverted":                {pod: "bad", current: "good", update: "good", want: replaced},
		"corrected":               {pod: "bad", current: "good", update: "better", want: replaced},
		"bad from the start":      {pod: "bad", current: "bad", update: "good", status: waiting("ErrImagePull"), want: replaced},
		"still bad":               {pod: "bad", current: "good", update: "bad", status: waiting("CrashLoopBackOff"), want: left},
		"only without a quorum":   {pod: "good", current: "good", update: "bad", want: left},
		"starting after a drain":  {pod: "good", current: "good", update: "bad", status: waiting("ContainerCreating"), want: left},
		"the status is behind":    {pod: "bad", current: "good", update: "good", unobserved: true, want: left},
		"the pod holds the data":  {storage: "volumeData: {emptyDir: {}}", pod: "bad", current: "good", update: "good", want: left},
		"no template has changed": {pod: "good", current: "good", update: "good", status: waiting("CrashLoopBackOff"), want: left},
	} {
		local := "replicas: 3, " + cmp.Or(tc.storage, onClaims)
		seen := running(t, local)
		set, pod := &seen.StatefulSets[0], &seen.Pods[2]
		set.Status.CurrentRevision, set.Status.UpdateRevision = tc.current, tc.update
		pod.Labels, pod.Status = map[string]string{appsv1.StatefulSetRevisionLabel: tc.pod}, tc.status
		if tc.unobserved {
			set.Generation++
		}
		if got := nextIn(t, local, seen); !strings.Contains(got, tc.want) {
			t.Errorf("%s: want %q, got %q", name, tc.want, got)
		}
	}
}

func TestAMemberThatHoldsTheRolloutUpGetsTheNewTemplate(t *testing.T) {
	const local = "replicas: 3, " + onClaims
	for reason, want := range map[string]string{
		"CrashLoopBackOff": "delete: delete the pod demo-karmada-etcd-0", "ContainerCreating": "wait: ",
	} {
		seen := running(t, local)
		set := &seen.StatefulSets[0]
		set.Spec.UpdateStrategy.Type, set.Status.UpdateRevision = appsv1.OnDeleteStatefulSetStrategyType, "cure"
		seen.Pods[0].Status = waiting(reason)
		if got := nextIn(t, local, seen); !strings.HasPrefix(got, want) {
			t.Errorf("%s: want %q, got %q", reason, want, got)
		}
	}
}

func TestNoPodIsReplacedInVain(t *testing.T) {
	const local = "replicas: 3, " + onClaims
	runs := corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{
		Name: "etcd", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}},
	}}}
	for name, tc := range map[string]struct {
		revisions []string
		unready   map[int]corev1.PodStatus
		want      string
	}{
		"it would come back as it is": {
			revisions: []string{"first", "first", "first"}, unready: map[int]corev1.PodStatus{0: waiting("CrashLoopBackOff")}, want: "wait: ",
		},
		"the highest goes first": {
			revisions: []string{"first", "first", "first"}, want: "delete: delete the pod demo-karmada-etcd-2",
			unready: map[int]corev1.PodStatus{0: waiting("ErrImagePull"), 1: waiting("ErrImagePull"), 2: waiting("ErrImagePull")},
		},
		"it only lacks a quorum": {
			revisions: []string{"first", "second", "third"}, want: "wait: ",
			unready: map[int]corev1.PodStatus{0: waiting("ContainerCreating"), 1: runs, 2: waiting("CrashLoopBackOff")},
		},
	} {
		seen := running(t, local)
		seen.StatefulSets[0].Status.CurrentRevision, seen.StatefulSets[0].Status.UpdateRevision = "first", "third"
		for i, revision := range tc.revisions {
			seen.Pods[i].Labels = map[string]string{appsv1.StatefulSetRevisionLabel: revision}
			if status, unready := tc.unready[i]; unready {
				seen.Pods[i].Status = status
			}
		}
		if got := nextIn(t, local, seen); !strings.HasPrefix(got, tc.want) {
			t.Errorf("%s: want %q, got %q", name, tc.want, got)
		}
	}
}

// endJob takes the step that creates a Job, and lets the Job end.
func endJob(t *testing.T, local string, seen *etcd.Observed, outcome batchv1.JobConditionType, lastWords string) {
	t.Helper()
	job := fixture.Must(etcd.Next(accept(t, "local: {"+local+"}"), *seen)).Object.(*batchv1.Job)
	job.UID, job.Status.Conditions = "job", []batchv1.JobCondition{{Type: outcome, Status: corev1.ConditionTrue}}
	pod := corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		Namespace: job.Namespace, Name: job.Name + "-pod", OwnerReferences: []metav1.OwnerReference{{UID: job.UID, Controller: new(true)}},
	}}
	crash(&pod, lastWords)
	seen.Jobs, seen.Pods = append(seen.Jobs, *job), append(seen.Pods, pod)
}

func TestThePodsOfEndedJobsGoUnlessTheirLogIsNeeded(t *testing.T) {
	const restoring, deleted = restoreA + ", " + onClaims, "delete: delete the pod demo-karmada-etcd-check-"
	expect := func(when, local string, seen etcd.Observed, want string) {
		t.Helper()
		if got := nextIn(t, local, seen); !strings.Contains(got, want) {
			t.Errorf("%s: want %q, got %q", when, want, got)
		}
	}
	seen := running(t, onClaims)
	endJob(t, restoring, &seen, batchv1.JobFailed, "")
	expect("during the restore", restoring, seen, "is missing or damaged")
	expect("after it", onClaims, seen, deleted)

	seen.Claims = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{
		Namespace: fixture.Namespace, Name: "etcd-data-demo-karmada-etcd-0", DeletionTimestamp: &metav1.Time{},
	}}}
	expect("while the claim waits to be deleted", restoring, seen, deleted)

	seen.Claims, seen.Jobs[0].Name = nil, "demo-karmada-etcd-backup-daily-1"
	expect("a backup", onClaims, seen, "done: ")
	seen.Jobs[0].Name, seen.Jobs[0].Status = "demo-karmada-etcd-check-1", batchv1.JobStatus{}
	expect("a Job that runs", onClaims, seen, "done: ")
}

func TestARestoreNeedsEtcdutl(t *testing.T) {
	for tag, lacks := range map[string]bool{"3.5.13-0": true, "3.5.21-0": true, "3.5.24-0": false, "3.6.4-0": true, "3.6.5-0": false} {
		local := "imageTag: " + tag + ", " + onClaims
		got := nextIn(t, restoreA+", "+local, running(t, local))
		if strings.Contains(got, "needs etcdutl") != lacks || strings.HasPrefix(got, "create: ") == lacks {
			t.Errorf("%s gives %q", tag, got)
		}
	}

	// Any other image is tried, and once more after it has been changed.
	const mirrored = "imageRepository: registry.example.com/etcd, " + onClaims
	seen := running(t, mirrored)
	endJob(t, restoreA+", "+mirrored, &seen, batchv1.JobFailed, "stat /usr/local/bin/etcdutl: no such file or directory")
	if got := nextIn(t, restoreA+", "+mirrored, seen); !strings.Contains(got, "needs etcdutl, which the image registry.example.com/etcd:") {
		t.Error(got)
	}
	seen.StatefulSets = running(t, onClaims).StatefulSets
	if got := nextIn(t, restoreA+", "+onClaims, seen); !strings.HasPrefix(got, "create: try the snapshot") {
		t.Error(got)
	}
}

func TestAClosedFolderIsNamedUntilTheTemplateChanges(t *testing.T) {
	seen := running(t, onClaims)
	seen.Members = nil
	crash(&seen.Pods[0], "cannot access data directory: open /var/lib/etcd/.touch: permission denied")
	if got := nextIn(t, onClaims, seen); !strings.Contains(got, "error: spec.components.etcd.local.podSecurityContext") {
		t.Error(got)
	}
	seen.StatefulSets[0].Generation++
	if got := nextIn(t, onClaims, seen); !strings.HasPrefix(got, "wait: ") {
		t.Error(got)
	}
}

func TestALearnerOnAClosedFolderCanBeGivenUp(t *testing.T) {
	const three = "replicas: 3, " + onClaims
	seen := running(t, "replicas: 2, "+onClaims)
	seen.StatefulSets[0].Annotations = map[string]string{"karmadagen/etcd-in-progress": "1"}
	seen.Members[1].Name, seen.Members[1].IsLearner = "", true
	crash(&seen.Pods[1], "cannot access data directory: open /var/lib/etcd/.touch: permission denied")
	if got := nextIn(t, three, seen); !strings.Contains(got, "lower replicas to leave that member out") {
		t.Error(got)
	}
	if got := nextIn(t, onClaims, seen); !strings.Contains(got, "demo-karmada-etcd-1 is no longer needed") {
		t.Error(got)
	}
}

func TestPeersSkipTheAddressCheckOnce(t *testing.T) {
	const flag = "peer-skip-client-san-verification"
	for local, want := range map[string]string{
		``:                     "--" + flag + "=true",
		`imageTag: 3.5.21-0`:   "--experimental-" + flag + "=true",
		`imageTag: latest`:     "",
		`plaintextPeers: true`: "",
		`extraArgs: {experimental-` + flag + `: "false"}`:                      "--experimental-" + flag + "=false",
		`env: [{name: ETCD_PEER_SKIP_CLIENT_SAN_VERIFICATION, value: "true"}]`: "",
	} {
		command := etcd.StatefulSet(accept(t, "local: {"+local+"}")).Spec.Template.Spec.Containers[0].Command
		got := slices.DeleteFunc(command, func(arg string) bool { return !strings.Contains(arg, flag) })
		if strings.Join(got, " ") != want {
			t.Errorf("{%s} gives %v", local, got)
		}
	}
}

func TestAWaitUnderAHoldSaysHowToCureAMember(t *testing.T) {
	for _, held := range []bool{false, true} {
		for _, quorum := range []bool{false, true} {
			seen := running(t, "replicas: 3, "+onClaims)
			seen.Pods[0].Status = waiting("CrashLoopBackOff")
			if held {
				seen.StatefulSets[0].Annotations = map[string]string{plane.EtcdHeldAnnotation: "3"}
			}
			if !quorum {
				seen.Members = nil
			}
			if got := nextIn(t, "replicas: 5, "+onClaims, seen); strings.Contains(got, "Cure a member") != held {
				t.Errorf("held: %v, with a quorum: %v, gives %s", held, quorum, got)
			}
		}
	}
}
