// These tests pin whose a live object is, whether it may be deleted, and where a snapshot puts it.

package live_test

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/live"
)

const search = "demo-karmada-search"

var demo = live.Plane{Namespace: fixture.Namespace, Name: "demo", Manager: "mine"}

// object has no namespace. Its metadata and other fields are flow YAML.
func object(kind, metadata, fields string) *unstructured.Unstructured {
	text := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {%s}, %s}", live.NewRef(kind, "", "").APIVersion, kind, metadata, fields)
	u := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), u); err != nil {
		panic(err)
	}
	return u
}

func marks(plane, manager string) string {
	return "karmadagen/plane: " + plane + ", karmadagen/managed-by: " + manager
}

func usual(plane, manager string) string {
	return "app.kubernetes.io/instance: '" + plane + "', app.kubernetes.io/managed-by: '" + manager + "'"
}

func TestWhoseAnObjectIsAndWhetherItMayBeDeleted(t *testing.T) {
	const ourPods, searchPods = "app.kubernetes.io/instance: demo", "app.kubernetes.io/name: karmada-search"
	for name, tc := range map[string]struct {
		kind, labels, selects string
		owner                 live.Owner
		mayDelete             bool
	}{
		"our marks":                         {"Deployment", marks("demo", "mine"), "", live.Ours, true},
		"our marks beside rewritten labels": {"Deployment", marks("demo", "mine") + "," + usual("app", "Helm"), "", live.Ours, true},
		"another manager's marks":           {"NetworkPolicy", marks("demo", "theirs"), "", live.OtherManager, false},
		"another plane's marks":             {"Deployment", marks("other", "mine") + "," + usual("demo", "mine"), "", live.Foreign, false},
		"the usual labels alone":            {"Deployment", usual("demo", "mine"), "", live.Ours, true},
		"a rewritten instance label":        {"Deployment", usual("app", "mine"), ourPods, live.Ours, true},
		"only its name and its pods' name":  {"Deployment", usual("app", "mine"), searchPods, live.Ours, true},
		"a rewritten manager":               {"Deployment", usual("demo", "Helm"), searchPods, live.OtherManager, false},
		"an early operator's":               {"Service", usual("", "karmada-operator"), "", live.OtherManager, false},
		"the operator's for another plane":  {"Service", usual("other", "karmada-operator"), "", live.Foreign, false},
		"someone's policy for our pods":     {"NetworkPolicy", usual("demo", "Helm"), "", live.Foreign, false},
		"someone's budget for our pods":     {"PodDisruptionBudget", "", ourPods, live.Foreign, false},
		"only our name":                     {"Deployment", "", "", live.Foreign, false},
	} {
		o := object(tc.kind, "name: "+search+", labels: {"+tc.labels+"}", "spec: {selector: {matchLabels: {"+tc.selects+"}}}")
		if owner, mayDelete := demo.Owner(o), demo.MayDelete(o); owner != tc.owner || mayDelete != tc.mayDelete {
			t.Errorf("%s: got %d and %t, want %d and %t", name, owner, mayDelete, tc.owner, tc.mayDelete)
		}
	}
}

func TestInsideKarmadaOnlyTheManagerCounts(t *testing.T) {
	for manager, want := range map[string]bool{"mine": true, "theirs": false, "": false} {
		if got := demo.MayDelete(object("APIService", "name: a, labels: {"+usual("", manager)+"}", "")); got != want {
			t.Errorf("%q: got %t, want %t", manager, got, want)
		}
	}
}

func TestWhichObjectsCountAsThePlanesWorkload(t *testing.T) {
	ours := "name: " + search + ", labels: {" + marks("demo", "mine") + "}"
	homeless := object("Deployment", ours, "")
	typed := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: search, Namespace: demo.Namespace, Labels: homeless.GetLabels()}}
	otherGroup := homeless.DeepCopy()
	otherGroup.SetAPIVersion("example.com/v1")
	for name, tc := range map[string]struct {
		objects []live.Object
		found   bool
		fault   string
	}{
		"no namespace":         {[]live.Object{homeless}, true, ""},
		"typed, with no kind":  {[]live.Object{typed}, true, ""},
		"another namespace":    {[]live.Object{object("Deployment", ours+", namespace: away", "")}, false, ""},
		"another group":        {[]live.Object{otherGroup}, false, ""},
		"someone else's":       {[]live.Object{object("Deployment", "name: "+search, "")}, false, ""},
		"two equal copies":     {[]live.Object{homeless, homeless.DeepCopy()}, true, ""},
		"copies that disagree": {[]live.Object{homeless, object("Deployment", ours, "spec: {replicas: 2}")}, false, "given twice"},
		"malformed":            {[]live.Object{object("Deployment", ours, "spec: {replicas: two}")}, false, "is malformed"},
		"after a nil pointer":  {[]live.Object{(*appsv1.Deployment)(nil), homeless}, false, "object 0 is nil"},
	} {
		s, err := live.New(demo, nil, tc.objects)
		if (err != nil) != (tc.fault != "") || !strings.Contains(fmt.Sprint(err), tc.fault) ||
			err == nil && (s.Workload(search) != nil) != tc.found {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOnlyAnObjectOnTheHostIsPutInThePlanesNamespace(t *testing.T) {
	service, role := object("Service", "name: a", ""), object("ClusterRole", "name: a", "")
	s := fixture.Must(live.New(demo, nil, []live.Object{service, role}))
	if s.Get(live.NewRef("Service", demo.Namespace, "a")) != service || service.GetNamespace() != "" {
		t.Error("the Service is not found in the plane's namespace as it was given")
	}
	if s.Get(live.NewRef("ClusterRole", "", "a")) != role || s.Get(live.NewRef("ClusterRole", demo.Namespace, "a")) != nil {
		t.Error("the ClusterRole has been given a namespace")
	}
}
