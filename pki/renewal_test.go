package pki_test

import (
	"bytes"
	"crypto/x509"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/pki"
)

const minimalLeaves = 15

func TestEachReasonToReissue(t *testing.T) {
	replace := func(issue func(ca fixture.Pair, old *x509.Certificate) fixture.Pair) func(*cluster) {
		return func(c *cluster) {
			root := c.data("cert")
			ca := fixture.Pair{Cert: c.rootCert("ca.crt"), Key: fixture.Must(pemfile.Key(root["ca.key"]))}
			leaf := issue(ca, c.rootCert("apiserver.crt"))
			root["apiserver.crt"], root["apiserver.key"] = leaf.CertPEM(), leaf.KeyPEM()
		}
	}
	for _, tc := range []struct {
		reason pki.Reason
		leaves int
		change func(*cluster)
	}{
		{pki.ReasonDue, minimalLeaves, func(c *cluster) { c.Now = c.apply().RenewAt }},
		{pki.ReasonExpired, minimalLeaves, func(c *cluster) { c.Now = start.Add(400 * day) }},
		{pki.ReasonValidity, minimalLeaves, func(c *cluster) { c.spec = fixture.Spec(`customCertificate: {leafCertValidityDays: 364}`) }},
		{pki.ReasonNames, 1, func(c *cluster) {
			c.spec = fixture.Spec(`components: {karmadaAPIServer: {certSANs: [API.example.test]}}`)
		}},
		{pki.ReasonDamaged, 1, func(c *cluster) { c.data("cert")["apiserver.key"] = c.data("cert")["karmada.key"] }},
		{pki.ReasonIssuer, 1, replace(func(fixture.Pair, *x509.Certificate) fixture.Pair {
			return fixture.CA("karmada", nil).Issue("karmada-apiserver", nil)
		})},
		{pki.ReasonUsages, 1, replace(func(ca fixture.Pair, old *x509.Certificate) fixture.Pair {
			return ca.Issue("karmada-apiserver", nil, fixture.Valid(old.NotBefore, old.NotAfter), fixture.Names(old.DNSNames...),
				fixture.Names("127.0.0.1", "::1"))
		})},
	} {
		c := installed(t, ``)
		before := maps.Clone(c.data("cert"))
		tc.change(c)
		changes := c.apply().Changes
		if len(changes) != tc.leaves || slices.ContainsFunc(changes, func(c pki.Change) bool { return c.Reason != tc.reason }) {
			t.Errorf("want %d times %q, got %v", tc.leaves, tc.reason, changes)
		}
		after := c.data("cert")
		if tc.reason != pki.ReasonDamaged && bytes.Equal(after["apiserver.key"], before["apiserver.key"]) ||
			!bytes.Equal(after["ca.crt"], before["ca.crt"]) {
			t.Errorf("%s: the leaf kept its key, or the CA changed", tc.reason)
		}
		c.isSound()
		c.isSteady()
	}
}

func TestOurCAsAreSignedAgainWithTheirKeys(t *testing.T) {
	for _, years := range []int{7, 25} {
		c := installed(t, ``)
		before, oldLeaf := maps.Clone(c.data("cert")), c.rootCert("apiserver.crt")
		c.Now = start.AddDate(years, 0, 0)
		result := c.apply()
		for _, key := range []string{"ca.key", "front-proxy-ca.key", "etcd-ca.key", "sa.key"} {
			if !bytes.Equal(c.data("cert")[key], before[key]) {
				t.Errorf("%s changed", key)
			}
		}
		ca, oldCA := c.rootCert("ca.crt"), fixture.Must(pemfile.Certificates(before["ca.crt"]))[0]
		if ca.NotAfter.Before(c.Now.AddDate(9, 0, 0)) || !pemfile.Issued(ca, oldLeaf) || !pemfile.Issued(oldCA, c.rootCert("apiserver.crt")) {
			t.Errorf("after %d years the CA ends %s, or old and new do not verify each other's leaves", years, ca.NotAfter)
		}
		if !strings.Contains(strings.Join(result.Warnings, "\n"), "restart the members") {
			t.Errorf("etcd's restart is not mentioned: %v", result.Warnings)
		}
		if c.Now.Before(oldCA.NotAfter) {
			c.warns("restart the members")
		}
		c.isSound()
		c.isSteady()
	}
}

func TestAValidityTooLongForADuration(t *testing.T) {
	c := newCluster(t, `customCertificate: {leafCertValidityDays: 2147483647}`)
	result := c.apply()
	if !c.rootCert("apiserver.crt").NotAfter.Equal(c.rootCert("ca.crt").NotAfter) || len(result.Warnings) != 1 {
		t.Errorf("the leaf ends %s, with the warnings %v", c.rootCert("apiserver.crt").NotAfter, result.Warnings)
	}
	c.isSteady()
	c.Now = result.RenewAt
	c.apply()
	c.isSound()
	c.isSteady()
}

