package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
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

// CommonSettings are the settings that every component has.
type CommonSettings struct {
	Image `json:",inline"`

	// ImagePullPolicy defaults to IfNotPresent.
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`
	// Replicas defaults to 1, and to 2 for the metrics adapter.
	Replicas *int32 `json:"replicas,omitempty"`
	// Labels go on the workload and its pods.
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations go on the workload and its pods.
	Annotations map[string]string `json:"annotations,omitempty"`
	// Resources are those of the component's own container.
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
	// PriorityClassName defaults to system-node-critical.
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// PodDisruptionBudgetConfig adds a disruption budget.
	PodDisruptionBudgetConfig *PodDisruptionBudgetConfig `json:"podDisruptionBudgetConfig,omitempty"`
	// Tolerations take the place of the default ones.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Affinity places the pods. Unless it has a podAntiAffinity, replicas also
	// prefer different nodes.
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// NodeSelector restricts the pods to nodes with these labels. karmadagen only.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// TopologySpreadConstraints spread the pods. One with no labelSelector
	// counts this component's pods. karmadagen only.
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
	// SecurityContext replaces the container's hardened default as a whole. karmadagen only.
	SecurityContext *corev1.SecurityContext `json:"securityContext,omitempty"`
	// PodSecurityContext replaces the pod's hardened default as a whole. karmadagen only.
	PodSecurityContext *corev1.PodSecurityContext `json:"podSecurityContext,omitempty"`
	// ExtraArgs adds or overrides flags, named without dashes in front. The
	// kubelet expands $(VAR) in the values. On etcd, karmadagen only.
	ExtraArgs map[string]string `json:"extraArgs,omitempty"`
	// ExtraVolumes join the pod's own. Except on the API server, karmadagen only.
	ExtraVolumes []corev1.Volume `json:"extraVolumes,omitempty"`
	// ExtraVolumeMounts join those of the component's container. Except on the
	// API server, karmadagen only.
	ExtraVolumeMounts []corev1.VolumeMount `json:"extraVolumeMounts,omitempty"`
}

// Image names a container image.
type Image struct {
	// ImageRepository is the image without a tag or a digest.
	ImageRepository string `json:"imageRepository,omitempty"`
	// ImageTag is TAG, TAG@sha256:HEX or sha256:HEX.
	ImageTag string `json:"imageTag,omitempty"`
}

// PodDisruptionBudgetConfig takes exactly one of its two fields.
type PodDisruptionBudgetConfig struct {
	// MinAvailable is how many pods, or what percentage, evictions must leave.
	MinAvailable *intstr.IntOrString `json:"minAvailable,omitempty"`
	// MaxUnavailable is how many pods, or what percentage, evictions may take.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
}

// KarmadaAPIServer configures kube-apiserver and its Service.
type KarmadaAPIServer struct {
	CommonSettings `json:",inline"`

	// ServiceSubnet is one CIDR, or one of each family joined by a comma, for
	// Services stored in this control plane. The default is 10.96.0.0/12.
	ServiceSubnet *string `json:"serviceSubnet,omitempty"`
	// ServiceType defaults to ClusterIP.
	// +kubebuilder:validation:Enum=ClusterIP;NodePort;LoadBalancer
	ServiceType corev1.ServiceType `json:"serviceType,omitempty"`
	// NodePort fixes the node port of a NodePort or LoadBalancer Service. karmadagen only.
	NodePort *int32 `json:"nodePort,omitempty"`
	// LoadBalancerClass picks the balancer behind a LoadBalancer Service.
	LoadBalancerClass *string `json:"loadBalancerClass,omitempty"`
	// ServiceAnnotations go on the Service.
	ServiceAnnotations map[string]string `json:"serviceAnnotations,omitempty"`
	// CertSANs are more host names and addresses for the serving certificate.
	CertSANs []string `json:"certSANs,omitempty"`
	// FeatureGates are Kubernetes' gates for this program.
	FeatureGates map[string]bool `json:"featureGates,omitempty"`
	// SidecarContainers run beside kube-apiserver, as a KMS plugin does.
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
