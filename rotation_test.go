package karmadagen_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

func rotating(phase, keys string) *v1alpha1.Karmada {
	return fixture.Spec(localEtcd(onClaim) + `, keyRotation: {id: a, phase: ` + phase + `, keys: [` + keys + `]}`)
}

func TestAPhaseWaitsForTheOneBeforeToRollOut(t *testing.T) {
	for keys, laggard := range map[string]string{
		``: "demo-karmada-scheduler", `ca`: "demo-karmada-webhook", `etcdCA`: "demo-karmada-etcd (",
		`frontProxyCA`: "demo-karmada-aggregated-apiserver", `serviceAccount`: "demo-karmada-apiserver",
	} {
		before := render(t, fixture.Spec(localEtcd(onClaim)), options())
		now := render(t, rotating("Trust", keys), options(fixture.Secrets(before.Host)...))
		for _, phase := range []string{"Sign", "Retire"} {
			k, o := rotating(phase, keys), options(fixture.Secrets(now.Host)...)
			if warnings := fmt.Sprint(render(t, k, o).Warnings); !strings.Contains(warnings, "apply this only once") {
				t.Errorf("[%s] %s without the workloads gives %s", keys, phase, warnings)
			}
			for state, live := range map[string][]karmadagen.Object{
				"not applied": fixture.RolledOut(before.Host), "rolling": withoutSecrets(now.Host),
			} {
				o.Live = live
				if _, err := karmadagen.Render(k, o); !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), laggard) {
					t.Errorf("[%s] %s while the phase before is %s gives %v", keys, phase, state, err)
				}
			}
			o.Live = append(fixture.RolledOut(now.Host), now.Karmada...)
			before, now = now, render(t, k, o)
		}
	}
}

func TestBundlesReachTheRegistrationsAndSignWaitsForThem(t *testing.T) {
	first, o := render(t, fixture.Spec(localEtcd(onClaim)), options()), options()
	o.Existing, o.CRDs = fixture.Secrets(first.Host), []*unstructured.Unstructured{testCRD("resourcebindings.work.karmada.io")}
	trust := render(t, rotating("Trust", ""), o)
	o.Existing = fixture.Secrets(trust.Host)
	bundle, holders := o.Existing[0].Data["ca.crt"], map[string]bool{}
	for _, object := range loose(trust.Karmada) {
		for _, path := range []string{"spec.caBundle", "webhooks.clientConfig.caBundle", "spec.conversion.webhook.clientConfig.caBundle"} {
			for _, value := range dig(object.Object, path) {
				holders[object.GetKind()] = true
				if value != base64.StdEncoding.EncodeToString(bundle) {
					t.Errorf("%s does not hold the bundle", object.GetName())
				}
			}
		}
	}
	if len(holders) != 4 || bytes.Count(bundle, []byte("BEGIN")) != 2 {
		t.Errorf("got %v", holders)
	}

	o.Live = append(fixture.RolledOut(trust.Host), first.Karmada...)
	if _, err := karmadagen.Render(rotating("Sign", ""), o); err == nil || !strings.Contains(err.Error(), "mutating-config") {
		t.Errorf("old registrations give %v", err)
	}
}

func TestToStepBackNeedsNoRollout(t *testing.T) {
	m := render(t, fixture.Spec(localEtcd(onClaim)), options())
	for _, phase := range []string{"Trust", "Sign"} {
		m = render(t, rotating(phase, ""), options(fixture.Secrets(m.Host)...))
	}
	o := options(fixture.Secrets(m.Host)...)
	o.Live = withoutSecrets(m.Host)
	back := render(t, rotating("Trust", ""), o)

	// But pods may still show what the new keys signed, so to call it off does.
	o.Existing, o.Live = fixture.Secrets(back.Host), fixture.RolledOut(m.Host)
	if _, err := karmadagen.Render(fixture.Spec(localEtcd(onClaim)), o); err == nil {
		t.Error("the new keys are dropped while pods run on them")
	}
}

func TestAReferencedSecretThatComesAndGoesDoesNotStallARotation(t *testing.T) {
	const spec = `components: {etcd: {external: {endpoints: ["https://a:2379"], secretRef: {name: mine}}}}, keyRotation: {id: a, phase: `
	mine := []corev1.Secret{fixture.TLS("mine", etcdCA, etcdClient)}
	for _, given := range [][2][]corev1.Secret{{mine, nil}, {nil, mine}} {
		o := steady(t, fixture.Spec(externalEtcd(`secretRef: {name: mine}`)))
		trust := render(t, fixture.Spec(spec+`Trust}`), options(append(o.Existing, given[0]...)...))
		o.Existing, o.Live = append(fixture.Secrets(trust.Host), given[1]...), fixture.RolledOut(trust.Host)
		render(t, fixture.Spec(spec+`Sign}`), o)
	}
}

func TestOneOfTwoCAsIsNoBundle(t *testing.T) {
	k := fixture.Spec(`customCertificate: {apiServerCACert: {name: ca}}, keyRotation: {id: a, phase: Trust}`)
	m := render(t, k, karmadagen.Options{OmitSecrets: true, Existing: []corev1.Secret{fixture.TLS("ca", etcdCA, etcdCA)}})
	if !strings.Contains(fmt.Sprint(m.KarmadaWarnings), "caBundle:") {
		t.Error(m.KarmadaWarnings)
	}
}
