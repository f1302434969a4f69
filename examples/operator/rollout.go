package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

// rollout brings one spec to the two clusters.
type rollout struct {
	*Reconciler
	progress
	resource *unstructured.Unstructured
	spec     *validation.Spec
	options  karmadagen.Options
	m        *karmadagen.Manifests
	// onHost and inKarmada are what the clusters held before the writes.
	onHost, inKarmada []karmadagen.Object
	// karmada reaches the new API server, unless unreachable says why not.
	karmada     client.Client
	unreachable error
}

// serve makes every check before its first write, so a refusal leaves the control plane alone.
func (run *rollout) serve(ctx context.Context, k, last *v1alpha1.Karmada) (err error) {
	if run.spec, err = run.admit(ctx, k, last); err != nil {
		return err
	}
	if err := run.render(ctx, k, last); needsPlaintextPeers(k, err) {
		return run.serve(ctx, withPlaintextPeers(k), last)
	} else if err != nil {
		return err
	}
	stages, prune, err := karmadagen.Writes(run.m, run.options, run.owner())
	if err != nil {
		return refuse("NotOwned", "%w", err)
	}
	// The record comes first, so however a reconcile ends, no object is newer than it.
	if err := run.writeRecord(ctx, k); err != nil {
		return err
	}
	if controllerutil.AddFinalizer(run.resource, finalizer) {
		if err := run.Client.Update(ctx, run.resource); err != nil {
			return err
		}
	}
	if err := run.applyStages(ctx, stages); err != nil {
		return err
	}
	_, err = run.sendAll(ctx, prune)
	return err
}

func (run *rollout) render(ctx context.Context, k, last *v1alpha1.Karmada) (err error) {
	run.options = karmadagen.Options{Now: run.Now(), Old: last, EtcdSteps: true, ManagedBy: operatorName, ManagerPods: run.Pods}
	// The upkeep of the last accepted spec does without CRDs, which leaves them as they are.
	if run.options.CRDs, err = run.crdsFor(ctx, run.spec.Karmada()); err != nil && k != last {
		return err
	}
	_, _ = rand.Read(run.options.Seed[:]) // It never fails.
	if err := run.readHost(ctx); err != nil {
		return err
	}
	// A failure here stops nothing yet, since the render may be what mends it.
	run.karmada, run.unreachable = run.readKarmada(ctx)
	run.options.Live = slices.Concat(run.inKarmada, run.onHost)
	switch run.m, err = karmadagen.Render(k, run.options); {
	case errors.Is(err, karmadagen.ErrSecretMissing):
		return refuse("WaitingForSecret", "%w", err)
	case errors.Is(err, pki.ErrNotOwned):
		return refuse("NotOwned", "%w", err)
	case apierrors.IsInvalid(err):
		return refuse("RefusedUpdate", "%w", err)
	case err != nil:
		return refuse("CannotRender", "%w", err)
	}
	run.warnings = append(run.warnings, run.m.Warnings...)
	return nil
}

// needsPlaintextPeers holds if etcd's members talk http, as those of Karmada's operator do, and the spec
// does not say so. Under that operator's CRD it cannot, since the API server drops the field.
func needsPlaintextPeers(k *v1alpha1.Karmada, err error) bool {
	refused, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsInvalid(err) && slices.ContainsFunc(refused.ErrStatus.Details.Causes, func(cause metav1.StatusCause) bool {
		return cause.Field == "spec.components.etcd.local.plaintextPeers" && !v1alpha1.Defaulted(k).Spec.Components.Etcd.Local.PlaintextPeers
	})
}

func withPlaintextPeers(k *v1alpha1.Karmada) *v1alpha1.Karmada {
	k = v1alpha1.Defaulted(k)
	k.Spec.Components.Etcd.Local.PlaintextPeers = true
	return k
}

// applyStages goes as far as the first stage that is not ready.
func (run *rollout) applyStages(ctx context.Context, stages [][]karmadagen.Write) error {
	inKarmada := func(stage karmadagen.Stage) bool { return stage.Cluster == karmadagen.ClusterKarmada }
	reason := "WaitingForAPIServer"
	for i, stage := range run.m.Stages {
		waits, err := run.sendAll(ctx, stages[i])
		if inKarmada(stage) {
			reason, run.registrationFailed = "WaitingForWorkloads", err != nil
			run.registered = err == nil && len(waits) == 0 && !slices.ContainsFunc(run.m.Stages[i+1:], inKarmada)
		} else if err == nil && !run.applied {
			run.applied, err = true, run.tendEtcd(ctx)
		}
		if len(waits) > 0 && inKarmada(stage) {
			run.retry = retryUnwatched
		}
		if err != nil || len(waits) > 0 {
			run.wait(reason, strings.Join(waits, "; "))
			return err
		}
	}
	if !run.registered {
		run.wait(reason, run.apiServer()+" has no replicas")
	}
	return nil
}

// sendAll returns what the objects still wait for.
func (run *rollout) sendAll(ctx context.Context, writes []karmadagen.Write) (waits []string, _ error) {
	// One tenant's slow API server must not hold up the others for long.
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for _, write := range writes {
		if err := run.send(ctx, write); err != nil {
			return nil, fmt.Errorf("cannot %s the %s: %w", write.Action, write.Ref, err)
		}
		if len(write.Changes) > 0 {
			run.event(write.Object, corev1.EventTypeNormal, "SecretWritten", fmt.Sprint(write.Changes))
		}
		if ready, why := karmadagen.Ready(write.Object); !ready {
			waits = append(waits, fmt.Sprintf("%s %s: %s", write.Kind, write.Name, why))
		}
	}
	return waits, nil
}

// send leaves the server's reply in write.Object.
func (run *rollout) send(ctx context.Context, write karmadagen.Write) error {
	c := run.Client
	if write.Cluster == karmadagen.ClusterKarmada {
		if c = run.karmada; run.unreachable != nil {
			return run.unreachable
		}
	}
	switch write.Action {
	case karmadagen.ActionCreate:
		return c.Create(ctx, write.Object)
	case karmadagen.ActionUpdate:
		return c.Update(ctx, write.Object)
	case karmadagen.ActionApply:
		options := &client.ApplyOptions{FieldManager: operatorName, Force: &write.Force}
		return c.Apply(ctx, client.ApplyConfigurationFromUnstructured(write.Object), options)
	case karmadagen.ActionDelete:
		return client.IgnoreNotFound(c.Delete(ctx, write.Object, client.Preconditions{UID: new(write.Object.GetUID())}))
	}
	return nil
}

func (run *rollout) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: run.resource.GetNamespace(), Name: name}
}

func (run *rollout) apiServer() string {
	return naming.Name(run.spec.Karmada(), v1alpha1.ComponentAPIServer)
}
