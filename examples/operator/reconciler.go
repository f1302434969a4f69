package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

const (
	// operatorName is the field manager, the source of events and the managed-by label.
	operatorName = "karmadagen-operator"
	// retryRefused is for causes that no watch sees go away, such as someone else's Service.
	retryRefused = time.Minute
	// retryUnwatched is for waits on etcd's members, and on objects in the new API server.
	retryUnwatched = time.Second
)

var karmadaKind = schema.FromAPIVersionAndKind(v1alpha1.APIVersion, v1alpha1.Kind)

// Reconciler brings the control plane of one Karmada resource up to date.
type Reconciler struct {
	// Client reads and writes the host cluster. It must not be cached.
	Client client.Client
	// Events receives findings, and what was issued.
	Events events.EventRecorder
	// Now is the clock.
	Now func() time.Time
	// Connect makes a client of a control plane's API server.
	Connect func(*rest.Config) (client.Client, error)
	// CRDs are Karmada's, for the new API server.
	CRDs []*unstructured.Unstructured
	// CANamespaces may hold a custom CA for a resource in another namespace.
	CANamespaces []string
	// Namespace is where the operator's own pods run.
	Namespace string
}

// Reconcile converges, reports, and says when to come back.
func (r *Reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	// Unstructured, because a typed informer stops at the first resource that it cannot decode.
	resource := empty(karmadaKind)
	if err := r.Client.Get(ctx, request.NamespacedName, resource); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	suspended, _, _ := unstructured.NestedBool(resource.Object, "spec", "suspend")
	if suspended || resource.GetDeletionTimestamp() != nil {
		return ctrl.Result{}, nil
	}

	var reached progress
	failure := r.converge(ctx, resource, &reached)
	if err := r.report(ctx, resource, reached, failure); err != nil {
		return ctrl.Result{}, errors.Join(failure, err)
	}
	if isRefusal(failure) {
		return ctrl.Result{RequeueAfter: cmp.Or(reached.retry, retryRefused)}, nil
	} else if failure != nil {
		return ctrl.Result{}, failure
	}
	// Zero or less would mean never.
	return ctrl.Result{RequeueAfter: cmp.Or(reached.retry, max(reached.renewAt.Sub(r.Now()), time.Second))}, nil
}

// converge serves the resource's spec or, while that is refused, the last one that was accepted.
func (r *Reconciler) converge(ctx context.Context, resource *unstructured.Unstructured, reached *progress) error {
	last, err := r.readRecord(ctx, resource)
	if err != nil {
		return err
	}
	k, err := v1alpha1.FromObject(resource)
	if errors.Is(err, v1alpha1.ErrUnknownField) {
		// A near miss of a known field is another error, since to go on would deploy what was not meant.
		reached.warnings, err = []string{err.Error()}, nil
	}
	if err != nil {
		err = refusal{reason: "InvalidSpec", error: err}
	} else {
		err = r.serve(ctx, resource, k, last, reached)
	}
	if !isRefusal(err) || last.spec == nil || last.spec.UID != resource.GetUID() {
		return err
	}

	// Certificates do not wait for someone to mend the spec.
	var kept progress
	if failure := r.serve(ctx, resource, last.spec, last, &kept); failure != nil && failure.Error() != err.Error() {
		err = fmt.Errorf("%w; and the last accepted spec is not kept up: %s", err, failure.Error())
	}
	reached.retry = kept.retry
	return err
}

// serve makes every check before its first write, so a refusal leaves the control plane alone.
func (r *Reconciler) serve(
	ctx context.Context, resource *unstructured.Unstructured, k *v1alpha1.Karmada, last record, reached *progress,
) error {
	spec, err := r.admit(ctx, resource, k, last)
	if err != nil {
		return err
	}
	run := &rollout{Reconciler: r, progress: reached, resource: resource, spec: spec}
	if err := run.render(ctx, k, last); err != nil {
		return err
	}
	run.admitOperator()
	if err := run.checkNames(); err != nil {
		return err
	}
	if err := r.writeRecord(ctx, k, last); err != nil {
		return err
	}
	if err := run.applyStages(ctx); err != nil {
		return err
	}
	return run.prune(ctx)
}
