//go:build linux

package podrun

import (
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

func TestDeploymentUpdate(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	c.Apply(deployment("app", "", ""))
	old := readyPod(c, "app")
	c.Apply(deployment("app", "", ""), &policyv1.PodDisruptionBudget{})
	if readyPod(c, "app") != old {
		t.Fatal("an unchanged template replaced the pod")
	}

	c.Apply(deployment("app", "", gatedProbe))
	settle()
	if !old.Ready() {
		t.Error("the old pod went before the new one was ready")
	}
	replacement := c.Pods(ns, "app")[1]
	expect(replacement, "write", "/tmp/ready", "ok")
	if readyPod(c, "app") != replacement || replacement.IP == old.IP || replacement.UID == old.UID {
		t.Error("the pod was not replaced by a distinct one")
	}

	recreated := deployment("app", "", "")
	patch(&recreated.Spec, "{replicas: 2, strategy: {type: Recreate}}")
	c.Apply(recreated)
	if replacement.Ready() {
		t.Error("Recreate kept the old pod serving")
	}
	c.WaitReady(ns, "app")
	recreated.Spec.Replicas = new(int32(0))
	c.Apply(recreated)
	c.WaitReady(ns, "app")
}

func TestStatefulSetRollsFromTheHighestOrdinal(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	c.Apply(statefulSet("db", 3, "", ""))
	c.WaitReady(ns, "db")
	old := c.Pods(ns, "db")
	c.Apply(statefulSet("db", 3, "", gatedProbe))
	for ordinal := 2; ordinal >= 0; ordinal-- {
		eventually(t, "the next member is replaced", func() bool {
			pods := c.Pods(ns, "db")
			return len(pods) == 3 && pods[ordinal] != old[ordinal]
		})
		settle()
		if ready := c.Ready(ns, "db"); ready != 2 {
			t.Fatalf("%d members are ready while member %d starts, want 2", ready, ordinal)
		}
		expect(c.Pods(ns, "db")[ordinal], "write", "/tmp/ready", "ok")
	}
	c.WaitReady(ns, "db")
}

func TestStatefulSetOnDelete(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	apply := func(version string) {
		set := statefulSet("db", 2, "", "args: ["+version+"]")
		set.Spec.UpdateStrategy.Type = appsv1.OnDeleteStatefulSetStrategyType
		c.Apply(set)
	}
	apply("v1")
	c.WaitReady(ns, "db")
	old := c.Pods(ns, "db")
	apply("v2")
	settle()
	if !slices.Equal(c.Pods(ns, "db"), old) {
		t.Fatal("OnDelete replaced a pod")
	}
	c.DeletePod(old[0])
	expect(c.Pods(ns, "db")[0], "args", "", "/bin/inspector v2")
	expect(c.Pods(ns, "db")[1], "args", "", "/bin/inspector v1")
}

func TestStatefulSetStartsInOrder(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	set := statefulSet("db", 2, "", gatedProbe)
	set.Spec.PodManagementPolicy = ""
	c.Apply(set)
	settle()
	pods := c.Pods(ns, "db")
	if len(pods) != 1 {
		t.Fatalf("%d pods exist before the first is ready", len(pods))
	}
	expect(pods[0], "write", "/tmp/ready", "ok")
	eventually(t, "the second pod exists", func() bool { return len(c.Pods(ns, "db")) == 2 })
	set.Spec.Replicas = new(int32(1))
	c.Apply(set)
	c.WaitReady(ns, "db")
}

func TestStoppedPodStaysDownUntilDeleted(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	c.Apply(statefulSet("db", 1, "", ""))
	p := readyPod(c, "db")
	c.StopPod(p)
	settle()
	expectStatus(p, "signal: killed")
	if c.Ready(ns, "db") != 0 || c.Pods(ns, "db")[0] != p || p.Restarts() != 0 {
		t.Error("the stopped pod came back")
	}
	c.DeletePod(p)
	if next := readyPod(c, "db"); next.Name != p.Name || next.UID == p.UID || next.IP == p.IP {
		t.Errorf("replacement is %s (%s) at %s", next.Name, next.UID, next.IP)
	}
}

func TestApplyRefusesWhatItCannotRun(t *testing.T) {
	t.Parallel()
	mismatched := deployment("app", "", "")
	mismatched.Spec.Template.Labels = nil
	for part, objects := range map[string][]runtime.Object{
		"kind is not emulated":     {&corev1.Pod{}},
		"spec.hostNetwork=true":    {deployment("app", "hostNetwork: true", "")},
		"containers.restartPolicy": {deployment("app", "", "restartPolicy: Always")},
		"volumes.downwardAPI":      {deployment("app", "volumes: [{name: v, downwardAPI: {}}]", "")},
		"livenessProbe.exec":       {deployment("app", "", "livenessProbe: {exec: {command: [x]}}")},
		"fieldPath=spec.nodeName":  {deployment("app", "", "env: [{name: A, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]")},
		"capability SYS_ADMIN":     {deployment("app", "", "securityContext: {capabilities: {add: [SYS_ADMIN]}}")},
		`program "other"`:          {deployment("app", "", "command: [/bin/other]")},
		`no volume "v"`:            {deployment("app", "", "volumeMounts: [{name: v, mountPath: /v}]")},
		"selector does not match":  {mismatched},
		"ports.protocol=UDP":       {serviceFor("app", "ports: [{port: 53, protocol: UDP}]")},
		"clusterIP is immutable":   {serviceFor("app", ""), serviceFor("app", "clusterIP: None")},
		"are immutable":            {deployment("app", "", ""), statefulSet("app", 1, "", "")},
	} {
		expectFatal(t, Config{}, part, func(c *Cluster) { c.Apply(objects...) })
	}
}
