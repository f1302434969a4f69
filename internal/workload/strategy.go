package workload

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/karmadagen/karmadagen/internal/plane"
)

func strategy(program *plane.Program) appsv1.DeploymentStrategy {
	switch {
	case program.Strategy != nil:
		return *program.Strategy.DeepCopy()
	case Repels(program.Affinity, podLabels(program)):
		return StopFirst()
	}
	return appsv1.DeploymentStrategy{}
}

// StopFirst is the strategy for pods that must keep apart. By default Kubernetes starts a
// new pod first, which waits for ever when every node or zone already holds an old one.
func StopFirst() appsv1.DeploymentStrategy {
	return appsv1.DeploymentStrategy{
		Type:          appsv1.RollingUpdateDeploymentStrategyType,
		RollingUpdate: &appsv1.RollingUpdateDeployment{MaxSurge: new(intstr.FromInt32(0)), MaxUnavailable: new(intstr.FromInt32(1))},
	}
}

// Repels reports whether a pod with this affinity cannot run beside one of another template that has these labels.
func Repels(affinity *corev1.Affinity, podLabels map[string]string) bool {
	if affinity == nil || affinity.PodAntiAffinity == nil {
		return false
	}
	required := affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	return slices.ContainsFunc(required, func(term corev1.PodAffinityTerm) bool {
		selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
		return err == nil && selector.Matches(labels.Set(podLabels)) &&
			!slices.Contains(term.MatchLabelKeys, appsv1.DefaultDeploymentUniqueLabelKey)
	})
}
