package guard_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/golden"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

func local(fields string) string {
	return `components: {etcd: {local: {
		volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}},
		` + fields + `}}}`
}

func external(prefix string) string {
	return `components: {etcd: {external: {endpoints: ["http://a:2379"], prefix: ` + prefix + `}}}`
}

func restore(id string) string { return `restore: {id: ` + id + `, claimName: s, file: d.db}` }

// after renders a spec, and gives the options of the next render once all of it has rolled out.
func after(t *testing.T, o karmadagen.Options, spec string) karmadagen.Options {
	t.Helper()
	m, err := karmadagen.Render(fixture.Spec(spec), o)
	if err != nil {
		t.Fatal(err)
	}
	o.Existing, o.Live = fixture.Secrets(m.Host), fixture.RolledOut(m.Host)
	return o
}

func installed(t *testing.T, spec string) karmadagen.Options { return after(t, golden.Options(), spec) }

// verdict is the refusal, or "accepted" and the warnings.
func verdict(spec string, o karmadagen.Options) string {
	m, err := karmadagen.Render(fixture.Spec(spec), o)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint("accepted ", m.Warnings)
}

func etcdOf(o karmadagen.Options) *appsv1.StatefulSet {
	return fixture.Find[*appsv1.StatefulSet](o.Live, "demo-karmada-etcd")
}

func serverOf(o karmadagen.Options) *appsv1.Deployment {
	return fixture.Find[*appsv1.Deployment](o.Live, "demo-karmada-apiserver")
}

// Waivers are in users' Git. These are the ones that format 2 first gave, from every source.
func TestWaiversStay(t *testing.T) {
	for _, tc := range []struct{ old, spec, waivers string }{
		{old: ``, spec: `hostCluster: {networking: {dnsDomain: corp.test}}`, waivers: "dns-domain-8e42c0d6"},
		{old: local(``), spec: local(`replicas: 3`), waivers: "etcd-members-b002a0df"},
		{old: local(`replicas: 3`), spec: local(`replicas: 3, plaintextPeers: true`), waivers: "etcd-peers-63fdf122"},
		{old: local(``), spec: local(`extraArgs: {data-dir: /var/lib/etcd/d}`), waivers: "etcd-data-dir-60210c61"},
		{old: local(``), spec: local(restore("a")), waivers: "etcd-restore-057322a4"},
		{old: ``, spec: external(`/a`), waivers: "etcd-kind-63fdf122"},
		{old: external(`/a`), spec: external(`/b`), waivers: "etcd-prefix-a61e7e52"},
		{old: `kubernetesVersion: v1.33.0`, spec: `kubernetesVersion: v1.35.0`, waivers: "kubernetes-version-5d635b27"},
		{old: `kubernetesVersion: v1.35.0`, spec: `kubernetesVersion: v1.34.0`, waivers: "kubernetes-version-a5515521"},
		{old: local(`imageTag: 3.5.30-0`), spec: local(`imageTag: 3.7.0-0`), waivers: "etcd-version-750eea87"},
		{
			old: ``, spec: `components: {karmadaAPIServer: {extraArgs: {etcd-servers-overrides: "/events#http://a:2379"}}}`,
			waivers: "etcd-overrides-e0ed9568",
		},
	} {
		all := installed(t, tc.old)
		for _, o := range []karmadagen.Options{{Old: fixture.Spec(tc.old)}, {Existing: all.Existing}, {Live: all.Live}, all} {
			o.OmitSecrets = true
			if got := fixture.Waivers(errors.New(verdict(tc.spec, o))); got != tc.waivers {
				t.Errorf("%+v gives %q", tc, got)
			}
		}
	}
}

func TestANewNameOnAnExternalEtcdIsNotCalledEmpty(t *testing.T) {
	old := fixture.Spec(external(`/a`))
	old.Name = "first"
	if got := verdict(external(`/a`), karmadagen.Options{Old: old, OmitSecrets: true}); !strings.Contains(got, "shares the first one's data") {
		t.Error(got)
	}
}

