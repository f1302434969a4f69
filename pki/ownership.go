package pki

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// claim checks that an existing Secret is ours, or may become ours.
func (s *state) claim(stored *secret) error {
	labels := stored.found.Labels
	owner, manager := record.Owner(labels)
	_, marked := labels[record.LabelPlane]
	switch {
	case owner == s.plane.Name && manager == s.managedBy:
		return nil
	case marked && owner == s.plane.Name:
	case marked, s.plane.SharesNames(owner):
		return fmt.Errorf("the Secret %s is %w but for %q, whose objects have the same names, and will not be overwritten: "+
			"put a new control plane in another namespace, and give a live one its old name back", stored.slot, ErrNotOwned, owner)
	case manager == live.Operator && (owner == "" || owner == s.plane.Name):
		stored.fromOperator = true
	case manager == naming.DefaultManagedBy && owner == s.plane.Name, stored == s.root && s.holdsOnlyRoots():
	case !s.madeByUs(stored):
		return fmt.Errorf("the Secret %s is %w, and will not be overwritten: if it is yours, move it to another name; "+
			"if it was generated, label it %s=%s and %s=%s",
			stored.slot, ErrNotOwned, record.LabelPlane, s.plane.Name, record.LabelManager, s.managedBy)
	case manager == s.managedBy:
		// It is of format 1, and a GitOps tool has rewritten its instance label.
		return nil
	}
	if !s.adopt {
		return fmt.Errorf("the Secret %s is %w but managed by %s: to take it over, adopt it", stored.slot, ErrNotOwned, cmp.Or(manager, "no one"))
	}
	return nil
}

// holdsOnlyRoots holds for a root Secret that someone filled with another control plane's roots, to start this one on them.
func (s *state) holdsOnlyRoots() bool {
	rest := maps.Clone(s.root.data)
	for _, row := range credential.Roots {
		for _, key := range []string{row.CertFile(), row.KeyFile(), chainFile(row.Name)} {
			delete(rest, key)
		}
	}
	return len(rest) == 0 && s.root.data[credential.RootCA.KeyFile()] != nil && s.root.data[credential.ServiceAccount.KeyFile()] != nil
}

// madeByUs judges a Secret by its contents: it holds a leaf that this library issued, under this control plane's CA.
func (s *state) madeByUs(stored *secret) bool {
	if stored.slot.Role() == naming.RoleInlineEtcd {
		return maps.EqualFunc(stored.data, credential.InlineEtcd(s.plane.Karmada), bytes.Equal)
	}
	for _, row := range s.plane.Credentials {
		// In the root Secret, only the API server's certificate tells whose it is.
		if row.Issuer == nil || row.Secret != string(stored.slot.Role()) || stored == s.root && row != credential.APIServer {
			continue
		}
		files := filesOf(row, stored.data)
		certs, err := pemfile.Certificates(files.Cert)
		if err != nil || !issuedByUs(certs[0], files.Key) {
			continue
		}
		if _, host, _ := endpoint.Server(s.plane.ServiceURL()); stored == s.root {
			return slices.Contains(certs[0].DNSNames, host)
		}
		trusted, _ := pemfile.Certificates(s.root.data[row.Issuer.CertFile()])
		if slices.ContainsFunc(trusted, func(ca *x509.Certificate) bool { return pemfile.Issued(ca, certs[0]) }) {
			return true
		}
	}
	return false
}

// mark labels and annotates a Secret as ours.
func (s *state) mark(out *corev1.Secret) {
	out.Labels[record.LabelPlane], out.Labels[record.LabelManager] = s.plane.Name, s.managedBy
	out.Annotations = record.KeepFromPruning(nil)
	out.Annotations["argocd.argoproj.io/compare-options"] = "IgnoreExtraneous" // Git never holds it.
}
