package guard

import (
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
	// Server and Adopt are the caller's options of those names.
	Server string
	Adopt  bool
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
	p = p.Knowing(was, in.Server)
	findings := Check(p, was)
	if stored != nil && stored.Format == 0 && (running == nil || len(running.Stores) == 0) {
		findings.Warn(specPath, "the control plane has no record of its settings yet, and its workloads were not given, "+
			"so a change to etcd's members, storage or prefix would go unnoticed: pass the live workloads too")
	}
	return p, findings, nil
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
