//go:build linux

package podrun

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	onClaim   = "volumes: [{name: v, persistentVolumeClaim: {claimName: shared}}]"
	withMount = "volumeMounts: [{name: v, mountPath: /v}]"
)

func job(name, specYAML string) *batchv1.Job {
	return &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: name}, Spec: *patch(&batchv1.JobSpec{}, specYAML)}
}

func liveObject[T Object](c *Cluster, name string) (found T) {
	for _, object := range c.Live(ns) {
		if typed, ok := object.(T); ok && object.GetName() == name {
			return typed
		}
	}
	return found
}

func TestInitContainersAndSidecars(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	dir := c.ClaimDir(ns, "shared")
	c.Apply(deployment("app", onClaim+`
initContainers:
- {name: sidecar, command: [greeter], restartPolicy: Always}
- {name: greeted, command: [task, get, "http://127.0.0.1:9090"]}
- {name: gate, command: [task, read, /v/open], `+withMount+`}`, ""))
	p := c.Pods(ns, "app")[0]
	expectStatus(p, "gate: ended with exit status 1")
	expectStatus(p, "main: not started")
	if err := os.WriteFile(filepath.Join(dir, "open"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	expect(readyPod(c, "app"), "get", "http://127.0.0.1:9090", "greeter")
	c.DeletePod(p)
}

func TestJobs(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	const gaveUp = batchv1.JobReasonBackoffLimitExceeded
	for name, test := range map[string]struct{ spec, policy, command, reason, logged string }{
		"succeeds": {policy: "Never", command: "task, hostname, x", logged: "succeeds-0"},
		"retries":  {spec: "backoffLimit: 1", policy: "Never", command: "task, read, /x", reason: gaveUp, logged: "no such"},
		"restarts": {spec: "backoffLimit: 2", policy: "OnFailure", command: "task, read, /x", reason: gaveUp, logged: "no such"},
		"hangs":    {spec: "activeDeadlineSeconds: 1", policy: "Never", command: "greeter", reason: "DeadlineExceeded"},
	} {
		c.Apply(job(name, test.spec+`
template:
  spec:
    restartPolicy: `+test.policy+`
    initContainers: [{name: sidecar, command: [inspector], restartPolicy: Always}]
    containers: [{name: main, command: [`+test.command+`]}]`))
		result := c.WaitJob(ns, name)
		if result.Succeeded != (test.reason == "") || result.Reason != test.reason || !strings.Contains(result.Logs, test.logged) {
			t.Errorf("%s: %+v", name, result)
		}
	}
	if status := liveObject[*batchv1.Job](c, "retries").Status; status.Failed != 2 || status.Conditions[1].Type != batchv1.JobFailed {
		t.Errorf("status = %+v", status)
	}
}

func TestClaimsAreSharedWipedAndDeleted(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "shared"}}
	cronJob := &batchv1.CronJob{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "writer"}}
	patch(&cronJob.Spec.JobTemplate.Spec.Template.Spec,
		"{restartPolicy: Never, "+onClaim+", containers: [{name: main, command: [task, write, /v/x], "+withMount+"}]}")
	reader := deployment("reader", onClaim, withMount)
	c.Apply(cronJob, reader)
	expectStatus(c.Pods(ns, "reader")[0], `claim "shared" not found`)
	c.Apply(claim)
	if result := c.RunCronJob(ns, "writer"); !result.Succeeded {
		t.Fatalf("%+v", result)
	}
	p := readyPod(c, "reader")
	expect(p, "read", "/v/x", "written")
	c.WipeClaim(ns, "shared")
	expectPart(p, "read", "/v/x", "no such file")

	c.Delete(claim)
	settle()
	expect(p, "write", "/v/x", "ok")
	c.Delete(reader)
	eventually(t, "the claim is gone", func() bool { return liveObject[*corev1.PersistentVolumeClaim](c, "shared") == nil })
	if left, err := os.ReadDir(c.ClaimDir(ns, "shared")); err != nil || len(left) > 0 {
		t.Errorf("a new claim holds %v, %v", left, err)
	}
}

