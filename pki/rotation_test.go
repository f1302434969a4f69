package pki_test

import (
	"bytes"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

const (
	trust, sign, retire = v1alpha1.RotationTrust, v1alpha1.RotationSign, v1alpha1.RotationRetire

	durable = `components: {etcd: {local: {volumeData: {hostPath: {path: /data}}}}}`
)

var authorities = []string{"ca", "front-proxy-ca", "etcd-ca"}

func (c *cluster) at(id string, phase v1alpha1.RotationPhase, keys ...v1alpha1.RotationKey) *cluster {
	c.spec.Spec.KeyRotation = &v1alpha1.KeyRotation{ID: id, Phase: phase, Keys: keys}
	return c
}

func (c *cluster) step(id string, phase v1alpha1.RotationPhase, keys ...v1alpha1.RotationKey) {
	c.t.Helper()
	if len(c.at(id, phase, keys...).apply().Changes) == 0 {
		c.t.Fatalf("%s changes nothing", phase)
	}
	c.isSound()
	c.isSteady()
}

// roles says for each CA, and then for the token key, whether old signs and how many keys are trusted.
func (c *cluster) roles(old map[string][]byte) (roles []string) {
	root := c.data("cert")
	for _, name := range append(slices.Clone(authorities), "sa") {
		signs := map[bool]string{true: "old", false: "new"}[bytes.Equal(root[name+".key"], old[name+".key"])]
		roles = append(roles, fmt.Sprint(signs, bytes.Count(slices.Concat(root[name+".crt"], root[name+".pub"]), []byte("BEGIN"))))
	}
	return roles
}

func TestThePhasesOfARotation(t *testing.T) {
	c := installed(t, durable)
	old := maps.Clone(c.data("cert"))
	for _, tc := range []struct {
		phase v1alpha1.RotationPhase
		want  string
	}{{trust, "old2"}, {sign, "new2"}, {trust, "old2"}, {sign, "new2"}, {retire, "new1"}} {
		c.step("one", tc.phase)
		root := c.data("cert")
		if got := c.roles(old); !slices.Equal(got, slices.Repeat([]string{tc.want}, 4)) {
			t.Fatalf("%s gives %v", tc.phase, got)
		}
		signer := fixture.Must(pemfile.Certificates(root["ca-signer.crt"]))
		if len(signer) != 1 || !pemfile.Matches(signer[0], fixture.Must(pemfile.Key(root["ca.key"]))) {
			t.Errorf("%s: the signing certificate is not one, or not the key's", tc.phase)
		}
		if !bytes.Equal(kubeconfig.Parse(c.data("scheduler-config")[naming.KubeconfigKey]).CA, root["ca.crt"]) ||
			!bytes.Equal(c.data("etcd-cert")["etcd-ca.crt"], root["etcd-ca.crt"]) {
			t.Errorf("%s: a bundle did not reach its copies", tc.phase)
		}
	}
	for _, secret := range c.Existing {
		for key, value := range secret.Data {
			for name, gone := range old {
				if name != record.Key && bytes.Contains(value, gone) {
					t.Errorf("%s/%s still holds the old %s", secret.Name, key, name)
				}
			}
		}
	}
	c.spec.Spec.KeyRotation = nil
	c.isSteady()
	c.at("one", trust).fails(nil, "cannot step back from Retire")
	c.step("two", trust, v1alpha1.RotateServiceAccount)
	if got := fmt.Sprint(c.roles(old)); got != "[new1 new1 new1 new2]" {
		t.Error(got)
	}
}

func TestAStepThatWouldLockProgramsOutIsRefused(t *testing.T) {
	c := installed(t, durable)
	old := maps.Clone(c.data("cert"))
	c.at("one", sign).fails(nil, "begins at the phase Trust")
	c.at("one", retire).fails(nil, "begins at the phase Trust")
	c.step("one", trust)
	c.at("one", retire).fails(nil, "cannot skip Sign")
	c.at("one", sign, v1alpha1.RotateCA).fails(nil, "under one id")
	c.step("one", sign)
	c.at("two", trust).fails(nil, "is at the phase Sign")
	c.spec.Spec.KeyRotation = nil
	c.fails(nil, "is at the phase Sign")

	// From Trust, to remove the field calls the rotation off.
	c.step("one", trust)
	c.spec.Spec.KeyRotation = nil
	c.apply()
	for key, want := range old {
		if (strings.Contains(key, "ca.") || key == "sa.key") && !bytes.Equal(c.data("cert")[key], want) {
			t.Errorf("%s is not as it was", key)
		}
	}
	c.step("two", trust)
	delete(c.data("cert"), "ca-standby.key")
	c.at("two", sign).fails(pki.ErrDamaged, "ca-standby.key")
}

func TestAPhaseThatWasCutOffIsCompletedBeforeTheNext(t *testing.T) {
	c := installed(t, durable)
	for _, phases := range [][2]v1alpha1.RotationPhase{{trust, sign}, {sign, retire}} {
		c.Existing[slices.IndexFunc(c.Existing, isRoot)] = *fixture.Must(c.at("one", phases[0]).render()).Secrets[0]
		c.at("one", phases[1]).fails(nil, "is not at the phase "+string(phases[0]))
		c.step("one", phases[0])
	}
	c.step("one", retire)
}

func isRoot(s corev1.Secret) bool { return s.Name == "demo-karmada-cert" }

func TestEachPhaseNamesThoseOutside(t *testing.T) {
	c := installed(t, durable)
	c.at("one", trust).warns("before Sign, apply the objects for the new API server, and give the new ca.crt")
	c.at("one", sign).warns("register the agents")
	c.warns("legacy service-account token")
	c.at("one", retire).warns("extension-apiserver-authentication")
	if warnings := c.apply().Warnings; len(warnings) > 0 {
		t.Errorf("a finished rotation gives %v", warnings)
	}
}

func TestOnAnEmptyDirEtcdsCAStays(t *testing.T) {
	c := installed(t, ``)
	old := maps.Clone(c.data("cert"))
	for _, phase := range []v1alpha1.RotationPhase{trust, sign, retire} {
		c.step("one", phase)
	}
	if got := fmt.Sprint(c.roles(old)); got != "[new1 new1 old1 new1]" {
		t.Error(got)
	}
}

func TestAPlaneThatIsBornDuringARotationHasNothingToReplace(t *testing.T) {
	c := newCluster(t, durable)
	c.step("one", sign)
	c.warns("replaces no key")
	born := maps.Clone(c.data("cert"))
	c.step("one", retire)
	if got := fmt.Sprint(c.roles(born)); got != "[old1 old1 old1 old1]" {
		t.Error(got)
	}
}

// fromCertManager is a CA's Secret under an intermediate: the chain in tls.crt, and the root in ca.crt.
func fromCertManager(name, key string, edits ...fixture.Edit) corev1.Secret {
	root := fixture.CA("corporate", nil)
	platform := root.Issue("platform", nil, fixture.AsCA)
	secret := fixture.TLS(name, root, platform.Issue(name, fixture.Key(name+key), append([]fixture.Edit{fixture.AsCA}, edits...)...))
	secret.Data["tls.crt"] = append(secret.Data["tls.crt"], platform.CertPEM()...)
	return secret
}

func TestARotationMovesToSuppliedCAsToTheirNewKeysAndBack(t *testing.T) {
	const supplied = `, customCertificate: {apiServerCACert: {name: ca},
	  frontProxyCACert: {name: front-proxy-ca}, etcdCACert: {name: etcd-ca}}`
	c := installed(t, durable, make([]corev1.Secret, len(authorities))...)
	rotate := func(id string) {
		for _, phase := range []v1alpha1.RotationPhase{trust, sign, trust, sign, retire} {
			c.step(id, phase)
		}
	}
	c.spec = fixture.Spec(durable + supplied)
	for _, key := range []string{"first", "second"} {
		for i, name := range authorities {
			c.Existing[i] = fromCertManager(name, key)
		}
		c.fails(pki.ErrCAReplaced, "spec.keyRotation")
		rotate(key)
		for i, name := range authorities {
			trusted := c.data("cert")[name+".crt"]
			if !bytes.HasPrefix(c.Existing[i].Data["tls.crt"], trusted) || bytes.Count(trusted, []byte("BEGIN")) != 1 {
				t.Errorf("%s.crt is not the supplied signer alone", name)
			}
		}
	}
	c.at("third", trust).fails(nil, "no new key to move to")

	c.spec = fixture.Spec(durable)
	rotate("back")
	c.Now = start.AddDate(8, 0, 0)
	if c.apply(); c.rootCert("ca.crt").NotAfter.Before(c.Now.AddDate(9, 0, 0)) || c.data("cert")["ca-chain.crt"] != nil {
		t.Error("the generated CA is not ours to sign again")
	}
}

func TestARotationLeavesASuppliedCAThatHasExpired(t *testing.T) {
	c := installed(t, custom, fromCertManager("ca", "first", fixture.Valid(start.Add(-day), start.Add(90*day))))
	c.Now, c.Existing[0] = start.Add(100*day), fromCertManager("ca", "second")
	c.at("one", trust, v1alpha1.RotateCA).warns("go on to the phase Sign")
	c.step("one", sign, v1alpha1.RotateCA)
	c.step("one", retire, v1alpha1.RotateCA)
}

func TestCAsThatVouchForEachOthersClientsAreRefused(t *testing.T) {
	const spec = `customCertificate: {apiServerCACert: {name: ca}, etcdCACert: {name: etcd}}`
	parent := fixture.CA("parent", nil)
	child := parent.Issue("child", nil, fixture.AsCA)
	for _, pair := range [][2]fixture.Pair{{parent, parent}, {parent, child}, {child, parent}} {
		newCluster(t, spec, fixture.TLS("ca", parent, pair[0]), fixture.TLS("etcd", parent, pair[1])).fails(nil, "its own CA")
	}
	installed(t, spec, fromCertManager("ca", ""), fromCertManager("etcd", "")).isSound()
}

// rotateAtRandom asks for any phase, and sometimes applies only the first few Secrets.
func rotateAtRandom(random *rand.Rand, c *cluster) {
	before := c.spec.Spec.KeyRotation
	c.at(fmt.Sprint("id", c.Now.Year()/2), []v1alpha1.RotationPhase{trust, trust, sign, sign, retire}[random.IntN(5)])
	if before != nil && before.Phase != retire {
		c.spec.Spec.KeyRotation.ID = before.ID
	}
	result, err := c.render()
	if _, refused := errors.AsType[*field.Error](err); refused {
		c.spec.Spec.KeyRotation = before
		return
	} else if err != nil {
		c.t.Fatal(err)
	}
	for _, secret := range fixture.Secrets(result.Secrets[:1+random.IntN(len(result.Secrets))]) {
		c.remove(strings.TrimPrefix(secret.Name, "demo-karmada-"))
		c.Existing = append(c.Existing, secret)
	}
	c.isConnected()
}

// isConnected checks that what each Secret trusts covers the leaves of every other, however far a phase was applied.
func (c *cluster) isConnected() {
	c.t.Helper()
	verify := func(name string, leaf, bundle []byte) {
		cert := fixture.Must(pemfile.Certificates(leaf))[0]
		if !slices.ContainsFunc(fixture.Must(pemfile.Certificates(bundle)), func(ca *x509.Certificate) bool { return pemfile.Issued(ca, cert) }) {
			c.t.Fatalf("%s is not trusted at %+v", name, c.spec.Spec.KeyRotation)
		}
	}
	root := c.data("cert")
	for _, role := range []string{"admin-config", "scheduler-config", "controller-manager-config"} {
		config := kubeconfig.Parse(c.data(role)[naming.KubeconfigKey])
		verify(role, config.Cert, root["ca.crt"])
		verify("the API server, by "+role, root["apiserver.crt"], config.CA)
	}
	verify("the webhook", c.data("webhook-cert")["tls.crt"], root["ca.crt"])
	verify("etcd", c.data("etcd-cert")["etcd-server.crt"], root["etcd-ca.crt"])
}

func TestAnOldRootSecretNeverDropsTheLiveCA(t *testing.T) {
	c := installed(t, durable)
	c.step("one", trust)
	old := c.secret("cert").DeepCopy()
	for _, phase := range []v1alpha1.RotationPhase{sign, retire} {
		c.step("one", phase)
		live := c.secret("cert").DeepCopy()
		*c.secret("cert") = *old
		c.at("two", trust).fails(nil, "would be lost")
		c.spec.Spec.KeyRotation = nil
		c.fails(nil, "would be lost")
		*c.secret("cert") = *live
	}

	// The old keys that an apply left behind stop nothing.
	c.data("cert")["ca-standby.key"] = old.Data["ca.key"]
	if result := c.apply(); !strings.Contains(fmt.Sprint(result.Warnings), "no longer used") || len(result.Changes) != 1 {
		t.Errorf("dropping the key gives the warnings %q and the changes %v", result.Warnings, result.Changes)
	}
	c.isSteady()
}

func TestCheckReportsWhatARenderWouldRefuse(t *testing.T) {
	c := installed(t, durable).at("one", retire)
	spec, _, _ := validation.Accept(c.spec)
	if warnings := fmt.Sprint(pki.Check(spec, c.Options)); !strings.Contains(warnings, "begins at the phase Trust") {
		t.Error(warnings)
	}
}
