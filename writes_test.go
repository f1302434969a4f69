package karmadagen_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

var owner = &metav1.OwnerReference{APIVersion: "example.com/v1", Kind: "Tenant", Name: "demo", UID: "tenant"}

func writesOf(t *testing.T, spec string, o karmadagen.Options, by *metav1.OwnerReference) []karmadagen.Write {
	t.Helper()
	stages, prune, err := karmadagen.Writes(render(t, fixture.Spec(spec), o), o, by)
	if err != nil {
		t.Fatal(err)
	}
	return append(slices.Concat(stages...), prune...)
}

// sent lists the writes that reach a server.
func sent(writes []karmadagen.Write) (lines []string) {
	for _, write := range writes {
		if write.Action != karmadagen.ActionKeep {
			lines = append(lines, fmt.Sprint(write.Action, " ", write.Kind, " ", strings.TrimPrefix(write.Name, "demo-karmada-")))
		}
	}
	return lines
}

// installed gives the options of a render that sees what the writes of a first one have left.
func installed(t *testing.T, spec string, by *metav1.OwnerReference) karmadagen.Options {
	o := options()
	for _, write := range writesOf(t, spec, options(), by) {
		write.Object.SetUID(types.UID(write.String()))
		write.Object.SetResourceVersion("1")
		if write.Kind != "Secret" {
			o.Live = append(o.Live, write.Object)
			continue
		}
		var secret corev1.Secret
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(write.Object.Object, &secret); err != nil {
			t.Fatal(err)
		}
		o.Existing = append(o.Existing, secret)
	}
	return o
}

func liveObject(o karmadagen.Options, kindName string) *unstructured.Unstructured {
	kindName = strings.Replace(kindName, " ", " demo-karmada-", 1)
	i := slices.IndexFunc(o.Live, func(live karmadagen.Object) bool { return kindAndName(live) == kindName })
	return o.Live[i].(*unstructured.Unstructured)
}

func TestAFirstInstallTakesNothingOver(t *testing.T) {
	writes := writesOf(t, `networkPolicy: {}, components: {karmadaAPIServer: {externalURL: "https://a.test"},
		etcd: {local: {defragSchedule: "0 3 * * 0", podDisruptionBudgetConfig: {minAvailable: 1}}}}`, options(), owner)
	if first := sent(writes)[0]; first != "create Secret cert" || len(writes[0].Changes) == 0 {
		t.Errorf("the first write is %s, with %v", first, writes[0].Changes)
	}
	for _, write := range writes {
		isSecret, onHost := write.Kind == "Secret", write.Cluster == karmadagen.ClusterHost
		if owned := metav1.GetControllerOf(write.Object) != nil; owned != (onHost && !isSecret) || write.Force == onHost {
			t.Errorf("%s: owned: %t, forced: %t", write.Ref, owned, write.Force)
		}
		if (write.Action == karmadagen.ActionCreate) != isSecret || write.Object.Object["status"] != nil {
			t.Errorf("%s: %s, with the status %v", write.Ref, write.Action, write.Object.Object["status"])
		}
		if !isSecret && !slices.Contains(write.Cluster.Kinds(), write.Object.GroupVersionKind()) {
			t.Errorf("a controller that lists the kinds of the %s cluster would not see the %s", write.Cluster, write.Ref)
		}
	}
}

func TestOnlyWhatDiffersIsWritten(t *testing.T) {
	const search = `components: {karmadaSearch: {}}`
	for _, by := range []*metav1.OwnerReference{owner, nil} {
		for spec, want := range map[string][]string{
			search: nil,
			`components: {karmadaSearch: {replicas: 2}}`: {"apply Deployment search"},
		} {
			if got := sent(writesOf(t, spec, installed(t, search, by), by)); !slices.Equal(got, want) {
				t.Errorf("{%s} gives %q", spec, got)
			}
		}
		var deleted []string
		for _, write := range writesOf(t, ``, installed(t, search, by), by) {
			if write.Action == karmadagen.ActionDelete && string(write.Object.GetUID()) == write.String() {
				deleted = append(deleted, write.Kind)
			}
		}
		if want := []string{"APIService", "Service", "Deployment", "Secret", "Service"}; !slices.Equal(deleted, want) {
			t.Errorf("turning search off deletes %q", deleted)
		}
	}
}