func TestClaimsThatIgnoreFSGroup(t *testing.T) {
	t.Parallel()
	if !EnforcesOwnership() {
		t.Skip("needs root")
	}
	c := New(t, Config{ClaimsIgnoreFSGroup: true})
	if err := os.WriteFile(filepath.Join(c.ClaimDir(ns, "shared"), "old"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c.Apply(deployment("app", onClaim+"\nsecurityContext: {runAsUser: 65532, fsGroup: 65532}", withMount))
	p := readyPod(c, "app")
	expectPart(p, "read", "/v/old", "permission denied")
	expect(p, "write", "/v/new", "ok")
}

func TestVariablesFromObjects(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	settings := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "m"}, Data: map[string]string{"A": "map", "B": "map"}}
	c.Apply(settings, deployment("app", "serviceAccountName: robot", `
args: ["$(A) $(B) $(S_A) $(C) $(D) $(E) $(F)"]
resources: {limits: {memory: 1Gi}}
envFrom: [{configMapRef: {name: m}}, {secretRef: {name: s}, prefix: S_}, {secretRef: {name: absent, optional: true}}]
env:
- {name: B, value: own}
- {name: C, valueFrom: {configMapKeyRef: {name: m, key: B}}}
- {name: D, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
- {name: E, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
- {name: F, valueFrom: {fieldRef: {fieldPath: spec.serviceAccountName}}}`))
	expectStatus(c.Pods(ns, "app")[0], `Secret "s" not found`)
	c.Apply(secret("s", "{A: secret}"))
	expect(readyPod(c, "app"), "args", "", "/bin/inspector map own secret map 1024 app robot")
}

func TestStatusFollowsARollout(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	c.Apply(deployment("app", "", ""), statefulSet("db", 2, "", ""))
	c.WaitReady(ns, "app")
	c.WaitReady(ns, "db")
	stuck := deployment("app", "", gatedProbe)
	stuck.Spec.ProgressDeadlineSeconds = new(int32(1))
	c.Apply(stuck, statefulSet("db", 2, "", gatedProbe))
	eventually(t, "the Deployment has failed with its old pod serving", func() bool {
		s := liveObject[*appsv1.Deployment](c, "app").Status
		failed := s.Conditions[1].Reason == "ProgressDeadlineExceeded"
		return failed && s.ObservedGeneration == 2 && s.Replicas == 2 && s.UpdatedReplicas == 1 && s.AvailableReplicas == 1
	})
	eventually(t, "the StatefulSet waits for one member", func() bool {
		s := liveObject[*appsv1.StatefulSet](c, "db").Status
		return s.CurrentRevision != s.UpdateRevision && s.CurrentReplicas == 1 && s.UpdatedReplicas == 1 && s.ReadyReplicas == 1
	})
	c.Apply(statefulSet("db", 2, "", "args: [fixed]"))
	eventually(t, "the StatefulSet has rolled", func() bool {
		s := liveObject[*appsv1.StatefulSet](c, "db").Status
		return s.CurrentRevision == s.UpdateRevision && s.UpdatedReplicas == 2 && s.ReadyReplicas == 2
	})
}

func TestExecSeesTheContainersVolumesAndNames(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	c.Apply(deployment("app", "volumes: [{name: v, emptyDir: {medium: Memory}}]", "volumeMounts: [{name: v, mountPath: /etc}]"))
	p := readyPod(c, "app")
	expect(p, "write", "/etc/x", "ok")
	for file, want := range map[string]string{"/etc/x": "written", "/etc/hostname": p.Name} {
		if stdout, stderr, err := c.Exec(ns, p.Name, "task", "read", file); strings.TrimSpace(stdout) != want {
			t.Errorf("%s: %q, %q, %v", file, stdout, stderr, err)
		}
	}
	if _, stderr, err := c.Exec(ns, p.Name, "task", "read", "/absent"); err == nil || !strings.Contains(stderr, "no such file") {
		t.Errorf("a failing command gave %q, %v", stderr, err)
	}
}
