package karmadagen_test

import (
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/release"
)

func TestServersLeaveTheirServiceBeforeTheyStop(t *testing.T) {
	// Only the API server has the flags in every release.
	for _, versions := range []string{
		"karmadaVersion: v" + release.Karmada.Oldest.String() + ", kubernetesVersion: v" + release.Kubernetes.Oldest.String(),
		"karmadaVersion: v" + release.Karmada.Newest.String() + ", kubernetesVersion: v" + release.Kubernetes.Newest.String(),
	} {
		k := fixture.Spec(versions + `, components: {karmadaSearch: {}},
			schedulerEstimators: [{cluster: one, kubeconfigSecretRef: {name: one}}]`)
		var delayed, paused []string
		for name, pod := range templates(render(t, k, options()).Host) {
			c := pod.Spec.Containers[0]
			if slices.Contains(c.Command, "--shutdown-delay-duration=10s") && slices.Contains(c.Command, "--shutdown-send-retry-after=true") {
				delayed = append(delayed, name)
			}
			if c.Lifecycle != nil && slices.Equal(c.Lifecycle.PreStop.Exec.Command, []string{"/bin/sleep", "10"}) {
				paused = append(paused, strings.TrimPrefix(name, "karmada-"))
			}
		}
		slices.Sort(paused)
		if !slices.Equal(delayed, []string{"kube-apiserver"}) ||
			strings.Join(paused, " ") != "aggregated-apiserver metrics-adapter scheduler-estimator search webhook" {
			t.Errorf("with %s, %v have the flags and %v pause", versions, delayed, paused)
		}
	}
}

func TestTheGracePeriodFollowsTheFlags(t *testing.T) {
	for settings, want := range map[string]int64{
		``: 80,
		`extraArgs: {shutdown-delay-duration: 2m}`:                                               190,
		`extraArgs: {shutdown_delay_duration: 1500ms}`:                                           72,
		`extraArgs: {shutdown-delay-duration: 0s}`:                                               70,
		`extraArgs: {shutdown-delay-duration: $(DELAY)}, env: [{name: DELAY, value: 90s}]`:       160,
		`extraArgs: {shutdown-delay-duration: $(DELAY)}, envFrom: [{configMapRef: {name: own}}]`: 70,
		`extraArgs: {request-timeout: 5m, shutdown-watch-termination-grace-period: 20s}`:         340,
		`extraArgs: {request-timeout: 2562047h, shutdown-delay-duration: 2562047h}`:              4611686029,
	} {
		m := render(t, fixture.Spec(`components: {karmadaAPIServer: {`+settings+`}}`), options())
		if got := *templates(m.Host)["kube-apiserver"].Spec.TerminationGracePeriodSeconds; got != want {
			t.Errorf("{%s} gives %d seconds, want %d", settings, got, want)
		}
		if slices.ContainsFunc(m.Warnings, func(warning string) bool { return strings.Contains(warning, "overrides --shutdown-delay") }) {
			t.Errorf("{%s} draws %q", settings, m.Warnings)
		}
	}
}

func TestOnlyPodsThatRepelTheirOwnKindStopFirst(t *testing.T) {
	const own = `labelSelector: {matchLabels: {app.kubernetes.io/name: karmada-webhook}}`
	for term, want := range map[string]bool{
		own:                 true,
		`labelSelector: {}`: true,
		`labelSelector: {matchExpressions: [{key: tier, operator: In, values: [front]}]}`: true,
		`labelSelector: {matchLabels: {app.kubernetes.io/name: etcd}}`:                    false,
		own + `, matchLabelKeys: [pod-template-hash]`:                                     false,
	} {
		k := fixture.Spec(`components: {karmadaWebhook: {labels: {tier: front}, affinity: {podAntiAffinity: {
			requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, ` + term + `}]}}}}`)
		for _, object := range render(t, k, options()).Host {
			if d, ok := object.(*appsv1.Deployment); ok {
				update := d.Spec.Strategy.RollingUpdate
				stopsFirst := update != nil && update.MaxSurge.IntValue() == 0 && update.MaxUnavailable.IntValue() == 1
				if stopsFirst != (want && d.Name == "demo-karmada-webhook") {
					t.Errorf("with {%s}, %s has the strategy %v", term, d.Name, d.Spec.Strategy)
				}
			}
		}
	}
}

func TestEveryContainerLeavesItsLastLines(t *testing.T) {
	k := fixture.Spec(`components: {
		etcd: {local: {backups: [{name: daily, schedule: "@daily", claimName: snapshots, uploader: {image: a}}]}},
		karmadaAPIServer: {initContainers: [{name: first, image: a}],
			sidecarContainers: [{name: beside, image: a}, {name: own-choice, image: a, terminationMessagePolicy: File}]}}`)
	objects := render(t, k, options()).Host
	pods := templates(objects)
	for _, object := range objects {
		if job, ok := object.(*batchv1.CronJob); ok {
			pods[job.Name] = &job.Spec.JobTemplate.Spec.Template
		}
	}
	for name, pod := range pods {
		for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			if leaves := c.TerminationMessagePolicy == corev1.TerminationMessageFallbackToLogsOnError; leaves == (c.Name == "own-choice") {
				t.Errorf("%s in %s has the policy %q", c.Name, name, c.TerminationMessagePolicy)
			}
		}
	}
}
