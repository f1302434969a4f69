//go:build linux

package podrun

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestSecretAndConfigMapVolumes(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	configMap := patch(&corev1.ConfigMap{}, `{metadata: {namespace: test, name: m}, data: {c: three}}`)
	c.Apply(secret("s", "{a: one, b: two}"), configMap, deployment("app", `
		volumes:
		- {name: all, secret: {secretName: s}}
		- {name: some, secret: {secretName: s, defaultMode: 0440, items: [{key: a, path: dir/x}, {key: a, path: z, mode: 0400}]}}
		- {name: absent, secret: {secretName: absent, optional: true}}
		- {name: map, configMap: {name: m}}
		- {name: both, projected: {sources: [{secret: {name: s}}, {configMap: {name: m}}]}}`, `
		volumeMounts:
		- {name: some, mountPath: /pki/inner, readOnly: true}
		- {name: all, mountPath: /pki, readOnly: true}
		- {name: all, mountPath: /etc/single, subPath: a}
		- {name: absent, mountPath: /absent}
		- {name: map, mountPath: /map}
		- {name: both, mountPath: /both}`))
	p := readyPod(c, "app")
	for path, want := range map[string]string{
		"/pki/a": "one", "/pki/..data/b": "two", "/pki/inner/dir/x": "one", "/etc/single": "one",
		"/map/c": "three", "/both/a": "one", "/both/c": "three",
	} {
		expect(p, "read", path, want)
	}
	expectPart(p, "read", "/pki/inner/b", "no such file")
	expect(p, "mode", "/pki/a", "-rw-r--r--")
	expect(p, "mode", "/pki/inner/dir/x", "-r--r-----")
	expect(p, "mode", "/pki/inner/z", "-r--------")
	expectPart(p, "write", "/map/new", "read-only file system")

	c.Apply(secret("s", "{a: changed, d: added}"))
	for path, want := range map[string]string{
		"/pki/a": "changed", "/pki/d": "added", "/pki/inner/dir/x": "changed", "/both/a": "changed",
		"/etc/single": "one", // A subPath never sees updates.
	} {
		expect(p, "read", path, want)
	}
	expectPart(p, "read", "/pki/b", "no such file")
	if readyPod(c, "app") != p || p.Restarts() != 0 {
		t.Error("changing a Secret disturbed the pod")
	}
}

func TestPodWaitsForItsSecret(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	elsewhere := secret("s", "{a: one}")
	elsewhere.Namespace = "other"
	c.Apply(elsewhere, deployment("app", `volumes: [{name: v, secret: {secretName: s, items: [{key: a, path: a}]}}]`, ""))
	p := c.Pods(ns, "app")[0]
	expectStatus(p, `Secret "s" not found`)
	c.Apply(secret("s", "{b: two}"))
	expectStatus(p, `Secret "s" has no key "a"`)
	c.Apply(secret("s", "{a: one}"))
	c.WaitReady(ns, "app")
}

func TestOwnership(t *testing.T) {
	t.Parallel()
	if !EnforcesOwnership() {
		t.Skip("needs root")
	}
	c := New(t, Config{})
	start := func(name, securityContext string) *Pod {
		set := statefulSet(name, 1, `
		securityContext: `+securityContext+`
		volumes:
		- {name: key, secret: {secretName: s, defaultMode: 0400}}
		- {name: empty, emptyDir: {}}
		- {name: host, hostPath: {path: /var/data, type: DirectoryOrCreate}}`, `
		volumeMounts:
		- {name: key, mountPath: /key}
		- {name: empty, mountPath: /empty}
		- {name: host, mountPath: /host}
		- {name: claim, mountPath: /claim}`)
		patch(&set.Spec, "volumeClaimTemplates: [{metadata: {name: claim}}]")
		c.Apply(secret("s", "{a: one}"), set)
		return readyPod(c, name)
	}

	p := start("without", "{runAsUser: 65532}")
	expectPart(p, "read", "/key/a", "permission denied")
	expectPart(p, "write", "/claim/x", "permission denied")
	expect(p, "write", "/empty/x", "ok")

	p = start("with", "{runAsUser: 65532, fsGroup: 2000}")
	expect(p, "read", "/key/a", "one")
	expect(p, "mode", "/key/a", "-r--r-----")
	expect(p, "write", "/claim/x", "ok")
	expect(p, "mode", "/claim", "dgrwxrwxr-x")
	expectPart(p, "write", "/host/x", "permission denied")
}

func TestVolumeLifetimes(t *testing.T) {
	t.Parallel()
	c := New(t, Config{})
	set := statefulSet("app", 2, `volumes: [{name: empty, emptyDir: {}}, {name: host, hostPath: {path: /var/data}}]`, `
		volumeMounts:
		- {name: empty, mountPath: /empty}
		- {name: empty, mountPath: /view, readOnly: true}
		- {name: host, mountPath: /host}
		- {name: claim, mountPath: /claim, subPath: data}`)
	patch(&set.Spec, "volumeClaimTemplates: [{metadata: {name: claim}}]")
	c.Apply(set)
	p := readyPod(c, "app")
	for _, path := range []string{"/tmp/x", "/empty/x", "/host/x", "/claim/x"} {
		expect(p, "write", path, "ok")
	}
	expectPart(p, "write", "/view/x", "read-only file system")
	expectPart(c.Pods(ns, "app")[1], "read", "/claim/x", "no such file")

	expect(p, "exit", "", "ok")
	eventually(t, "the container restarts", func() bool { return p.Restarts() == 1 })
	expectPart(p, "read", "/tmp/x", "no such file")
	expect(p, "read", "/empty/x", "written")

	c.DeletePod(p)
	p = readyPod(c, "app")
	expectPart(p, "read", "/empty/x", "no such file")
	expect(p, "read", "/claim/x", "written")
	expect(p, "read", "/host/x", "written")
}
