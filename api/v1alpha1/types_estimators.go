package v1alpha1

// SchedulerEstimator configures the estimator of one member cluster.
type SchedulerEstimator struct {
	CommonSettings `json:",inline"`

	// Cluster is the member's name in the control plane.
	Cluster string `json:"cluster"`
}
