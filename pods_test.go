package karmadagen_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

func TestEachPodGetsOnlyTheKeysThatItReads(t *testing.T) {
	for name, pod := range templates(render(t, example("highly-available"), options()).Host) {
		container := pod.Spec.Containers[0]
		var named, projected []string
		for _, arg := range container.Command {
			if _, file, _ := strings.Cut(arg, "="); strings.HasPrefix(file, "/etc/karmada/") {
				named = append(named, file)
			} else if strings.HasPrefix(arg, "--cert-dir=") {
				named = append(named, file+"/tls.crt", file+"/tls.key")
			}
		}
		for _, volume := range pod.Spec.Volumes {
			i := slices.IndexFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == volume.Name })
			mount := container.VolumeMounts[i]
			if len(volume.Secret.Items) == 0 {
				t.Errorf("%s mounts all of %s", name, volume.Secret.SecretName)
			}
			for _, item := range volume.Secret.Items {
				projected = append(projected, mount.MountPath+"/"+item.Path)
				if strings.HasSuffix(item.Key, "ca.key") && name+" "+item.Key != "kube-controller-manager ca.key" {
					t.Errorf("%s sees %s", name, item.Key)
				}
			}
		}
		slices.Sort(named)
		slices.Sort(projected)
		if diff := cmp.Diff(slices.Compact(named), projected); diff != "" {
			t.Errorf("%s (-its flags +its volumes):\n%s", name, diff)
		}
	}
}

func TestOnlyThePodsThatReadAChangedKeyRoll(t *testing.T) {
	const (
		external = `components: {etcd: {external: {endpoints: ["https://a:2379"], secretRef: {name: mine}}}}`
		sidecar  = `components: {karmadaAPIServer: {sidecarContainers: [{name: a, image: a, envFrom: [{secretRef: {name: mine}}]}]}}`
		volume   = `components: {karmadaWebhook: {extraVolumes: [{name: a, projected: {sources: [{secret: {name: mine}}]}}]}}`
	)
	rotate := func(_ *v1alpha1.Karmada, o *karmadagen.Options) {
		o.Existing[0] = fixture.TLS("mine", etcdCA, etcdCA.Issue("rotated", nil))
	}
	for _, tc := range []struct {
		spec, rolled string
		change       func(*v1alpha1.Karmada, *karmadagen.Options)
	}{
		{``, "kube-apiserver kube-controller-manager", func(_ *v1alpha1.Karmada, o *karmadagen.Options) {
			o.Server = "https://karmada.example.com"
		}},
		{``, "", func(k *v1alpha1.Karmada, _ *karmadagen.Options) {
			k.Spec.Components.KarmadaSearch = &v1alpha1.KarmadaSearch{}
		}},
		{``, "", func(k *v1alpha1.Karmada, _ *karmadagen.Options) {
			k.Spec.Components.Etcd.Local.ServerCertSANs = []string{"a"}
		}},
		{external, "karmada-aggregated-apiserver kube-apiserver", rotate},
		{external, "", func(_ *v1alpha1.Karmada, o *karmadagen.Options) { o.Existing[0].Data["unmounted"] = []byte("a") }},
		{sidecar, "kube-apiserver", rotate},
		{volume, "karmada-webhook", rotate},
		{``, "karmada-aggregated-apiserver karmada-controller-manager karmada-metrics-adapter karmada-scheduler " +
			"karmada-webhook kube-apiserver kube-controller-manager",
			func(_ *v1alpha1.Karmada, o *karmadagen.Options) { o.Now = o.Now.AddDate(7, 0, 0) }},
	} {
		k, o := v1alpha1.Defaulted(fixture.Spec(tc.spec)), options(fixture.TLS("mine", etcdCA, etcdClient))
		first := render(t, k, o).Host
		o.Existing = append(o.Existing, fixture.Secrets(first)...)
		tc.change(k, &o)
		before, after := templates(first), templates(render(t, k, o).Host)
		maps.DeleteFunc(before, func(name string, pod *corev1.PodTemplateSpec) bool { return cmp.Equal(pod, after[name]) })
		if got := strings.Join(slices.Sorted(maps.Keys(before)), " "); got != tc.rolled {
			t.Errorf("{%s} rolls %q, want %q", tc.spec, got, tc.rolled)
		}
	}
}

func TestTheAPIServerCanAlwaysBeExecuted(t *testing.T) {
	for _, context := range []string{``, `securityContext: {capabilities: {drop: [ALL]}}`} {
		pod := templates(render(t, fixture.Spec(`components: {karmadaAPIServer: {`+context+`}}`), options()).Host)["kube-apiserver"]
		if got := pod.Spec.Containers[0].SecurityContext.Capabilities.Add; !slices.Equal(got, []corev1.Capability{"NET_BIND_SERVICE"}) {
			t.Errorf("{%s} adds %v", context, got)
		}
	}
}

func TestSecurityContextsAreReplacedWhole(t *testing.T) {
	k := fixture.Spec(`components: {karmadaAPIServer: {podSecurityContext: {}, securityContext: {runAsUser: 7}}}`)
	pod := templates(render(t, k, options()).Host)["kube-apiserver"].Spec
	if !cmp.Equal(pod.SecurityContext, &corev1.PodSecurityContext{}) ||
		!cmp.Equal(pod.Containers[0].SecurityContext, &corev1.SecurityContext{RunAsUser: new(int64(7))}) {
		t.Errorf("got %v and %v", pod.SecurityContext, pod.Containers[0].SecurityContext)
	}
}

func TestASidecarThatAsksForRootStarts(t *testing.T) {
	k := fixture.Spec(`components: {karmadaAPIServer: {sidecarContainers: [{name: a, image: a, securityContext: {runAsUser: 0}}]}}`)
	pod := templates(render(t, k, options()).Host)["kube-apiserver"].Spec
	if got := pod.Containers[1].SecurityContext.RunAsNonRoot; got == nil || *got {
		t.Error("the pod's runAsNonRoot would stop it")
	}
}

func TestOurFlagsGiveWayToThoseThatExcludeThem(t *testing.T) {
	k := fixture.Spec(`components: {karmadaAPIServer: {extraArgs: {authorization-config: /a, v: "4"}}}`)
	command := strings.Join(templates(render(t, k, options()).Host)["kube-apiserver"].Spec.Containers[0].Command, " ")
	if strings.Contains(command, "--authorization-mode") || strings.Count(command, " --v=") != 1 || !strings.Contains(command, " --v=4") {
		t.Error(command)
	}
}
