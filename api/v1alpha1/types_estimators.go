package v1alpha1

// SchedulerEstimator configures the estimator of one member cluster.
type SchedulerEstimator struct {
	CommonSettings `json:",inline"`

	// Cluster is the member's name in the control plane.
	// +kubebuilder:validation:MaxLength=48
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Cluster string `json:"cluster"`
	// KubeconfigSecretRef locates the kubeconfig with which the estimator reads the member.
	KubeconfigSecretRef KubeconfigReference `json:"kubeconfigSecretRef"`
}

// KubeconfigReference names a kubeconfig in a Secret of the user's, which must be
// in the control plane's namespace.
type KubeconfigReference struct {
	LocalSecretReference `json:",inline"`

	// Key is the kubeconfig's key in the Secret. The default is kubeconfig.
	Key string `json:"key,omitempty"`
}
