package pki

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/guard"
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
	case marked, owner != s.plane.Name && live.Plane{Name: s.plane.Name}.SharesNames(owner):
		return fmt.Errorf("the Secret %s is %w but for %q, whose objects have the same names, so it will not be overwritten: "+
			"put a new control plane in another namespace, and give a live one its old name back", stored.slot, ErrNotOwned, owner)
	case manager == record.OperatorManager && (owner == "" || owner == s.plane.Name):
		stored.fromOperator = true
	case manager == naming.DefaultManagedBy && owner == s.plane.Name, stored == s.root && (s.holdsOnlyRoots() || s.isBareCopy()):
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

// isBareCopy holds for a saved root Secret that was put back without its labels. The guard has judged its record.
func (s *state) isBareCopy() bool {
	owner, manager := record.Owner(s.root.found.Labels)
	return owner == "" && manager == "" && s.root.data[record.Key] != nil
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
	out.Annotations = record.KeepOutOfGit()
}

// adoptedNames lists, one to a line, outside addresses that only an
// earlier serving certificate knew, such as the operator's. Old kubeconfigs dial them.
const adoptedNames = "apiserver.adopted-names"

// adoptRoot carries over what the operator's tokens and kubeconfigs depend on.
func (s *state) adoptRoot() error {
	if err := guard.CheckAdoption(s.plane); err != nil {
		return err
	}
	// The operator signs tokens with the key of the aggregated servers' certificate.
	from := credential.Aggregated.KeyFile()
	if _, err := pemfile.Key(s.root.data[from]); err != nil {
		return s.damaged(fmt.Errorf("%s %w", from, err), from+", which signed every service-account token,")
	}
	s.carry(credential.ServiceAccount.KeyFile(), s.root.data[from])

	s.keepOutsideNames()
	isWildcard := func(name string) bool { return strings.HasPrefix(name, "*.") }
	if !slices.ContainsFunc(s.plane.Spec.Components.KarmadaAggregatedAPIServer.CertSANs, isWildcard) {
		s.warn("spec.components.karmadaAggregatedAPIServer.certSANs",
			"karmada.crt loses the operator's wildcards: if scheduler estimators serve with it, add *.%s.svc.%s",
			naming.SystemNamespace, naming.Domain(s.plane.Karmada))
	}
	return nil
}

// keepOutsideNames keeps the addresses that only the live serving certificate knows. Old kubeconfigs dial them.
func (s *state) keepOutsideNames() {
	if certs, err := pemfile.Certificates(s.root.data[credential.APIServer.CertFile()]); err == nil {
		wanted := hostsOf(s.plane, credential.APIServer, nil)
		extra := slices.DeleteFunc(names(certs[0]), func(name string) bool {
			clusterWide := strings.HasPrefix(name, "*.") && strings.HasSuffix(strings.TrimSuffix(name, ".cluster.local"), ".svc")
			return clusterWide || slices.Contains(wanted, name)
		})
		if len(extra) > 0 {
			s.carry(adoptedNames, []byte(strings.Join(extra, "\n")+"\n"))
		}
	}
}

func (s *state) carry(key string, value []byte) {
	s.root.data[key] = value
	s.carried = append(s.carried, key)
}