func TestOneChangeIsRefusedOnceHoweverManySourcesShowIt(t *testing.T) {
	o := installed(t, local(``))
	o.Old = fixture.Spec(local(``))
	if got := verdict(local(`replicas: 3`), o); strings.Count(got, "cannot change from 1") != 1 {
		t.Error(got)
	}
	// Without the workloads, either of the other two may be the newer.
	o.Live, o.Old = nil, fixture.Spec(local(`replicas: 3`))
	for spec, want := range map[string]string{local(``): "cannot change from 3", local(`replicas: 3`): "cannot change from 1"} {
		if got := verdict(spec, o); !strings.Contains(got, want) {
			t.Error(got)
		}
	}
}

func TestReleasesAreJudgedByWhatHasRun(t *testing.T) {
	at := func(kubernetes, etcd string) string {
		return `kubernetesVersion: ` + kubernetes + `, ` + local(`imageTag: `+etcd)
	}
	const deploymentRevision = "deployment.kubernetes.io/revision"
	first, second, third := at("v1.33.3", "3.5.26-0"), at("v1.34.9", "3.6.12-0"), at("v1.35.2", "3.7.0-0")
	stuck := func(o *karmadagen.Options) {
		serverOf(*o).Status.Replicas++
		etcdOf(*o).Status.CurrentRevision, etcdOf(*o).Status.UpdateRevision = "first", "new"
	}
	unnoted := func(o *karmadagen.Options) {
		*o = installed(t, second)
		stuck(o)
	}
	noStatus := func(o *karmadagen.Options) {
		serverOf(*o).Status, etcdOf(*o).Status = appsv1.DeploymentStatus{}, appsv1.StatefulSetStatus{}
	}
	for about, tc := range map[string]struct {
		state      func(*karmadagen.Options)
		spec, says string
		accepted   bool
	}{
		"on, after a rollout":   {state: func(*karmadagen.Options) {}, spec: third, accepted: true},
		"back, after a rollout": {state: func(*karmadagen.Options) {}, spec: first, says: "stay on"},
		"on, while stuck":       {state: stuck, spec: third, says: "still counts"},
		"back, while stuck":     {state: stuck, spec: first, accepted: true, says: "allowed because"},
		"on, with no note":      {state: unnoted, spec: third, accepted: true, says: "if pods of an earlier release still run"},
		"back, with no note":    {state: unnoted, spec: first, says: "nothing shows what it ran before"},
		"on, with no status":    {state: noStatus, spec: third, accepted: true, says: "this assumes that"},
		"on, by the workloads alone": {spec: third, says: "still counts", state: func(o *karmadagen.Options) {
			stuck(o)
			o.Existing, o.OmitSecrets = nil, true
		}},
		"on, by the record alone": {spec: third, says: "still counts", state: func(o *karmadagen.Options) {
			stuck(o)
			delete(serverOf(*o).Annotations, record.AnnotationOutgoing)
			delete(etcdOf(*o).Annotations, record.AnnotationOutgoing)
		}},
		"back, in a restart that no render has seen": {spec: first, says: "Otherwise keep to", state: func(o *karmadagen.Options) {
			stuck(o)
			serverOf(*o).Annotations[deploymentRevision], etcdOf(*o).Status.CurrentRevision = "3", "second"
		}},
		"back, while a pod is stopping": {spec: first, says: "stay on", state: func(o *karmadagen.Options) {
			etcdOf(*o).Generation, etcdOf(*o).Status.ObservedGeneration, etcdOf(*o).Status.UpdatedReplicas = 2, 2, 0
		}},
		"on, after a pause": {spec: third, says: "still counts", state: func(o *karmadagen.Options) {
			serverOf(*o).Spec.Replicas, serverOf(*o).Status = new(int32(0)), appsv1.DeploymentStatus{ObservedGeneration: 1}
			etcdOf(*o).Spec.Replicas, etcdOf(*o).Status.CurrentRevision = new(int32(0)), "first"
		}},
		"back, in a later rollout": {spec: first, says: "Otherwise keep to", state: func(o *karmadagen.Options) {
			*o = after(t, *o, second)
			stuck(o)
		}},
	} {
		o := installed(t, first)
		serverOf(o).Annotations[deploymentRevision], etcdOf(o).Status.CurrentRevision, etcdOf(o).Status.UpdateRevision = "1", "first", "first"
		o = after(t, o, second)
		tc.state(&o)
		got := verdict(tc.spec, o)
		if strings.HasPrefix(got, "accepted") != tc.accepted || tc.says != "" && strings.Count(got, tc.says) != 2 {
			t.Errorf("%s: %s", about, got)
		}
	}
}

