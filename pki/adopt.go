package pki

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/naming"
)

// adoptedNames lists, one to a line, outside addresses that only an
// earlier serving certificate knew, such as the operator's. Old kubeconfigs dial them.
const adoptedNames = "apiserver.adopted-names"

// adoptRoot carries over what the operator's tokens and kubeconfigs depend on.
func (s *state) adoptRoot() error {
	if err := s.plane.CheckAdoption(); err != nil {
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
		wanted := hostsOf(credential.APIServer, namer{plane: s.plane})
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
