package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/validation"
)

const (
	// operatorName is the field manager, the source of events and the managed-by label.
	operatorName = "karmadagen-operator"
	// retryRefused is for causes that no watch sees go away, such as another tenant's claim to a prefix.
	retryRefused = time.Minute
	// retryUnwatched is for waits on etcd's members, and on objects in the new API server.
	retryUnwatched = time.Second
)

var karmadaKind = schema.FromAPIVersionAndKind(v1alpha1.APIVersion, v1alpha1.Kind)

// Reconciler brings the control plane of one Karmada resource up to date.
type Reconciler struct {
	// Client reads and writes the host cluster. It must not be cached.
	Client client.Client
	Events events.EventRecorder
	Now    func() time.Time
	// Connect makes a client of a control plane's API server.
	Connect func(*rest.Config, client.Options) (client.Client, error)
	// Diagnose is karmadagen's. Tests whose cluster runs no pods put another here.
	Diagnose func(*validation.Spec, karmadagen.Evidence) (*karmadagen.Fault, error)
	// Adopt takes over the control planes that Karmada's operator made.
	Adopt bool
	// CRDs are Karmada's, by release. Those under "" are for any other.
	CRDs map[string][]*unstructured.Unstructured
	// CRDHosts are those that a crdTarball may come from, and Downloads the ones that came.
	CRDHosts  []string
	Downloads *cache.LRUExpireCache
	// CANamespaces may hold a custom CA for a resource in another namespace.
	CANamespaces []string
	// Pods are the operator's own, which NetworkPolicies must let through.
	Pods []networkingv1.NetworkPolicyPeer
}

// Reconcile converges, reports, and says when to come back.
func (r *Reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	// Unstructured, because a typed informer stops at the first resource that it cannot decode.
	resource, err := get(ctx, r.Client, request.NamespacedName, empty(karmadaKind))
	if resource == nil {
		return ctrl.Result{}, err
	}
	suspended, _, _ := unstructured.NestedBool(resource.Object, "spec", "suspend")
	run := &rollout{Reconciler: r, resource: resource}
	if err := run.mindDeletion(ctx); err != nil || suspended || resource.GetDeletionTimestamp() != nil {
		return ctrl.Result{}, err
	}

	failure := run.converge(ctx)
	if run.applied {
		failure = errors.Join(failure, run.diagnose(ctx))
	}
	if err := run.report(ctx, failure); err != nil {
		return ctrl.Result{}, errors.Join(failure, err)
	}
	if isRefusal(failure) {
		return ctrl.Result{RequeueAfter: cmp.Or(run.retry, retryRefused)}, nil
	} else if failure != nil {
		return ctrl.Result{}, failure
	}
	// Zero or less would mean never.
	return ctrl.Result{RequeueAfter: cmp.Or(run.retry, max(run.m.RenewAt.Sub(r.Now()), time.Second))}, nil
}

// converge serves the resource's spec or, while that is refused, the last one that was accepted.
func (run *rollout) converge(ctx context.Context) error {
	last, err := run.readRecord(ctx)
	if err != nil {
		return err
	}
	k, err := v1alpha1.FromObject(run.resource)
	if errors.Is(err, v1alpha1.ErrUnknownField) {
		// A near miss of a known field is another error, since to go on would deploy what was not meant.
		run.warnings, err = []string{err.Error()}, nil
	}
	if err != nil {
		err = refuse("InvalidSpec", "%w", err)
	} else {
		err = run.serve(ctx, k, last)
	}
	if !isRefusal(err) || last == nil || last.UID != run.resource.GetUID() {
		return err
	}

	// Certificates do not wait for someone to mend the spec.
	upkeep := &rollout{Reconciler: run.Reconciler, resource: run.resource}
	if failure := upkeep.serve(ctx, last, last); failure != nil && failure.Error() != err.Error() {
		err = fmt.Errorf("%w; and the last accepted spec cannot be applied either: %s", err, failure.Error())
	}
	run.retry = upkeep.retry
	return err
}
