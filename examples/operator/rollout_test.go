package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
)

// fakeKarmada stands in for a control plane's API server, in which all that is applied becomes ready at once.
type fakeKarmada struct {
	client.Client
	objects map[string]*unstructured.Unstructured
}

func (c fakeKarmada) Get(_ context.Context, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	stored := c.objects[kindOf(object).Kind+" "+key.String()]
	if stored == nil {
		return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
	}
	stored.DeepCopyInto(object.(*unstructured.Unstructured))
	return nil
}

func (c fakeKarmada) List(_ context.Context, list client.ObjectList, options ...client.ListOption) error {
	found, selector := list.(*unstructured.UnstructuredList), (&client.ListOptions{}).ApplyOptions(options).LabelSelector
	for _, object := range c.objects {
		if object.GetKind() == found.GetKind() && (selector == nil || selector.Matches(labels.Set(object.GetLabels()))) {
			found.Items = append(found.Items, *object.DeepCopy())
		}
	}
	return nil
}

func (c fakeKarmada) Apply(_ context.Context, applied runtime.ApplyConfiguration, _ ...client.ApplyOption) error {
	object := &unstructured.Unstructured{Object: applied.(runtime.Unstructured).UnstructuredContent()}
	object.Object["status"] = map[string]any{"conditions": []any{
		map[string]any{"type": "Established", "status": "True"}, map[string]any{"type": "Available", "status": "True"},
	}}
	c.objects[object.GetKind()+" "+client.ObjectKeyFromObject(object).String()] = object
	return nil
}

func (c fakeKarmada) Delete(_ context.Context, object client.Object, _ ...client.DeleteOption) error {
	delete(c.objects, kindOf(object).Kind+" "+client.ObjectKeyFromObject(object).String())
	return nil
}

func TestStagesWaitForEachOther(t *testing.T) {
	f := newFixture(t)
	for _, step := range []struct{ reason, waitsFor, absent string }{
		{reason: "WaitingForAPIServer", waitsFor: "StatefulSet demo-karmada-etcd", absent: "apiserver"},
		{reason: "WaitingForAPIServer", waitsFor: "Deployment demo-karmada-apiserver", absent: "webhook"},
		{reason: "WaitingForWorkloads", waitsFor: "Deployment demo-karmada-webhook", absent: "scheduler"},
		{reason: "WaitingForWorkloads", waitsFor: "Deployment demo-karmada-scheduler", absent: "search"},
	} {
		f.reconcile()
		f.wantCondition("Applied", "True", "Applied", "")
		f.wantCondition("Registered", "False", step.reason, step.waitsFor)
		f.wantCondition("Ready", "False", step.reason, step.waitsFor)
		f.equal("absence of "+step.absent, f.get(deploymentKind, "demo-karmada-"+step.absent) == nil, true)
		f.makeAvailable()
	}
	f.reconcile()
	f.wantCondition("Registered", "True", "Registered", "")
	f.wantCondition("Ready", "True", "Ready", "")
	f.wantEvent("Normal Ready", "")
}

func TestAFailedRolloutIsNotReady(t *testing.T) {
	const name = "demo-karmada-scheduler"
	f := newFixture(t)
	f.settle()
	f.change(`{components: {karmadaScheduler: {imageRepository: registry.example.com/absent}}}`)
	f.reconcile()
	// The old pod still serves.
	stuck := f.get(deploymentKind, name)
	stuck.Object["status"] = map[string]any{
		"observedGeneration": stuck.GetGeneration(), "replicas": 2, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1,
		"conditions": []any{map[string]any{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}},
	}
	f.must(cluster.Status().Update(t.Context(), stuck))
	f.reconcile()
	f.wantCondition("Ready", "False", "WaitingForWorkloads", name+": its rollout has failed")
}

func TestRegistrations(t *testing.T) {
	f := newFixture(t, searchOn, `{components: {karmadaDescheduler: {}, karmadaAPIServer: {externalURL: "https://karmada.example.com"}}}`)
	f.settle()
	registered := func(part string) (names []string) {
		for name := range f.karmada.objects {
			if strings.Contains(name, part) {
				names = append(names, name)
			}
		}
		return slices.Sorted(slices.Values(names))
	}
	f.equal("search's registrations", registered("search"),
		[]string{"APIService /v1alpha1.search.karmada.io", "Service karmada-system/demo-karmada-search"})
	f.equal("the descheduler has roles", len(registered("descheduler")) > 0, true)
	f.change(`{components: {karmadaSearch: null, karmadaDescheduler: null}}`)
	f.settle()
	f.equal("what is left", slices.Concat(registered("search"), registered("descheduler")), []string(nil))

	f.r.Connect = func(config *rest.Config, _ client.Options) (client.Client, error) {
		return nil, errors.New("no server at " + config.Host)
	}
	if _, err := f.try(); err == nil {
		t.Fatal("an unreachable API server is not retried")
	}
	f.wantCondition("Applied", "True", "Applied", "")
	f.wantCondition("Registered", "False", "RegistrationFailed", "https://demo-karmada-apiserver."+f.namespace+".svc.cluster.local:5443")
	f.wantEvent("Warning RegistrationFailed", "no server")
}

func TestALostKubeconfigDoesNotStallNarrowing(t *testing.T) {
	f := newFixture(t, `{leastPrivilege: false}`)
	f.settle()
	f.remove(secretKind, adminSecret)
	f.change(`{leastPrivilege: true}`)
	_, _ = f.try() // It has no login until this has written one.
	f.settle()
	f.wantSteady()
}

func TestCRDsAreReadBackLikeOurOtherObjects(t *testing.T) {
	f := newFixture(t)
	crds, err := readCRDs(release)
	f.must(err)
	f.r.CRDs = map[string][]*unstructured.Unstructured{"": crds}
	f.settle()
	const name = "CustomResourceDefinition /widgets.example.com"
	applied := f.karmada.objects[name]
	f.reconcile()
	f.equal("a CRD that is applied once", applied != nil && f.karmada.objects[name] == applied, true)
}

func TestReadyGivesTheFirstCause(t *testing.T) {
	f := newFixture(t)
	f.r.Diagnose = karmadagen.Diagnose
	f.reconcile()
	f.reconcile()
	f.wantCondition("Ready", "False", "WaitingForAPIServer", "etcd has no quorum")

	template, _, _ := unstructured.NestedMap(f.get(statefulSetKind, "demo-karmada-etcd").Object, "spec", "template")
	pod := f.named(corev1.SchemeGroupVersion.WithKind("Pod"), "demo-karmada-etcd-0")
	pod.SetLabels((&unstructured.Unstructured{Object: template}).GetLabels())
	pod.Object["spec"] = map[string]any{"containers": []any{map[string]any{"name": "etcd", "image": "absent"}}}
	f.must(cluster.Create(t.Context(), pod))
	pod.Object["status"] = map[string]any{"containerStatuses": []any{map[string]any{
		"name": "etcd", "image": "absent", "state": map[string]any{"waiting": map[string]any{"reason": "ImagePullBackOff"}},
	}}}
	f.must(cluster.Status().Update(t.Context(), pod))
	if retry := f.reconcile().RequeueAfter; retry > retryRefused {
		t.Errorf("a fault is looked at again after %v", retry)
	}
	f.wantCondition("Ready", "False", "ImagePull", "the pod demo-karmada-etcd-0 cannot pull the image absent")
	f.wantCondition("Registered", "False", "WaitingForAPIServer", "StatefulSet demo-karmada-etcd")
}
