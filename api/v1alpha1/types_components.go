package v1alpha1

import corev1 "k8s.io/api/core/v1"

// The components.
const (
	// ComponentEtcd is a local etcd.
	ComponentEtcd Component = "etcd"
	// ComponentAPIServer is karmada-apiserver, which is a kube-apiserver.
	ComponentAPIServer Component = "karmadaAPIServer"
	// ComponentAggregatedAPIServer is karmada-aggregated-apiserver.
	ComponentAggregatedAPIServer Component = "karmadaAggregatedAPIServer"
	// ComponentMetricsAdapter is karmada-metrics-adapter.
	ComponentMetricsAdapter Component = "karmadaMetricsAdapter"
	// ComponentSearch is karmada-search.
	ComponentSearch Component = "karmadaSearch"
	// ComponentWebhook is karmada-webhook.
	ComponentWebhook Component = "karmadaWebhook"
	// ComponentKubeControllerManager is kube-controller-manager.
	ComponentKubeControllerManager Component = "kubeControllerManager"
	// ComponentControllerManager is karmada-controller-manager.
	ComponentControllerManager Component = "karmadaControllerManager"
	// ComponentScheduler is karmada-scheduler.
	ComponentScheduler Component = "karmadaScheduler"
	// ComponentDescheduler is karmada-descheduler.
	ComponentDescheduler Component = "karmadaDescheduler"
)

// KarmadaComponents has one entry for each program. Search and the
// descheduler run only when their entry is present; the others always do.
type KarmadaComponents struct {
	// Etcd is the store: a local cluster, which is the default, or an external one.
	Etcd *Etcd `json:"etcd,omitempty"`
	// KarmadaAPIServer is the kube-apiserver that users talk to.
	KarmadaAPIServer *KarmadaAPIServer `json:"karmadaAPIServer,omitempty"`
	// KarmadaAggregatedAPIServer serves cluster.karmada.io.
	KarmadaAggregatedAPIServer *KarmadaAggregatedAPIServer `json:"karmadaAggregatedAPIServer,omitempty"`
	// KubeControllerManager runs the few Kubernetes controllers that Karmada needs.
	KubeControllerManager *KubeControllerManager `json:"kubeControllerManager,omitempty"`
	// KarmadaControllerManager propagates resources to member clusters.
	KarmadaControllerManager *KarmadaControllerManager `json:"karmadaControllerManager,omitempty"`
	// KarmadaScheduler picks member clusters.
	KarmadaScheduler *KarmadaScheduler `json:"karmadaScheduler,omitempty"`
	// KarmadaWebhook admits and converts Karmada's resources.
	KarmadaWebhook *KarmadaWebhook `json:"karmadaWebhook,omitempty"`
	// KarmadaDescheduler moves replicas that cannot start. Write {} to turn it on.
	KarmadaDescheduler *KarmadaDescheduler `json:"karmadaDescheduler,omitempty"`
	// KarmadaSearch serves search.karmada.io. Write {} to turn it on.
	KarmadaSearch *KarmadaSearch `json:"karmadaSearch,omitempty"`
	// KarmadaMetricsAdapter serves the metrics APIs across member clusters.
	KarmadaMetricsAdapter *KarmadaMetricsAdapter `json:"karmadaMetricsAdapter,omitempty"`
}

// settings finds a component's entry, and with create set adds one that is missing.
func (all *KarmadaComponents) settings(c Component, create bool) *CommonSettings {
	switch c {
	case ComponentEtcd:
		if all.Etcd != nil {
			return entry(&all.Etcd.Local, create && all.Etcd.External == nil)
		}
	case ComponentAPIServer:
		return entry(&all.KarmadaAPIServer, create)
	case ComponentAggregatedAPIServer:
		return entry(&all.KarmadaAggregatedAPIServer, create)
	case ComponentMetricsAdapter:
		return entry(&all.KarmadaMetricsAdapter, create)
	case ComponentSearch:
		return entry(&all.KarmadaSearch, create)
	case ComponentWebhook:
		return entry(&all.KarmadaWebhook, create)
	case ComponentKubeControllerManager:
		return entry(&all.KubeControllerManager, create)
	case ComponentControllerManager:
		return entry(&all.KarmadaControllerManager, create)
	case ComponentScheduler:
		return entry(&all.KarmadaScheduler, create)
	case ComponentDescheduler:
		return entry(&all.KarmadaDescheduler, create)
	}
	return nil
}

