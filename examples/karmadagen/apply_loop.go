package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/health"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

const (
	// Each pass reads the whole control plane, so the pause between two grows with the wait, within these bounds.
	shortestPause, longestPause = time.Second, 4 * time.Second
	// mostWrites is more than an object needs, even as etcd grows from one member to nine.
	mostWrites = 20
)

// waiting is what a pass stopped at.
type waiting struct {
	// subject follows "waiting for", and why is the state that it is in.
	subject, why string
	// workload names the one whose pods may tell more.
	workload string
}

// converge makes passes until one finds nothing to do. No pass relies on an earlier one, so a run may be killed at any time.
func (r *rollout) converge(ctx context.Context) error {
	var last *plan
	stuck := &waiting{subject: "the cluster", why: "it has not answered"}
	for ctx.Err() == nil {
		changesBefore := r.changes
		p, err := r.plan(ctx)
		var wait *waiting
		if err == nil {
			last = p
			wait, err = r.pass(ctx, p)
		}
		switch {
		case isFinal(err):
			return err
		case ctx.Err() != nil:
			continue
		case err != nil:
			// Another run may have been first, or a server may be restarting. The next reading shows.
			wait = &waiting{subject: "another try", why: err.Error()}
		case wait == nil && r.changes == changesBefore:
			r.finish(p)
			return nil
		case wait == nil:
			continue
		}
		stuck = wait
		r.showWait(wait, r.explain(last, wait))
		time.Sleep(min(max(time.Since(r.since)/4, shortestPause), longestPause))
	}
	return r.timedOut(last, stuck)
}

// pass sends the stages in turn, as far as the first that is not ready.
func (r *rollout) pass(ctx context.Context, p *plan) (wait *waiting, err error) {
	unread := p.karmada == nil && p.servesKarmada()
	if unread && r.advancesRotation(p) {
		// The library checks the CA bundles in there before it lets the new keys sign.
		return &waiting{subject: "the API server", why: p.KarmadaErr.Error()}, nil
	}
	hasTendedEtcd := false
	for i, stage := range p.m.Stages {
		if stage.Cluster == karmadagen.ClusterKarmada && p.karmada == nil {
			wait = &waiting{subject: "the API server", why: p.KarmadaErr.Error()}
			break
		}
		changesBefore := r.changes
		if wait, err = r.sendAll(ctx, p, p.stages[i]); err != nil {
			return nil, err
		}
		if stage.Cluster == karmadagen.ClusterHost && !hasTendedEtcd {
			hasTendedEtcd = true
			if r.changes > changesBefore {
				return nil, nil // The steps, and the login to the API server, need a fresh reading.
			}
			forEtcd, err := r.tendEtcd(ctx, p)
			if err != nil || r.changes > changesBefore {
				return nil, err
			}
			wait = cmp.Or(forEtcd, wait)
		}
		if wait != nil {
			break
		}
	}
	// An APIService must go before its server does.
	if r.flags.prune && !unread {
		_, err = r.sendAll(ctx, p, p.prune)
	}
	return wait, err
}

func (r *rollout) advancesRotation(p *plan) bool {
	rotation := r.Spec.KeyRotation
	return rotation != nil && rotation.Phase == v1alpha1.RotationSign &&
		slices.ContainsFunc(p.m.Changes, func(change pki.Change) bool { return change.Reason == pki.ReasonRotated })
}

// sendAll returns the first object that is not ready.
func (r *rollout) sendAll(ctx context.Context, p *plan, writes []karmadagen.Write) (first *waiting, _ error) {
	for _, write := range writes {
		object := write.Object
		if write.Action != karmadagen.ActionKeep {
			var err error
			if object, err = r.send(ctx, p, write); err != nil {
				return nil, fmt.Errorf("cannot %s the %s: %w", write.Action, write.Ref, err)
			}
			if err := r.noteWrite(p, write, object); err != nil {
				return nil, err
			}
		}
		if ready, why := karmadagen.Ready(object); !ready && first == nil && write.Action != karmadagen.ActionDelete {
			if write.Kind == "Deployment" && write.Action != karmadagen.ActionKeep {
				why = "it is rolling out" // Its status is still that from before the write.
			}
			first = &waiting{subject: write.Kind + " " + write.Name, why: why, workload: write.Name}
		}
	}
	return first, nil
}

