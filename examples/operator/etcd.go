package main

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// holdEtcd returns the spec to render: k, with etcd's size and restore as they run.
// While held is true, the steps own etcd's StatefulSet, and it must not be applied.
func (r *Reconciler) holdEtcd(ctx context.Context, k *v1alpha1.Karmada) (running *v1alpha1.Karmada, held bool, err error) {
	set, err := r.etcdStatefulSet(ctx, k)
	running, held = etcd.Running(k, set)
	return running, held, err
}

// etcdStatefulSet is nil if there is none.
func (r *Reconciler) etcdStatefulSet(ctx context.Context, k *v1alpha1.Karmada) (*appsv1.StatefulSet, error) {
	set, key := &appsv1.StatefulSet{}, client.ObjectKey{Namespace: k.Namespace, Name: naming.Name(k, v1alpha1.ComponentEtcd)}
	if err := r.Client.Get(ctx, key, set); apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the StatefulSet %s: %w", key, err)
	}
	return set, nil
}

// stepEtcd takes one step towards the etcd that the spec asks for. It keeps
// nothing between calls, so the operator may be killed at any time.
func (r *Reconciler) stepEtcd(ctx context.Context, resource *unstructured.Unstructured, spec *validation.Spec) (etcd.Step, error) {
	k := spec.Karmada()
	if k.ExternalEtcd() != nil {
		return etcd.Step{Action: etcd.ActionDone}, nil
	}
	seen, err := r.observeEtcd(ctx, k)
	if err != nil {
		return etcd.Step{}, err
	}
	gateway, err := r.etcdGateway(ctx, spec)
	if err != nil {
		return etcd.Step{}, err
	}
	seen.Members = gateway.members(ctx, seen.Pods)
	step, err := etcd.Next(spec, seen)
	if err != nil {
		return etcd.Step{}, refusal{reason: "EtcdNeedsAPerson", error: err}
	}

	switch step.Action {
	case etcd.ActionDone, etcd.ActionWait:
		return step, nil
	case etcd.ActionCreate:
		err = r.Client.Create(ctx, step.Object, client.FieldOwner(operatorName))
	case etcd.ActionPatch:
		err = r.Client.Patch(ctx, step.Object, client.RawPatch(types.JSONPatchType, step.Patch), client.FieldOwner(operatorName))
	case etcd.ActionDelete:
		err = r.Client.Delete(ctx, step.Object, client.Preconditions{UID: new(step.Object.GetUID())})
	default:
		err = gateway.change(ctx, step)
	}
	if err != nil {
		// Refusals are common, and pass: etcd takes no change for some seconds after a member joins.
		step.Reason += "; the last try failed: " + err.Error()
	} else {
		ctrl.LoggerFrom(ctx).Info("Took a step for etcd", "action", step.Action, "reason", step.Reason)
		r.event(resource, nil, corev1.EventTypeNormal, "EtcdStep", step.Reason)
	}
	return step, nil
}

func (r *Reconciler) observeEtcd(ctx context.Context, k *v1alpha1.Karmada) (seen etcd.Observed, _ error) {
	set, err := r.etcdStatefulSet(ctx, k)
	if err != nil || set == nil {
		return seen, err
	}
	var (
		pods       corev1.PodList
		claims     corev1.PersistentVolumeClaimList
		configMaps corev1.ConfigMapList
		jobs       batchv1.JobList
	)
	members := naming.Selector(k, v1alpha1.ComponentEtcd)
	// A claim that a person made for a member may have no labels.
	for list, labels := range map[client.ObjectList]client.MatchingLabels{
		&pods: members, &claims: nil, &configMaps: members, &jobs: {naming.LabelInstance: k.Name},
	} {
		if err := r.Client.List(ctx, list, client.InNamespace(k.Namespace), labels); err != nil {
			return seen, fmt.Errorf("reading etcd's objects: %w", err)
		}
	}
	return etcd.Observed{
		StatefulSets: []appsv1.StatefulSet{*set},
		Pods:         pods.Items,
		Claims:       claims.Items,
		ConfigMaps:   configMaps.Items,
		Jobs:         jobs.Items,
	}, nil
}
