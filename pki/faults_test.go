package pki_test

import (
	"bytes"
	"crypto/x509"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

func otherInstall(t *testing.T) *cluster {
	other := newCluster(t, ``)
	other.Seed = pki.Seed{2}
	other.apply()
	return other
}

// asFormat1 strips all that format 2 adds to the Secrets.
func (c *cluster) asFormat1() {
	for i := range c.Existing {
		secret := &c.Existing[i]
		secret.Annotations = nil
		maps.DeleteFunc(secret.Labels, func(key, _ string) bool { return strings.HasPrefix(key, "karmadagen/") })
		maps.DeleteFunc(secret.Data, func(key string, _ []byte) bool { return key == record.Key || strings.HasSuffix(key, "-chain.crt") })
	}
}

func (c *cluster) warns(text string) {
	c.t.Helper()
	if warnings := c.apply().Warnings; !strings.Contains(strings.Join(warnings, "\n"), text) {
		c.t.Errorf("no warning says %q: %v", text, warnings)
	}
}

func TestAValidCAFromAnotherInstallIsDamage(t *testing.T) {
	other := otherInstall(t)
	for _, ca := range []string{"ca", "front-proxy-ca", "etcd-ca"} {
		for _, format1 := range []bool{false, true} {
			c := installed(t, ``)
			if format1 {
				c.asFormat1()
			}
			for _, key := range []string{ca + ".crt", ca + ".key"} {
				c.data("cert")[key] = other.data("cert")[key]
			}
			c.fails(pki.ErrDamaged, ": "+ca+".crt in the Secret")
		}
	}
	// The other way round, one of two etcd CAs is just as surely the live one.
	c := installed(t, ``)
	c.secret("etcd-cert").Data = other.data("etcd-cert")
	c.fails(pki.ErrDamaged, "etcd-ca.crt")
}

func TestACustomCAWithOurNameIsNeverSignedAgain(t *testing.T) {
	for _, format1 := range []bool{false, true} {
		ca := fixture.CA("karmada", nil, fixture.Valid(start, start.Add(3650*day)))
		c := installed(t, custom, caSecret(ca.KeyPEM(), ca.CertPEM()))
		if format1 {
			c.asFormat1()
		}
		c.spec, c.Now = fixture.Spec(``), start.AddDate(8, 0, 0)
		for range 2 {
			c.warns("stays in use")
		}
		if !bytes.Equal(c.data("cert")["ca.crt"], ca.CertPEM()) {
			t.Errorf("format 1: %t: the CA was signed again", format1)
		}
	}
}

func TestConstraintsCountAtEveryRenderAndAlongTheChain(t *testing.T) {
	narrow := func(c *x509.Certificate) { c.PermittedDNSDomains = []string{"example.test"} }
	serversOnly := fixture.Usages(x509.ExtKeyUsageServerAuth)
	noIntermediates := func(c *x509.Certificate) { c.MaxPathLenZero = true }
	root := fixture.CA("corporate", nil)
	team := root.Issue("team", nil, fixture.AsCA)
	for name, renewed := range map[string]corev1.Secret{
		"the signer's names":   caSecret(team.KeyPEM(), root.Issue("team", nil, fixture.AsCA, narrow).CertPEM(), root.CertPEM()),
		"the signer's usages":  caSecret(team.KeyPEM(), root.Issue("team", nil, fixture.AsCA, serversOnly).CertPEM(), root.CertPEM()),
		"the root's names":     caSecret(team.KeyPEM(), team.CertPEM(), fixture.CA("corporate", nil, narrow).CertPEM()),
		"the root's depth":     caSecret(team.KeyPEM(), team.CertPEM(), fixture.CA("corporate", nil, noIntermediates).CertPEM()),
		"the root, in its key": fixture.TLS("ca", fixture.CA("corporate", nil, narrow), team),
	} {
		t.Run(name, func(t *testing.T) {
			newCluster(t, custom, renewed).fails(nil, "constraints")
			c := installed(t, custom, caSecret(team.KeyPEM(), team.CertPEM(), root.CertPEM()))
			c.Existing[0] = renewed
			c.fails(nil, "constraints")
		})
	}
	self := fixture.CA("team", nil)
	c := installed(t, custom, caSecret(self.KeyPEM(), self.CertPEM()))
	c.Existing[0] = caSecret(self.KeyPEM(), fixture.CA("team", nil, narrow).CertPEM())
	c.fails(nil, "constraints")
}

func TestWhatSomeoneAddedToARootIsKeptOrRefused(t *testing.T) {
	second := fixture.CA("second", nil)
	c := installed(t, ``)
	c.data("cert")["sa.key"] = append(fixture.Pair{Key: fixture.Must(pemfile.Key(c.data("cert")["sa.key"]))}.PKCS8(), second.KeyPEM()...)
	for _, key := range []string{"front-proxy-ca.crt", "etcd-ca.crt"} {
		c.data("cert")[key] = append(c.data("cert")[key], second.CertPEM()...)
	}
	c.Now = start.AddDate(8, 0, 0)
	c.apply()
	c.isSteady()
	for key, want := range map[string][]byte{"sa.key": second.KeyPEM(), "front-proxy-ca.crt": second.CertPEM(),
		"etcd-ca.crt": second.CertPEM()} {
		if !bytes.HasSuffix(c.data("cert")[key], want) {
			t.Errorf("%s lost what was added to it", key)
		}
	}

	team := fixture.CA("team", nil)
	for _, spec := range []string{``, custom} {
		c := installed(t, spec, caSecret(team.KeyPEM(), team.CertPEM()))
		c.data("cert")["ca.crt"] = append(c.data("cert")["ca.crt"], second.CertPEM()...)
		c.fails(pki.ErrDamaged, "exits on a second one")
	}
}

func TestABooleanFlagIsReadAsItsProgramReadsIt(t *testing.T) {
	for value, master := range map[string]bool{"true": false, "True": false, "1": false, "t": false, "false": true, "F": true} {
		c := installed(t, `components: {kubeControllerManager: {extraArgs: {use_service_account_credentials: "`+value+`"}}}`)
		if subject := pki.Inspect(c.secret("kube-controller-manager-config"))[0].Subject; strings.Contains(subject, "system:masters") != master {
			t.Errorf("%s gives %s", value, subject)
		}
	}
}

func TestAStaleCopyOfACustomCARollsNothingBack(t *testing.T) {
	first := fixture.CA("team", nil, fixture.Valid(start.Add(-9*day), start.Add(900*day)))
	renewed := fixture.CA("team", nil, fixture.Valid(start.Add(-day), start.Add(2000*day)))
	c := installed(t, custom, caSecret(renewed.KeyPEM(), renewed.CertPEM()))
	c.Existing[0] = caSecret(first.KeyPEM(), first.CertPEM())
	c.warns("older certificate")
	if got := c.changes(); got != "[]" || !bytes.Equal(c.data("cert")["ca.crt"], renewed.CertPEM()) {
		t.Error(got)
	}

	shorter := fixture.CA("team", nil, fixture.Valid(start, start.Add(800*day)))
	c.Existing[0] = caSecret(shorter.KeyPEM(), shorter.CertPEM())
	if c.apply(); !bytes.Equal(c.data("cert")["ca.crt"], shorter.CertPEM()) {
		t.Error("a later certificate with a shorter life is not taken")
	}
}

func TestAnImmutableSecretStaysSoOrIsRefused(t *testing.T) {
	for _, role := range []string{"cert", "admin-config"} {
		c := installed(t, ``)
		c.asFormat1()
		c.secret(role).Immutable = new(true)
		before := maps.Clone(c.data(role))
		c.warns("is immutable")
		if c.secret(role).Immutable == nil || !maps.EqualFunc(before, c.data(role), bytes.Equal) {
			t.Errorf("%s could not be applied", role)
		}
		c.Now = start.Add(300 * day)
		c.fails(nil, "it is immutable")
	}
}

func TestASecretIsNeverLargerThanAServerTakes(t *testing.T) {
	c := installed(t, ``)
	c.data("cert")["notes"] = make([]byte, corev1.MaxSecretSize-1000)
	c.fails(nil, "takes at most")
}

func TestOwnershipSurvivesGitOps(t *testing.T) {
	relabel := func(c *cluster, label, value string) {
		for _, secret := range c.Existing {
			secret.Labels[label] = value
		}
	}
	c := installed(t, ``)
	relabel(c, naming.LabelInstance, "argo-application")
	relabel(c, naming.LabelManagedBy, "Helm")
	c.isSteady()

	// Format 1 has only the usual labels, so there the certificates tell.
	c = installed(t, ``)
	c.asFormat1()
	relabel(c, naming.LabelInstance, "argo-application")
	if got := c.changes(); got != "[cert/plane.json: new]" {
		t.Error(got)
	}
	c.asFormat1()
	relabel(c, naming.LabelManagedBy, "Helm")
	c.fails(pki.ErrNotOwned, "adopt it")
	c.Adopt = true
	c.apply()

	for _, manager := range []string{"one-operator", "another", naming.DefaultManagedBy} {
		c.ManagedBy, c.Adopt = manager, false
		c.fails(pki.ErrNotOwned, "adopt it")
		c.Adopt = true
		c.apply()
		c.Adopt = false
		c.isSteady()
	}
}

func TestAnotherPlanesSecretsAreNotOursWhateverTheyHold(t *testing.T) {
	for _, format1 := range []bool{false, true} {
		c := installed(t, ``)
		if format1 {
			c.asFormat1()
		}
		c.spec.Name, c.Adopt = "demo-karmada", true
		c.fails(pki.ErrNotOwned, "the same names")
	}
	c := installed(t, ``)
	c.secret("admin-config").Data, c.secret("admin-config").Labels, c.Adopt = otherInstall(t).data("admin-config"), nil, true
	c.fails(pki.ErrNotOwned, "will not be overwritten")
}

func TestANewPlaneStartsOnAnothersRoots(t *testing.T) {
	old := otherInstall(t).data("cert")
	roots := map[string][]byte{"ca.crt": old["ca.crt"], "ca.key": old["ca.key"], "sa.key": old["sa.key"]}
	c := newCluster(t, ``, fixture.Secret("demo-karmada-cert", roots))
	c.fails(pki.ErrNotOwned, "adopt it")
	c.Adopt = true
	c.apply()
	c.Adopt = false
	c.isSound()
	c.isSteady()
	for key, want := range roots {
		if !bytes.Equal(c.data("cert")[key], want) {
			t.Errorf("%s changed", key)
		}
	}
}

func TestARecordThatCannotBeReadIsRefused(t *testing.T) {
	for text, want := range map[string]string{``: "damaged", `{`: "damaged", `null`: "damaged",
		`{"format": 3, "name": "demo"}`: "later release"} {
		c := installed(t, ``)
		c.data("cert")[record.Key] = []byte(text)
		c.fails(pki.ErrDamaged, want)
	}
}

func TestLeastPrivilegeIsForNewPlanesUntilItIsSet(t *testing.T) {
	masters := func(c *cluster) (count int) {
		c.apply()
		for _, secret := range c.Existing {
			if strings.Contains(pki.Inspect(&secret)[0].Subject, "system:masters") {
				count++
			}
		}
		return count
	}
	// The administrator and karmada-controller-manager stay; four more leave.
	c := newCluster(t, `leastPrivilege: false`)
	before := masters(c)
	c.asFormat1()
	c.spec = fixture.Spec(``)
	stored := masters(c)
	c.spec = fixture.Spec(`leastPrivilege: true`)
	set := masters(c)
	c.spec = fixture.Spec(``)
	if got := []int{masters(newCluster(t, ``)), before, stored, set, masters(c)}; !slices.Equal(got, []int{2, 6, 6, 2, 2}) {
		t.Error(got)
	}
}

func TestFormat1KeepsItsOutsideAddress(t *testing.T) {
	c := newCluster(t, ``)
	c.Server = "https://first.example.com"
	c.apply()
	c.asFormat1()
	c.Server, c.Existing = "", []corev1.Secret{*c.secret("cert")}
	c.warns("keeps the names [first.example.com]")
	if c.isSteady(); c.rootCert("apiserver.crt").VerifyHostname("first.example.com") != nil {
		t.Error("restoring the root Secret alone loses the name")
	}

	// Format 1's tool sets an address, and knows nothing of the record.
	stale := c.data("cert")[record.Key]
	c.Server = "https://second.example.com"
	c.apply()
	c.asFormat1()
	c.Server, c.data("cert")[record.Key] = "", stale
	if c.apply(); c.adminServer() != "https://second.example.com" {
		t.Errorf("coming forward again gives %s", c.adminServer())
	}
}

func TestALostEtcdCAIsNeverReplaced(t *testing.T) {
	c := installed(t, ``)
	c.remove("etcd-cert")
	maps.DeleteFunc(c.data("cert"), func(key string, _ []byte) bool { return strings.HasPrefix(key, "etcd-ca") })
	c.fails(pki.ErrDamaged, "etcd-ca.crt")
}
