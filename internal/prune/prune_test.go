// These tests pin what is listed for pruning, and above all what never is: data, and what is someone else's.

package prune_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/prune"
	"github.com/karmadagen/karmadagen/internal/record"
)

var (
	demo       = live.Plane{Namespace: fixture.Namespace, Name: "demo", Manager: "mine"}
	search     = onHost("Deployment", "search")
	apiService = live.NewRef("APIService", "", "v1alpha1.search.karmada.io")
)

func onHost(kind, suffix string) live.Ref {
	return live.NewRef(kind, fixture.Namespace, "demo-karmada-"+suffix)
}

// marked is a list of one object.
func marked(ref live.Ref, manager string) []live.Object {
	object := ref.Object()
	object.SetLabels(map[string]string{record.LabelPlane: "demo", record.LabelManager: manager})
	return []live.Object{object}
}

func find(spec string, running, rendered, earlier []live.Object) ([]live.Ref, []string) {
	p := &accepted.Spec{Plane: plane.New(fixture.Spec(spec)), Live: fixture.Must(live.New(demo, nil, running)), Previous: &record.Previous{}}
	return prune.Find(p, rendered, earlier)
}

func TestWhichLiveObjectsAreListed(t *testing.T) {
	const external = "components: {etcd: {external: {endpoints: ['https://etcd.example.test:2379']}}}"
	const referenced = "imagePullSecrets: [{name: demo-karmada-search-config}]"
	for name, tc := range map[string]struct {
		spec    string
		ref     live.Ref
		manager string
		listed  bool
	}{
		"a component that is off":          {"", search, "mine", true},
		"another manager's":                {"", search, "theirs", false},
		"its kubeconfig":                   {"", onHost("Secret", "search-config"), "mine", true},
		"a kubeconfig that is planned":     {"components: {karmadaSearch: {}}", onHost("Secret", "search-config"), "mine", false},
		"a Secret that the spec refers to": {referenced, onHost("Secret", "search-config"), "mine", false},
		"a former etcd":                    {external, onHost("StatefulSet", "etcd"), "mine", false},
		"a former etcd's Service":          {external, onHost("Service", "etcd"), "mine", false},
		"a former etcd's Secret":           {external, onHost("Secret", "etcd-cert"), "mine", false},
		"a dropped CronJob":                {"", onHost("CronJob", "etcd-defrag"), "mine", true},
		"a CronJob in another namespace":   {"", live.NewRef("CronJob", "away", "demo-karmada-etcd-defrag"), "mine", false},
		"a dropped estimator":              {"", onHost("Deployment", "estimator-one"), "mine", true},
		"a component's role":               {"", live.NewRef("ClusterRole", "", "karmadagen:karmada-descheduler"), "mine", true},
		"a role under another name":        {"", live.NewRef("ClusterRole", "", "karmada-descheduler"), "mine", false},
	} {
		refs, warnings := find(tc.spec, marked(tc.ref, tc.manager), nil, nil)
		if slices.Contains(refs, tc.ref) != tc.listed || (len(warnings) > 0) != tc.listed {
			t.Errorf("%s: listed: %t; the warnings are %q", name, slices.Contains(refs, tc.ref), warnings)
		}
	}
}

func TestAWarningNeedsASignThatTheObjectExists(t *testing.T) {
	ours := marked(search, "mine")
	for name, tc := range map[string]struct {
		running, rendered, earlier []live.Object
		listed, warned             bool
	}{
		"nothing is shown":                 {listed: true},
		"the old spec had it":              {earlier: ours, listed: true, warned: true},
		"it is still rendered":             {running: ours, rendered: ours, earlier: ours},
		"someone else has taken it, since": {running: marked(search, "theirs"), earlier: ours},
	} {
		refs, warnings := find("", tc.running, tc.rendered, tc.earlier)
		if slices.Contains(refs, search) != tc.listed || (len(warnings) > 0) != tc.warned {
			t.Errorf("%s: listed: %t; the warnings are %q", name, slices.Contains(refs, search), warnings)
		}
	}
}

func TestAnUnseenAPIServiceIsNamedAndGoesBeforeAnythingOnTheHost(t *testing.T) {
	refs, warnings := find("", marked(search, "mine"), nil, nil)
	at := slices.Index(refs, apiService)
	if at < 0 || slices.ContainsFunc(refs[:at], func(r live.Ref) bool { return r.Cluster == live.Host }) {
		t.Errorf("the order is %v", refs)
	}
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "spec.components.karmadaSearch: ") ||
		!strings.Contains(warnings[0], apiService.Name) {
		t.Errorf("the warnings are %q", warnings)
	}
}
