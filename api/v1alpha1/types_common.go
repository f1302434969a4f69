package v1alpha1

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// The markers serve a CRD that embeds the spec. Kubernetes' own types are stored
// as they are given: spelt out for every component, they would fill a megabyte.

// CommonSettings are the settings that every component has.
type CommonSettings struct {
	Image `json:",inline"`

	// ImagePullPolicy says when the kubelet pulls the image. The default is IfNotPresent.
	// +kubebuilder:validation:Enum=Always;IfNotPresent;Never
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`
	// Replicas is the number of pods. The default is 1, and 2 for the metrics adapter.
	// +kubebuilder:validation:Minimum=0
	Replicas *int32 `json:"replicas,omitempty"`
	// Labels go on the workload and its pods.
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations go on the workload and its pods.
	Annotations map[string]string `json:"annotations,omitempty"`
	// Resources are the requests and limits of the component's own container.
	// +optional
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
	// PriorityClassName is the pods' priority class, or "none" for no class. The
	// default is spec.priorityClassName.
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// PodDisruptionBudgetConfig adds a disruption budget.
	PodDisruptionBudgetConfig *PodDisruptionBudgetConfig `json:"podDisruptionBudgetConfig,omitempty"`
	// Tolerations take the place of the default ones.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Affinity places the pods. Unless it has a podAntiAffinity, replicas also
	// prefer different nodes.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// NodeSelector restricts the pods to nodes with these labels. karmadagen only.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// TopologySpreadConstraints spread the pods. One with no labelSelector
	// counts this component's pods. karmadagen only.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
	// SecurityContext replaces the container's hardened default as a whole. karmadagen only.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	SecurityContext *corev1.SecurityContext `json:"securityContext,omitempty"`
	// PodSecurityContext replaces the pod's hardened default as a whole. karmadagen only.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	PodSecurityContext *corev1.PodSecurityContext `json:"podSecurityContext,omitempty"`
	// ServiceAccountName is the pods' account in the host cluster, as for a cloud
	// identity. Its API token is not mounted. karmadagen only.
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
	// TerminationGracePeriodSeconds is how long a pod may take to stop. The default for a server
	// follows its flags, and for the others is Kubernetes' 30. karmadagen only.
	TerminationGracePeriodSeconds *int64 `json:"terminationGracePeriodSeconds,omitempty"`
	// Probes change when the kubelet asks, but not what. karmadagen only.
	Probes *Probes `json:"probes,omitempty"`
	// Strategy says how a Deployment replaces its pods. etcd cannot have one. karmadagen only.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Strategy *appsv1.DeploymentStrategy `json:"strategy,omitempty"`
	// HostAliases are added to the pods' hosts file. karmadagen only.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	HostAliases []corev1.HostAlias `json:"hostAliases,omitempty"`
	// DNSConfig is added to the cluster's DNS settings. karmadagen only.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	DNSConfig *corev1.PodDNSConfig `json:"dnsConfig,omitempty"`
	// ExtraArgs adds or overrides flags, named without dashes in front. The
	// kubelet expands $(VAR) in the values. On etcd, karmadagen only.
	ExtraArgs map[string]string `json:"extraArgs,omitempty"`
	// RepeatedArgs is like extraArgs, but passes a flag once for each value. karmadagen only.
	RepeatedArgs map[string][]string `json:"repeatedArgs,omitempty"`
	// Env adds variables to the component's own container. karmadagen only.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Env []corev1.EnvVar `json:"env,omitempty"`
	// EnvFrom adds all of a Secret's or a ConfigMap's keys as variables. karmadagen only.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	EnvFrom []corev1.EnvFromSource `json:"envFrom,omitempty"`
	// InitContainers run before the component. One with restartPolicy: Always
	// stays beside it. karmadagen only.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	InitContainers []corev1.Container `json:"initContainers,omitempty"`
	// ExtraVolumes join the pod's own. Except on the API server, karmadagen only.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	ExtraVolumes []corev1.Volume `json:"extraVolumes,omitempty"`
	// ExtraVolumeMounts join those of the component's container. Except on the
	// API server, karmadagen only.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	ExtraVolumeMounts []corev1.VolumeMount `json:"extraVolumeMounts,omitempty"`
}

// Probes time the three probes of a component's container. karmadagen only.
type Probes struct {
	// Startup must pass once, before the other two begin.
	Startup *ProbeTiming `json:"startup,omitempty"`
	// Liveness restarts the container when it fails.
	Liveness *ProbeTiming `json:"liveness,omitempty"`
	// Readiness takes the pod out of its Service when it fails.
	Readiness *ProbeTiming `json:"readiness,omitempty"`
}

// ProbeTiming has the fields of a probe that are numbers. One that is zero keeps its default. karmadagen only.
type ProbeTiming struct {
	// InitialDelaySeconds pass before the first question.
	InitialDelaySeconds int32 `json:"initialDelaySeconds,omitempty"`
	// PeriodSeconds pass between two questions.
	PeriodSeconds int32 `json:"periodSeconds,omitempty"`
	// TimeoutSeconds is how long an answer may take.
	TimeoutSeconds int32 `json:"timeoutSeconds,omitempty"`
	// SuccessThreshold is how many good answers in a row count. Only readiness takes more than 1.
	SuccessThreshold int32 `json:"successThreshold,omitempty"`
	// FailureThreshold is how many bad answers in a row count.
	FailureThreshold int32 `json:"failureThreshold,omitempty"`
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
