package main

import (
	"strings"
	"testing"
)

func TestDiff(t *testing.T) {
	const running = `components: {karmadaSearch: {}, karmadaScheduler: {extraArgs: {kube-api-qps: "77"}}}`
	host, _ := tool(t, 0, named("demo", running), "render", "--init", "-f", "-", someTime)
	live := file(t, export(host))
	compare := func(spec string, more ...string) string {
		lines, _ := tool(t, 0, named("demo", spec), append([]string{"diff", "-f", "-", "--existing", live, someTime}, more...)...)
		if anyKey.MatchString(lines) {
			t.Errorf("a key shows in:\n%s", lines)
		}
		return lines
	}
	if lines := compare(running) + compare(running, "--no-secrets"); lines != "" {
		t.Errorf("an unchanged plane differs:\n%s", lines)
	}

	const changed = `components: {karmadaAPIServer: {certSANs: [karmada.example.com]}, karmadaDescheduler: {}}`
	lines := compare(changed)
	contains(t, lines,
		"tenant-a/demo: issue demo-karmada-cert/apiserver.crt: names changed\n",
		"its pods roll: demo-karmada-cert/apiserver.crt: names changed\n",
		"tenant-a/demo: create Deployment tenant-a/demo-karmada-descheduler\n",
		"[--kube-api-qps]",
		"tenant-a/demo: delete Deployment tenant-a/demo-karmada-search\n",
		"tenant-a/demo: delete Secret tenant-a/demo-karmada-search-config\n")
	if strings.Contains(lines, "APIService") || strings.Contains(compare(changed, "--only-secrets"), "Deployment") {
		t.Error("objects that the flags leave out are listed")
	}

	inside, _ := tool(t, 0, named("demo", running), "render", "--target=karmada", "-f", "-", "--existing", live, someTime)
	insideFlags := []string{"--target=karmada", "--existing", file(t, export(inside))}
	if lines := compare(running, insideFlags...); lines != "" {
		t.Errorf("an unchanged Karmada differs:\n%s", lines)
	}
	contains(t, compare(changed, insideFlags...), "delete APIService v1alpha1.search.karmada.io")
}

func TestDiffIsRefusedWhenARenderWouldBe(t *testing.T) {
	_, stderr := tool(t, 1, emptyList, "diff", "-f", localSpec, "--existing", "-")
	contains(t, stderr, "--init")
	lines, _ := tool(t, 0, emptyList, "diff", "--init", "-f", localSpec, "--existing", "-")
	contains(t, lines, "a new root CA", "create StatefulSet tenant-a/demo-karmada-etcd")
}

func TestAConfigMapThatAPodReadsRollsIt(t *testing.T) {
	spec := file(t, named("demo", `components: {karmadaScheduler: {envFrom: [{configMapRef: {name: tuning}}]}}`))
	tuning := func(value string) string {
		return file(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: tuning, namespace: tenant-a}, data: {GOGC: '"+value+"'}}")
	}
	host, _ := tool(t, 0, "", "render", "--init", "-f", spec, "--existing", tuning("100"))
	lines, _ := tool(t, 0, host, "diff", "-f", spec, "--existing", "-", tuning("50"))
	contains(t, lines, "update Deployment tenant-a/demo-karmada-scheduler", "its pods roll")
}
