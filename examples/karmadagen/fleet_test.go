package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/internal/fixture"
)

func TestKeepGoingDoesTheGoodPlanes(t *testing.T) {
	under := func(prefix string) string {
		return `components: {etcd: {external: {endpoints: ["http://etcd.shared:2379"], prefix: ` + prefix + `}}}`
	}
	specs := tree(t, map[string]string{
		"several.yaml": strings.Join([]string{
			named("unknown", "typo: 1"), named("good", ""), named("invalid", "components: {karmadaWebhook: {replicas: -1}}"),
			named("inner1", under("/a/x")), named("inner2", under("/a/y")), named("outer", under("/a")),
			named("owner", ""), named("user", `customCertificate: {apiServerCACert: {name: owner-karmada-cert, namespace: tenant-a}}`),
		}, "\n---\n"),
		"unreadable.yaml": "{",
	})
	empty := file(t, "{apiVersion: v1, kind: List, items: []}")
	planesIn := func(text string) (names []string) {
		for _, match := range regexp.MustCompile(`([a-z0-9]+)-karmada-apiserver`).FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
		return slices.Compact(slices.Sorted(slices.Values(names)))
	}
	out := t.TempDir()
	for _, command := range [][]string{{"render"}, {"render", "-ojson"}, {"diff", "--existing", empty}, {"render", "--out-dir", out}} {
		args := append(command, "--no-secrets", "-f", specs)
		tool(t, 1, "", args...)
		if written := snapshot(t, out); len(written) > 1 {
			t.Errorf("%v wrote without --keep-going", args)
		}
		stdout, stderr := tool(t, 1, "", append(args, "--keep-going")...)
		contains(t, stderr, "tenant-a/inner2: is left out, since it conflicts with tenant-a/outer", "unreadable.yaml")
		if done := planesIn(stdout + fmt.Sprint(snapshot(t, out))); !slices.Equal(done, []string{"good"}) {
			t.Errorf("%v did %v", args, done)
		}
	}
	if stdout, _ := tool(t, 1, "", "render", "--keep-going", "--no-secrets", "-f", specs, "--existing", file(t, "")); stdout != "" {
		t.Error("an export that cannot be read stops nothing")
	}
}

func TestKeepGoingLeavesOutWhatOldCannotVouchFor(t *testing.T) {
	old := tree(t, map[string]string{"a.yaml": named("a", ""), "b.yaml": "{"})
	stdout, stderr := tool(t, 1, named("a", "")+"\n---\n"+named("b", ""), "render", "--keep-going", "--no-secrets", "-f", "-", "--old", old)
	contains(t, stderr, "tenant-a/b: --old: a part that could not be read")
	if !strings.Contains(stdout, "a-karmada-etcd") || strings.Contains(stdout, "b-karmada-etcd") {
		t.Error("the output is not that of the first plane alone")
	}
}

func TestImagesAreListedOnce(t *testing.T) {
	uploads := named("b", `privateRegistry: {registry: mirror.example.com}, components: {etcd: {local: {
		backups: [{name: daily, schedule: "@daily", claimName: snapshots, uploader: {image: "example.com/upload:v1"}}]}}}`)
	stdout, _ := tool(t, 0, named("a", "")+"\n---\n"+named("c", "")+"\n---\n"+uploads, "images", "-f", "-")
	contains(t, stdout, "registry.k8s.io/etcd:", "mirror.example.com/etcd:", "docker.io/karmada/karmada-webhook:", "example.com/upload:v1\n")
	if lines := strings.Fields(stdout); len(lines) != 2*len(fixture.Spec("").Enabled())+1 || !slices.IsSorted(lines) {
		t.Errorf("the images are:\n%s", stdout)
	}
}

func TestSecretsCarryTheVersionsThatWereRead(t *testing.T) {
	versions := func(existing string) (output string, found []string) {
		output, _ = tool(t, 0, existing, "render", "--init", "-f", localSpec, "--existing", "-")
		return output, slices.Compact(regexp.MustCompile(`resourceVersion: .*`).FindAllString(output, -1))
	}
	first, got := versions("{apiVersion: v1, kind: List, items: []}")
	if !slices.Equal(got, []string{`resourceVersion: "1"`}) {
		t.Errorf("new Secrets have %q", got)
	}
	if _, got = versions(strings.ReplaceAll(first, `resourceVersion: "1"`, "resourceVersion: \"7\"\n  uid: u")); len(got) != 1 ||
		got[0] != `resourceVersion: "7"` {
		t.Errorf("exported Secrets have %q", got)
	}
	if _, got = versions(first); got != nil {
		t.Errorf("Secrets from a file have %q", got)
	}
}
