package karmadagen_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

// These tests give a render inputs that are partial, or that disagree.

// rotated takes a plane's objects through a whole rotation of some keys, and then removes that from the spec.
func rotated(t *testing.T, k *v1alpha1.Karmada, host []karmadagen.Object, keys ...v1alpha1.RotationKey) []karmadagen.Object {
	k = k.DeepCopy()
	if len(keys) == 0 {
		keys = []v1alpha1.RotationKey{v1alpha1.RotateCA, v1alpha1.RotateFrontProxyCA, v1alpha1.RotateServiceAccount}
	}
	for _, phase := range []v1alpha1.RotationPhase{v1alpha1.RotationTrust, v1alpha1.RotationSign, v1alpha1.RotationRetire, ""} {
		k.Spec.KeyRotation = &v1alpha1.KeyRotation{ID: "a", Phase: phase, Keys: keys}
		if phase == "" {
			k.Spec.KeyRotation = nil
		}
		o := options(fixture.Secrets(host)...)
		o.Live = fixture.RolledOut(host)
		host = render(t, k, o).Host
	}
	return host
}

func TestSecretsFromBeforeARotationAreRefused(t *testing.T) {
	k := fixture.Spec(localEtcd(onClaim))
	born := render(t, k, options()).Host
	for key, file := range map[v1alpha1.RotationKey]string{
		v1alpha1.RotateCA: "ca.key", v1alpha1.RotateFrontProxyCA: "front-proxy-ca.key",
		v1alpha1.RotateEtcdCA: "etcd-ca.key", v1alpha1.RotateServiceAccount: "sa.key",
	} {
		o := options(fixture.Secrets(born)...)
		o.Live = fixture.RolledOut(rotated(t, k, born, key))
		for _, o.OmitSecrets = range []bool{false, true} {
			if _, err := karmadagen.Render(k, o); err == nil || !strings.Contains(err.Error(), "would not hold the "+file+" that") {
				t.Errorf("after a rotation of %s: %v", key, err)
			}
		}
	}
}

func TestKeysThatATokenDroppedNeedNoSecondOne(t *testing.T) {
	born := render(t, fixture.Spec(localEtcd(onClaim)), options()).Host
	trust := render(t, rotating("Trust", ""), options(fixture.Secrets(born)...)).Host
	sign := render(t, rotating("Sign", ""), options(fixture.Secrets(trust)...)).Host
	for about, tc := range map[string]struct {
		k       *v1alpha1.Karmada
		secrets []karmadagen.Object
	}{
		"a new CA":        {k: fixture.Spec(localEtcd(onClaim))},
		"an early Retire": {k: rotating("Retire", ""), secrets: sign},
	} {
		o := options(fixture.Secrets(tc.secrets)...)
		o.Live, o.Seed = fixture.RolledOut(trust), pki.Seed{2}
		_, err := karmadagen.Render(tc.k, o)
		if err == nil {
			t.Fatalf("%s is accepted", about)
		}
		allowed := tc.k.DeepCopy()
		allowed.Annotations = map[string]string{finding.AllowAnnotation: fixture.Waivers(err)}
		// The Secrets are applied, and the workloads not yet.
		for _, k := range []*v1alpha1.Karmada{allowed, tc.k, tc.k} {
			o.Existing = fixture.Secrets(render(t, k, o).Host)
		}
	}
}

func TestARecordWithoutTheNodesGainsThem(t *testing.T) {
	// A record from before the nodes were noted is like that of an etcd that was not pinned.
	pinned := render(t, fixture.Spec(onNode("a")), steady(t, fixture.Spec(localEtcd(onHostPath))))
	if len(pinned.Changes) != 1 || pinned.Changes[0].Key != "plane.json" {
		t.Errorf("the changes are %v", pinned.Changes)
	}
	if _, err := karmadagen.Render(fixture.Spec(onNode("b")), options(fixture.Secrets(pinned.Host)...)); err == nil {
		t.Error("a move is accepted")
	}
}

func TestAnEtcdThatAPatchHasPinnedIsNotMoved(t *testing.T) {
	k := fixture.Spec(localEtcd(onHostPath))
	o := running(render(t, k, options()))
	for _, object := range o.Live {
		if set, ok := object.(*appsv1.StatefulSet); ok {
			set.Spec.Template.Spec.NodeSelector = map[string]string{"kubernetes.io/hostname": "a"}
		}
	}
	render(t, k, o)
}

func TestWorkloadsRenderedWithoutSecretsDoNotHoldUpARotation(t *testing.T) {
	k := fixture.Spec(localEtcd(onClaim))
	born := render(t, k, options()).Host
	blind := karmadagen.Options{OmitSecrets: true, Live: withoutSecrets(born)}
	o := options(fixture.Secrets(rotated(t, k, born))...)
	o.Live = render(t, rotating("Retire", ""), blind).Host
	render(t, k, o)
}

func TestARenewedCAIsNoOtherKey(t *testing.T) {
	k, o := fixture.Spec(localEtcd(onClaim)), options()
	o = running(render(t, k, o))
	o.Now = o.Now.AddDate(8, 0, 0)
	if m := render(t, k, o); !slices.ContainsFunc(m.Changes, func(c pki.Change) bool { return c.Key == "ca.crt" }) {
		t.Errorf("the CA was not due: %v", m.Changes)
	}
}

