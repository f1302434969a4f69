package main

import (
	"strings"
	"testing"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
)

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ about, spec, reason, text string }{
		{"malformed", `{components: {karmadaScheduler: {replicas: many}}}`, "InvalidSpec", "karmadaScheduler.replicas"},
		{"invalid", `{components: {karmadaScheduler: {replicas: -1}}}`, "InvalidSpec", "karmadaScheduler.replicas"},
		{"remote", `{hostCluster: {secretRef: {name: remote}}}`, "RemoteHostCluster", "not supported"},
		{"absent CA", `{customCertificate: {apiServerCACert: {name: absent}}}`, "CannotRender", "apiServerCACert"},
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
	f.change(threeMembers)
	f.change(searchOn) // The harmless half of an update waits too.
	f.wantRefused("RefusedUpdate", "spec.components.etcd.local.replicas")

	f.change(`{components: {etcd: {local: {replicas: 1}}}}`)
	f.reconcile()
	f.wantCondition("Applied", "True", "Applied", "")
	f.equal("search's presence", f.get(deploymentKind, "demo-karmada-search") != nil, true)

	f.patch(secretKind, recordSecret, `{stringData: {spec.json: damaged}}`)
	f.wantRefused("DamagedRecord", recordSecret)
}

func TestRecreatedResourceMeetsItsPast(t *testing.T) {
	f := newFixture(t, externalEtcd)
	f.reconcile()
	ca := f.secret(rootSecret).Data["ca.crt"]
	// What the garbage collector does for kubectl delete --cascade=orphan.
	for _, name := range []string{"apiserver", "aggregated-apiserver", "metrics-adapter", "webhook", "kube-controller-manager", "controller-manager", "scheduler"} {
		for _, kind := range hostKinds {
			if f.get(kind, "demo-karmada-"+name) != nil {
				f.patch(kind, "demo-karmada-"+name, `{metadata: {ownerReferences: null}}`)
			}
		}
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
	f.wantEvent("Warning RiskyUpdate", "serviceSubnet")
	f.wantSteady()
}

func TestSuspendedOrDeletedIsLeftAlone(t *testing.T) {
	f := newFixture(t, `{suspend: true}`)
	f.wantSteady()
	f.change(`{suspend: false}`)
	f.reconcile()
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
