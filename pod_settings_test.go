package karmadagen_test

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

func init() {
	maps.Copy(samples, map[string]sample{
		"env":                      {value: "[{name: A, value: b}]"},
		"envFrom":                  {value: "[{secretRef: {name: a}}]"},
		"initContainers":           {value: "[{name: a, image: a}]"},
		"serviceAccountName":       {value: "a"},
		"loadBalancerSourceRanges": {value: "[192.0.2.0/24]", beside: "serviceType: LoadBalancer"},
		"externalTrafficPolicy":    {value: "Local", beside: "serviceType: NodePort"},
	})
}

func TestEveryVariablesSecretIsPlannedAndRollsItsPod(t *testing.T) {
	const key, all = `env: [{name: A, valueFrom: {secretKeyRef: {name: mine, key: a}}}]`, `envFrom: [{secretRef: {name: mine}}]`
	const first = `initContainers: [{name: a, image: a, `
	for _, settings := range []string{key, all, first + key + `}]`, first + all + `}]`} {
		k := fixture.Spec(`components: {karmadaWebhook: {` + settings + `}}`)
		if plan, _ := naming.Secrets(k); len(plan.Referenced()) != 1 || plan.Referenced()[0].Name != "mine" {
			t.Errorf("{%s} references %v", settings, plan.Referenced())
		}
		o := options(fixture.Secret("mine", map[string][]byte{"a": []byte("old")}))
		before := render(t, k, o).Host
		o.Existing = append(fixture.Secrets(before), fixture.Secret("mine", map[string][]byte{"a": []byte("new")}))
		if got := rolled(before, render(t, k, o).Host); !slices.Equal(got, []string{"demo-karmada-webhook"}) {
			t.Errorf("{%s} rolls %v", settings, got)
		}
	}
}

// rolled names the Deployments whose pods differ in the second list.
func rolled(before, after []karmadagen.Object) (names []string) {
	for _, object := range before {
		if old, ok := object.(*appsv1.Deployment); ok && !reflect.DeepEqual(old.Spec, find[*appsv1.Deployment](after, old.Name).Spec) {
			names = append(names, old.Name)
		}
	}
	return names
}

// find is nil if no object has that type and name.
func find[T karmadagen.Object](objects []karmadagen.Object, name string) (none T) {
	for _, object := range objects {
		if found, ok := object.(T); ok && object.GetName() == name {
			return found
		}
	}
	return none
}

func TestAComponentsPriorityClassWinsOverThePlanes(t *testing.T) {
	for spec, want := range map[string][2]string{
		`components: {karmadaWebhook: {priorityClassName: none}}`:                          {"", "system-node-critical"},
		`priorityClassName: none, components: {karmadaWebhook: {priorityClassName: high}}`: {"high", ""},
		`priorityClassName: low`: {"low", "low"},
	} {
		pods := templates(render(t, fixture.Spec(spec), options()).Host)
		if got := [2]string{pods["karmada-webhook"].Spec.PriorityClassName, pods["etcd"].Spec.PriorityClassName}; got != want {
			t.Errorf("{%s} gives %q", spec, got)
		}
	}
}

func TestClusterAPIDiscoveryGetsAWritableEtcUnlessItHasOne(t *testing.T) {
	const discovery = `extraArgs: {cluster-api-kubeconfig: /a/b}, extraVolumes: [{name: a, emptyDir: {}}], `
	const mounted = discovery + `extraVolumeMounts: [{name: a, mountPath: /a}], `
	for settings, want := range map[string]bool{
		``:      false,
		mounted: true,
		mounted + `securityContext: {readOnlyRootFilesystem: false}`:                             true,
		mounted + `securityContext: {runAsUser: 0, readOnlyRootFilesystem: true}`:                true,
		mounted + `securityContext: {runAsUser: 0}`:                                              false,
		discovery + `extraVolumeMounts: [{name: a, mountPath: /a}, {name: a, mountPath: /etc/}]`: false,
	} {
		k := fixture.Spec(`components: {karmadaControllerManager: {` + settings + `}}`)
		container := templates(render(t, k, options()).Host)["karmada-controller-manager"].Spec.Containers[0]
		writable := slices.Contains(container.VolumeMounts, corev1.VolumeMount{Name: "writable-etc", MountPath: "/etc"})
		trusting := slices.ContainsFunc(container.Env, func(variable corev1.EnvVar) bool { return variable.Name == "SSL_CERT_DIR" })
		if writable != want || trusting != want {
			t.Errorf("{%s} gives %v and %v", settings, container.VolumeMounts, container.Env)
		}
	}
}
