package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen/etcd"
)

// tendEtcd takes one step of a resize, repair or restore. It keeps nothing between
// calls, so the operator may be killed at any time. No step holds up the other stages.
func (run *rollout) tendEtcd(ctx context.Context) error {
	if run.spec.Karmada().ExternalEtcd() != nil {
		return nil
	}
	seen, err := run.observeEtcd(ctx)
	if err != nil {
		return err
	}
	switch step, err := etcd.Next(run.spec, seen); {
	case err != nil:
		run.wait("EtcdNeedsAPerson", err.Error())
		run.retry = retryRefused
	case step.Action == etcd.ActionWait && !run.m.EtcdChanging:
		// A member that fails again and again changes nothing that is watched.
		run.retry = 5 * retryUnwatched
	case step.Action != etcd.ActionDone:
		run.wait("EtcdChanging", run.takeStep(ctx, step))
		run.retry = retryUnwatched
	}
	return nil
}

// takeStep says what it did. A failure is no error: etcd refuses changes for some seconds after a member joins.
func (run *rollout) takeStep(ctx context.Context, step etcd.Step) string {
	var err error
	switch step.Action {
	case etcd.ActionWait:
		return step.Reason
	case etcd.ActionCreate:
		err = run.Client.Create(ctx, step.Object)
	case etcd.ActionPatch:
		err = run.Client.Patch(ctx, step.Object, client.RawPatch(types.JSONPatchType, step.Patch))
	case etcd.ActionDelete:
		err = run.Client.Delete(ctx, step.Object, client.Preconditions{UID: new(step.Object.GetUID())})
	case etcd.ActionOrphan:
		keepPods := client.PropagationPolicy(metav1.DeletePropagationOrphan)
		err = run.Client.Delete(ctx, step.Object, client.Preconditions{UID: new(step.Object.GetUID())}, keepPods)
	default:
		_, err = run.callEtcd(step.Call, 10*time.Second) // long enough for an election
	}
	if err != nil {
		return step.Reason + "; the last try failed: " + err.Error()
	}
	ctrl.LoggerFrom(ctx).Info("Took a step for etcd", "action", step.Action, "reason", step.Reason)
	run.event(nil, corev1.EventTypeNormal, "EtcdStep", step.Reason)
	return step.Reason
}

// observeEtcd reads afresh, since the first stage may have changed the StatefulSet.
func (run *rollout) observeEtcd(ctx context.Context) (etcd.Observed, error) {
	var (
		sets       appsv1.StatefulSetList
		pods       corev1.PodList
		claims     corev1.PersistentVolumeClaimList
		configMaps corev1.ConfigMapList
		jobs       batchv1.JobList
		cronJobs   batchv1.CronJobList
		classes    storagev1.StorageClassList
	)
	for _, list := range []client.ObjectList{&sets, &pods, &claims, &configMaps, &jobs, &cronJobs, &classes} {
		if err := run.Client.List(ctx, list, client.InNamespace(run.resource.GetNamespace())); err != nil {
			return etcd.Observed{}, fmt.Errorf("reading etcd's objects: %w", err)
		}
	}
	seen := etcd.Observed{
		StatefulSets: sets.Items, Pods: pods.Items, Claims: claims.Items, ConfigMaps: configMaps.Items,
		Jobs: jobs.Items, CronJobs: cronJobs.Items, StorageClasses: classes.Items,
	}
	for _, call := range etcd.MemberLists(run.spec, seen.Pods) {
		reply, err := run.callEtcd(call, 2*time.Second) // short, since another member can be asked
		if err == nil {
			seen.Members, err = etcd.ParseMembers(reply)
		}
		if err == nil {
			break
		}
		ctrl.LoggerFrom(ctx).Info("A ready member gave no member list", "url", call.URL, "error", err.Error())
	}
	return seen, nil
}

func (run *rollout) callEtcd(call etcd.Call, timeout time.Duration) ([]byte, error) {
	config, err := etcd.TLSConfig(run.spec, run.options.Existing)
	if err != nil {
		return nil, err
	}
	status, reply, err := ask(call.URL, config, call.Body, timeout)
	if err == nil && status != http.StatusOK {
		err = fmt.Errorf("status %d, %.200q", status, reply)
	}
	return reply, err
}

// ask posts JSON to a pod, or gets the URL if there is no body.
func ask(url string, login *tls.Config, body []byte, timeout time.Duration) (status int, reply []byte, err error) {
	direct := http.Client{
		Timeout: timeout, Transport: &http.Transport{TLSClientConfig: login, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	var response *http.Response
	if body == nil {
		response, err = direct.Get(url)
	} else {
		response, err = direct.Post(url, "application/json", bytes.NewReader(body))
	}
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err = io.ReadAll(io.LimitReader(response.Body, 1<<16))
	return response.StatusCode, reply, err
}
