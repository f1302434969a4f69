package pki_test

import (
	"bytes"
	"encoding/pem"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

func TestDamagedRootsMustBeRestored(t *testing.T) {
	for _, key := range []string{"ca.crt", "ca.key", "front-proxy-ca.crt", "front-proxy-ca.key", "etcd-ca.crt", "etcd-ca.key", "sa.key"} {
		c := installed(t, ``)
		c.data("cert")[key] = c.data("cert")[key][:100]
		c.fails(pki.ErrDamaged, key)
		delete(c.data("cert"), key)
		c.fails(pki.ErrDamaged, "restore")
	}
	for text, damage := range map[string]func(*cluster){
		"does not match":             func(c *cluster) { c.data("cert")["ca.key"] = c.data("cert")["etcd-ca.key"] },
		"demo-karmada-cert is missi": func(c *cluster) { c.remove("cert") },
		"etcd-ca.crt and etcd-ca.key": func(c *cluster) {
			delete(c.data("cert"), "etcd-ca.crt")
			delete(c.data("cert"), "etcd-ca.key")
		},
		"the public key inside it": func(c *cluster) {
			block, _ := pem.Decode(c.data("cert")["sa.key"])
			block.Bytes[20] ^= 1
			c.data("cert")["sa.key"] = pem.EncodeToMemory(block)
		},
		"from another install": func(c *cluster) {
			other := newCluster(t, ``)
			other.Seed = pki.Seed{2}
			c.secret("cert").Data = other.apply().Secrets[0].Data
		},
		"sa.key is missing": func(c *cluster) {
			delete(c.data("cert"), "sa.key")
			c.Adopt, c.ManagedBy = true, "my-operator"
		},
		"not signed by its own key": func(c *cluster) {
			c.data("cert")["ca.crt"] = pemfile.EncodeCertificate(bytes.ReplaceAll(c.rootCert("ca.crt").Raw, []byte("karmada"), []byte("karmadb")))
		},
	} {
		c := installed(t, ``)
		damage(c)
		c.fails(pki.ErrDamaged, text)
	}
}

func TestADamagedKubeconfigIsRebuilt(t *testing.T) {
	c := installed(t, ``)
	good := c.data("scheduler-config")[naming.KubeconfigKey]
	for _, tc := range []struct {
		file []byte
		want pki.Reason
	}{
		{bytes.Replace(good, []byte("current-context"), []byte("context"), 1), pki.ReasonUpdated},
		{fixture.Must(yaml.YAMLToJSON(good)), pki.ReasonUpdated},
		{[]byte("{{"), pki.ReasonDamaged},
		{c.data("admin-config")[naming.KubeconfigKey], pki.ReasonNames},
	} {
		c.data("scheduler-config")[naming.KubeconfigKey] = tc.file
		if got := c.changes(); got != "[scheduler-config/karmada.config: "+string(tc.want)+"]" {
			t.Errorf("want %s, got %s", tc.want, got)
		}
		c.isSound()
	}
}

func TestAnInstallThatWasCutOffIsCompleted(t *testing.T) {
	first := fixture.Secrets(newCluster(t, ``).apply().Secrets)
	for written := 1; written < len(first); written++ {
		c := newCluster(t, ``, first[:written:written]...)
		c.Seed = pki.Seed{2}
		c.apply()
		if !maps.EqualFunc(c.data("cert"), first[0].Data, bytes.Equal) {
			t.Errorf("the root changed after %d writes", written)
		}
		c.isSound()
	}
}

func TestASecretThatIsNotOursIsNeverOverwritten(t *testing.T) {
	for _, labels := range []map[string]string{
		nil,
		{naming.LabelManagedBy: "Helm", naming.LabelInstance: "demo"},
		{naming.LabelManagedBy: naming.DefaultManagedBy, naming.LabelInstance: "demo-karmada"},
	} {
		// The credentials of an external etcd, when the spec moves to a local one.
		credentials := fixture.Secret("demo-karmada-etcd-cert", nil)
		credentials.Labels = labels
		c := installed(t, external, credentials)
		c.spec = fixture.Spec(``)
		c.fails(pki.ErrNotOwned, "tenant-a/demo-karmada-etcd-cert")
		c.Adopt = true
		c.fails(pki.ErrNotOwned, "will not be overwritten")

		c.remove("etcd-cert")
		c.fails(nil, "between local and external")
		c.allowRefusal()
		c.apply()
		c.isSound()
	}
}

func TestExistingSecretsInOtherForms(t *testing.T) {
	c := installed(t, ``)
	c.data("cert")["note"] = []byte("someone's own")
	want := maps.Clone(c.data("cert"))
	root := c.secret("cert")
	root.Namespace, root.StringData = "", map[string]string{"ca.key": string(root.Data["ca.key"])}
	delete(root.Data, "ca.key")
	c.Existing = append(c.Existing, *c.secret("admin-config").DeepCopy(), corev1.Secret{})
	if result := fixture.Must(c.render()); len(result.Changes) > 0 || !maps.EqualFunc(result.Secrets[0].Data, want, bytes.Equal) {
		t.Errorf("got %v", result.Changes)
	}
	c.data("admin-config")["other"] = nil
	c.fails(nil, "supplied twice")
}

func TestTheServiceAccountKeyIsKeptInAFormThatBoots(t *testing.T) {
	c := installed(t, ``)
	want := c.data("cert")["sa.key"]
	c.data("cert")["sa.key"] = fixture.Pair{Key: fixture.Must(pemfile.Key(want))}.PKCS8()
	if c.apply(); !bytes.Equal(c.data("cert")["sa.key"], want) || !bytes.Contains(want, []byte("BEGIN EC ")) {
		t.Error("sa.key is not the same key in SEC 1")
	}
}

func TestAKeyPastedBesideTheCAStaysOutOfKubeconfigs(t *testing.T) {
	c := installed(t, ``)
	c.data("cert")["ca.crt"] = append(c.data("cert")["ca.crt"], c.data("cert")["ca.key"]...)
	if got := c.changes(); got != "[]" {
		t.Error(got)
	}
}

// TestTheDigestSparesOnlyWork holds a render that may trust the annotation to one that may not.
func TestTheDigestSparesOnlyWork(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	c := installed(t, durable)
	c.spec = v1alpha1.Defaulted(c.spec)
	for range 40 {
		editSpec(random, c)
		damageLeaf(random, c)
		if random.IntN(3) == 0 {
			// Another Secret's annotation vouches for nothing.
			c.Existing[random.IntN(len(c.Existing))].Annotations = c.Existing[random.IntN(len(c.Existing))].Annotations
		}
		bare := *c
		bare.Existing = slices.Clone(c.Existing)
		for i := range bare.Existing {
			bare.Existing[i].Annotations = nil
		}
		if want, got := fixture.Must(bare.render()), c.apply(); !reflect.DeepEqual(got, want) {
			t.Fatalf("with the annotations: %v, and without: %v", got.Changes, want.Changes)
		}
		c.Now = c.Now.Add(time.Duration(random.IntN(200)) * day)
	}
}