// send returns the object as the server then holds it, or nil for a deletion.
func (r *rollout) send(ctx context.Context, p *plan, write karmadagen.Write) (*unstructured.Unstructured, error) {
	send := r.host.send
	if write.Cluster == karmadagen.ClusterKarmada {
		if p.karmada == nil {
			return nil, p.KarmadaErr
		}
		send = p.karmada.send
	}
	reply, err := send(ctx, write)
	if err != nil || write.Action == karmadagen.ActionDelete {
		return nil, err
	}
	object := &unstructured.Unstructured{}
	if object.UnmarshalJSON(reply) != nil {
		return nil, errors.New("the answer is not an object") // The decoder's own message may quote the data.
	}
	return object, nil
}

// noteWrite prints a change. A write that left the object as it was is none: an admission webhook may undo part of every apply.
func (r *rollout) noteWrite(p *plan, write karmadagen.Write, reply *unstructured.Unstructured) error {
	if reply != nil && p.versions[reply.GetUID()] == reply.GetResourceVersion() {
		return nil
	}
	r.changes++
	r.changedRoot = r.changedRoot || write.Kind == "Secret" && write.Name == rootSlot(r.spec).Name()
	if r.written[write.Ref]++; r.written[write.Ref] > mostWrites {
		return final{fmt.Errorf("something else keeps changing the %s, such as an operator or a run with another spec: "+
			"stop that, and run this again", write.Ref)}
	}
	// An update that only prepares an apply is one change with it.
	if write.Action == karmadagen.ActionUpdate && write.Kind != "Secret" {
		return nil
	}
	difference := karmadagen.Difference{Ref: write.Ref, Action: karmadagen.ActionUpdate}
	for _, found := range p.differences() {
		if found.Ref == write.Ref {
			difference = found
		}
	}
	if write.Action == karmadagen.ActionUpdate {
		difference.Fields = nil
		for _, change := range write.Changes {
			difference.Fields = append(difference.Fields, fmt.Sprintf("%s (%s)", change.Key, change.Reason))
		}
	}
	r.say(describe(difference))
	return nil
}

// explain looks for the cause of a wait among the pods. It may find none.
func (r *rollout) explain(p *plan, wait *waiting) *health.Fault {
	if p == nil {
		return nil
	}
	return health.Explain(r.accepted, &p.Seen, wait.workload)
}

func (r *rollout) timedOut(last *plan, wait *waiting) error {
	next := "nothing is undone, so run this again to go on, or karmadagen status to see more"
	if last != nil {
		r.readEvents(context.Background(), last.reading)
	}
	if fault := r.explain(last, wait); fault != nil {
		wait.why, next = fault.Cause, fault.Next
	}
	return fmt.Errorf("timed out after %s, waiting for %s: %s; %s", r.flags.timeout, wait.subject, wait.why, next)
}

func (r *rollout) finish(p *plan) {
	r.warn(p)
	done := "is up to date"
	if r.changes == 0 {
		done = "nothing to do"
	}
	r.say(done + "; the next certificate is due for renewal on " + p.m.RenewAt.UTC().Format(time.DateOnly))
	get := func(secret string) string {
		return shell(slices.Concat([]string{"kubectl"}, r.host.clusterFlags(), []string{"get", "secret", "-n", r.Namespace, secret})...)
	}
	save := get(rootSlot(r.spec).Name()) + " -o yaml > root-secret.yaml"
	// An install that was cut short is finished by a run with the same flags.
	if !r.installs && (!r.flags.init || r.changes == 0) {
		if r.changedRoot {
			r.say("the root Secret has changed, so back it up again: " + save)
		}
		return
	}
	admin, _ := r.accepted.Secrets().Slot(naming.RoleAdmin)
	r.say("get the administrator's kubeconfig with: " + get(admin.Name()) +
		` -o jsonpath='{.data.karmada\.config}' | base64 -d > karmada.config`)
	r.say("back up the root Secret, whose keys cannot be made again: " + save)
	if local := accepted.Plane(r.accepted).Etcd.Local; local != nil && len(local.Backups) == 0 {
		r.say("back up etcd too: spec.components.etcd.local.backups names no backup yet")
	}
}
