//go:build linux

package e2e

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

// namespace is one test's part of the host cluster.
type namespace struct {
	t    *testing.T
	name string
	// api is the host's administrator.
	api *client
}

// newNamespace makes one that is named after the test, and goes with it.
func newNamespace(t *testing.T) *namespace {
	t.Helper()
	stem := regexp.MustCompile(`[^a-z0-9]`).ReplaceAllString(strings.ToLower(strings.TrimPrefix(path.Base(t.Name()), "Test")), "")
	ns := useNamespace(t, fmt.Sprintf("%.20s-%.5s", stem, strings.ToLower(rand.Text())))
	ns.api.createNamespace(ns.name)
	for _, given := range []string{"serviceaccounts/default", "configmaps/kube-root-ca.crt"} {
		eventually(t, given, func() error { return ns.api.do("GET", ns.path(given), nil, nil) })
	}
	return ns
}

// useNamespace takes charge of one that the test will make.
func useNamespace(t *testing.T, name string) *namespace {
	ns := &namespace{t: t, name: name, api: dialWith(t, new(net.Dialer).DialContext, theHost(t).admin)}
	t.Cleanup(func() {
		if t.Failed() {
			ns.report()
		}
		_ = ns.api.do("DELETE", "/api/v1/namespaces/"+name, nil, nil)
		// Servers would take their time to stop, and the next tests need the cores.
		_ = ns.api.do("DELETE", ns.path("pods?gracePeriodSeconds=1"), nil, nil)
	})
	return ns
}

func (ns *namespace) path(rest string) string { return "/api/v1/namespaces/" + ns.name + "/" + rest }

func (ns *namespace) collection(kind schema.GroupVersionKind) string {
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	if kind.Group == "" {
		return ns.path(resource.Resource)
	}
	return "/apis/" + kind.GroupVersion().String() + "/namespaces/" + ns.name + "/" + resource.Resource
}

func (ns *namespace) kubectl(stdin []byte, command string, args ...string) outcome {
	return execute(stdin, binary(ns.t, "kubectl"), append(strings.Fields("-n "+ns.name+" "+command), args...)...)
}

// spec decodes a spec for this namespace, as fixture.Spec does.
func (ns *namespace) spec(text string) *v1alpha1.Karmada { return ns.own(fixture.Spec(text)) }

// own moves a spec into this namespace, and into the cluster's DNS domain.
func (ns *namespace) own(k *v1alpha1.Karmada) *v1alpha1.Karmada {
	k.Namespace = ns.name
	if domain := theHost(ns.t).domain; domain != naming.Domain(k) {
		k.Spec.HostCluster = fixture.Spec(`hostCluster: {networking: {dnsDomain: ` + domain + `}}`).Spec.HostCluster
	}
	return k
}

// apply puts objects into this namespace, whichever they name, by server-side apply.
func (ns *namespace) apply(objects ...karmadagen.Object) {
	ns.t.Helper()
	for _, object := range objects {
		object = object.DeepCopyObject().(karmadagen.Object)
		kinds, _, err := hostKinds.ObjectKinds(object)
		check(ns.t, err)
		object.GetObjectKind().SetGroupVersionKind(kinds[0])
		object.SetNamespace(ns.name)
		check(ns.t, ns.api.do("PATCH", ns.collection(kinds[0])+"/"+object.GetName()+asApply, object, nil))
	}
}

// admitGateway lets the test through NetworkPolicies. It also closes pods that had no policy.
func (ns *namespace) admitGateway() {
	gateway := &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: gatewayNamespace}}
	ns.apply(&networkingv1.NetworkPolicy{ObjectMeta: named("gateway"), Spec: networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: naming.LabelInstance, Operator: metav1.LabelSelectorOpExists},
		}},
		Ingress: []networkingv1.NetworkPolicyIngressRule{{From: []networkingv1.NetworkPolicyPeer{{NamespaceSelector: gateway}}}},
	}})
}

// live is what Options.Live takes.
func (ns *namespace) live() (objects []karmadagen.Object) {
	ns.t.Helper()
	for _, kind := range karmadagen.ClusterHost.Kinds() {
		var list unstructured.UnstructuredList
		check(ns.t, ns.api.do("GET", ns.collection(kind), nil, &list))
		for _, item := range list.Items {
			objects = append(objects, &item)
		}
	}
	return objects
}

// waitReady waits for the rollout of a workload. resource is deployments or statefulsets.
func (ns *namespace) waitReady(resource, name string) {
	ns.t.Helper()
	eventually(ns.t, "the rollout of "+name, func() error {
		var workload unstructured.Unstructured
		if err := ns.api.do("GET", "/apis/apps/v1/namespaces/"+ns.name+"/"+resource+"/"+name, nil, &workload); err != nil {
			return err
		}
		if ready, why := karmadagen.Ready(&workload); !ready {
			return errors.New(why)
		}
		return nil
	})
}

// waitGone waits until an object is deleted, or another has taken its name.
func (ns *namespace) waitGone(resource string, object metav1.Object) {
	ns.t.Helper()
	eventually(ns.t, "the end of "+object.GetName(), func() error {
		var now metav1.PartialObjectMetadata
		err := ns.api.do("GET", ns.path(resource+"/"+object.GetName()), nil, &now)
		if hasStatus(err, http.StatusNotFound) || err == nil && now.UID != object.GetUID() {
			return nil
		}
		return errors.Join(errors.New("it is still there"), err)
	})
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: name} }
