package karmadagen

import (
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Ready reports whether an object, typed or unstructured and as its cluster
// holds it, has done what its spec asks, and if not, why.
//
// A Deployment or StatefulSet is judged as kubectl rollout status does, so old
// pods that still serve do not make a rollout ready. A StatefulSet that updates
// OnDelete needs only its replicas ready. A Job must be complete, a CRD
// established and an APIService available. Anything else is ready once it
// exists. An object that is nil, or being deleted, is not.
func Ready(live Object) (ok bool, why string) {
	switch {
	case isAbsent(live):
		return false, "it does not exist"
	case live.GetDeletionTimestamp() != nil:
		return false, "it is being deleted"
	}
	ref := refOf(live)
	judge := readinessJudges[ref.Kind]
	if judge == nil || ref.APIVersion != knownKinds[ref.Kind].APIVersion {
		return true, ""
	}
	var seen observation
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(live)
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &seen)
	}
	if err != nil {
		return false, "it is malformed: " + err.Error()
	}
	why = judge(&seen)
	return why == "", why
}

// readinessJudges say what an object is waiting for, or nothing.
var readinessJudges = map[string]func(*observation) string{
	"Deployment":               (*observation).deploymentWait,
	"StatefulSet":              (*observation).statefulSetWait,
	"Job":                      (*observation).jobWait,
	"CustomResourceDefinition": (*observation).crdWait,
	"APIService":               func(seen *observation) string { return seen.waitFor("Available") },
}

// observation holds the fields that readiness depends on, of all kinds.
type observation struct {
	Metadata struct {
		Generation int64 `json:"generation"`
	} `json:"metadata"`
	Spec struct {
		Replicas       *int32                           `json:"replicas"`
		UpdateStrategy appsv1.StatefulSetUpdateStrategy `json:"updateStrategy"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration int64             `json:"observedGeneration"`
		Replicas           int32             `json:"replicas"`
		Updated            int32             `json:"updatedReplicas"`
		Ready              int32             `json:"readyReplicas"`
		Available          int32             `json:"availableReplicas"`
		CurrentRevision    string            `json:"currentRevision"`
		UpdateRevision     string            `json:"updateRevision"`
		Conditions         []statusCondition `json:"conditions"`
	} `json:"status"`
}

type statusCondition struct {
	Type    string                 `json:"type"`
	Status  corev1.ConditionStatus `json:"status"`
	Reason  string                 `json:"reason"`
	Message string                 `json:"message"`
}

const notObserved = "its controller has not seen its latest spec"

func (seen *observation) deploymentWait() string {
	status, wanted := seen.Status, seen.replicas()
	progress, failure := seen.condition("Progressing"), seen.condition("ReplicaFailure")
	switch {
	case seen.stale():
		return notObserved
	case progress.Reason == "ProgressDeadlineExceeded":
		return progress.explain("its rollout has failed")
	case status.Updated < wanted:
		return failure.explain(fmt.Sprintf("%d of %d replicas are updated", status.Updated, wanted))
	case status.Replicas > status.Updated:
		return fmt.Sprintf("%d of %d replicas are still old", status.Replicas-status.Updated, status.Replicas)
	case status.Available < status.Updated:
		return fmt.Sprintf("%d of %d replicas are available", status.Available, status.Updated)
	}
	return ""
}

func (seen *observation) statefulSetWait() string {
	status, wanted, strategy := seen.Status, seen.replicas(), seen.Spec.UpdateStrategy
	var heldBack int32
	if strategy.RollingUpdate != nil && strategy.RollingUpdate.Partition != nil {
		heldBack = *strategy.RollingUpdate.Partition
	}
	switch {
	case seen.stale():
		return notObserved
	case status.Ready < wanted:
		return fmt.Sprintf("%d of %d replicas are ready", status.Ready, wanted)
	case strategy.Type == appsv1.OnDeleteStatefulSetStrategyType:
		return ""
	case status.Updated < wanted-heldBack:
		return fmt.Sprintf("%d of %d replicas are updated", status.Updated, wanted-heldBack)
	case heldBack == 0 && status.CurrentRevision != status.UpdateRevision:
		return "its rollout has not finished"
	}
	return ""
}

func (seen *observation) jobWait() string {
	if failed := seen.condition("Failed"); failed.Status == corev1.ConditionTrue {
		return failed.explain("it has failed")
	}
	return seen.waitFor("Complete")
}

func (seen *observation) crdWait() string {
	if names := seen.condition("NamesAccepted"); names.Status == corev1.ConditionFalse {
		return names.explain("its names are not accepted")
	}
	return seen.waitFor("Established")
}

func (seen *observation) waitFor(conditionType string) string {
	if c := seen.condition(conditionType); c.Status != corev1.ConditionTrue {
		return c.explain("it is not " + strings.ToLower(conditionType))
	}
	return ""
}

func (seen *observation) stale() bool {
	return seen.Status.ObservedGeneration < max(seen.Metadata.Generation, 1)
}

func (seen *observation) replicas() int32 {
	if seen.Spec.Replicas == nil {
		return 1
	}
	return *seen.Spec.Replicas
}

func (seen *observation) condition(conditionType string) statusCondition {
	for _, c := range seen.Status.Conditions {
		if c.Type == conditionType {
			return c
		}
	}
	return statusCondition{}
}

// explain adds the condition's own words to a verdict.
func (c statusCondition) explain(verdict string) string {
	for _, words := range []string{c.Message, c.Reason} {
		if words != "" {
			return verdict + ": " + words
		}
	}
	return verdict
}
