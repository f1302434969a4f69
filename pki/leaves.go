package pki

import (
	"crypto/x509"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/naming"
)

// leaf is a wanted certificate.
type leaf struct {
	secret naming.Role
	// stem names its two keys, STEM.crt and STEM.key. A kubeconfig's leaf has none.
	stem       string
	issuer     string
	commonName string
	groups     []string
	usages     []x509.ExtKeyUsage
	names      []string // normal, sorted and unique
}

var (
	serving = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	client  = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}
	both    = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}

	masters  = []string{"system:masters"}
	loopback = []string{"localhost", "127.0.0.1", "::1"}
)

func (r *run) wantedLeaves() []leaf {
	k := r.plane.Karmada
	// One certificate serves all three, search included when it is off, so that
	// turning search on rolls nothing else.
	var aggregated []string
	for _, c := range []v1alpha1.Component{v1alpha1.ComponentAggregatedAPIServer, v1alpha1.ComponentMetricsAdapter, v1alpha1.ComponentSearch} {
		name := naming.Name(k, c)
		aggregated = append(aggregated, name+"."+naming.SystemNamespace+".svc", name+"."+k.Namespace+".svc", naming.Host(k, name))
	}
	leaves := []leaf{
		{naming.RoleRoot, "apiserver", rootCA, "karmada-apiserver", nil, serving, r.apiServerNames(r.serverHost)},
		{naming.RoleRoot, "karmada", rootCA, "karmada-aggregated-apiserver", nil, serving, nameSet(aggregated, k.Spec.Components.KarmadaAggregatedAPIServer.CertSANs)},
		{naming.RoleRoot, "estimator-client", rootCA, "karmada-estimator-client", nil, client, nil},
		{naming.RoleRoot, "front-proxy-client", frontProxyCA, "front-proxy-client", nil, client, nil},
		{naming.RoleWebhook, "tls", rootCA, "karmada-webhook", nil, serving, nameSet(r.serviceNames(naming.Name(k, v1alpha1.ComponentWebhook)))},
	}
	local := r.plane.Etcd.Local
	if local == nil {
		return leaves
	}
	// A member checks a caller's address against the forward lookup of each plain
	// name. The headless Service's own name passes that without reverse DNS.
	headless := naming.Host(k, naming.Name(k, v1alpha1.ComponentEtcd))
	members := []string{headless, "*." + headless}
	return append(leaves,
		// etcd's JSON gateway dials the server with the server's own certificate.
		leaf{naming.RoleLocalEtcd, "etcd-server", etcdCA, "karmada-etcd-server", nil, both, nameSet(loopback, members, r.serviceNames(naming.EtcdClientService(k)), local.ServerCertSANs)},
		leaf{naming.RoleLocalEtcd, "etcd-peer", etcdCA, "karmada-etcd-peer", nil, both, nameSet(members, local.PeerCertSANs)},
		leaf{naming.RoleLocalEtcd, "etcd-client", etcdCA, "karmada-etcd-client", nil, client, nil},
	)
}

func (r *run) apiServerNames(outside string) []string {
	k := r.plane.Karmada
	return nameSet(
		loopback,
		[]string{"kubernetes", "kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc." + naming.Domain(k), outside},
		r.serviceNames(naming.Name(k, v1alpha1.ComponentAPIServer)),
		k.Spec.Components.KarmadaAPIServer.CertSANs,
		strings.Fields(string(r.root.data[adoptedNames])),
	)
}

func (r *run) serviceNames(service string) []string {
	qualified := service + "." + r.plane.Namespace
	return []string{service, qualified, qualified + ".svc", naming.Host(r.plane.Karmada, service)}
}

func nameSet(lists ...[]string) []string {
	set := slices.Concat(lists...)
	for i, name := range set {
		set[i], _ = endpoint.SAN(name)
	}
	slices.Sort(set)
	return slices.DeleteFunc(slices.Compact(set), func(name string) bool { return name == "" })
}

func (r *run) leaves() error {
	if days := *r.plane.Spec.CustomCertificate.LeafCertValidityDays; days > caDays {
		r.warn("spec.customCertificate.leafCertValidityDays", "%d is more than a generated CA's %d days, and a leaf never outlives its CA", days, caDays)
	}
	for _, l := range r.wantedLeaves() {
		d, crt, key := r.draft(l.secret), l.stem+".crt", l.stem+".key"
		kept, _, err := r.ensure(d, crt, l, pair{d.data[crt], d.data[key]})
		if err != nil {
			return err
		}
		d.data[crt], d.data[key] = kept.cert, kept.key
	}
	return nil
}
