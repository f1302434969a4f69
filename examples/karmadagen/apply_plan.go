package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/health"
	"github.com/karmadagen/karmadagen/internal/live"
)

// plan is a reading, and what the library makes of it.
type plan struct {
	*reading
	m      *karmadagen.Manifests
	stages [][]karmadagen.Write
	prune  []karmadagen.Write
	// versions are the resource versions of what was read.
	versions map[types.UID]string
	// differences are worked out only if something is printed.
	differences func() []karmadagen.Difference
}

func newPlan(seen *reading) *plan {
	p := &plan{reading: seen, versions: map[types.UID]string{}}
	objects := p.live()
	for i := range p.Secrets {
		objects = append(objects, &p.Secrets[i])
	}
	for _, object := range objects {
		p.versions[object.GetUID()] = object.GetResourceVersion()
	}
	p.differences = sync.OnceValue(func() []karmadagen.Difference { return karmadagen.Diff(p.m, objects) })
	return p
}

func (r *rollout) plan(ctx context.Context) (*plan, error) {
	seen, err := r.read(ctx)
	if err != nil {
		return nil, err
	}
	if isFinal(seen.KarmadaErr) {
		return nil, fmt.Errorf("reaching the control plane's API server: %w", seen.KarmadaErr)
	}
	options := karmadagen.Options{
		Now: seen.Now, Existing: seen.Secrets, Live: seen.live(), Adopt: r.flags.adopt, EtcdSteps: true, CRDs: r.flags.crds,
	}
	_, _ = rand.Read(options.Seed[:]) // it never fails
	if options.CRDs == nil {
		// They are applied again all the same, since two of them hold the CA.
		options.CRDs = health.KarmadasCRDs(seen.Karmada)
	}
	p := newPlan(seen)
	if p.m, err = karmadagen.Render(r.Karmada, options); err == nil {
		p.stages, p.prune, err = karmadagen.Writes(p.m, options, nil)
	}
	if err = cmp.Or(err, r.checkFlags(p)); err != nil {
		return nil, final{err}
	}
	if len(options.CRDs) == 0 {
		p.m.Warnings = slices.DeleteFunc(p.m.Warnings, func(warning string) bool { return slices.Contains(p.m.KarmadaWarnings, warning) })
	}
	return p, nil
}

// checkFlags refuses a plan that needs a flag which was not given.
func (r *rollout) checkFlags(p *plan) error {
	switch {
	case p.m == nil:
		return nil
	case p.m.NewCA && (!r.flags.init || r.changes > 0):
		return fmt.Errorf("the cluster has no Secret %s, so this would create a new root CA: "+
			"check the context, or pass --init for a new control plane", rootSlot(r.spec))
	case r.flags.crds != nil || !p.servesKarmada():
		return nil
	}
	const need = "pass --crds with the crds.tar.gz of that Karmada release"
	valid := accepted.Plane(r.accepted)
	wanted := valid.Program(v1alpha1.ComponentControllerManager)
	running := live.Named(p.Deployments, r.Namespace, wanted.Name)
	switch {
	case running == nil, p.karmada != nil && len(health.KarmadasCRDs(p.Karmada)) == 0:
		return fmt.Errorf("the control plane needs the CRDs of Karmada %s: %s", wanted.ImageTag, need)
	case !strings.HasSuffix(running.Spec.Template.Spec.Containers[0].Image, wanted.ImageTag):
		return fmt.Errorf("the control plane moves to Karmada %s, which brings its own CRDs: %s", wanted.ImageTag, need)
	}
	return nil
}

// servesKarmada is false while the API server has no replicas.
func (p *plan) servesKarmada() bool {
	return slices.ContainsFunc(p.m.Stages, func(stage karmadagen.Stage) bool { return stage.Cluster == karmadagen.ClusterKarmada })
}

func (p *plan) writesEtcd() bool {
	return slices.ContainsFunc(slices.Concat(p.stages...), func(write karmadagen.Write) bool {
		return write.Kind == "StatefulSet" && write.Action != karmadagen.ActionKeep
	})
}

func (r *rollout) printPlan(ctx context.Context, p *plan) error {
	unseen := p.karmada == nil && !r.installs
	if unseen && p.servesKarmada() {
		r.in.warning(r.spec, "the objects in its API server are not compared: "+p.KarmadaErr.Error())
	}
	lines := issueLines(p.m)
	for _, difference := range p.differences() {
		inKarmada := difference.Cluster == karmadagen.ClusterKarmada
		if (!inKarmada || p.servesKarmada() && !unseen) && (difference.Action != karmadagen.ActionDelete || r.flags.prune) {
			lines = append(lines, describe(difference))
		}
	}
	if len(p.StatefulSets) > 0 && !p.m.NewCA {
		step, err := r.nextStep(ctx, p)
		if err != nil {
			return err
		}
		if step.Action != etcd.ActionDone {
			lines = append(lines, "etcd's next step: "+step.Reason)
		}
	}
	if len(lines) == 0 && unseen && p.servesKarmada() {
		lines = []string{"nothing to do on the host"}
	} else if len(lines) == 0 {
		lines = []string{"nothing to do"}
	}
	for _, line := range lines {
		r.say(line)
	}
	return nil
}

func describe(difference karmadagen.Difference) string {
	difference.Lingering = nil // The writes remove those fields too.
	if difference.Cluster == karmadagen.ClusterKarmada {
		return "in Karmada: " + difference.String()
	}
	return difference.String()
}
