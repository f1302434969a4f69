package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"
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
	options  karmadagen.Options
	m        *karmadagen.Manifests
	// karmada is nil until a stage has needed the new API server.
	karmada client.Client
}

// applyStages goes as far as the first stage that is not ready.
func (run *rollout) applyStages(ctx context.Context) error {
	for i, stage := range run.m.Stages {
		waits, err := run.applyStage(ctx, stage)
		if err == nil && i == 0 {
			err = run.tendEtcd(ctx)
		}
		if err != nil {
			run.registrationFailed = stage.Cluster == karmadagen.ClusterKarmada
			return err
		}
		admin, _ := run.spec.Secrets().Slot(naming.RoleAdmin)
		run.adminSecret, run.apiServer = admin.Name(), naming.Name(run.running, v1alpha1.ComponentAPIServer)
		if len(waits) == 0 {
			continue
		}
		reason := "WaitingForWorkloads"
		if run.karmada == nil {
			reason = "WaitingForAPIServer"
		}
		run.wait(reason, strings.Join(waits, "; "))
		if stage.Cluster == karmadagen.ClusterKarmada {
			run.retry = retryUnwatched
		}
		run.registered = run.karmada != nil && !slices.ContainsFunc(run.m.Stages[i:], isForKarmada)
		return nil
	}
	run.registered = run.karmada != nil
	if !run.registered {
		run.wait("WaitingForAPIServer", run.apiServer+" has no replicas")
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

func (run *rollout) applyInKarmada(ctx context.Context, want client.Object) (live client.Object, err error) {
	if run.karmada == nil {
		if run.karmada, err = run.connectToKarmada(); err != nil {
			return nil, err
		}
	}
	if live, err = get(ctx, run.karmada, kindOf(want), client.ObjectKeyFromObject(want)); err != nil || upToDate(want, live) {
		return live, err
	}
	return apply(ctx, run.karmada, want, live)
}

// connectToKarmada uses the rendered kubeconfig, never the stored one, to which a tenant could add a command for us to run.
func (run *rollout) connectToKarmada() (client.Client, error) {
	admin := run.m.Host[slices.IndexFunc(run.m.Host, func(object karmadagen.Object) bool { return object.GetName() == run.adminSecret })]
	config, err := clientcmd.RESTConfigFromKubeConfig(admin.(*corev1.Secret).Data[naming.KubeconfigKey])
	if err != nil {
		return nil, err
	}
	// The kubeconfig may name an outside address, which is the tenant's choice.
	config.Host = fmt.Sprintf("https://%s:%d", naming.Host(run.running, run.apiServer), apiServerPort)
	config.Timeout = 15 * time.Second // Discovery takes no context.
	config.QPS = -1                   // Requests go one at a time, so throttling only adds delay.
	return run.Connect(config)
}
