package guard

import (
	"cmp"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

// Inputs are what a caller knows of a live control plane.
type Inputs struct {
	Secrets []corev1.Secret
	Objects live.Objects
	// The rest are the caller's options of those names.
	Old              *v1alpha1.Karmada
	Server           string
	Adopt, EtcdSteps bool
}

// Inform describes a plane with what is known to run, and checks the change. The
// workloads count for more than the record, and the record than the certificates.
func Inform(p *plane.Plane, in Inputs) (*plane.Plane, finding.List, error) {
	if err := checkServer(p, in.Server); err != nil {
		return nil, finding.List{}, err
	}
	stored, err := live.FromSecrets(p, in.Secrets)
	if err != nil {
		return nil, finding.List{}, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	running := live.FromWorkloads(p, in.Objects)
	was := running.Over(stored)
	if running != nil && stored != nil {
		keepPrefixTexts(was, stored)
		// etcd's CA stays in the root Secret after a move to an external etcd, so it proves less than the API server's flags.
		if store, seen := running.Stores[v1alpha1.ComponentAPIServer]; seen && !store.Local && stored.Format == 0 && running.LocalEtcd == nil {
			was.LocalEtcd = nil
		}
	}
	if was == nil && in.Adopt && len(in.Secrets) == 0 {
		// A render without Secrets has only the caller's word.
		was = &record.Record{Name: p.Name, Namespace: p.Namespace, Adopted: true}
	}
	was, onlyInOld := withOldAddress(p, was, in)
	p = p.Knowing(was, in.Server)
	findings := Check(p, was)
	if onlyInOld {
		findings.Warn(serverPath.Child("externalURL"), "is gone, and only the old spec still shows %s: keep it in the spec, "+
			"or a later render that sees neither the root Secret nor the workloads leaves out all that pull mode needs", was.Server)
	}
	warnOfGaps(&findings, stored, running, in)
	if running != nil && stored != nil && stored.Format != 0 && len(findings.Errs) == 0 && !in.EtcdSteps {
		warnOfDisagreement(&findings, p, stored)
	}
	return p, findings, nil
}

// withOldAddress takes the outside address from the old spec, where nothing better knows it.
func withOldAddress(p *plane.Plane, was *record.Record, in Inputs) (_ *record.Record, taken bool) {
	named := in.Server != "" || p.Spec.Components.KarmadaAPIServer.ExternalURL != ""
	if in.Old == nil || named || was != nil && (was.Server != "" || was.Keys != nil) {
		return was, false
	}
	address := plane.New(in.Old).Server()
	if address == "" {
		return was, false
	}
	was = cmp.Or(was, &record.Record{Name: p.Name, Namespace: p.Namespace})
	was.Server = address
	return was, true
}

// warnOfGaps says what a live control plane's inputs are too few to check.
func warnOfGaps(findings *finding.List, stored, running *record.Record, in Inputs) {
	const unnoticed = "so a change to etcd's members, storage or prefix would go unnoticed"
	switch {
	case stored != nil && stored.Format != 0:
	case stored != nil && (running == nil || len(running.Stores) == 0):
		findings.Warn(specPath, "the control plane has no record of its settings yet, and its workloads were not given, %s: "+
			"pass the live workloads too", unnoticed)
	case running != nil && running.LocalEtcd == nil && running.Stores[v1alpha1.ComponentAPIServer].Local && in.Old == nil:
		findings.Warn(etcdPath, "the API server runs on a local etcd, but neither its StatefulSet nor a record was given, %s: "+
			"pass the StatefulSet too", unnoticed)
	}
}

// warnOfDisagreement tells of what only the workloads let through. They count for more, but may be an old copy.
func warnOfDisagreement(findings *finding.List, p *plane.Plane, stored *record.Record) {
	for _, refusal := range Check(p, stored).Errs {
		findings.Warnings = append(findings.Warnings, refusal.Field+": fits the workloads that were given, but not the record in the "+
			"root Secret: if the workloads are an old export, to apply this would undo a change that has been made since")
	}
}

// ErrDamaged is pki's error of that name. A record that cannot be read gives it too.
var ErrDamaged = errors.New("root material is damaged or lost")

func checkServer(p *plane.Plane, option string) error {
	if option == "" {
		return nil
	}
	server, _, err := endpoint.Server(option)
	if err != nil {
		return fmt.Errorf("the option Server %w", err)
	}
	if inSpec, _, _ := endpoint.Server(p.Spec.Components.KarmadaAPIServer.ExternalURL); inSpec != "" && inSpec != server {
		return field.Invalid(serverPath.Child("externalURL"), inSpec, "disagrees with the option Server, which is "+server+": keep one")
	}
	return nil
}

// keepPrefixTexts lets a refusal quote the prefix. A workload does not tell whether its prefix may be quoted.
func keepPrefixTexts(was, stored *record.Record) {
	for c, store := range was.Stores {
		if recorded := stored.Stores[c]; recorded.Prefix == store.Prefix {
			store.PrefixText = recorded.PrefixText
			was.Stores[c] = store
		}
	}
}