func TestClockSkew(t *testing.T) {
	c := installed(t, ``)
	c.Now = start.Add(-5 * time.Minute)
	c.isSound()
	c.Now = start.Add(-day)
	if result := c.apply(); len(result.Changes) > 0 || len(result.Warnings) == 0 {
		t.Errorf("a clock that is a day behind gives %v and %v", result.Changes, result.Warnings)
	}
}

// TestThirtyYears edits the spec and damages leaves at random, with one seed throughout.
// Its second run also rotates, and cuts phases off.
func TestThirtyYears(t *testing.T) {
	for seed := range uint64(2) {
		random := rand.New(rand.NewPCG(seed, 0))
		c, rotating := installed(t, durable), seed > 0
		c.spec = v1alpha1.Defaulted(c.spec)
		roots, signers := maps.Clone(c.data("cert")), map[string]bool{}
		retired, live := map[string]bool{}, map[string]bool{}
		for c.Now.Before(start.AddDate(30, 0, 0)) {
			for i := 0; rotating && i < 4; i++ {
				rotateAtRandom(random, c)
			}
			signers[string(c.data("cert")["ca.key"])] = true
			editSpec(random, c)
			damageLeaf(random, c)
			result := c.apply()
			c.isSound()
			c.isSteady()

			keys := map[string]bool{}
			for _, secret := range result.Secrets {
				for name, value := range secret.Data {
					if strings.HasSuffix(name, ".key") {
						if keys[string(value)] = true; retired[string(value)] {
							t.Fatalf("%s went back to an old key", name)
						}
					}
				}
			}
			maps.DeleteFunc(live, func(key string, _ bool) bool { return keys[key] })
			maps.Copy(retired, live)
			live = keys

			// Mostly on time, sometimes early, sometimes after a long sleep.
			c.Now = []time.Time{result.RenewAt, result.RenewAt, c.Now.Add(time.Duration(1+random.IntN(90)) * day),
				c.Now.Add(500 * day)}[random.IntN(4)]
		}
		for _, key := range []string{"ca.key", "front-proxy-ca.key", "etcd-ca.key", "sa.key"} {
			if bytes.Equal(c.data("cert")[key], roots[key]) == rotating || rotating && len(signers) < 5 {
				t.Errorf("rotating: %t, and %s is one of %d keys", rotating, key, len(signers))
			}
		}
	}
}

func editSpec(random *rand.Rand, c *cluster) {
	all := c.spec.Spec.Components
	name := []string{fmt.Sprintf("n%d.example.test", random.IntN(3))}
	switch random.IntN(8) {
	case 0:
		all.KarmadaAPIServer.CertSANs = name
	case 1:
		all.Etcd.Local.PeerCertSANs = name
	case 2:
		c.Server = "https://" + name[0]
	case 3:
		c.spec.Spec.CustomCertificate.LeafCertValidityDays = &[]int32{1, 90, 365, 2000, 5000}[random.IntN(5)]
	case 4:
		all.KarmadaSearch = []*v1alpha1.KarmadaSearch{nil, {}}[random.IntN(2)]
	}
}

func damageLeaf(random *rand.Rand, c *cluster) {
	secret := c.Existing[random.IntN(len(c.Existing))]
	role, keys := strings.TrimPrefix(secret.Name, "demo-karmada-"), slices.Sorted(maps.Keys(secret.Data))
	if len(keys) == 0 {
		return
	}
	key := keys[random.IntN(len(keys))]
	isRoot := strings.Contains(key, "ca.") || key == "sa.key" || strings.Contains(key, "-standby") || key == record.Key
	if role == "cert" && isRoot {
		return
	}
	switch value := secret.Data[key]; random.IntN(5) {
	case 0:
		delete(secret.Data, key)
	case 1:
		secret.Data[key] = value[:len(value)/2]
	case 2:
		if len(value) > 0 {
			value[random.IntN(len(value))] ^= 1
		}
	case 3:
		if role != "cert" {
			c.remove(role)
		}
	}
}

func TestLeavesFromAClockThatWasAheadAreIssuedAgain(t *testing.T) {
	c := installed(t, ``)
	c.Now = start.AddDate(1, 0, 0)
	c.apply()
	c.Now = start.Add(day)
	if warnings := fmt.Sprint(c.apply().Warnings); c.rootCert("apiserver.crt").NotBefore.After(c.Now) || !strings.Contains(warnings, "Now: ") {
		t.Errorf("the leaf is not valid yet, or nobody is told: %s", warnings)
	}
	c.isSteady()
}
