package main

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
)

var (
	configMapKind = schema.GroupVersionKind{Version: "v1", Kind: "ConfigMap"}
	policyKind    = networkingv1.SchemeGroupVersion.WithKind("NetworkPolicy")

	// hostKinds are owned and watched. Secrets and claims outlive the resource.
	hostKinds = []schema.GroupVersionKind{
		{Version: "v1", Kind: "Service"},
		{Group: "apps", Version: "v1", Kind: "StatefulSet"},
		{Group: "apps", Version: "v1", Kind: "Deployment"},
		{Group: "policy", Version: "v1", Kind: "PodDisruptionBudget"},
		{Group: "batch", Version: "v1", Kind: "CronJob"},
		policyKind,
	}
)

func (run *rollout) liveOnHost(want client.Object) client.Object {
	return find(run.hostObjects, kindOf(want).Kind, client.ObjectKeyFromObject(want))
}

// checkNames refuses to take over someone else's object.
func (run *rollout) checkNames() error {
	for _, want := range run.m.Host {
		live := run.liveOnHost(want)
		if live == nil || metav1.IsControlledBy(live, run.resource) {
			continue
		}
		// What kubectl delete --cascade=orphan left behind is still ours.
		if orphan := metav1.GetControllerOf(live) == nil && labelledFor(run.resource, live); !orphan {
			return notOurs(kindOf(want).Kind, want.GetName())
		}
	}
	return nil
}

func (run *rollout) applyOnHost(ctx context.Context, want client.Object) (client.Object, error) {
	live := run.liveOnHost(want)
	if upToDate(want, live) && metav1.IsControlledBy(live, run.resource) {
		return live, nil
	}
	want.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(run.resource, karmadaKind)})
	return apply(ctx, run.Client, want, live)
}

// admitOperator lets the operator's own pods through the NetworkPolicies of etcd and the API server.
func (run *rollout) admitOperator() {
	operator := networkingv1.NetworkPolicyPeer{
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: labels.Set{corev1.LabelMetadataName: run.Namespace}},
		PodSelector:       &metav1.LabelSelector{MatchLabels: labels.Set{naming.LabelName: operatorName}},
	}
	for c, port := range map[v1alpha1.Component]int32{v1alpha1.ComponentEtcd: etcdPort, v1alpha1.ComponentAPIServer: apiServerPort} {
		if policy, ok := find(run.m.Host, policyKind.Kind, run.key(naming.Name(run.running, c))).(*networkingv1.NetworkPolicy); ok {
			policy.Spec.Ingress = append(policy.Spec.Ingress, networkingv1.NetworkPolicyIngressRule{
				From:  []networkingv1.NetworkPolicyPeer{operator},
				Ports: []networkingv1.NetworkPolicyPort{{Port: new(intstr.FromInt32(port))}},
			})
		}
	}
}

func labelsFor(resource metav1.Object) labels.Set {
	return labels.Set{naming.LabelManagedBy: operatorName, naming.LabelInstance: resource.GetName()}
}

func labelledFor(resource, object metav1.Object) bool {
	return labels.SelectorFromValidatedSet(labelsFor(resource)).Matches(labels.Set(object.GetLabels()))
}

func notOurs(kind, name string) error {
	const why = "the %s %s belongs to something else: remove it, or give this resource another name"
	return refusal{reason: "NotOwned", error: fmt.Errorf(why, kind, name)}
}