func TestASecretIsUpdatedOnlyAsItWasRead(t *testing.T) {
	k, o := fixture.Spec(``), installed(t, ``, owner)
	o.Now, o.Existing[0].Labels["backup"], o.Existing[0].Annotations["note"] = o.Now.AddDate(1, 0, 0), "daily", "kept"
	before := o.Existing[0].DeepCopy()
	root := writesOf(t, ``, o, owner)[0]
	if object := root.Object; root.Action != karmadagen.ActionUpdate || object.GetResourceVersion() != "1" ||
		object.GetLabels()["backup"] != "daily" || object.GetAnnotations()["note"] != "kept" {
		t.Errorf("%s, with the metadata %v", root.Action, object.Object["metadata"])
	}
	if !reflect.DeepEqual(before, &o.Existing[0]) {
		t.Error("the caller's Secret has changed")
	}

	// A render that missed the live Secrets must not be written over them.
	if _, _, err := karmadagen.Writes(render(t, k, options()), o, owner); err == nil || !strings.Contains(err.Error(), "a new CA") {
		t.Errorf("the options of another render give %v", err)
	}
	amongLive := karmadagen.Options{Live: []karmadagen.Object{before}}
	if stages, _, _ := karmadagen.Writes(render(t, k, options()), amongLive, owner); stages[0][0].Action != karmadagen.ActionCreate {
		t.Errorf("a root Secret that the render did not see gives %s", stages[0][0].Action)
	}
	o.Existing[0].ResourceVersion = ""
	if _, _, err := karmadagen.Writes(render(t, k, o), o, owner); err == nil || !strings.Contains(err.Error(), "resourceVersion") {
		t.Errorf("no resource version gives %v", err)
	}
}

func TestWritesLeaveOtherPeoplesObjectsAlone(t *testing.T) {
	another := []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "other", UID: "other", Controller: new(true)}}
	for about, tc := range map[string]struct {
		owners  []metav1.OwnerReference
		manager string
		// An orphan of ours is taken back while it is wanted. But labels can be copied, so it is never deleted.
		taken bool
	}{
		"an orphan":          {manager: naming.DefaultManagedBy, taken: true},
		"another controller": {manager: naming.DefaultManagedBy, owners: another},
		"another manager":    {manager: "Helm"},
	} {
		const spec = `components: {karmadaDescheduler: {}}`
		o := installed(t, spec, owner)
		live := liveObject(o, "Deployment descheduler")
		live.SetOwnerReferences(tc.owners)
		live.SetLabels(map[string]string{naming.LabelManagedBy: tc.manager})

		stages, _, err := karmadagen.Writes(render(t, fixture.Spec(spec), o), o, owner)
		forced := slices.ContainsFunc(slices.Concat(stages...), func(write karmadagen.Write) bool {
			return write.Force && write.Object.GetUID() == live.GetUID()
		})
		if forced != tc.taken || errors.Is(err, pki.ErrNotOwned) == tc.taken {
			t.Errorf("%s: forced: %t, %v", about, forced, err)
		}
		if got := sent(writesOf(t, ``, o, owner)); slices.Contains(got, "delete Deployment descheduler") {
			t.Errorf("%s is deleted", about)
		}
		if got := differences(render(t, fixture.Spec(``), o), o.Live); slices.Contains(got, "delete Deployment descheduler") {
			t.Errorf("%s is listed for deletion", about)
		}
	}
}

func TestAnObjectThatLostItsLabelsIsHealedByItsOwner(t *testing.T) {
	o := installed(t, ``, owner)
	liveObject(o, "Service webhook").SetLabels(nil)
	if got := sent(writesOf(t, ``, o, owner)); !slices.Equal(got, []string{"apply Service webhook"}) {
		t.Errorf("the writes are %q", got)
	}
}

func TestWritesRefuseWhatTheyCannotDoSafely(t *testing.T) {
	if _, _, err := karmadagen.Writes(nil, options(), nil); err == nil {
		t.Error("nil is taken")
	}
}

