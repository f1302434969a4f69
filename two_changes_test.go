package karmadagen_test

import (
	"crypto"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

// In these tests two changes meet, in one edit or in renders that follow each other.

// seeing gives a render all of a host's objects, rolled out.
func seeing(host []karmadagen.Object, more ...corev1.Secret) karmadagen.Options {
	o := options(append(fixture.Secrets(host), more...)...)
	o.Live = fixture.RolledOut(host)
	return o
}

// waived adds the waivers that the spec's refusal offers.
func waived(k *v1alpha1.Karmada, o karmadagen.Options) *v1alpha1.Karmada {
	_, err := karmadagen.Render(k, o)
	k.Annotations = map[string]string{"karmadagen/allow": fixture.Waivers(err)}
	return k
}

// appliedOver is a host after next is applied, and nothing is pruned.
func appliedOver(host, next []karmadagen.Object) []karmadagen.Object {
	return append(slices.Clone(next), slices.DeleteFunc(slices.Clone(host), func(old karmadagen.Object) bool {
		return slices.ContainsFunc(next, func(o karmadagen.Object) bool { return kindAndName(o) == kindAndName(old) })
	})...)
}

func refusalSays(t *testing.T, k *v1alpha1.Karmada, o karmadagen.Options, text string) {
	t.Helper()
	if _, err := karmadagen.Render(k, o); err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q", err, text)
	}
}

func TestTheWaiverForADomainLetsNoOtherEtcdThrough(t *testing.T) {
	const domain = `, hostCluster: {networking: {dnsDomain: corp.test}}`
	o := seeing(render(t, fixture.Spec(externalEtcd(``)), options()).Host)
	k := waived(fixture.Spec(externalEtcd(``)+domain), o)
	render(t, k, o)
	k.ExternalEtcd().Endpoints = []string{"https://other.example.com:2379"}
	refusalSays(t, k, o, "no host in common")
}

func TestAMoveToALocalEtcdMayApplyItsWorkloadsFirst(t *testing.T) {
	external := render(t, fixture.Spec(externalEtcd(``)), options()).Host
	o := seeing(external)
	k := waived(fixture.Spec(localEtcd(onClaim)), o)
	o.OmitSecrets = true
	o.Live = withoutSecrets(appliedOver(external, render(t, k, o).Host)) // No member is ready without its Secret.
	o.OmitSecrets = false
	moved := render(t, k, o).Host

	// But once that CA signs, the Secrets from before the move are an old copy.
	o = seeing(external)
	o.Live = fixture.RolledOut(moved)
	if _, err := karmadagen.Render(k, o); err == nil {
		t.Error("etcd gets a second CA")
	}
}

func TestTheWorkloadsAloneShowAFinishedMove(t *testing.T) {
	host := render(t, fixture.Spec(localEtcd(onClaim)), options()).Host
	k := waived(fixture.Spec(externalEtcd(`prefix: /a`)), seeing(host))
	o := karmadagen.Options{OmitSecrets: true, Live: fixture.RolledOut(appliedOver(host, render(t, k, seeing(host)).Host))}
	render(t, fixture.Spec(externalEtcd(`prefix: /a`)), o)
	k.ExternalEtcd().Prefix = "/b"
	refusalSays(t, k, o, "external.prefix")
}

func TestAnAdoptedPlanesFirstLocalEtcdIsNotRoot(t *testing.T) {
	theirs := fixture.OperatorSecrets(fixture.Spec(``), options().Now, "k.example.com", func() crypto.Signer { return nil })
	o := options(slices.DeleteFunc(theirs, func(s corev1.Secret) bool { return strings.HasSuffix(s.Name, "etcd-cert") })...)
	o.Adopt = true
	o = seeing(render(t, fixture.Spec(externalEtcd(``)), o).Host)
	if pod := templates(render(t, waived(fixture.Spec(localEtcd(onClaim)), o), o).Host)["etcd"]; *pod.Spec.SecurityContext.RunAsUser == 0 {
		t.Error("it runs as root, though no root has written its volume")
	}
}

func TestTheAdviceLeadsOnWhenASuppliedCAChangesAtSign(t *testing.T) {
	const supplied = `customCertificate: {apiServerCACert: {name: ca}}, `
	at := func(spec, id, phase, key string) *v1alpha1.Karmada {
		return fixture.Spec(spec + `keyRotation: {id: ` + id + `, phase: ` + phase + `, keys: [` + key + `]}`)
	}
	second := fixture.CA("second", nil)
	before, after := fixture.TLS("ca", etcdCA, etcdCA), fixture.TLS("ca", second, second)
	host := render(t, fixture.Spec(supplied), options(before)).Host
	for _, phase := range []string{"Trust", "Sign"} {
		host = render(t, at(supplied, "a", phase, "serviceAccount"), seeing(host, before)).Host
	}
	refusalSays(t, at(supplied, "a", "Retire", "serviceAccount"), seeing(host, after), "take this field out until")
	host = render(t, at(``, "a", "Retire", "serviceAccount"), seeing(host, after)).Host
	render(t, at(supplied, "b", "Trust", "ca"), seeing(host, after))
}

