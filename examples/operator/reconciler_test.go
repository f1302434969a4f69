package main

import (
	"context"
	"strings"
	"testing"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ about, spec, reason, text string }{
		{about: "malformed", spec: `{components: {karmadaScheduler: {replicas: many}}}`, reason: "InvalidSpec", text: "Scheduler.replicas"},
		{about: "invalid", spec: `{components: {karmadaScheduler: {replicas: -1}}}`, reason: "InvalidSpec", text: "Scheduler.replicas"},
		{about: "near miss", spec: `{components: {karmadaScheduler: {replica: 2}}}`, reason: "InvalidSpec", text: "did you mean replicas"},
		{about: "remote", spec: `{hostCluster: {secretRef: {name: remote}}}`, reason: "RemoteHostCluster", text: "not supported"},
		{about: "absent CA", spec: `{customCertificate: {apiServerCACert: {name: absent}}}`, reason: "WaitingForSecret", text: "CACert"},
	} {
		t.Run(c.about+" from the start", func(t *testing.T) {
			newFixture(t, c.spec).wantRefused(c.reason, c.text)
		})
		t.Run(c.about+" later", func(t *testing.T) {
			f := newFixture(t)
			f.reconcile()
			f.change(c.spec)
			f.wantRefused(c.reason, c.text)
		})
	}
}

func TestRefusedUpdate(t *testing.T) {
	f := newFixture(t, localEtcd)
	f.reconcile()
	f.change(anotherDisk)
	f.change(searchOn) // The harmless half of an update waits too.
	f.wantRefused("RefusedUpdate", "volumeData")

	f.change(`{components: {etcd: null}}`)
	f.change(localEtcd)
	f.settle()
	f.wantCondition("Applied", "True", "Applied", "")
	f.equal("search's presence", f.get(deploymentKind, "demo-karmada-search") != nil, true)

	f.patch(secretKind, recordSecret, `{stringData: {spec.json: damaged}}`)
	f.wantRefused("DamagedRecord", recordSecret)
}

func TestRecreatedResourceMeetsItsPast(t *testing.T) {
	f := newFixture(t, externalEtcd)
	f.settle()
	ca := f.secret(rootSecret).Data["ca.crt"]
	// What the garbage collector does for kubectl delete --cascade=orphan.
	owned, err := list(t.Context(), cluster, hostKinds, client.InNamespace(f.namespace))
	f.must(err)
	for _, object := range owned {
		f.patch(kindOf(object), object.GetName(), `{metadata: {ownerReferences: null}}`)
	}
	f.remove(karmadaKind, "demo")
	f.wantSteady()

	f.create(karmadaKind, "demo", `{spec: {}}`)
	f.wantRefused("RefusedUpdate", "between local and external")
	f.change(externalEtcd)
	f.reconcile()
	f.equal("control", metav1.IsControlledBy(f.get(deploymentKind, "demo-karmada-apiserver"), f.get(karmadaKind, "demo")), true)
	f.wantTrusted(ca)
}

func TestATypoDeploysNothingSoItsCorrectionIsAccepted(t *testing.T) {
	f := newFixture(t, strings.Replace(localEtcd, "volumeClaim", "volumeClaims", 1))
	f.wantRefused("InvalidSpec", "volumeClaims")
	f.change(`{components: null}`)
	f.change(localEtcd)
	f.settle()
}

func TestTheFirstTenantKeepsItsPrefix(t *testing.T) {
	const shared = `{components: {etcd: {external: {endpoints: ["https://shared.example.com:2379"], prefix: /tenants/a}}}}`
	second, first := newFixture(t, shared), newFixture(t, shared)
	first.reconcile()
	second.wantRefused("Conflict", "spec.components.etcd.external.prefix")
	first.change(searchOn)
	first.settle()

	// The data stays when the resource goes.
	first.remove(karmadaKind, "demo")
	second.wantSteady()
	second.change(`{components: {etcd: {external: {prefix: /tenants/b}}}}`)
	second.settle()
}

func TestAnEtcdOnAnEmptyDirIsNotResized(t *testing.T) {
	f := newFixture(t)
	f.settle()
	before := f.get(statefulSetKind, "demo-karmada-etcd")
	f.change(threeMembers)
	f.reconcile()
	f.wantCondition("Ready", "False", "EtcdNeedsAPerson", "emptyDir")
	f.equal("etcd", f.get(statefulSetKind, "demo-karmada-etcd"), before)
}

func TestWarnings(t *testing.T) {
	f := newFixture(t, localEtcd, `{fromTheFuture: true}`)
	f.reconcile()
	f.wantCondition("Applied", "True", "Applied", "")
	f.wantCondition("Warnings", "True", "Warnings", "spec.fromTheFuture")
	f.wantCondition("Warnings", "True", "Warnings", "CRDs:")
	f.wantEvent("Warning Warnings", "spec.fromTheFuture")
	f.wantSteady()

	f.change(`{components: {karmadaAPIServer: {serviceSubnet: 10.200.0.0/16}}}`)
	f.reconcile()
	f.wantEvent("Warning Warnings", "serviceSubnet")
	f.settle()
	f.wantSteady()
}

func TestSuspendedOrDeletedIsLeftAlone(t *testing.T) {
	f := newFixture(t, `{suspend: true}`)
	f.wantSteady()
	f.change(`{suspend: false}`)
	f.settle()
	f.remove(deploymentKind, "demo-karmada-scheduler")

	f.change(`{suspend: true}`)
	f.wantSteady()

	f.patch(karmadaKind, "demo", `{metadata: {finalizers: [example.com/hold]}, spec: {suspend: false}}`)
	f.remove(karmadaKind, "demo")
	f.wantSteady()
	f.equal("result", f.reconcile(), ctrl.Result{})
}

func TestTruncateKeepsWholeCharacters(t *testing.T) {
	for limit := 10; limit < 13; limit++ {
		if got := truncate(strings.Repeat("語", 10), limit); len(got) > limit || !utf8.ValidString(got) || !strings.HasSuffix(got, "...") {
			t.Errorf("with a limit of %d: %q", limit, got)
		}
	}
}

// TestTheManualsController runs the one in small_test.go.
func TestTheManualsController(t *testing.T) {
	f := newFixture(t, localEtcd, searchOn)
	small := controller{host: f.r.Client, connect: f.r.Connect}
	settle := func() {
		t.Helper()
		for range 10 {
			f.writes = nil
			result, err := small.Reconcile(t.Context(), ctrl.Request{NamespacedName: f.key("demo")})
			if f.must(err); result.RequeueAfter > day && f.writes == nil {
				return
			}
			f.makeAvailable()
		}
		t.Fatal("it does not come to rest")
	}
	for _, hasSearch := range []bool{true, false} {
		settle()
		f.equal("search's Deployment and APIService",
			[]bool{f.get(deploymentKind, "demo-karmada-search") != nil, f.karmada.objects["APIService /v1alpha1.search.karmada.io"] != nil},
			[]bool{hasSearch, hasSearch})
		f.change(searchOff)
	}

	// It must not reconcile here, where other tests have resources.
	ended, end := context.WithCancel(t.Context())
	end()
	f.must(runController(ended, hostConfig, strings.NewReader(widgetCRD)))
}
