package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/naming"
)

// nextStep is done for an external etcd. If etcd cannot be asked, it decides nothing.
func (r *rollout) nextStep(ctx context.Context, p *plan) (etcd.Step, error) {
	if r.ExternalEtcd() != nil {
		return etcd.Step{Action: etcd.ActionDone}, nil
	}
	if err := r.prober(ctx, p.reading).AskMembers(); err != nil {
		return etcd.Step{}, fmt.Errorf("asking etcd for its members: %w", err)
	}
	if len(p.Claims) > 0 && p.StorageClasses == nil {
		r.readDetails(ctx, p.reading, "storageclasses")
	}
	seen := p.Observed
	seen.Secrets = nil // The renders between the steps keep the root Secret's record up to date.
	step, err := etcd.Next(r.accepted, seen)
	if err != nil {
		return etcd.Step{}, final{err}
	}
	return step, nil
}

// tendEtcd takes one step. It returns nil once etcd is as the spec says, and after a step.
func (r *rollout) tendEtcd(ctx context.Context, p *plan) (*waiting, error) {
	step, err := r.nextStep(ctx, p)
	if err != nil || step.Action == etcd.ActionDone {
		return nil, err
	}
	wait := &waiting{subject: "etcd", why: step.Reason, workload: naming.Name(r.Karmada, v1alpha1.ComponentEtcd)}
	if step.Action == etcd.ActionWait {
		return wait, nil
	}
	if err := r.takeStep(ctx, p, step); isFinal(err) {
		return nil, fmt.Errorf("%s: %w", step.Reason, err)
	} else if err != nil {
		// etcd refuses changes for some seconds after a member joins.
		wait.why += "; the last try failed: " + err.Error()
		return wait, nil //nolint:nilerr // The next pass tries again.
	}
	r.changes++
	r.say("took a step for etcd: " + step.Reason)
	return nil, nil
}

func (r *rollout) takeStep(ctx context.Context, p *plan, step etcd.Step) (err error) {
	if step.Object == nil {
		_, err = r.prober(ctx, p.reading).Call(step.Call)
		return err
	}
	object := &unstructured.Unstructured{Object: live.Fields(step.Object)}
	write := karmadagen.Write{Ref: karmadagen.Ref{Namespace: r.Namespace, Name: object.GetName()}, Object: object}
	switch step.Action {
	case etcd.ActionPatch:
		// No patch holds a key. One whose test fails is called invalid, though it only needs a fresh reading.
		_, err = r.host.run(ctx, nil, "patch", resourceOf(object.GroupVersionKind()).String(), write.Name, "--namespace="+r.Namespace,
			"--field-manager="+fieldManager, "--type=json", "--patch="+string(step.Patch))
		if err != nil && strings.Contains(err.Error(), "the server rejected our request") {
			return errors.New("the object has changed since it was read")
		}
		return err
	case etcd.ActionCreate:
		write.Action = karmadagen.ActionCreate
		_, err = r.host.send(ctx, write)
		return err
	}
	request, err := deletionFor(step)
	if err == nil {
		_, err = r.host.raw(ctx, request)
	}
	return err
}
