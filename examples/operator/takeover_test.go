package main

import (
	"context"
	"crypto/ecdsa"
	"fmt"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/keyutil"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
)

// installAsKarmadasOperator leaves a control plane with that operator's labels, its finalizer and its plaintext peers.
func (f *fixture) installAsKarmadasOperator() {
	f.patch(karmadaKind, "demo", `{metadata: {finalizers: [`+finalizer+`], labels: {`+keepLabel+`: "false"}}}`)
	k, err := v1alpha1.FromObject(f.get(karmadaKind, "demo"))
	f.must(err)
	m, err := karmadagen.Render(withPlaintextPeers(k), karmadagen.Options{Now: f.now, Seed: [32]byte{1}})
	f.must(err)
	for _, object := range m.Host {
		object.SetLabels(map[string]string{naming.LabelManagedBy: "karmada-operator"})
		object.SetAnnotations(nil)
		if secret, ok := object.(*corev1.Secret); ok {
			delete(secret.Data, "plane.json")
			delete(secret.Data, "sa.key")
		}
		f.must(cluster.Create(f.Context(), object))
	}
	f.makeAvailable()
}

func TestAdoption(t *testing.T) {
	f := newFixture(t, localEtcd, threeMembers)
	f.installAsKarmadasOperator()
	before, etcd := f.secret(rootSecret).Data, f.get(statefulSetKind, "demo-karmada-etcd")
	f.wantRefused("NotOwned", "adopt")

	f.r.Adopt = true
	f.settle()
	f.wantTrusted(before["ca.crt"])
	was, _ := keyutil.ParsePrivateKeyPEM(before["karmada.key"])
	now, _ := keyutil.ParsePrivateKeyPEM(f.secret(rootSecret).Data["sa.key"])
	f.equal("the same token key", was.(*ecdsa.PrivateKey).Equal(now), true)
	var set appsv1.StatefulSet
	f.must(cluster.Get(t.Context(), f.key("demo-karmada-etcd"), &set))
	f.equal("etcd's UID and control", []any{set.UID, metav1.IsControlledBy(&set, f.get(karmadaKind, "demo"))}, []any{etcd.GetUID(), true})
	f.equal("plaintext peers", slices.Contains(set.Spec.Template.Spec.Containers[0].Command, "--listen-peer-urls=http://0.0.0.0:2380"), true)

	f.r.Adopt = false
	f.wantSteady()
}

func TestAdoptAlsoInstalls(t *testing.T) {
	f := newFixture(t)
	f.r.Adopt = true
	f.settle()
	f.wantSteady()
}

func TestALabelKeepsThePlane(t *testing.T) {
	f := newFixture(t, localEtcd, everyKind)
	owners := func(want int) {
		t.Helper()
		for _, kind := range hostKinds {
			f.equal("owners of the "+kind.Kind, len(f.get(kind, oneOf(kind)).GetOwnerReferences()), want)
		}
	}
	label := func(value string) { f.patch(karmadaKind, "demo", `{metadata: {labels: {`+keepLabel+`: "`+value+`"}}}`) }
	for _, step := range []struct {
		value  string
		owners int
	}{{"true", 0}, {"false", 1}, {"", 0}, {"false", 1}} {
		label(step.value)
		f.settle()
		f.wantSteady()
		owners(step.owners)
	}

	// No reconcile comes between the label and the deletion, and the resource is suspended.
	f.change(`{suspend: true}`)
	label("true")
	f.remove(karmadaKind, "demo")
	owners(0)
	f.equal("the resource's absence", f.get(karmadaKind, "demo") == nil, true)
}

func TestAPlaneThatWasNotAdoptedOutlivesItsResource(t *testing.T) {
	f := newFixture(t)
	f.installAsKarmadasOperator()
	f.remove(karmadaKind, "demo")
	f.equal("writes", len(f.writes), 1)
	f.equal("the resource's absence", f.get(karmadaKind, "demo") == nil, true)
}

func TestTheKubeconfigWorksFromOutside(t *testing.T) {
	addNode := func(name, address string) {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
		node.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: address}}
		if err := cluster.Create(t.Context(), node); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = cluster.Delete(context.Background(), node) })
	}
	f := newFixture(t, `{components: {karmadaAPIServer: {serviceType: NodePort}}}`)
	dials := func(want string) {
		t.Helper()
		f.settle()
		config, err := clientcmd.RESTConfigFromKubeConfig(f.secret(adminSecret).Data[naming.KubeconfigKey])
		f.must(err)
		f.equal("the address", config.Host, want)
	}
	var service corev1.Service
	addNode("b", "192.0.2.2")
	f.reconcile()
	f.must(cluster.Get(t.Context(), f.key("demo-karmada-apiserver"), &service))
	onNode := fmt.Sprint("https://192.0.2.2:", service.Spec.Ports[0].NodePort)
	dials(onNode)
	addNode("a", "192.0.2.1")
	dials(onNode)

	f.change(`{components: {karmadaAPIServer: {serviceType: LoadBalancer}}}`)
	dials(onNode)
	f.must(cluster.Get(t.Context(), f.key("demo-karmada-apiserver"), &service))
	service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: "2001:db8::1"}}
	f.must(cluster.Status().Update(t.Context(), &service))
	dials("https://[2001:db8::1]:5443")

	f.change(`{components: {karmadaAPIServer: {externalURL: "https://karmada.example.com:6443"}}}`)
	dials("https://karmada.example.com:6443")
}
