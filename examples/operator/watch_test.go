package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// startManager runs the operator as the shipped service account, with only the shipped RBAC.
func (f *fixture) startManager(caNamespace string) {
	f.Helper()
	shipped, err := os.ReadFile("config/rbac.yaml")
	f.must(err)
	objects, err := v1alpha1.DecodeObjects(shipped)
	f.must(err)
	for _, object := range objects {
		f.must(client.IgnoreAlreadyExists(cluster.Create(f.Context(), object)))
	}
	token := &authenticationv1.TokenRequest{}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: operatorName, Name: operatorName}}
	f.must(cluster.SubResource("token").Create(f.Context(), account, token))
	asOperator := rest.AnonymousClientConfig(hostConfig)
	asOperator.BearerToken = token.Status.Token

	mgr, err := ctrl.NewManager(asOperator, ctrl.Options{
		Metrics:    metrics.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
		// The resources of other tests are still there.
		Cache: cache.Options{ByObject: map[client.Object]cache.ByObject{
			empty(karmadaKind): {Namespaces: map[string]cache.Config{f.namespace: {}}},
		}},
	})
	f.must(err)
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() {
		r := &Reconciler{Now: time.Now, Connect: f.r.Connect, Diagnose: f.r.Diagnose, CANamespaces: []string{caNamespace}}
		done <- run(ctx, mgr, r)
	}()
	f.Cleanup(func() {
		stop()
		f.must(<-done)
	})
}

// eventually gives up well before retryRefused. It then lets the queue drain.
func (f *fixture) eventually(what string, done func() bool) {
	f.Helper()
	for deadline := time.Now().Add(retryRefused * 3 / 4); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("never saw %s; Ready is %+v", what, f.condition("Ready"))
		}
	}
	time.Sleep(time.Second)
}

func (f *fixture) hasEvent(name, reason, text string) bool {
	var list eventsv1.EventList
	f.must(cluster.List(f.Context(), &list, client.InNamespace(f.namespace)))
	return slices.ContainsFunc(list.Items, func(e eventsv1.Event) bool {
		return e.Regarding.Name == name && e.Reason == reason && strings.Contains(e.Note, text)
	})
}

func TestManagerWithShippedRBAC(t *testing.T) {
	caNamespace := newNamespace(t)
	f := newFixture(t, localEtcd, everyKind, `{customCertificate: {apiServerCACert: {name: ca, namespace: `+caNamespace+`}}}`)
	// A neighbour that no typed informer could decode, with more faults than a message holds.
	var gates strings.Builder
	for i := range 900 {
		fmt.Fprintf(&gates, "Gate%d: maybe, ", i)
	}
	f.create(karmadaKind, "malformed", `{spec: {components: 7, featureGates: {`+gates.String()+`}}}`)
	f.startManager(caNamespace)
	reason := func(want string) func() bool { return func() bool { return f.condition("Ready").Reason == want } }

	f.eventually("the neighbour's event", func() bool { return f.hasEvent("malformed", "InvalidSpec", "spec.components") })
	f.equal("the length of its message", len(statusOf(f.get(karmadaKind, "malformed")).Conditions[0].Message), maxConditionMessage)
	f.eventually("the missing CA reported", reason("WaitingForSecret"))

	ca := f.createCredentials(caNamespace, "ca")
	f.eventually("an install once the referenced Secret exists", reason("WaitingForAPIServer"))
	f.eventually("an event for each Secret", func() bool {
		return f.hasEvent("demo", "SecretWritten", rootSecret) && f.hasEvent("demo", "SecretWritten", adminSecret)
	})

	f.remove(secretKind, adminSecret)
	f.eventually("a generated Secret restored", func() bool { return f.secret(adminSecret) != nil })
	f.wantTrusted(ca.Data["tls.crt"])

	ready := func() bool {
		f.makeAvailable()
		return reason("Ready")()
	}
	f.eventually("all stages", ready)
	for _, kind := range hostKinds {
		f.remove(kind, oneOf(kind))
		f.eventually("the "+kind.Kind+" restored", func() bool { return f.get(kind, oneOf(kind)) != nil && ready() })
	}

	f.change(searchOff)
	f.eventually("search removed", func() bool {
		return f.get(budgetKind, "demo-karmada-search") == nil && f.secret("demo-karmada-search-config") == nil
	})
}
