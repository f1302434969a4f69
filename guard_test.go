package karmadagen_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/validation"
)

const onClaim = `volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}`

func localEtcd(fields string) string { return `components: {etcd: {local: {` + fields + `}}}` }

func externalEtcd(fields string) string {
	return `components: {etcd: {external: {endpoints: ["https://a:2379"], ` + fields + `}}}`
}

func encrypting(component string) string {
	return `components: {` + component + `: {extraArgs: {encryption-provider-config: /e/c.yaml},
	  extraVolumes: [{name: e, secret: {secretName: e}}], extraVolumeMounts: [{name: e, mountPath: /e}]}}`
}

func walOn(claim string) string {
	return localEtcd(onClaim + `, extraArgs: {wal-dir: /wal/w}, extraVolumeMounts: [{name: w, mountPath: /wal}],
	  extraVolumes: [{name: w, persistentVolumeClaim: {claimName: ` + claim + `}}]`)
}

const onHostPath = `volumeData: {hostPath: {path: /a}}`

func onNode(name string) string {
	return localEtcd(onHostPath + `, nodeSelector: {kubernetes.io/hostname: ` + name + `}`)
}

func nodeAffinity(name string) string {
	return `affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
	  {matchFields: [{key: metadata.name, operator: In, values: [` + name + `]}]}]}}}`
}

// withoutSecrets is the rest of a render, as Options.Live takes it.
func withoutSecrets(objects []karmadagen.Object) []karmadagen.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o karmadagen.Object) bool {
		_, isSecret := o.(*corev1.Secret)
		return isSecret
	})
}

func withoutRecord(secrets []corev1.Secret) []corev1.Secret {
	delete(secrets[0].Data, record.Key)
	return secrets
}

// sources are the ways in which a render can learn what runs.
func sources(old *v1alpha1.Karmada, running []karmadagen.Object) map[string]karmadagen.Options {
	format1 := options(withoutRecord(fixture.Secrets(running))...)
	for _, object := range loose(withoutSecrets(running)) {
		format1.Live = append(format1.Live, object)
	}
	return map[string]karmadagen.Options{
		"its Secrets":                  options(fixture.Secrets(running)...),
		"its Secrets, for GitOps":      {OmitSecrets: true, Existing: fixture.Secrets(running)},
		"its workloads":                {OmitSecrets: true, Live: withoutSecrets(running)},
		"the old spec":                 {OmitSecrets: true, Old: old},
		"format 1, with its workloads": format1,
	}
}

func TestEverySourceRefusesWhatValidateUpdateRefuses(t *testing.T) {
	const mounted = `, extraVolumes: [{name: x, hostPath: {path: /x}}], extraVolumeMounts: [{name: x, mountPath: /var/lib/etcd/d}]`
	const subfolder = onClaim + `, extraArgs: {data-dir: /var/lib/etcd/d}`
	balancer := func(class string) string {
		return `components: {karmadaAPIServer: {serviceType: LoadBalancer, loadBalancerClass: ` + class + `}}`
	}
	for _, tc := range []struct{ old, new, path string }{
		{old: ``, new: localEtcd(`replicas: 3`), path: "local.replicas"},
		{old: localEtcd(`replicas: 3, plaintextPeers: true`), new: localEtcd(`replicas: 3`), path: "plaintextPeers"},
		{old: localEtcd(`volumeData: {hostPath: {path: /a}}`), new: localEtcd(`volumeData: {hostPath: {path: /b}}`), path: "volumeData"},
		{old: onNode("a"), new: onNode("b"), path: "nodeSelector"},
		{old: onNode("a"), new: localEtcd(onHostPath), path: "nodeSelector"},
		{old: localEtcd(onHostPath + `, ` + nodeAffinity("a")), new: localEtcd(onHostPath + `, ` + nodeAffinity("b")), path: "nodeSelector"},
		{old: localEtcd(onClaim), new: localEtcd(subfolder), path: "data-dir"},
		{old: localEtcd(onClaim), new: localEtcd(onClaim + `, repeatedArgs: {data-dir: [/var/lib/etcd/d]}`), path: "repeatedArgs[data-dir]"},
		{old: localEtcd(subfolder), new: localEtcd(subfolder + mounted), path: "extraVolumeMounts"},
		{old: localEtcd(subfolder + mounted), new: localEtcd(subfolder), path: "extraVolumeMounts"},
		{old: walOn("a"), new: walOn("b"), path: "extraVolumeMounts"},
		{old: ``, new: externalEtcd(``), path: "components.etcd"},
		{old: externalEtcd(``), new: ``, path: "components.etcd"},
		{old: externalEtcd(``), new: `components: {etcd: {external: {endpoints: ["https://new:2379"]}}}`, path: "external.endpoints"},
		{old: externalEtcd(`prefix: /a`), new: externalEtcd(`prefix: /b`), path: "external.prefix"},
		{old: ``, new: `components: {karmadaAPIServer: {extraArgs: {etcd-servers: "https://a:2379"}}}`, path: "etcd-servers"},
		{old: encrypting("karmadaAPIServer"), new: ``, path: "encryption-provider-config"},
		{old: encrypting("karmadaAggregatedAPIServer"), new: ``, path: "encryption-provider-config"},
		{old: ``, new: `hostCluster: {networking: {dnsDomain: corp.test}}`, path: "dnsDomain"},
		{old: externalEtcd(``), new: externalEtcd(``) + `, hostCluster: {networking: {dnsDomain: corp.test}}`, path: "dnsDomain"},
		{old: balancer("a"), new: balancer("b"), path: "loadBalancerClass"},
		{old: ``, new: `kubernetesVersion: v1.33.0`, path: "kubernetesVersion"},
	} {
		old := fixture.Spec(tc.old)
		_, errs := validation.ValidateUpdate(fixture.Spec(tc.new), old)
		if !strings.Contains(fmt.Sprint(errs), tc.path) {
			t.Errorf("%+v: ValidateUpdate gives %v", tc, errs)
		}
		for name, o := range sources(old, render(t, old, options()).Host) {
			render(t, old, o)
			k := fixture.Spec(tc.new)
			_, err := karmadagen.Render(k, o)
			if !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), tc.path) {
				t.Errorf("%+v, from %s: got %v", tc, name, err)
				continue
			}
			k.Annotations = map[string]string{finding.AllowAnnotation: "other, " + fixture.Waivers(err)}
			if m, err := karmadagen.Render(k, o); err != nil || !strings.Contains(fmt.Sprint(m.Warnings), "let through") {
				t.Errorf("%+v, from %s: its waiver gives %v", tc, name, err)
			}
		}
	}
}

