package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Karmada describes one control plane.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Karmada struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the wanted control plane. An empty one is complete.
	Spec KarmadaSpec `json:"spec,omitempty"`
	// Status belongs to a controller. Rendering never reads it.
	Status KarmadaStatus `json:"status,omitzero"`
}

// KarmadaList is what an API server returns for a list of control planes.
//
// +kubebuilder:object:root=true
type KarmadaList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	// Items are the control planes.
	Items []Karmada `json:"items"`
}

// KarmadaSpec holds everything that shapes the rendered objects.
type KarmadaSpec struct {
	// HostCluster describes the cluster that runs the pods.
	HostCluster *HostCluster `json:"hostCluster,omitempty"`
	// PrivateRegistry redirects every image whose repository is unset or the default.
	PrivateRegistry *ImageRegistry `json:"privateRegistry,omitempty"`
	// KarmadaVersion is the image tag of each of Karmada's components that sets
	// none, such as v1.18.2. karmadagen only.
	KarmadaVersion string `json:"karmadaVersion,omitempty"`
	// KubernetesVersion is the image tag of kube-apiserver and
	// kube-controller-manager, unless they set their own. karmadagen only.
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// PriorityClassName is the priority class of each component that sets none.
	// "none" means no class. The default is system-node-critical. karmadagen only.
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// ImagePullSecrets go on every pod. karmadagen only.
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	// Components tunes the programs, and turns on search and the descheduler.
	Components *KarmadaComponents `json:"components,omitempty"`
	// SchedulerEstimators run one estimator for each member cluster listed. karmadagen only.
	SchedulerEstimators []SchedulerEstimator `json:"schedulerEstimators,omitempty"`
	// FeatureGates are Karmada's gates. They reach its controller manager,
	// scheduler, webhook and aggregated server.
	FeatureGates map[string]bool `json:"featureGates,omitempty"`
	// CRDTarball tells a controller where to download Karmada's CRDs.
	CRDTarball *CRDTarball `json:"crdTarball,omitempty"`
	// CustomCertificate brings your own CA or another certificate lifetime.
	CustomCertificate *CustomCertificate `json:"customCertificate,omitempty"`
	// KeyRotation replaces the CAs and the token key. karmadagen only.
	KeyRotation *KeyRotation `json:"keyRotation,omitempty"`
	// LeastPrivilege takes components out of system:masters, and gives them roles
	// instead. It is true for a new control plane. A stored or adopted one keeps
	// what it has until this is set. karmadagen only.
	LeastPrivilege *bool `json:"leastPrivilege,omitempty"`
	// NetworkPolicy limits who may reach each pod. Write {} to turn it on. karmadagen only.
	NetworkPolicy *NetworkPolicy `json:"networkPolicy,omitempty"`
	// Suspend asks a controller to leave this control plane alone.
	Suspend *bool `json:"suspend,omitempty"`
}

// HostCluster describes the cluster that runs the pods.
type HostCluster struct {
	// APIEndpoint tells a controller where a remote host cluster is.
	APIEndpoint string `json:"apiEndpoint,omitempty"`
	// SecretRef gives a controller the credentials for a remote host cluster.
	SecretRef *LocalSecretReference `json:"secretRef,omitempty"`
	// Networking describes the host cluster's network.
	Networking *Networking `json:"networking,omitempty"`
}

// Networking describes the host cluster's network.
type Networking struct {
	// DNSDomain ends every Service's full name. The default is cluster.local.
	DNSDomain *string `json:"dnsDomain,omitempty"`
}

// ImageRegistry names a mirror.
type ImageRegistry struct {
	// Registry is a host with an optional port and path. It takes the place of
	// both registry.k8s.io and docker.io/karmada.
	Registry string `json:"registry"`
}

// NetworkPolicy names those outside the control plane who may reach it.
type NetworkPolicy struct {
	// APIServerFrom may reach the API server, beside the control plane's own pods.
	// If it is empty, anyone may.
	APIServerFrom []networkingv1.NetworkPolicyPeer `json:"apiServerFrom,omitempty"`
	// MetricsFrom may reach the metrics ports. If it is empty, no one may.
	MetricsFrom []networkingv1.NetworkPolicyPeer `json:"metricsFrom,omitempty"`
}

// CustomCertificate changes how certificates are issued.
type CustomCertificate struct {
	// APIServerCACert names a Secret whose tls.crt and tls.key become the
	// control plane's root CA. It may live in another namespace.
	APIServerCACert *LocalSecretReference `json:"apiServerCACert,omitempty"`
	// EtcdCACert does the same for the CA of a local etcd. karmadagen only.
	EtcdCACert *LocalSecretReference `json:"etcdCACert,omitempty"`
	// FrontProxyCACert does the same for the CA of the API server's certificate
	// towards the aggregated servers. karmadagen only.
	FrontProxyCACert *LocalSecretReference `json:"frontProxyCACert,omitempty"`
	// LeafCertValidityDays is how long each leaf lives. The default is 365.
	// +kubebuilder:validation:Minimum=1
	LeafCertValidityDays *int32 `json:"leafCertValidityDays,omitempty"`
}

// LocalSecretReference names a Secret of the user's.
type LocalSecretReference struct {
	// Namespace is where the Secret is. The default is the control plane's.
	Namespace string `json:"namespace,omitempty"`
	// Name is the Secret's name.
	Name string `json:"name,omitempty"`
}

// CRDTarball tells a controller where to download Karmada's CRDs.
type CRDTarball struct {
	// HTTPSource is the address of a release's crds.tar.gz.
	HTTPSource *HTTPSource `json:"httpSource,omitempty"`
	// CRDDownloadPolicy says whether a cached copy will do.
	CRDDownloadPolicy *CRDDownloadPolicy `json:"crdDownloadPolicy,omitempty"`
}

// CRDDownloadPolicy says whether a cached copy of the CRDs will do.
//
// +kubebuilder:validation:Enum=Always;IfNotPresent
type CRDDownloadPolicy string

// The download policies.
const (
	// DownloadAlways ignores a cached copy.
	DownloadAlways CRDDownloadPolicy = "Always"
	// DownloadIfNotPresent uses a cached copy.
	DownloadIfNotPresent CRDDownloadPolicy = "IfNotPresent"
)

// HTTPSource is a download address.
type HTTPSource struct {
	// URL locates the archive.
	URL string `json:"url"`
	// Proxy carries the download.
	Proxy *ProxyConfig `json:"proxy,omitempty"`
}

// ProxyConfig names an HTTP proxy.
type ProxyConfig struct {
	// ProxyURL locates the proxy.
	ProxyURL string `json:"proxyURL"`
}

// KarmadaStatus is what a controller reports about a control plane.
type KarmadaStatus struct {
	// ObservedGeneration is the generation that the rest of the status is about.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// SecretRef names the administrator's kubeconfig.
	SecretRef *LocalSecretReference `json:"secretRef,omitempty"`
	// KarmadaVersion is the Karmada release in use.
	KarmadaVersion string `json:"karmadaVersion,omitempty"`
	// KubernetesVersion is the Kubernetes release in use.
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// Conditions hold the controller's findings.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// APIServerService names the Service in front of karmada-apiserver.
	APIServerService *APIServerService `json:"apiServerService,omitempty"`
}

// APIServerService names a Service in the control plane's namespace.
type APIServerService struct {
	// Name is the Service's name.
	Name string `json:"name"`
}