func TestWritesOfObjectsThatTheCallerAdds(t *testing.T) {
	loosely := func(kind, name string, fields map[string]any) karmadagen.Object {
		fields["apiVersion"], fields["kind"], fields["metadata"] = "v1", kind, map[string]any{"namespace": fixture.Namespace, "name": name}
		return &unstructured.Unstructured{Object: fields}
	}
	o := options(fixture.Secret("theirs", nil))
	for _, tc := range []struct {
		object karmadagen.Object
		// want is part of "action, owners", or of the error.
		want     string
		unstaged bool
	}{
		{object: loosely("Secret", "new", map[string]any{}), want: "create, 0"},
		{object: loosely("Secret", "theirs", map[string]any{}), want: "will not be overwritten"},
		{object: loosely("Secret", "new", map[string]any{"data": "hunter2"}), want: "is malformed"},
		{object: loosely("LimitRange", "new", map[string]any{"count": 1}), want: "apply, 1"},
		{object: loosely("LimitRange", "new", map[string]any{"count": func() {}}), want: "is not JSON"},
		{object: loosely("LimitRange", "new", map[string]any{}), unstaged: true, want: "in no stage"},
		{object: &corev1.ServiceAccount{}, want: "no apiVersion"},
	} {
		m := render(t, fixture.Spec(``), o)
		m.Host = append(m.Host, tc.object)
		if !tc.unstaged {
			m.Stages[1].Objects = []karmadagen.Object{tc.object, m.Stages[1].Objects[0]}
		}
		stages, _, err := karmadagen.Writes(m, o, owner)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s, %d", stages[1][0].Action, len(stages[1][0].Object.GetOwnerReferences()))
		}
		if !strings.Contains(got, tc.want) {
			t.Errorf("want %q, got %q", tc.want, got)
		}
	}
}

func TestAChangeOfEtcdIsLeftToTheSteps(t *testing.T) {
	const grown = `components: {karmadaSearch: {}, etcd: {local: {replicas: 3, ` + onClaim + `}}}`
	o := installed(t, localEtcd(onClaim), owner)
	o.EtcdSteps, o.Old = true, fixture.Spec(grown)
	statefulSet := func(m *karmadagen.Manifests) (set *appsv1.StatefulSet) {
		for _, object := range slices.Concat(m.Host, m.Stages[0].Objects) {
			if found, ok := object.(*appsv1.StatefulSet); ok {
				set = found
			}
		}
		return set
	}
	if m := render(t, fixture.Spec(localEtcd(onClaim)), o); m.EtcdChanging {
		t.Error("an etcd that is as the spec says is changing")
	}
	if m := render(t, fixture.Spec(grown), o); !m.EtcdChanging || *statefulSet(m).Spec.Replicas != 1 {
		t.Errorf("changing: %t, with %d members", m.EtcdChanging, *statefulSet(m).Spec.Replicas)
	}
	for _, refused := range []string{localEtcd(onClaim + `, replicas: -1`), localEtcd(`replicas: 3`)} {
		if _, err := karmadagen.Render(fixture.Spec(refused), o); err == nil {
			t.Errorf("{%s} is accepted", refused)
		}
	}

	liveObject(o, "StatefulSet etcd").SetAnnotations(map[string]string{plane.EtcdHeldAnnotation: "1"})
	if m := render(t, fixture.Spec(grown), o); !m.EtcdChanging || statefulSet(m) != nil {
		t.Errorf("while the steps hold it: changing: %t, rendered: %t", m.EtcdChanging, statefulSet(m) != nil)
	}
	// Nor is it written for a caller who uses etcd.Running by hand.
	o.EtcdSteps, o.Old = false, nil
	if got := sent(writesOf(t, localEtcd(onClaim+`, priorityClassName: high`), o, owner)); len(got) > 0 {
		t.Errorf("while the steps hold it, the writes are %q", got)
	}
}

func TestWritesFollowAReplacedObject(t *testing.T) {
	for _, tc := range []struct {
		inHost, inStage int32
		want            string
	}{
		{inHost: 2, want: "2"}, {inStage: 3, want: "3"}, {inHost: 2, inStage: 2, want: "2"}, {inHost: 2, inStage: 3, want: "not the same"},
	} {
		m := render(t, fixture.Spec(``), options())
		server := m.Stages[1].Objects[0].(*appsv1.Deployment)
		replace := func(objects []karmadagen.Object, replicas int32) {
			if copied := server.DeepCopy(); replicas > 0 {
				copied.Spec.Replicas, objects[slices.Index(objects, karmadagen.Object(server))] = &replicas, copied
			}
		}
		replace(m.Host, tc.inHost)
		replace(m.Stages[1].Objects, tc.inStage)
		stages, _, err := karmadagen.Writes(m, options(), nil)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(dig(stages[1][0].Object.Object, "spec.replicas"))
		}
		if !strings.Contains(got, tc.want) {
			t.Errorf("%+v gives %s", tc, got)
		}
	}
}