func TestLiveFlagsAreReadAsTheProgramsReadThem(t *testing.T) {
	o := installed(t, external(`/a`))
	container := &serverOf(o).Spec.Template.Spec.Containers[0]
	container.Args = []string{"--etcd_prefix", "/b"}
	if got := verdict(external(`/a`), o); !strings.Contains(got, "external.prefix: Forbidden") {
		t.Errorf("the last prefix does not count: %s", got)
	}

	overrides := func(first string) string {
		return `components: {karmadaAPIServer: {repeatedArgs: {etcd-servers-overrides: ["/events#http://` + first + `:1", "/pods#http://b:1"]}}}`
	}
	o = installed(t, overrides("a"))
	if same, other := verdict(overrides("a"), o), verdict(overrides("c"), o); !strings.HasPrefix(same, "accepted") ||
		!strings.Contains(other, "etcd-overrides-") {
		t.Errorf("the same list gives %s\nand another %s", same, other)
	}
	early := fixture.Must(record.Parse(o.Existing[0].Data[record.Key]))
	store := early.Stores[v1alpha1.ComponentAPIServer]
	store.Overrides = record.Digest("/pods#http://b:1")
	early.Stores[v1alpha1.ComponentAPIServer] = store
	o.Existing[0].Data[record.Key], o.Live = early.Marshal(), nil
	if got := verdict(overrides("a"), o); !strings.HasPrefix(got, "accepted") {
		t.Errorf("a record that holds only the last value gives %s", got)
	}
}

func TestOnlyTheSpecsOwnClaimLabelsCount(t *testing.T) {
	labelled := strings.Replace(local(``), "volumeClaim: {", "volumeClaim: {metadata: {labels: {mine: a}}, ", 1)
	o := installed(t, labelled)
	etcdOf(o).Spec.VolumeClaimTemplates[0].Labels["team"] = "added by kustomize"
	if same, dropped := verdict(labelled, o), verdict(local(``), o); !strings.HasPrefix(same, "accepted") ||
		!strings.Contains(dropped, "volumeData: Forbidden") {
		t.Errorf("the same spec gives %s\nand one without its label %s", same, dropped)
	}
}

func TestARevertIsToldTheWayOn(t *testing.T) {
	rotation := func(id, phase string) string {
		return local(``) + `, keyRotation: {id: ` + id + `, phase: ` + phase + `}`
	}
	retired := after(t, after(t, after(t, installed(t, local(``)), rotation("a", "Trust")), rotation("a", "Sign")), rotation("a", "Retire"))
	onlySecrets := installed(t, local(``))
	onlySecrets.Live = nil
	for _, tc := range []struct {
		o                 karmadagen.Options
		spec, says, leads string
	}{
		{o: after(t, retired, rotation("b", "Trust")), spec: rotation("a", "Retire"), says: "remove spec.keyRotation", leads: local(``)},
		{o: retired, spec: rotation("a", "Sign"), says: "remove spec.keyRotation", leads: local(``)},
		{o: installed(t, local(restore("second"))), spec: local(restore("first")), says: "id to second", leads: local(restore("second"))},
		{o: onlySecrets, spec: local(`replicas: 3`), says: "first apply the spec with replicas: 1", leads: local(``)},
	} {
		if got, next := verdict(tc.spec, tc.o), verdict(tc.leads, tc.o); !strings.Contains(got, tc.says) || !strings.HasPrefix(next, "accepted") {
			t.Errorf("want %q, got %s\nand then %s", tc.says, got, next)
		}
	}
}

