package main

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

const (
	// operatorName is the field manager, the source of events and the managed-by label.
	operatorName = "karmadagen-operator"
	// retryRefused is for causes that no watch sees go away, such as someone else's Service.
	retryRefused = time.Minute
)

var karmadaKind = schema.FromAPIVersionAndKind(v1alpha1.APIVersion, v1alpha1.Kind)

// Reconciler brings the control plane of one Karmada resource up to date.
type Reconciler struct {
	Client client.Client
	Events events.EventRecorder
	Now    func() time.Time
	// Connect turns the administrator's kubeconfig into a client of the new API server.
	Connect func(kubeconfig []byte) (client.Client, error)
	// CRDs are Karmada's, for the new API server.
	CRDs []*unstructured.Unstructured
	// CANamespaces may hold a custom CA for a resource in another namespace.
	CANamespaces []string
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
	if _, refused := errors.AsType[refusal](failure); refused {
		return ctrl.Result{RequeueAfter: retryRefused}, nil
	} else if failure != nil {
		return ctrl.Result{}, failure
	}
	// Zero or less would mean never.
	return ctrl.Result{RequeueAfter: max(reached.renewAt.Sub(r.Now()), time.Second)}, nil
}

// converge makes every check before its first write, so a refusal leaves the control plane alone.
func (r *Reconciler) converge(ctx context.Context, resource *unstructured.Unstructured, reached *progress) error {
	k, err := v1alpha1.FromObject(resource)
	if errors.Is(err, v1alpha1.ErrUnknownField) {
		reached.warnings = []string{err.Error()}
	} else if err != nil {
		return refusal{"InvalidSpec", err}
	}
	plan, err := r.admit(k)
	if err != nil {
		return err
	}
	last, err := r.readRecord(ctx, k)
	if err != nil {
		return err
	}
	updateWarnings, errs := validation.ValidateUpdate(k, last.spec)
	if len(errs) > 0 {
		return refusal{"RefusedUpdate", errs.ToAggregate()}
	}

	options := karmadagen.Options{Now: r.Now(), CRDs: r.CRDs, ManagedBy: operatorName}
	_, _ = rand.Read(options.Seed[:]) // It never fails.
	if options.Existing, err = r.fetchSecrets(ctx, plan); err != nil {
		return err
	}
	m, err := karmadagen.Render(k, options)
	if err != nil {
		return refusal{"CannotRender", err}
	}
	reached.warnings, reached.renewAt = append(reached.warnings, m.Warnings...), m.RenewAt
	secrets, others := splitSecrets(m.Host)
	host, err := r.claimHost(ctx, k, others)
	if err != nil {
		return err
	}

	if err := r.writeRecord(ctx, k, last); err != nil {
		return err
	}
	// Warnings about the change itself are gone with the old record, so they make no condition.
	updateWarnings = slices.DeleteFunc(updateWarnings, func(w string) bool { return slices.Contains(m.Warnings, w) })
	r.event(resource, nil, corev1.EventTypeWarning, "RiskyUpdate", updateWarnings...)
	if err := r.writeSecrets(ctx, resource, secrets, options.Existing, m.Changes); err != nil {
		return err
	}
	if err := r.applyHost(ctx, k, host); err != nil {
		return err
	}
	admin, _ := plan.Slot(naming.RoleAdmin)
	reached.applied, reached.unavailable = true, unavailable(host)
	reached.adminSecret, reached.apiServer = admin.Name(), naming.Name(k, v1alpha1.ComponentAPIServer)

	if !serving(host, reached.apiServer) {
		return nil // Its Deployment's status will wake us.
	}
	// The rendered kubeconfig, never the stored one, to which a tenant could add a command for us to run.
	kubeconfig := secrets[slices.IndexFunc(secrets, func(s *corev1.Secret) bool { return s.Name == admin.Name() })].Data[naming.KubeconfigKey]
	err = r.register(ctx, kubeconfig, m.Karmada)
	reached.registered = err == nil
	return err
}
