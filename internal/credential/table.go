package credential

import (
	"crypto/x509"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/release"
)

// Masters is the group that may do anything, whatever RBAC says.
const Masters = "system:masters"

var (
	serving          = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	client           = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}
	servingAndClient = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}

	etcd                  = []Consumer{v1alpha1.ComponentEtcd}
	etcdClients           = []Consumer{EtcdClients}
	etcdJobs              = []Consumer{EtcdJobs}
	apiServer             = []Consumer{v1alpha1.ComponentAPIServer}
	aggregatedServers     = component.Keys[Consumer](component.Aggregated)
	kubeControllerManager = []Consumer{v1alpha1.ComponentKubeControllerManager}
	schedulers            = []Consumer{v1alpha1.ComponentScheduler, v1alpha1.ComponentDescheduler}

	customPath = field.NewPath("spec", "customCertificate")
)

// The rows that other code asks for by name.
var (
	// RootCA vouches for every server and client but etcd and the front proxy.
	RootCA = &Credential{
		Kind: CA, Name: "ca", Secret: RootSecret, CommonName: "karmada", RotationKey: v1alpha1.RotateCA,
		Supplied:   func(c *v1alpha1.CustomCertificate) *v1alpha1.LocalSecretReference { return c.APIServerCACert },
		SuppliedAt: customPath.Child("apiServerCACert"),
		Uses: []Use{
			{By: apiServer, TrustFlags: []string{"client-ca-file"}},
			// Without the flag they would read a ConfigMap that keeps every CA it has ever held.
			{By: aggregatedServers, TrustFlags: []string{"client-ca-file"}},
			{By: schedulers, TrustFlags: []string{"scheduler-estimator-ca-file"}},
			{
				By: kubeControllerManager, TrustFlags: []string{"client-ca-file", "root-ca-file"},
				CertFlag: "cluster-signing-cert-file", KeyFlag: "cluster-signing-key-file",
			},
		},
	}
	// FrontProxyCA lets the aggregated servers believe the API server about who is calling.
	FrontProxyCA = &Credential{
		Kind: CA, Name: "front-proxy-ca", Secret: RootSecret, CommonName: "front-proxy-ca", RotationKey: v1alpha1.RotateFrontProxyCA,
		Supplied:   func(c *v1alpha1.CustomCertificate) *v1alpha1.LocalSecretReference { return c.FrontProxyCACert },
		SuppliedAt: customPath.Child("frontProxyCACert"),
		Uses: []Use{
			{By: apiServer, TrustFlags: []string{"requestheader-client-ca-file"}},
			{By: slices.Concat(aggregatedServers, kubeControllerManager), TrustFlags: []string{"requestheader-client-ca-file"}, When: OwnFrontProxy},
		},
	}
	// EtcdCA vouches for a local etcd's members and clients.
	EtcdCA = &Credential{
		Kind: CA, Name: "etcd-ca", Secret: RootSecret, CopiedTo: EtcdSecret, CommonName: "karmada-etcd-ca", When: hasLocalEtcd,
		RotationKey: v1alpha1.RotateEtcdCA,
		Supplied:    func(c *v1alpha1.CustomCertificate) *v1alpha1.LocalSecretReference { return c.EtcdCACert },
		SuppliedAt:  customPath.Child("etcdCACert"),
		Uses: []Use{
			{By: etcd, TrustFlags: []string{"trusted-ca-file"}},
			{By: etcd, TrustFlags: []string{"peer-trusted-ca-file"}, When: hasTLSPeers},
			{By: etcdClients, TrustFlags: []string{"etcd-cafile"}},
			{By: etcdJobs, TrustFlags: []string{"cacert"}},
		},
	}
	// ServiceAccount signs tokens.
	ServiceAccount = &Credential{
		Kind: TokenKey, Name: "sa", Secret: RootSecret, RotationKey: v1alpha1.RotateServiceAccount,
		Uses: []Use{
			{By: apiServer, TrustFlags: []string{"service-account-key-file"}, KeyFlag: "service-account-signing-key-file"},
			{By: kubeControllerManager, KeyFlag: "service-account-private-key-file"},
		},
	}
	// Roots are the credentials that cannot be rebuilt.
	Roots = []*Credential{RootCA, FrontProxyCA, EtcdCA, ServiceAccount}

	// APIServer is karmada-apiserver's serving certificate.
	APIServer = &Credential{
		Name: "apiserver", Secret: RootSecret, Issuer: RootCA, CommonName: "karmada-apiserver", Usages: serving, Hosts: apiServerHosts,
		Uses: []Use{{By: apiServer, CertFlag: "tls-cert-file", KeyFlag: "tls-private-key-file"}},
	}
	// Aggregated is the serving certificate of all the servers behind karmada-apiserver.
	Aggregated = &Credential{
		Name: "karmada", Secret: RootSecret, Issuer: RootCA, CommonName: "karmada-aggregated-apiserver", Usages: serving,
		Hosts: aggregatedHosts,
		Uses:  []Use{{By: aggregatedServers, CertFlag: "tls-cert-file", KeyFlag: "tls-private-key-file"}},
	}
	// FrontProxyClient is the certificate with which the API server calls the aggregated servers.
	FrontProxyClient = &Credential{
		Name: "front-proxy-client", Secret: RootSecret, Issuer: FrontProxyCA, CommonName: "front-proxy-client", Usages: client,
		Uses: []Use{{By: apiServer, CertFlag: "proxy-client-cert-file", KeyFlag: "proxy-client-key-file"}},
	}
	// EtcdPeer is the certificate that a local etcd's members show each other.
	EtcdPeer = &Credential{
		Name: "etcd-peer", Secret: EtcdSecret, Issuer: EtcdCA, CommonName: "karmada-etcd-peer", When: hasLocalEtcd,
		Usages: servingAndClient, Hosts: etcdPeerHosts,
		Uses: []Use{{By: etcd, CertFlag: "peer-cert-file", KeyFlag: "peer-key-file", When: hasTLSPeers}},
	}
	// EtcdServer is the certificate that a local etcd shows its clients.
	EtcdServer = &Credential{
		Name: "etcd-server", Secret: EtcdSecret, Issuer: EtcdCA, CommonName: "karmada-etcd-server", When: hasLocalEtcd,
		// etcd's JSON gateway dials the server with the server's own certificate.
		Usages: servingAndClient, Hosts: etcdServerHosts,
		Uses: []Use{{By: etcd, CertFlag: "cert-file", KeyFlag: "key-file"}},
	}
	// EtcdClient is the certificate that the API servers show a local etcd.
	EtcdClient = &Credential{
		Name: "etcd-client", Secret: EtcdSecret, Issuer: EtcdCA, CommonName: "karmada-etcd-client", Usages: client, When: hasLocalEtcd,
		Uses: []Use{{By: etcdClients, CertFlag: "etcd-certfile", KeyFlag: "etcd-keyfile"}},
	}
	// Admin is the administrator's kubeconfig.
	Admin = &Credential{
		Kind: Kubeconfig, Secret: AdminSecret, Issuer: RootCA, CommonName: "system:admin", Groups: []string{Masters}, Usages: client,
	}
)