func TestSignWaitsForEtcdsHeldPods(t *testing.T) {
	for keys, waits := range map[string]bool{"etcdCA": true, "ca": false} {
		at := func(phase string) string {
			return local(`replicas: 3`) + `, keyRotation: {id: a, keys: [` + keys + `], phase: ` + phase + `}`
		}
		o := after(t, installed(t, local(`replicas: 3`)), at("Trust"))
		etcdOf(o).Spec.UpdateStrategy.Type, etcdOf(o).Status.UpdatedReplicas = appsv1.OnDeleteStatefulSetStrategyType, 1
		if got := verdict(at("Sign"), o); strings.Contains(got, "1 of 3 members have restarted") != waits {
			t.Errorf("%s: %s", keys, got)
		}
	}
}

func TestANewCARestartsEtcdOrSaysHow(t *testing.T) {
	for spec, says := range map[string]string{
		local(``): "", local(`replicas: 3`): "deleting all its pods together", ``: "ending its processes",
	} {
		k, o := fixture.Spec(spec), installed(t, spec)
		o.Existing = nil
		_, err := karmadagen.Render(k, o)
		k.Annotations = map[string]string{finding.AllowAnnotation: fixture.Waivers(err)}
		m := fixture.Must(karmadagen.Render(k, o))
		rolls := fixture.Find[*appsv1.StatefulSet](m.Host, "demo-karmada-etcd").Spec.Template.Annotations[naming.AnnotationChecksum] != ""
		if rolls != (spec != ``) || !strings.Contains(fmt.Sprint(m.Warnings), says) {
			t.Errorf("{%s}: rolls: %t, %q", spec, rolls, m.Warnings)
		}
	}
}

func TestEditingOnesOwnSecretIsNoOldCopy(t *testing.T) {
	const spec = `components: {karmadaAPIServer: {envFrom: [{secretRef: {name: mine}}]}}`
	o := golden.Options()
	o.Existing = []corev1.Secret{fixture.Secret("mine", map[string][]byte{"A": []byte("before")})}
	o = after(t, o, spec)
	o.Existing = append(o.Existing, fixture.Secret("mine", map[string][]byte{"A": []byte("after")}))
	if got := verdict(spec, o); !strings.HasPrefix(got, "accepted") || strings.Contains(got, "old copy") {
		t.Error(got)
	}
	o.Now = o.Now.AddDate(1, 0, 0)
	o.Live = after(t, o, spec).Live
	if got := verdict(spec, o); !strings.Contains(got, "old copy") {
		t.Errorf("Secrets from before a renewal give %s", got)
	}
}

func TestTheOldSpecCountsBesideAnOldRootSecret(t *testing.T) {
	rotation := func(phase string) string { return `keyRotation: {id: a, phase: ` + phase + `}` }
	for _, tc := range []struct{ stored, old, spec, says string }{
		{stored: rotation("Trust"), old: rotation("Sign"), says: "is at the phase Sign"},
		{stored: `kubernetesVersion: v1.35.1`, old: `kubernetesVersion: v1.36.0`, spec: `kubernetesVersion: v1.35.2`, says: "goes back"},
	} {
		o := after(t, installed(t, ``), tc.stored)
		o.Live, o.Old = nil, fixture.Spec(tc.old)
		if got := verdict(tc.spec, o); strings.HasPrefix(got, "accepted") || !strings.Contains(got, tc.says) {
			t.Errorf("%+v gives %s", tc, got)
		}
	}
}

func TestAPlaneWithTLSPeersCanChangeItsManager(t *testing.T) {
	o := installed(t, local(`replicas: 3`))
	o.Adopt, o.OmitSecrets, o.ManagedBy = true, true, "another"
	if got := verdict(local(`replicas: 3`), o); !strings.HasPrefix(got, "accepted") {
		t.Error(got)
	}
}
