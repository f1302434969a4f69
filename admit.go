package karmadagen

import (
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/guard"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// admitted is a spec that may be rendered over what runs.
type admitted struct {
	finding.List
	plane   *plane.Plane
	live    live.Objects
	hasRoot bool
}

func (a *admitted) spec() *validation.Spec { return new(validation.Spec(plane.Seal(a.plane))) }

// note records findings once, though several sources may show the same change.
func (a *admitted) note(warnings []string, errs field.ErrorList) {
	seen := map[string]bool{}
	for _, warning := range a.Warnings {
		seen[warning] = true
	}
	for _, warning := range warnings {
		if !seen[warning] {
			a.Warnings = append(a.Warnings, warning)
		}
	}
	for _, fault := range a.Errs {
		seen[fault.Error()] = true
	}
	for _, fault := range errs {
		if !seen[fault.Error()] {
			a.Errs = append(a.Errs, fault)
		}
	}
}

// admit checks the spec, the Secrets that it references, and the change from what runs.
func admit(k *v1alpha1.Karmada, o Options) (*admitted, error) {
	spec, warnings, errs := validation.Accept(k)
	if k == nil {
		return nil, invalid(k, errs)
	}
	a := &admitted{List: finding.For(k.Annotations)}
	a.note(warnings, errs)
	if len(o.Existing) > 0 || k.ExternalEtcd() != nil {
		a.note(validation.ValidateSecrets(k, o.Existing, o.Now))
	}
	if spec != nil {
		if err := a.checkAgainstLive(plane.Of(spec), o); err != nil {
			return nil, err
		}
	}
	if o.Old != nil {
		a.checkAgainstOld(k, o.Old)
	}
	if len(a.Errs) > 0 {
		return nil, invalid(k, a.Errs)
	}
	return a, nil
}

func (a *admitted) checkAgainstOld(k, old *v1alpha1.Karmada) {
	warnings, errs := validation.ValidateUpdate(k, old)
	if a.plane == nil {
		// The spec is invalid, and the warnings would repeat the faults that stand unchanged.
		a.note(nil, errs)
		return
	}
	// The workloads count for more than the old spec: they may have been resized since.
	if running := live.FromWorkloads(a.plane, a.live); running != nil {
		remaining := guard.Check(a.plane, running.Over(plane.New(old).Record())).Errs
		errs = slices.DeleteFunc(errs, func(fault *field.Error) bool {
			return !slices.ContainsFunc(remaining, func(other *field.Error) bool { return other.Field == fault.Field })
		})
	}
	a.note(warnings, errs)
}

func (a *admitted) checkAgainstLive(p *plane.Plane, o Options) (err error) {
	if a.live, err = live.Sort(p.Namespace, o.Live); err != nil {
		return fmt.Errorf("among the live objects, %w", err)
	}
	if len(a.live.ConfigMaps) > 0 {
		var configMaps []corev1.ConfigMap
		for _, configMap := range a.live.ConfigMaps {
			configMaps = append(configMaps, *configMap)
		}
		a.note(validation.ValidateConfigMaps(p.Karmada, configMaps, o.Now))
	}
	var changes finding.List
	inputs := guard.Inputs{Secrets: o.Existing, Objects: a.live, Old: o.Old, Server: o.Server, Adopt: o.Adopt, EtcdSteps: o.EtcdSteps}
	if a.plane, changes, err = guard.Inform(p, inputs); err != nil {
		return err
	}
	a.note(append(changes.Warnings, a.plane.CheckNodePort()...), changes.Errs)
	if len(changes.Errs) == 0 {
		a.checkRollout(o)
	}

	slot, _ := p.Secrets.Slot(naming.RoleRoot)
	root, err := supplied.Find(o.Existing, p.Namespace, p.Namespace, slot.Name())
	a.hasRoot = root != nil
	if was := a.plane.Was; !o.OmitSecrets && !a.hasRoot && was != nil && len(was.Versions) > 0 {
		a.Guard(field.NewPath("metadata", "name"), a.newCAToken(),
			"this control plane's workloads exist, but the Secret %s was not given: a new CA would lock out every kubeconfig, "+
				"token and member cluster; pass the live Secrets, or restore that one", slot)
	} else if !o.OmitSecrets && !a.hasRoot && o.Old != nil {
		a.Warn(field.NewPath("metadata", "name"), "there is an old spec, but the Secret %s was not given, so this makes a new CA: "+
			"if the control plane has ever run, pass the live Secrets", slot)
	}
	if server := a.live.Deployments[a.plane.Program(v1alpha1.ComponentAPIServer).Name]; server != nil && a.hasRoot && !o.OmitSecrets {
		if current, known := newKnowledge(a.plane, nil, o.Existing, live.Objects{}).runsOn(server); known && !current {
			a.Warn(field.NewPath("Secrets"), "the API server does not run on those that were given: either they have not reached its pods yet, "+
				"or they are an old copy, and to apply this would bring old keys back")
		}
	}
	return err
}

// newCAToken changes once the workloads have run or been restarted, so that one which
// let new Secrets through does not let a later loss through as well.
func (a *admitted) newCAToken() string {
	details := []string{a.plane.Namespace, a.plane.Name}
	for _, c := range a.plane.Enabled() {
		if workload, _ := a.live.Workload(naming.Name(a.plane.Karmada, c)); workload != nil {
			details = append(details, string(workload.GetUID()))
		}
		if deployment := a.live.Deployments[naming.Name(a.plane.Karmada, c)]; deployment != nil {
			hasRun := deployment.Status.ReadyReplicas > 0
			sum := deployment.Spec.Template.Annotations[naming.AnnotationChecksum]
			details = append(details, sum, strconv.FormatBool(hasRun), strconv.FormatInt(deployment.Generation, 10))
		}
	}
	return finding.Token("new-ca", details...)
}