func TestEverySourceKnowsTheOutsideAddress(t *testing.T) {
	old := fixture.Spec(`components: {karmadaAPIServer: {externalURL: "https://karmada.example.com"}}`)
	before := render(t, old, options())
	for name, o := range sources(old, before.Host) {
		m := render(t, fixture.Spec(``), o)
		for _, needed := range []string{"karmada Namespace karmada-cluster", "karmada ConfigMap cluster-info"} {
			if !slices.Contains(objectNames(m), needed) {
				t.Errorf("from %s, there is no %s", name, needed)
			}
		}
		const manager = "kube-controller-manager"
		if diff := cmp.Diff(templates(before.Host)[manager].Spec, templates(m.Host)[manager].Spec); diff != "" {
			t.Errorf("from %s, pods roll:\n%s", name, diff)
		}
		if warned := strings.Contains(fmt.Sprint(m.Warnings), "only from the old spec"); warned != (name == "the old spec") {
			t.Errorf("from %s, the warnings are %q", name, m.Warnings)
		}
	}
}

func TestTheRecordHasTheLastWordOnTheAddress(t *testing.T) {
	const none = `components: {karmadaAPIServer: {externalURL: "https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443"}}`
	o := running(render(t, fixture.Spec(`components: {karmadaAPIServer: {externalURL: "https://karmada.example.com"}}`), options()))
	o.Existing = fixture.Secrets(render(t, fixture.Spec(none), o).Host)
	if strings.Contains(string(asYAML(render(t, fixture.Spec(``), o))), "karmada.example.com") {
		t.Error("workloads that have not been applied yet bring the address back")
	}
}

func TestANodePortThatLeavesTheAddressDrawsAWarning(t *testing.T) {
	server := func(fields string) *v1alpha1.Karmada {
		return fixture.Spec(`components: {karmadaAPIServer: {serviceType: NodePort, ` + fields + `}}`)
	}
	o := steady(t, server(`nodePort: 30443, externalURL: "https://a.test:30443"`))
	for fields, want := range map[string]int{
		`nodePort: 30443`: 0, `nodePort: 30444`: 1,
		`nodePort: 30444, externalURL: "https://a.test:30443"`: 1, `nodePort: 30444, externalURL: "https://a.test:443"`: 0,
	} {
		if warnings := fmt.Sprint(render(t, server(fields), o).Warnings); strings.Count(warnings, "does not reach") != want {
			t.Errorf("{%s} gives %s", fields, warnings)
		}
	}
}

func TestOldWorkloadsDoNotOverruleTheRecordInSilence(t *testing.T) {
	plain := fixture.Spec(``)
	o := steady(t, fixture.Spec(encrypting("karmadaAPIServer")))
	o.Live = withoutSecrets(render(t, plain, options()).Host)
	if _, err := karmadagen.Render(plain, o); err == nil || !strings.Contains(err.Error(), "encryption-provider-config") {
		t.Errorf("encryption is turned off: %v", err)
	}

	o.Existing = steady(t, fixture.Spec(localEtcd(`replicas: 3`))).Existing
	// A controller reads afresh, and its record lags after every resize.
	for _, o.EtcdSteps = range []bool{false, true} {
		if warnings := fmt.Sprint(render(t, plain, o).Warnings); strings.Contains(warnings, "replicas: fits the workloads") == o.EtcdSteps {
			t.Errorf("with EtcdSteps %t, the warnings are %s", o.EtcdSteps, warnings)
		}
	}
}

func TestWhatCannotBeCheckedDrawsAWarning(t *testing.T) {
	k := fixture.Spec(externalEtcd(`secretRef: {name: mine}`))
	local := render(t, fixture.Spec(``), options()).Host
	deployments := slices.DeleteFunc(withoutSecrets(local), func(object karmadagen.Object) bool {
		_, isEtcd := object.(*appsv1.StatefulSet)
		return isEtcd
	})
	format1, withOld := options(withoutRecord(fixture.Secrets(local))...), options()
	format1.Live, withOld.Old = deployments, k
	grown := fixture.Spec(localEtcd(`replicas: 3`))
	for _, tc := range []struct {
		k    *v1alpha1.Karmada
		o    karmadagen.Options
		want string
	}{
		{k: grown, o: format1, want: "pass the StatefulSet too"},
		{k: grown, o: karmadagen.Options{OmitSecrets: true, Live: deployments}, want: "pass the StatefulSet too"},
		{k: k, o: withOld, want: "this makes a new CA"},
		{k: k, o: steady(t, k), want: "tenant-a/mine is missing"},
	} {
		if warnings := fmt.Sprint(render(t, tc.k, tc.o).Warnings); !strings.Contains(warnings, tc.want) {
			t.Errorf("%q is not in %s", tc.want, warnings)
		}
	}
}

// relabelled is what Helm, Argo CD or kustomize makes of a render.
func relabelled(objects []karmadagen.Object) (live []karmadagen.Object) {
	theirs := map[string]string{naming.LabelManagedBy: "Helm", naming.LabelInstance: "app"}
	for _, object := range objects {
		object = object.DeepCopyObject().(karmadagen.Object)
		labels := object.GetLabels()
		maps.Copy(labels, theirs)
		object.SetLabels(labels)
		if deployment, ok := object.(*appsv1.Deployment); ok {
			maps.Copy(deployment.Spec.Selector.MatchLabels, theirs)
		}
		live = append(live, object)
	}
	return live
}

func TestOnlyASelectorOfAPlaneWithTheSameNamesIsARename(t *testing.T) {
	k, twin := fixture.Spec(``), fixture.Spec(``)
	twin.Name = "demo-karmada"
	o := karmadagen.Options{OmitSecrets: true}
	live := render(t, k, o).Host
	o.Live = relabelled(live)
	render(t, k, o)
	o.Live = live
	if _, err := karmadagen.Render(twin, o); err == nil || !strings.Contains(err.Error(), "metadata.name") {
		t.Errorf("got %v", err)
	}
}
