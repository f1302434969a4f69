package karmadagen_test

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

func checksums(objects []karmadagen.Object) map[string]string {
	sums := map[string]string{}
	for name, pod := range templates(objects) {
		for key, value := range pod.Annotations {
			sums[name+" "+key] = value
		}
	}
	return sums
}

func TestWhatIsNotKnownIsNeverStamped(t *testing.T) {
	k, mine := fixture.Spec(externalEtcd(`secretRef: {name: mine}`)), fixture.TLS("mine", etcdCA, etcdClient)
	full := render(t, k, options(mine))
	all, want := append(fixture.Secrets(full.Host), mine), checksums(full.Host)
	onlyCA := *all[0].DeepCopy()
	onlyCA.Data = map[string][]byte{"ca.crt": onlyCA.Data["ca.crt"]}
	parts := [][]corev1.Secret{nil, {onlyCA}}
	for i := range all {
		parts = append(parts, slices.Delete(slices.Clone(all), i, i+1))
	}
	for _, existing := range parts {
		o := karmadagen.Options{OmitSecrets: true, Existing: existing}
		for name, sum := range checksums(render(t, k, o).Host) {
			if strings.HasSuffix(name, naming.AnnotationChecksum) && sum != want[name] {
				t.Errorf("with %d Secrets, %s differs from the full render's", len(existing), name)
			}
		}
		// Given the workloads, their checksums stay.
		o.Live = withoutSecrets(full.Host)
		got := checksums(render(t, k, o).Host)
		for name, sum := range want {
			if got[name] != sum {
				t.Errorf("with %d Secrets and the workloads, %s changes", len(existing), name)
			}
		}
	}
}

func TestARenewalRestartsPodsThoughAReferencedSecretIsNotKnown(t *testing.T) {
	k := fixture.Spec(externalEtcd(`secretRef: {name: mine}`))
	first, o := render(t, k, options()).Host, steady(t, k)
	o.Now = o.Now.AddDate(1, 0, 0)
	if cmp.Equal(templates(first)["kube-apiserver"], templates(render(t, k, o).Host)["kube-apiserver"]) {
		t.Error("the API server does not restart")
	}
}

func TestEtcdRestartsOnlyForItsCAAndNeverOnAnEmptyDir(t *testing.T) {
	for spec, durable := range map[string]bool{localEtcd(onClaim): true, ``: false} {
		k := fixture.Spec(spec)
		first, o := templates(render(t, k, options()).Host)["etcd"], steady(t, k)
		for years, caRenewed := range map[int]bool{1: false, 7: true} {
			o.Now = options().Now.AddDate(years, 0, 0)
			m := render(t, k, o)
			restarts, told := !cmp.Equal(first, templates(m.Host)["etcd"]), strings.Contains(fmt.Sprint(m.Warnings), "restart the members")
			if restarts != (caRenewed && durable) || told != (caRenewed && !durable) {
				t.Errorf("{%s} after %d years: restarts: %t, asks a person to: %t", spec, years, restarts, told)
			}
		}
	}
}

func TestEtcdsNotesRestartNoMember(t *testing.T) {
	k := fixture.Spec(localEtcd(onClaim + `, envFrom: [{configMapRef: {name: mine, optional: true}}]`))
	first := templates(render(t, k, options()).Host)["etcd"]
	for name, restarts := range map[string]bool{"demo-karmada-etcd-state": false, "mine": true} {
		notes, o := &corev1.ConfigMap{Data: map[string]string{"initial-cluster-state": "existing"}}, steady(t, k)
		notes.Name, o.Live = name, []karmadagen.Object{notes}
		if cmp.Equal(first, templates(render(t, k, o).Host)["etcd"]) == restarts {
			t.Errorf("%s: restarts: %t", name, !restarts)
		}
	}
}

func TestThePartsGiveWhatRenderGives(t *testing.T) {
	const address = `components: {karmadaAPIServer: {externalURL: "https://a.test"}, etcd: {local: {` + onClaim + `}}}`
	first := options()
	first.ManagedBy = "my-operator"
	before := render(t, fixture.Spec(`leastPrivilege: false, kubernetesVersion: v1.34.1, `+address), first)
	k, o := fixture.Spec(localEtcd(`replicas: 3, defragSchedule: "0 3 * * 0", `+onClaim)), first
	o.Existing, o.Live, o.EtcdSteps = fixture.Secrets(before.Host), fixture.RolledOut(before.Host), true

	spec, _, errs := validation.AcceptLive(k, validation.Live{Secrets: o.Existing, Objects: o.Live, ManagedBy: o.ManagedBy, EtcdSteps: true})
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	secrets := fixture.Must(pki.Secrets(spec, pki.Options{Now: o.Now, Seed: o.Seed, Existing: o.Existing, ManagedBy: o.ManagedBy})).Secrets
	parts := []karmadagen.Object{apiserver.Deployment(spec), etcd.StatefulSet(spec), etcd.CronJobs(spec)[0], apiserver.Services(spec)[0]}
	for _, secret := range secrets {
		parts = append(parts, secret)
	}
	unstructuredParts := exported(&karmadagen.Manifests{Host: parts})
	m := render(t, k, o)
	for _, objects := range [][]karmadagen.Object{parts, unstructuredParts} {
		if err := karmadagen.Stamp(spec, objects, karmadagen.Options{}); err != nil {
			t.Fatal(err)
		}
		for _, object := range objects {
			if !bytes.Contains(asYAML(m), fixture.Must(karmadagen.Marshal([]karmadagen.Object{object}))) {
				t.Errorf("the %T %s is not as Render gives it", object, object.GetName())
			}
		}
	}
	registrations := fixture.Must(apiserver.Registrations(spec, apiserver.Options{CA: secrets[0].Data["ca.crt"], ManagedBy: o.ManagedBy}))
	if diff := cmp.Diff(m.Karmada, registrations); diff != "" {
		t.Error(diff)
	}
	if _, err := pki.Secrets(spec, pki.Options{Now: o.Now, Seed: o.Seed}); err == nil {
		t.Error("pki makes a new CA for a control plane that is known to have one")
	}
	// The steps still work towards the spec.
	if *spec.Karmada().Spec.Components.Etcd.Local.Replicas != 3 {
		t.Error("the spec has lost its wanted size")
	}
}

