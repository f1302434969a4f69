// These tests pin the choices that are made on the way from a program to its objects.

package workload_test

import (
	"reflect"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/workload"
)

func scheduler(settings string) *appsv1.Deployment {
	p := plane.New(fixture.Spec("components: {karmadaScheduler: {" + settings + "}}"))
	return workload.Deployment(p, p.Program(v1alpha1.ComponentScheduler))
}

func TestAnOldPodStopsFirstOnlyIfItWouldRepelTheNewOne(t *testing.T) {
	const own = "labelSelector: {matchLabels: {app.kubernetes.io/name: karmada-scheduler}}"
	for term, want := range map[string]bool{
		own: true,
		own + ", matchLabelKeys: [pod-template-hash]": false,
		"labelSelector: {matchLabels: {team: a}}":     true,
		"labelSelector: {matchLabels: {team: b}}":     false,
		"": false,
	} {
		required := "requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, " + term + "}]"
		update := scheduler("labels: {team: a}, affinity: {podAntiAffinity: {" + required + "}}").Spec.Strategy.RollingUpdate
		if got := update != nil && update.MaxSurge.IntValue() == 0 && update.MaxUnavailable.IntValue() == 1; got != want {
			t.Errorf("{%s}: got %v", term, update)
		}
	}
}

func TestCredentialsAreReadableByOthersOnlyWithoutAnFSGroup(t *testing.T) {
	for context, want := range map[string]int32{"{runAsUser: 1000, fsGroup: 1000}": 0o440, "{runAsUser: 1000}": 0o444} {
		if got := *scheduler("podSecurityContext: " + context).Spec.Template.Spec.Volumes[0].Secret.DefaultMode; got != want {
			t.Errorf("%s: the mode is %o, want %o", context, got, want)
		}
	}
}

func TestASpreadConstraintWithoutASelectorCountsTheProgramsOwnPods(t *testing.T) {
	spec := scheduler("topologySpreadConstraints: [{topologyKey: zone}, {topologyKey: rack, labelSelector: {}}]").Spec
	got := spec.Template.Spec.TopologySpreadConstraints
	if !reflect.DeepEqual(got[0].LabelSelector, spec.Selector) || got[1].LabelSelector.Size() != 0 {
		t.Errorf("got %v", got)
	}
}

func TestADeploymentSharesNoMemoryWithThePlane(t *testing.T) {
	const settings = "annotations: {a: b}, nodeSelector: {a: b}, tolerations: [{key: a, tolerationSeconds: 1}], resources: {limits: {cpu: 1}}"
	p := plane.New(fixture.Spec("components: {karmadaScheduler: {" + settings + "}}"))
	first := workload.Deployment(p, p.Program(v1alpha1.ComponentScheduler))
	want, pods := first.DeepCopy(), first.Spec.Template
	for _, m := range []map[string]string{
		first.Labels, first.Annotations, first.Spec.Selector.MatchLabels, pods.Labels, pods.Annotations, pods.Spec.NodeSelector,
	} {
		clear(m)
	}
	clear(pods.Spec.Containers[0].Resources.Limits)
	*first.Spec.Replicas, *pods.Spec.Tolerations[0].TolerationSeconds = 9, 9
	if got := workload.Deployment(p, p.Program(v1alpha1.ComponentScheduler)); !reflect.DeepEqual(got, want) {
		t.Errorf("a change to one Deployment shows in the next: %v", got)
	}
}