func TestObjectsWithoutANamespaceAreThePlanes(t *testing.T) {
	o := installed(t, ``, owner)
	for i := range o.Existing {
		o.Existing[i].Namespace = ""
	}
	liveObject(o, "Deployment scheduler").SetNamespace("")
	if got := sent(writesOf(t, ``, o, owner)); len(got) > 0 {
		t.Errorf("the writes are %q", got)
	}
	o.Now = o.Now.AddDate(1, 0, 0)
	if root := writesOf(t, ``, o, owner)[0]; root.Action != karmadagen.ActionUpdate || root.Object.GetNamespace() != fixture.Namespace {
		t.Errorf("a renewal gives %s in %q", root.Action, root.Object.GetNamespace())
	}
}

func TestEveryWayInLeavesAForeignObjectAlone(t *testing.T) {
	const search = `components: {karmadaSearch: {}}`
	ourPods := naming.Selector(fixture.Spec(``), v1alpha1.ComponentSearch)
	for about, tc := range map[string]struct {
		labels, selector map[string]string
		foreign          bool
	}{
		"Helm's":               {labels: map[string]string{naming.LabelManagedBy: "Helm"}, foreign: true},
		"unlabelled":           {selector: ourPods, foreign: true},
		"another plane's":      {labels: map[string]string{record.LabelPlane: "other", record.LabelManager: "karmadagen"}, foreign: true},
		"Helm's, of our name":  {labels: map[string]string{naming.LabelManagedBy: "Helm", naming.LabelInstance: "demo"}, foreign: true},
		"format 1, relabelled": {labels: map[string]string{naming.LabelManagedBy: "Helm"}, selector: ourPods},
	} {
		theirs := &corev1.Service{Spec: corev1.ServiceSpec{Selector: tc.selector}}
		theirs.Namespace, theirs.Name, theirs.Labels = fixture.Namespace, "demo-karmada-search", tc.labels
		blind, seeing := options(), options()
		seeing.Live = []karmadagen.Object{theirs}
		m, err := karmadagen.Render(fixture.Spec(search), karmadagen.Options{OmitSecrets: true, Live: seeing.Live})
		if errors.Is(err, pki.ErrNotOwned) != tc.foreign || !tc.foreign && !strings.Contains(fmt.Sprint(m.Warnings), "Helm manages the live") {
			t.Errorf("%s: Render gives %v", about, err)
		}
		if _, _, err := karmadagen.Writes(render(t, fixture.Spec(search), blind), seeing, nil); !errors.Is(err, pki.ErrNotOwned) {
			t.Errorf("%s: Writes gives %v", about, err)
		}
		without := render(t, fixture.Spec(``), blind)
		_, prune, _ := karmadagen.Writes(without, seeing, nil)
		if lines := strings.Join(differences(without, seeing.Live), "\n"); strings.Contains(lines, "delete") || len(prune) > 0 {
			t.Errorf("%s is to be deleted", about)
		}
	}
}

func TestAnotherPlanesServerUnderOurNameIsNoOldRelease(t *testing.T) {
	first, second := fixture.Spec(``), fixture.Spec(``)
	first.Name, second.Name = "karmada", "karmada-aggregated"
	o := options()
	o.Live = withoutSecrets(render(t, first, o).Host)
	if _, err := karmadagen.Render(second, o); !errors.Is(err, pki.ErrNotOwned) {
		t.Errorf("got %v", err)
	}
}

func TestWritesAdoptByReplacing(t *testing.T) {
	o := installed(t, ``, owner)
	o.ManagedBy, o.Adopt = "successor", true
	service := fixture.Find[*unstructured.Unstructured](o.Live, "demo-karmada-etcd-client")
	service.SetFinalizers([]string{"example.com/clean-up"})
	writes := slices.DeleteFunc(writesOf(t, ``, o, nil), func(write karmadagen.Write) bool { return write.Name != service.GetName() })
	if want := []string{"update Service etcd-client", "apply Service etcd-client"}; !slices.Equal(sent(writes), want) {
		t.Fatalf("the writes are %q", sent(writes))
	}
	replaced := writes[0].Object
	if replaced.GetResourceVersion() != "1" || replaced.GetFinalizers() == nil || replaced.GetOwnerReferences() != nil {
		t.Errorf("the replacement has the metadata %v", replaced.Object["metadata"])
	}

	// After an interruption the Secrets are ours already.
	o.Existing, o.Adopt = fixture.Secrets(render(t, fixture.Spec(``), o).Host), false
	if _, _, err := karmadagen.Writes(render(t, fixture.Spec(``), o), o, nil); !errors.Is(err, pki.ErrNotOwned) ||
		!strings.Contains(err.Error(), "stop that program and adopt") {
		t.Errorf("without Adopt the error is %v", err)
	}
}