func TestATokenStandsForOneChange(t *testing.T) {
	o := steady(t, fixture.Spec(``))
	three, five := fixture.Spec(localEtcd(`replicas: 3`)), fixture.Spec(localEtcd(`replicas: 5`))
	_, err := karmadagen.Render(three, o)
	three.Annotations = map[string]string{finding.AllowAnnotation: fixture.Waivers(err)}
	five.Annotations = three.Annotations
	after := options(fixture.Secrets(render(t, three, o).Host)...)
	for _, o := range []karmadagen.Options{o, after} {
		if _, err := karmadagen.Render(five, o); err == nil {
			t.Error("a waiver that was left behind lets another change through")
		}
	}
}

func TestTheTokenThatTurnedEncryptionOffCannotLieInWait(t *testing.T) {
	on, off := fixture.Spec(encrypting("karmadaAPIServer")), fixture.Spec(``)
	o := steady(t, on)
	_, err := karmadagen.Render(off, o)
	off.Annotations = map[string]string{finding.AllowAnnotation: fixture.Waivers(err)}
	after := options(fixture.Secrets(render(t, off, o).Host)...)
	render(t, on, after)
	on.Annotations = off.Annotations
	render(t, on, o) // The waiver may be put in ahead of its change.
	if _, err := karmadagen.Render(on, after); err == nil || !strings.Contains(err.Error(), "remove that waiver") {
		t.Errorf("got %v", err)
	}
}

func TestTheWorkloadsCountForMoreThanTheRecord(t *testing.T) {
	one, three := fixture.Spec(``), fixture.Spec(localEtcd(`replicas: 3`))
	o := steady(t, one)
	o.Live = render(t, three, karmadagen.Options{OmitSecrets: true}).Host
	if _, err := karmadagen.Render(one, o); err == nil {
		t.Error("the record wins")
	}
	o.Old = one
	if stored := fixture.Must(record.Parse(fixture.Secrets(render(t, three, o).Host)[0].Data[record.Key])); stored.LocalEtcd.Members != 3 {
		t.Errorf("the record does not catch up: %+v", stored.LocalEtcd)
	}
}

func TestScalingEtcdByHandAddsNoMember(t *testing.T) {
	one := fixture.Spec(localEtcd(onClaim))
	spec, _, _ := validation.Accept(one)
	set, o := etcd.StatefulSet(spec), steady(t, one)
	set.Spec.Replicas, o.Live = new(int32(3)), []karmadagen.Object{set}
	render(t, one, o)
	if _, err := karmadagen.Render(fixture.Spec(localEtcd(onClaim+`, replicas: 3`)), o); err == nil {
		t.Error("three members are accepted")
	}
}

