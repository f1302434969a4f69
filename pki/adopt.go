package pki

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/naming"
)

const (
	operatorLabel = "karmada-operator"
	// adoptedNames lists, one to a line, outside addresses that only the
	// operator's serving certificate knew. Old kubeconfigs dial them.
	adoptedNames = "apiserver.adopted-names"
)

// claim checks that an existing Secret is ours, or may become ours.
func (r *run) claim(d *draft, labels map[string]string) error {
	manager := labels[naming.LabelManagedBy]
	instance, hasInstance := labels[naming.LabelInstance]
	if manager == r.ManagedBy && instance == r.plane.Name {
		return nil
	}
	// The operator sets no instance label.
	adoptable := manager == operatorLabel && !hasInstance ||
		(manager == operatorLabel || manager == naming.DefaultManagedBy) && instance == r.plane.Name
	switch {
	case adoptable && r.Adopt:
		d.fromOperator = manager == operatorLabel
		return nil
	case adoptable:
		return fmt.Errorf("the Secret %s is %w but managed by %s: to take it over, adopt it", d.slot, ErrNotOwned, manager)
	}
	return fmt.Errorf("the Secret %s is %w, which labels its own %s=%s and %s=%s, and will not be overwritten: move it to another name, or rename the control plane",
		d.slot, ErrNotOwned, naming.LabelManagedBy, r.ManagedBy, naming.LabelInstance, r.plane.Name)
}

// adoptRoot carries over what the operator's tokens and kubeconfigs depend on.
func (r *run) adoptRoot() error {
	if err := r.plane.CheckAdoption(); err != nil {
		return err
	}
	key := r.root.data["karmada.key"]
	if _, err := pemfile.Key(key); err != nil {
		return r.damaged(fmt.Errorf("karmada.key %w", err), "karmada.key, which signed every service-account token,")
	}
	r.root.data[serviceAccountKey] = key
	r.changed(r.root, serviceAccountKey, ReasonAdopted)

	if certs, err := pemfile.Certificates(r.root.data["apiserver.crt"]); err == nil {
		wanted := r.apiServerNames("")
		extra := slices.DeleteFunc(names(certs[0]), func(name string) bool {
			clusterWide := strings.HasPrefix(name, "*.") && strings.HasSuffix(strings.TrimSuffix(name, ".cluster.local"), ".svc")
			return clusterWide || slices.Contains(wanted, name)
		})
		if len(extra) > 0 {
			r.root.data[adoptedNames] = []byte(strings.Join(extra, "\n") + "\n")
			r.changed(r.root, adoptedNames, ReasonAdopted)
		}
	}
	if !slices.ContainsFunc(r.plane.Spec.Components.KarmadaAggregatedAPIServer.CertSANs, func(name string) bool { return strings.HasPrefix(name, "*.") }) {
		r.warn("spec.components.karmadaAggregatedAPIServer.certSANs",
			"karmada.crt loses the operator's wildcards: if scheduler estimators serve with it, add *.%s.svc.%s", naming.SystemNamespace, naming.Domain(r.plane.Karmada))
	}
	return nil
}
