package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

const (
	apiServerPort = 5443
	etcdPort      = 2379
)

// rollout brings one render to the two clusters.
type rollout struct {
	*Reconciler
	*progress
	resource *unstructured.Unstructured
	// spec is what is wanted, and running what was rendered. They differ while etcd changes.
	spec     *validation.Spec
	running  *v1alpha1.Karmada
	etcdHeld bool
	// secrets and hostObjects are what the host held before the render, and registrations what the new API server did.
	secrets                    []corev1.Secret
	hostObjects, registrations []karmadagen.Object
	m                          *karmadagen.Manifests
	// karmada is nil until the new API server has been reached.
	karmada client.Client
}

// render reads both clusters, and renders the spec against what they hold.
func (run *rollout) render(ctx context.Context, k *v1alpha1.Karmada, last record) (err error) {
	options := karmadagen.Options{Now: run.Now(), CRDs: run.CRDs, ManagedBy: operatorName}
	_, _ = rand.Read(options.Seed[:]) // It never fails.
	if run.secrets, err = run.fetchSecrets(ctx, run.spec.Secrets()); err != nil {
		return err
	}
	if run.hostObjects, err = list(ctx, run.Client, append(hostKinds, configMapKind), client.InNamespace(k.Namespace)); err != nil {
		return err
	}
	// A render refuses to resize or restore etcd, so it sees etcd as it runs, and the steps do the rest.
	if run.running, run.etcdHeld, err = run.holdEtcd(ctx, k); err != nil {
		return err
	}
	if last.spec != nil {
		if options.Old, _, err = run.holdEtcd(ctx, last.spec); err != nil {
			return err
		}
	}
	run.readKarmada(ctx)
	options.Existing, options.Live = run.secrets, slices.Concat(run.hostObjects, run.registrations)
	if run.m, err = karmadagen.Render(run.running, options); err != nil {
		return renderRefusal(err)
	}
	run.warnings, run.renewAt = append(run.warnings, run.m.Warnings...), run.m.RenewAt
	return nil
}

// applyStages goes as far as the first stage that is not ready.
func (run *rollout) applyStages(ctx context.Context) error {
	reason := "WaitingForAPIServer"
	for i, stage := range run.m.Stages {
		waits, err := run.applyStage(ctx, stage)
		if err == nil && !isForKarmada(stage) && run.apiServer == "" {
			run.adminSecret, run.apiServer = run.adminSecretName(), run.apiServerName()
			err = run.tendEtcd(ctx)
		}
		if err != nil {
			run.registrationFailed = isForKarmada(stage)
			return err
		}
		if isForKarmada(stage) {
			reason, run.registered = "WaitingForWorkloads", len(waits) == 0 && !slices.ContainsFunc(run.m.Stages[i+1:], isForKarmada)
		}
		if len(waits) > 0 {
			run.wait(reason, strings.Join(waits, "; "))
			if isForKarmada(stage) {
				run.retry = retryUnwatched
			}
			return nil
		}
	}
	if !run.registered {
		run.wait(reason, run.apiServer+" has no replicas")
	}
	return nil
}

func isForKarmada(stage karmadagen.Stage) bool { return stage.Cluster == karmadagen.ClusterKarmada }

// applyStage returns what the stage still waits for.
func (run *rollout) applyStage(ctx context.Context, stage karmadagen.Stage) (waits []string, err error) {
	// One tenant's slow API server must not hold up the others for long.
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for _, want := range stage.Objects {
		var live client.Object
		secret, isSecret := want.(*corev1.Secret)
		_, isEtcd := want.(*appsv1.StatefulSet)
		switch {
		case isForKarmada(stage):
			live, err = run.applyInKarmada(ctx, want)
		case isSecret:
			live, err = secret, run.applySecret(ctx, secret)
		case isEtcd && run.etcdHeld:
			continue
		default:
			live, err = run.applyOnHost(ctx, want)
		}
		if err != nil {
			return nil, err
		}
		if ready, why := karmadagen.Ready(live); !ready {
			waits = append(waits, fmt.Sprintf("%s %s: %s", kindOf(want).Kind, want.GetName(), why))
		}
	}
	return waits, nil
}

// tendEtcd takes one step of a resize, repair or restore. None of them holds up the other stages.
func (run *rollout) tendEtcd(ctx context.Context) error {
	step, err := run.stepEtcd(ctx, run.resource, run.spec)
	if refused, ok := errors.AsType[refusal](err); ok {
		run.wait(refused.reason, refused.Error())
		run.retry = retryRefused
		return nil
	}
	changing := run.etcdHeld || !equality.Semantic.DeepEqual(v1alpha1.Defaulted(run.running).Spec, run.spec.Karmada().Spec)
	switch {
	case err != nil || step.Action == etcd.ActionDone:
	case step.Action != etcd.ActionWait || changing:
		run.wait("EtcdChanging", step.Reason)
		run.retry = retryUnwatched
	default:
		// A member that fails again and again changes nothing that is watched.
		run.retry = 5 * retryUnwatched
	}
	return err
}

func (run *rollout) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: run.resource.GetNamespace(), Name: name}
}

func (run *rollout) apiServerName() string {
	return naming.Name(run.running, v1alpha1.ComponentAPIServer)
}

func (run *rollout) adminSecretName() string {
	slot, _ := run.spec.Secrets().Slot(naming.RoleAdmin)
	return slot.Name()
}