func TestFormat1MayHaveMovedToAnExternalEtcd(t *testing.T) {
	k, o := fixture.Spec(externalEtcd(``)), steady(t, fixture.Spec(``))
	o.Existing, o.Live = withoutRecord(o.Existing), render(t, k, karmadagen.Options{OmitSecrets: true}).Host
	render(t, k, o)
}

func TestAnOldCopyOfTheSecretsDrawsAWarning(t *testing.T) {
	k := fixture.Spec(``)
	o := steady(t, k)
	for years, stale := range map[int]bool{0: false, 1: true} {
		o.Live, o.Now = nil, options().Now.AddDate(years, 0, 0)
		o.Live = withoutSecrets(render(t, k, o).Host)
		if warnings := fmt.Sprint(render(t, k, o).Warnings); strings.Contains(warnings, "an old copy") != stale {
			t.Errorf("stale: %t, got %s", stale, warnings)
		}
	}
}

func TestNoNewCABesideLiveWorkloads(t *testing.T) {
	k, o := fixture.Spec(``), options()
	if m := render(t, k, o); !m.NewCA || render(t, k, steady(t, k)).NewCA {
		t.Error("NewCA is wrong")
	}
	o.Live = render(t, k, karmadagen.Options{OmitSecrets: true}).Host
	_, err := karmadagen.Render(k, o)
	if err == nil || !strings.Contains(err.Error(), "a new CA would lock out") {
		t.Fatal(err)
	}
	// Workloads from Git may have come first. Once they have run, that waiver is spent.
	k.Annotations = map[string]string{finding.AllowAnnotation: fixture.Waivers(err)}
	o.Live = withoutSecrets(render(t, k, o).Host)
	if _, err := karmadagen.Render(k, o); err == nil {
		t.Error("the waiver lets a second CA through")
	}

	// Pods with no checksum take a new CA up only by a restart, which spends the waiver too.
	o.Live = fixture.RolledOut(render(t, k, karmadagen.Options{OmitSecrets: true}).Host)
	_, err = karmadagen.Render(k, o)
	k.Annotations[finding.AllowAnnotation] = fixture.Waivers(err)
	render(t, k, o)
	for _, object := range o.Live {
		object.SetGeneration(object.GetGeneration() + 1)
	}
	if _, err := karmadagen.Render(k, o); err == nil {
		t.Error("after a restart, the waiver lets a second CA through")
	}
}

func TestTheRecordHoldsNoFlagsText(t *testing.T) {
	k := fixture.Spec(`components: {etcd: {local: {extraArgs: {data-dir: /var/lib/etcd/hunter2}}}, karmadaAPIServer: {extraArgs: {
	  etcd-prefix: /hunter2, etcd-servers: "https://hunter2:2379", etcd-servers-overrides: "/events#https://hunter2:2379"}}}`)
	stored := fixture.Secrets(render(t, k, options()).Host)[0].Data[record.Key]
	if len(stored) == 0 || bytes.Contains(stored, []byte("hunter2")) {
		t.Errorf("got %s", stored)
	}
}

func TestAMissingSecretIsNoBadSpec(t *testing.T) {
	k := fixture.Spec(`customCertificate: {apiServerCACert: {name: ca}}`)
	if _, err := karmadagen.Render(k, options()); !errors.Is(err, karmadagen.ErrSecretMissing) || !apierrors.IsInvalid(err) {
		t.Errorf("got %v", err)
	}
	if _, err := karmadagen.Render(k, options(fixture.TLS("ca", etcdCA, etcdClient))); err == nil ||
		errors.Is(err, karmadagen.ErrSecretMissing) {
		t.Errorf("got %v", err)
	}
}

func TestBadLiveObjectsAreAnError(t *testing.T) {
	k := fixture.Spec(``)
	malformed := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "apps/v1", "kind": "Deployment", "spec": "text"}}
	for _, object := range []karmadagen.Object{nil, (*appsv1.Deployment)(nil), malformed} {
		if _, err := karmadagen.Render(k, karmadagen.Options{OmitSecrets: true, Live: []karmadagen.Object{object}}); err == nil {
			t.Errorf("%v is taken", object)
		}
	}
	hollow := &appsv1.StatefulSet{}
	hollow.Name, hollow.Labels = "demo-karmada-etcd", map[string]string{record.LabelPlane: "demo"}
	render(t, k, karmadagen.Options{OmitSecrets: true, Live: []karmadagen.Object{hollow}})
}