func TestStampGivesAHandMadePlaneWhatRenderGives(t *testing.T) {
	k, o := fixture.Spec(``), options(fixture.TLS("mine", etcdCA, etcdClient))
	o.ManagedBy = "my-operator"
	spec, _, _ := validation.Accept(k)
	secrets := fixture.Must(pki.Secrets(spec, pki.Options{Now: o.Now, Seed: o.Seed, ManagedBy: o.ManagedBy})).Secrets
	server := apiserver.Deployment(spec)
	objects := []karmadagen.Object{server, etcd.StatefulSet(spec)}
	for _, secret := range secrets {
		objects = append(objects, secret)
	}
	if err := karmadagen.Stamp(spec, objects, o); err != nil {
		t.Fatal(err)
	}
	rendered := render(t, k, o).Host
	for _, object := range objects {
		if !slices.ContainsFunc(rendered, func(want karmadagen.Object) bool { return reflect.DeepEqual(object, want) }) {
			t.Errorf("%s is not as Render gives it", object.GetName())
		}
	}

	pod, before := &server.Spec.Template, server.Spec.Template.Annotations[naming.AnnotationChecksum]
	pod.Spec.Volumes = append(pod.Spec.Volumes,
		corev1.Volume{Name: "a", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "mine"}}})
	if err := karmadagen.Stamp(spec, objects, o); err != nil ||
		slices.Contains([]string{"", before}, pod.Annotations[naming.AnnotationChecksum]) {
		t.Errorf("a patched pod gives %v, %v", pod.Annotations, err)
	}
	if karmadagen.Stamp(nil, objects, o) == nil || karmadagen.Stamp(spec, []karmadagen.Object{nil}, o) == nil {
		t.Error("nil is taken")
	}
}

func TestARenderWithoutSecretsWarnsOfStaleOnes(t *testing.T) {
	const wantsName = `components: {karmadaAPIServer: {certSANs: [new.example.com]}}`
	for _, tc := range []struct {
		spec, want string
		years      int
		drop       int
	}{
		{want: "demo-karmada-cert/apiserver.crt expired", years: 2},
		{want: "missing from those given: demo-karmada-scheduler-config", drop: 1},
		{spec: wantsName, want: "lacks the names new.example.com"},
		{spec: `keyRotation: {id: a, phase: Trust}`, want: "lacks ca-signer.crt, sa.pub"},
		{spec: `customCertificate: {apiServerCACert: {name: ca}}`, want: "tenant-a/ca is missing"},
	} {
		o := steady(t, fixture.Spec(``))
		o.OmitSecrets = true
		if warnings := fmt.Sprint(render(t, fixture.Spec(``), o).Warnings); strings.Contains(warnings, "Secrets:") {
			t.Fatalf("good Secrets give %s", warnings)
		}
		o.Now, o.Existing = o.Now.AddDate(tc.years, 0, 0), o.Existing[:len(o.Existing)-tc.drop]
		if warnings := fmt.Sprint(render(t, fixture.Spec(tc.spec), o).Warnings); !strings.Contains(warnings, tc.want) {
			t.Errorf("%+v gives %s", tc, warnings)
		}
	}
}

func TestARollMakesRoomWhileTheOldPodsRepelTheNew(t *testing.T) {
	const name = "demo-karmada-scheduler"
	for replicas, kind := range map[string]appsv1.DeploymentStrategyType{"1": "Recreate", "2": "RollingUpdate"} {
		o, scheduler := karmadagen.Options{OmitSecrets: true}, `components: {karmadaScheduler: {replicas: `+replicas
		o.Live = render(t, fixture.Spec(scheduler+`, affinity: {podAntiAffinity: {
		  requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {}}]}}}}`), o).Host
		for _, step := range []struct {
			when   string
			status appsv1.DeploymentStatus
			want   appsv1.DeploymentStrategyType
		}{
			{"the rule is dropped", appsv1.DeploymentStatus{ObservedGeneration: 2, UpdatedReplicas: 1}, kind},
			{"the controller has not seen that", appsv1.DeploymentStatus{ObservedGeneration: 1, UpdatedReplicas: 1}, kind},
			{"an old pod is stopping", appsv1.DeploymentStatus{ObservedGeneration: 2}, kind},
			{"a new pod exists", appsv1.DeploymentStatus{ObservedGeneration: 2, UpdatedReplicas: 1}, ""},
		} {
			running := fixture.Find[*appsv1.Deployment](o.Live, name)
			running.Generation, running.Status = 2, step.status
			o.Live = render(t, fixture.Spec(scheduler+`}}`), o).Host
			if got := fixture.Find[*appsv1.Deployment](o.Live, name).Spec.Strategy; got.Type != step.want {
				t.Errorf("with %s replicas, when %s, the strategy is %v", replicas, step.when, got)
			}
		}
	}
}