// KarmadaAPIServer configures kube-apiserver and its Service.
type KarmadaAPIServer struct {
	CommonSettings `json:",inline"`

	// ServiceSubnet is one CIDR, or one of each family joined by a comma, for
	// Services stored in this control plane. The default is 10.96.0.0/12.
	ServiceSubnet *string `json:"serviceSubnet,omitempty"`
	// ServiceType says from where the Service can be reached. The default is ClusterIP.
	// +kubebuilder:validation:Enum=ClusterIP;NodePort;LoadBalancer
	ServiceType corev1.ServiceType `json:"serviceType,omitempty"`
	// NodePort fixes the node port of a NodePort or LoadBalancer Service. karmadagen only.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	NodePort *int32 `json:"nodePort,omitempty"`
	// LoadBalancerClass picks the balancer behind a LoadBalancer Service.
	LoadBalancerClass *string `json:"loadBalancerClass,omitempty"`
	// LoadBalancerSourceRanges are the CIDRs that a LoadBalancer Service admits.
	// The default is all. karmadagen only.
	LoadBalancerSourceRanges []string `json:"loadBalancerSourceRanges,omitempty"`
	// ExternalTrafficPolicy, if Local, keeps the callers' addresses on a NodePort
	// or LoadBalancer Service. The default is Cluster. karmadagen only.
	// +kubebuilder:validation:Enum=Cluster;Local
	ExternalTrafficPolicy corev1.ServiceExternalTrafficPolicy `json:"externalTrafficPolicy,omitempty"`
	// ServiceLabels go on the Service. karmadagen only.
	ServiceLabels map[string]string `json:"serviceLabels,omitempty"`
	// ServiceAnnotations go on the Service.
	ServiceAnnotations map[string]string `json:"serviceAnnotations,omitempty"`
	// ExternalURL is the API server's address from outside the host cluster, such
	// as https://karmada.example.com:5443. It goes into the administrator's
	// kubeconfig and the serving certificate. karmadagen only.
	ExternalURL string `json:"externalURL,omitempty"`
	// CertSANs are more host names and addresses for the serving certificate.
	CertSANs []string `json:"certSANs,omitempty"`
	// FeatureGates are Kubernetes' gates for this program.
	FeatureGates map[string]bool `json:"featureGates,omitempty"`
	// SidecarContainers run beside kube-apiserver, as a KMS plugin does.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	SidecarContainers []corev1.Container `json:"sidecarContainers,omitempty"`
}

// KarmadaAggregatedAPIServer configures karmada-aggregated-apiserver.
type KarmadaAggregatedAPIServer struct {
	CommonSettings `json:",inline"`

	// CertSANs are more host names and addresses for the serving certificate.
	CertSANs []string `json:"certSANs,omitempty"`
	// FeatureGates win over spec.featureGates for this program.
	FeatureGates map[string]bool `json:"featureGates,omitempty"`
}

// KubeControllerManager configures kube-controller-manager.
type KubeControllerManager struct {
	CommonSettings `json:",inline"`

	// Controllers replaces the whole default list, so repeat what should stay.
	Controllers []string `json:"controllers,omitempty"`
	// FeatureGates are Kubernetes' gates for this program.
	FeatureGates map[string]bool `json:"featureGates,omitempty"`
}

// KarmadaControllerManager configures karmada-controller-manager.
type KarmadaControllerManager struct {
	CommonSettings `json:",inline"`

	// Controllers becomes the --controllers flag: "*" for the usual set, NAME
	// to add one, -NAME to drop one.
	Controllers []string `json:"controllers,omitempty"`
	// FeatureGates win over spec.featureGates for this program.
	FeatureGates map[string]bool `json:"featureGates,omitempty"`
}

// KarmadaScheduler configures karmada-scheduler.
type KarmadaScheduler struct {
	CommonSettings `json:",inline"`

	// FeatureGates win over spec.featureGates for this program.
	FeatureGates map[string]bool `json:"featureGates,omitempty"`
}

// KarmadaWebhook configures karmada-webhook.
type KarmadaWebhook struct {
	CommonSettings `json:",inline"`
}

// KarmadaDescheduler configures karmada-descheduler.
type KarmadaDescheduler struct {
	CommonSettings `json:",inline"`
}

// KarmadaSearch configures karmada-search.
type KarmadaSearch struct {
	CommonSettings `json:",inline"`
}

// KarmadaMetricsAdapter configures karmada-metrics-adapter.
type KarmadaMetricsAdapter struct {
	CommonSettings `json:",inline"`
}
