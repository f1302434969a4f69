package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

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
