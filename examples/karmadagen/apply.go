package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/naming"
)

// apply brings control planes to their specs. The library decides, and this only reads, sends and waits.
type apply struct {
	host                       kubectl
	init, adopt, dryRun, prune bool
	timeout                    time.Duration
	crdSources                 textList
	crds                       []*unstructured.Unstructured
}

func (a *apply) declare(flags *flag.FlagSet) {
	a.host.declare(flags)
	flags.BoolVar(&a.init, "init", false, "create the root CA of a control plane that the cluster does not have")
	flags.BoolVar(&a.adopt, "adopt", false, "take over a control plane of Karmada's operator, or start on the Secrets from import")
	flags.Var(&a.crdSources, "crds", crdsUsage+"; needed for an install, and for an upgrade of Karmada")
	flags.DurationVar(&a.timeout, "timeout", 15*time.Minute, "how long each control plane may take, as a `DURATION`")
	flags.BoolVar(&a.dryRun, "dry-run", false, "print what would change, and etcd's next step, and write nothing")
	flags.BoolVar(&a.prune, "prune", false, "delete the objects that the spec no longer has")
}

func (a *apply) check(in *invocation) error {
	if a.timeout <= 0 {
		return errors.New("--timeout must be above zero")
	}
	return cmp.Or(a.host.check(in), in.needSpecs())
}

func (a *apply) run(in *invocation) {
	specs := in.specs(in.files)
	errorsBefore := in.errors
	if a.crds = in.crds(a.crdSources); in.errors > errorsBefore || !a.host.connect(in) {
		return
	}
	in.fleet(specs)
	// Every control plane is checked against the cluster before any is written.
	var checked []*rollout
	for _, s := range specs {
		if site := a.host.visit(in, s); site != nil && !s.bad {
			r := newRollout(in, a, site)
			if r.within(r.check); !s.bad {
				checked = append(checked, r)
			}
		}
	}
	for _, r := range checked {
		if !in.stopped() && !a.dryRun {
			r.within(r.converge)
		}
	}
}

// rollout is the work of apply for one control plane.
type rollout struct {
	*site
	flags *apply
	in    *invocation
	// installs means that the control plane has never had all its parts.
	installs bool
	warned   map[string]bool
	// written counts this run's changes to each object.
	written     map[karmadagen.Ref]int
	changes     int
	changedRoot bool
	progress
}

func newRollout(in *invocation, flags *apply, site *site) *rollout {
	return &rollout{site: site, flags: flags, in: in, warned: map[string]bool{}, written: map[karmadagen.Ref]int{},
		progress: progress{in: in, plane: site.id()}}
}

// within runs work under the timeout, and reports its failure.
func (r *rollout) within(work func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.Background(), r.flags.timeout)
	defer cancel()
	defer r.leave()
	err := work(ctx)
	if r.wipe(); err != nil {
		r.in.failure(r.spec, err)
	}
}

// check finds all that would stop the run before it writes. With --dry-run it prints the plan.
func (r *rollout) check(ctx context.Context) error {
	p, err := r.plan(ctx)
	if err != nil {
		return cmp.Or(r.checkNamespace(ctx), err)
	}
	r.installs = live.Named(p.Deployments, r.Namespace, naming.Name(r.Karmada, v1alpha1.ComponentControllerManager)) == nil
	r.warn(p)
	if p.m.NewCA {
		err = r.checkNamespace(ctx)
	}
	switch {
	case err != nil:
		return err
	case r.flags.dryRun:
		return r.printPlan(ctx, p)
	}
	// The steps may refuse a change that the render leaves to them. Only a new StatefulSet could change their answer.
	if p.m.EtcdChanging && !p.writesEtcd() {
		if _, err := r.nextStep(ctx, p); isFinal(err) {
			return err
		}
	}
	return nil
}

// checkNamespace has nothing to say to a user who may not read the namespace itself: without one, the first write fails.
func (r *rollout) checkNamespace(ctx context.Context) error {
	found, err := r.host.run(ctx, nil, "get", "namespace", r.Namespace, "--ignore-not-found", "--output=name")
	if err == nil && len(found) == 0 {
		return fmt.Errorf("the namespace does not exist: check the context, or create it with kubectl create namespace %s", r.Namespace)
	}
	return nil //nolint:nilerr // See above.
}

// warn prints each warning once.
func (r *rollout) warn(p *plan) {
	r.wipe()
	for _, warning := range p.m.Warnings {
		if !r.warned[warning] {
			r.in.warning(r.spec, warning)
		}
		r.warned[warning] = true
	}
}
