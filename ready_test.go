package karmadagen_test

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen"
)

func TestReady(t *testing.T) {
	const (
		deployment = `apiVersion: apps/v1, kind: Deployment, metadata: {generation: 2}, spec: {replicas: 2}, `
		set        = `apiVersion: apps/v1, kind: StatefulSet, metadata: {generation: 2}, `
		three      = set + `spec: {replicas: 3}, `
		job        = `apiVersion: batch/v1, kind: Job, `
		crd        = `apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, `
		apiService = `apiVersion: apiregistration.k8s.io/v1, kind: APIService, `
		seen       = `status: {observedGeneration: 2, `
		halfRolled = seen + `readyReplicas: 3, updatedReplicas: 1, currentRevision: a, updateRevision: b}`
	)
	for text, want := range map[string]string{
		deployment + seen + `replicas: 2, updatedReplicas: 2, availableReplicas: 2}`:               "",
		deployment + `status: {observedGeneration: 1, updatedReplicas: 2, availableReplicas: 2}`:   "has not seen",
		deployment + seen + `replicas: 3, updatedReplicas: 1, availableReplicas: 2}`:               "1 of 2 replicas are updated",
		deployment + seen + `replicas: 4, updatedReplicas: 2, availableReplicas: 2}`:               "2 of 4 replicas are still old",
		deployment + seen + `replicas: 2, updatedReplicas: 2, availableReplicas: 1}`:               "1 of 2 replicas are available",
		deployment + seen + `conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]}`: "has failed",
		deployment + seen + `conditions: [{type: ReplicaFailure, message: exceeded quota}]}`:       "exceeded quota",
		deployment + `status: {replicas: many}`:                                                    "malformed",
		`apiVersion: apps/v1, kind: Deployment, spec: {replicas: 0}`:                               "has not seen",

		three + seen + `readyReplicas: 3, updatedReplicas: 3, currentRevision: b, updateRevision: b}`: "",
		three + seen + `readyReplicas: 3, updatedReplicas: 3, currentRevision: a, updateRevision: b}`: "not finished",
		three + seen + `readyReplicas: 2, updatedReplicas: 3}`:                                        "2 of 3 replicas are ready",
		three + halfRolled: "1 of 3 replicas are updated",
		set + `spec: {replicas: 3, updateStrategy: {type: OnDelete}}, ` + halfRolled:                "",
		set + `spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}, ` + halfRolled: "",

		job + `status: {conditions: [{type: Complete, status: "True"}]}`:                         "",
		job + `status: {conditions: [{type: Failed, status: "True", reason: DeadlineExceeded}]}`: "failed: DeadlineExceeded",
		job + `status: {active: 1}`:                                                                "not complete",
		crd + `status: {conditions: [{type: Established, status: "True"}]}`:                        "",
		crd + `status: {conditions: [{type: NamesAccepted, status: "False", message: in use}]}`:    "in use",
		crd + `status: {conditions: null}`:                                                         "not established",
		apiService + `status: {conditions: [{type: Available, status: "True"}]}`:                   "",
		apiService + `status: {conditions: [{type: Available, status: "False", message: no tls}]}`: "not available: no tls",

		`apiVersion: v1, kind: Service`:                                                          "",
		`apiVersion: example.com/v1, kind: Deployment`:                                           "",
		`apiVersion: v1, kind: Namespace, metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}`: "being deleted",
	} {
		object := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte("{"+text+"}"), &object.Object); err != nil {
			t.Fatal(err)
		}
		if ok, why := karmadagen.Ready(object); ok != (want == "") || ok != (why == "") || !strings.Contains(why, want) {
			t.Errorf("%s: %v, %q; want %q", text, ok, why, want)
		}
	}
}

func TestReadyTakesTypedAndAbsentObjects(t *testing.T) {
	// A client leaves TypeMeta empty.
	fromClient := &appsv1.Deployment{Status: appsv1.DeploymentStatus{ObservedGeneration: 1, Replicas: 1, UpdatedReplicas: 1}}
	for _, object := range []karmadagen.Object{fromClient, nil, (*appsv1.Deployment)(nil)} {
		if ok, why := karmadagen.Ready(object); ok || why == "" {
			t.Errorf("%v is ready", object)
		}
	}
	fromClient.Status.AvailableReplicas = 1
	if ok, why := karmadagen.Ready(fromClient); !ok {
		t.Error(why)
	}
}
