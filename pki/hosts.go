package pki

import (
	"crypto/x509"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

// namer answers the credential table's questions about names.
type namer struct {
	plane   *plane.Plane
	outside []string
}

func newNamer(described *plane.Plane, root map[string][]byte) namer {
	_, host, _ := endpoint.Server(described.Server()) // empty if there is none
	return namer{plane: described, outside: append(strings.Fields(string(root[adoptedNames])), host)}
}

func (n namer) ServiceName(c v1alpha1.Component) string { return naming.Name(n.plane.Karmada, c) }
func (n namer) EtcdClientService() string               { return naming.EtcdClientService(n.plane.Karmada) }
func (n namer) EstimatorService(cluster string) string {
	return strings.TrimSuffix(n.ServiceName(v1alpha1.ComponentEtcd), "etcd") + string(credential.Estimator(cluster))
}
func (n namer) Domain() string         { return naming.Domain(n.plane.Karmada) }
func (n namer) OutsideHosts() []string { return n.outside }

// hostsOf lists the hosts that a certificate should have, in the form that names gives.
func hostsOf(row *credential.Credential, n namer) (hosts []string) {
	if row.Hosts == nil {
		return nil
	}
	for _, text := range row.Hosts(n.plane.Karmada, n) {
		if host, _ := endpoint.SAN(text); host != "" {
			hosts = append(hosts, host)
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// names lists a certificate's host names and addresses, sorted.
func names(cert *x509.Certificate) []string {
	all := slices.Clone(cert.DNSNames)
	for _, address := range cert.IPAddresses {
		all = append(all, address.String())
	}
	slices.Sort(all)
	return slices.Compact(all)
}