// table gives the order of the Secrets and of each volume's items. Moving a row restarts its consumers.
var table = append([]*Credential{
	APIServer,
	RootCA,
	Aggregated,
	{
		Name: "estimator-client", Secret: RootSecret, Issuer: RootCA, CommonName: "karmada-estimator-client", Usages: client,
		Uses: []Use{{By: schedulers, CertFlag: "scheduler-estimator-cert-file", KeyFlag: "scheduler-estimator-key-file"}},
	},
	FrontProxyCA,
	FrontProxyClient,
	ServiceAccount,
	EtcdCA,
	EtcdServer,
	EtcdPeer,
	EtcdClient,
	{
		Name: "etcd-backup", Secret: EtcdSecret, Issuer: EtcdCA, CommonName: "karmada-etcd-backup", Usages: client, When: hasEtcdJobs,
		Uses: []Use{{By: etcdJobs, CertFlag: "cert", KeyFlag: "key"}},
	},
	{
		Name: "tls", Secret: WebhookSecret, Issuer: RootCA, CommonName: "karmada-webhook", Usages: serving,
		Hosts: hostsOf(v1alpha1.ComponentWebhook),
		Uses:  []Use{{By: []Consumer{v1alpha1.ComponentWebhook}, DirFlag: "cert-dir"}},
	},
	Admin,
}, kubeconfigs()...)

// kubeconfigs has a row for each component that logs in.
func kubeconfigs() (rows []*Credential) {
	for _, declared := range component.All {
		if !declared.HasKubeconfig() {
			continue
		}
		c := v1alpha1.Component(declared.Key)
		row := &Credential{
			Kind: Kubeconfig, Component: c, Secret: KubeconfigSecret(c), Issuer: RootCA, Usages: client,
			CommonName: "system:karmada:" + declared.App, Groups: []string{Masters}, Narrow: declared.Narrow,
		}
		if declared.Project == release.Kubernetes {
			// Kubernetes has a built-in role for this name.
			row.CommonName = "system:" + declared.App
		}
		if declared.Optional {
			row.When = func(k *v1alpha1.Karmada) bool { return slices.Contains(k.Enabled(), c) }
		}
		rows = append(rows, row)
	}
	return rows
}

// Narrow lists the kubeconfigs that leave system:masters under least privilege.
func Narrow() []*Credential {
	return slices.DeleteFunc(slices.Clone(table), func(c *Credential) bool { return !c.Narrow })
}
