package main

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/internal/fixture"
)

type functionOutput struct {
	Kind    string
	Items   []map[string]any
	Results []struct {
		Message, Severity  string
		ResourceRef, Field map[string]string
	}
}

func callFunction(t *testing.T, code int, input string) (output functionOutput, text string) {
	t.Helper()
	text, _ = tool(t, code, input, "fn")
	if err := yaml.Unmarshal([]byte(text), &output); err != nil || output.Kind != "ResourceList" {
		t.Fatalf("%v:\n%s", err, text)
	}
	return output, text
}

func listOf(items ...string) string {
	list := "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n"
	for _, document := range items {
		list += "- " + strings.ReplaceAll(strings.TrimSpace(document), "\n", "\n  ") + "\n"
	}
	return list
}

func TestFnReplacesASpecWithItsObjects(t *testing.T) {
	const other = "kind: ConfigMap\nmetadata: {name: other}\ndata:\n  version: \"1.10\" # stays text\n"
	spec := named("demo", `components: {karmadaWebhook: {labels: {a: "on", b: "1e3"}}}`)
	var want functionOutput
	rendered, _ := tool(t, 0, spec, "render", "--no-secrets", "-ojson", "-f", "-")
	if err := yaml.Unmarshal([]byte(rendered), &want); err != nil {
		t.Fatal(err)
	}
	asConfig := listOf(other) + "functionConfig: " + string(fixture.Must(yaml.YAMLToJSON([]byte(spec))))
	for _, input := range []string{listOf(other, spec), asConfig} {
		got, text := callFunction(t, 0, input)
		if diff := cmp.Diff(want.Items, got.Items[1:]); diff != "" || anyKey.MatchString(text) {
			t.Errorf("the output holds a key, or differs from a render:\n%s", diff)
		}
		contains(t, text, `version: "1.10" # stays text`)
		if len(got.Results) == 0 || got.Results[0].Severity != "warning" || got.Results[0].ResourceRef["name"] != "demo" {
			t.Errorf("the warning about an emptyDir is not among %v", got.Results)
		}
	}
}

func TestFnKeepsALocalSpecAndRepeats(t *testing.T) {
	spec := strings.Replace(named("demo", ""), "name: demo", `name: demo, annotations: {`+localConfig+`: "true"}`, 1)
	first, text := callFunction(t, 0, listOf(spec))
	second, _ := callFunction(t, 0, text)
	if diff := cmp.Diff(first, second); diff != "" || first.Items[0]["kind"] != "Karmada" || len(first.Items) < 10 {
		t.Errorf("the spec is gone, or a second run differs:\n%s", diff)
	}
}

func TestFnComparesWithItsLastOutput(t *testing.T) {
	spec := named("demo", `components: {karmadaSearch: {}, etcd: {local: {replicas: 1}}}`)
	_, last := callFunction(t, 0, listOf(strings.Replace(spec, "name: demo", `name: demo, annotations: {`+localConfig+`: "true"}`, 1)))
	output, _ := callFunction(t, 0, strings.Replace(last, "karmadaSearch: {}, ", "", 1))
	if strings.Contains(fmt.Sprint(output.Items), "name:demo-karmada-search") || !strings.Contains(fmt.Sprint(output.Results), "so prune") {
		t.Errorf("search stays, or goes in silence: %v", output.Results)
	}
	grown := strings.Replace(last, "local: {replicas: 1}", "local: {replicas: 3}", 1)
	output, _ = callFunction(t, 1, grown)
	contains(t, fmt.Sprint(output.Results), "cannot change from 1")

	withDescheduler := strings.Replace(last, "karmadaSearch", "karmadaDescheduler", 1)
	inKarmada, _ := tool(t, 0, withDescheduler[:strings.Index(withDescheduler, "  - apiVersion: v1\n")], "fn", "--target", "karmada")
	again, _ := tool(t, 0, strings.Replace(inKarmada, "karmadaDescheduler: {}, ", "", 1), "fn", "--target", "karmada")
	if items, _, _ := strings.Cut(again, "results:"); !strings.Contains(inKarmada, "descheduler") || strings.Contains(items, "descheduler") {
		t.Error("the descheduler's roles stay")
	}

	// After a resize, what the cluster holds counts for more.
	resized, _ := tool(t, 0, strings.Replace(spec, "replicas: 1", "replicas: 3", 1), "render", "--no-secrets", "-f", "-")
	tool(t, 0, grown, "fn", "--existing", file(t, resized))
}

func TestFnReportsFaultsAsResults(t *testing.T) {
	got, _ := callFunction(t, 1, listOf(named("demo", "components: {karmadaWebhook: {replicas: -1}}")))
	last := got.Results[len(got.Results)-1]
	if len(got.Items) > 0 || last.Severity != "error" || last.Field["path"] != "spec.components.karmadaWebhook.replicas" {
		t.Errorf("got %+v", got)
	}
	key := base64.StdEncoding.EncodeToString(fixture.CA("ca", nil).KeyPEM())
	for says, input := range map[string]string{
		"did you mean":       listOf(named("demo", "component: {etcd: {external: {keyData: "+key+"}}}")),
		"metadata.namespace": listOf(strings.Replace(named("demo", ""), "namespace: tenant-a", "", 1)),
		"has another of that name": listOf(named("demo", ""),
			"{apiVersion: v1, kind: Service, metadata: {name: demo-karmada-etcd, namespace: tenant-a}}"),
	} {
		_, text := callFunction(t, 1, input)
		contains(t, strings.Join(strings.Fields(text), " "), says)
		if anyKey.MatchString(text) {
			t.Errorf("%s: the output holds a key", says)
		}
	}
	_, stderr := tool(t, 1, named("demo", ""), "fn")
	contains(t, stderr, "is not one ResourceList")
}