func TestTheAdviceLeadsOnWhenARotationsKeysChange(t *testing.T) {
	corrected := rotating("Trust", "serviceAccount")
	if _, errs := validation.ValidateUpdate(corrected, rotating("Trust", "")); !strings.Contains(fmt.Sprint(errs), "under a new id") {
		t.Errorf("at Trust: %v", errs)
	}
	corrected.Spec.KeyRotation.ID = "b"
	if _, errs := validation.ValidateUpdate(corrected, rotating("Trust", "")); len(errs) > 0 {
		t.Error(errs)
	}

	host := render(t, fixture.Spec(localEtcd(onClaim)), options()).Host
	for _, phase := range []string{"Trust", "Sign"} {
		host = render(t, rotating(phase, ""), seeing(host)).Host
	}
	const moved = `, keyRotation: {id: a, phase: Retire}`
	refusalSays(t, fixture.Spec(externalEtcd(``)+moved), seeing(host), "go on to Retire without this change")
	o := seeing(render(t, rotating("Retire", ""), seeing(host)).Host)
	render(t, waived(fixture.Spec(externalEtcd(``)+moved), o), o)
}

func TestTheAdviceLeadsOnWhenOnlyTheRootSecretIsLost(t *testing.T) {
	o := seeing(render(t, fixture.Spec(localEtcd(onClaim)), options()).Host)
	o.Existing = o.Existing[1:]
	k := waived(fixture.Spec(localEtcd(onClaim)), o)
	if _, err := karmadagen.Render(k, o); !errors.Is(err, pki.ErrDamaged) || !strings.Contains(err.Error(), "If the root Secret is lost") {
		t.Error(err)
	}
	o.Existing = nil
	render(t, k, o)
}

func TestTheAdviceLeadsOnWhenAJobComesBackWithTheNextPhase(t *testing.T) {
	const withJob = `, defragSchedule: "@daily"`
	at := func(phase string) *v1alpha1.Karmada {
		return fixture.Spec(localEtcd(onClaim+withJob) + `, keyRotation: {id: a, phase: ` + phase + `}`)
	}
	host := render(t, fixture.Spec(localEtcd(onClaim+withJob)), options()).Host
	for _, phase := range []string{"Trust", "Sign"} {
		host = render(t, rotating(phase, ""), seeing(host)).Host
	}
	refusalSays(t, at("Retire"), seeing(host), "apply this spec with that phase")
	render(t, at("Retire"), seeing(render(t, at("Sign"), seeing(host)).Host))
}

func TestWorkloadsAloneWarnOfSecretsAtAnotherPhase(t *testing.T) {
	plain := fixture.Spec(localEtcd(onClaim))
	before := render(t, plain, options()).Host
	trusting := render(t, rotating("Trust", ""), seeing(before)).Host
	for name, tc := range map[string]struct {
		host  []karmadagen.Object
		k     *v1alpha1.Karmada
		warns bool
	}{
		"no rotation": {before, plain, false},
		"begun":       {before, rotating("Trust", ""), true},
		"the same":    {trusting, rotating("Trust", ""), false},
		"the next":    {trusting, rotating("Sign", ""), true},
		"called off":  {trusting, plain, true},
	} {
		o := seeing(tc.host)
		o.OmitSecrets = true
		if warnings := fmt.Sprint(render(t, tc.k, o).Warnings); strings.Contains(warnings, "not at the spec's phase") != tc.warns {
			t.Errorf("%s: %s", name, warnings)
		}
	}
}

func TestACAThatIsOnlyJustMadeIsNotRotated(t *testing.T) {
	supplied := fixture.TLS("supplied", etcdCA, etcdCA)
	o := seeing(render(t, fixture.Spec(externalEtcd(``)), options()).Host, supplied)
	for _, custom := range []string{``, `, customCertificate: {etcdCACert: {name: supplied}}`} {
		k := waived(fixture.Spec(localEtcd(onClaim)+`, keyRotation: {id: a, phase: Trust}`+custom), o)
		refusalSays(t, k, o, "list only the other keys")
		k.Spec.KeyRotation.Keys = []v1alpha1.RotationKey{v1alpha1.RotateCA}
		render(t, k, seeing(render(t, k, o).Host, supplied))
	}
}
