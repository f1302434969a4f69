package pki_test

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

const (
	day      = 24 * time.Hour
	external = `components: {etcd: {external: {endpoints: ["https://a:2379"]}}}`
)

var start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// cluster holds Secrets from one render to the next.
type cluster struct {
	t    *testing.T
	spec *v1alpha1.Karmada
	pki.Options
}

func newCluster(t *testing.T, spec string, existing ...corev1.Secret) *cluster {
	return &cluster{t: t, spec: fixture.Spec(spec), Options: pki.Options{Now: start, Seed: pki.Seed{1}, Existing: existing}}
}

func installed(t *testing.T, spec string, existing ...corev1.Secret) *cluster {
	c := newCluster(t, spec, existing...)
	c.apply()
	return c
}

func (c *cluster) render() (*pki.Result, error) {
	c.t.Helper()
	spec, _, errs := validation.Accept(c.spec)
	if len(errs) > 0 {
		c.t.Fatal(errs)
	}
	return pki.Secrets(spec, c.Options)
}

func (c *cluster) apply() *pki.Result {
	c.t.Helper()
	result, err := c.render()
	if err != nil {
		c.t.Fatal(err)
	}
	for _, secret := range fixture.Secrets(result.Secrets) {
		c.remove(strings.TrimPrefix(secret.Name, "demo-karmada-"))
		c.Existing = append(c.Existing, secret)
	}
	return result
}

func (c *cluster) remove(role string) {
	c.Existing = slices.DeleteFunc(c.Existing, func(s corev1.Secret) bool { return s.Name == "demo-karmada-"+role })
}

func (c *cluster) secret(role string) *corev1.Secret {
	return &c.Existing[slices.IndexFunc(c.Existing, func(s corev1.Secret) bool { return s.Name == "demo-karmada-"+role })]
}

func (c *cluster) data(role string) map[string][]byte { return c.secret(role).Data }

func (c *cluster) rootCert(key string) *x509.Certificate {
	return fixture.Must(pemfile.Certificates(c.data("cert")[key]))[0]
}

func (c *cluster) adminServer() string {
	return kubeconfig.Parse(c.data("admin-config")[naming.KubeconfigKey]).Server
}

// allowRefusal annotates the spec with the token that the next render is refused with.
func (c *cluster) allowRefusal() {
	_, err := c.render()
	c.spec.Annotations = map[string]string{finding.AllowAnnotation: fixture.Waivers(err)}
}

// changes applies, and lists what changed without the Secrets' prefix.
func (c *cluster) changes() string {
	c.t.Helper()
	return strings.ReplaceAll(fmt.Sprint(c.apply().Changes), "demo-karmada-", "")
}

func (c *cluster) fails(target error, text string) {
	c.t.Helper()
	if _, err := c.render(); err == nil || target != nil && !errors.Is(err, target) || !strings.Contains(err.Error(), text) ||
		strings.Contains(err.Error(), "-----") {
		c.t.Errorf("got %v, want %v with %q", err, target, text)
	}
}

// isSteady renders with no seed, now and just before RenewAt.
func (c *cluster) isSteady() {
	c.t.Helper()
	later := *c
	later.Seed = pki.Seed{}
	for range 2 {
		result, err := later.render()
		if err != nil || len(result.Changes) > 0 || !result.RenewAt.After(c.Now) {
			c.t.Fatalf("at %s, a second render gives %+v, %v", later.Now, result, err)
		}
		for _, secret := range result.Secrets {
			if !maps.EqualFunc(secret.Data, c.data(strings.TrimPrefix(secret.Name, "demo-karmada-")), bytes.Equal) {
				c.t.Fatalf("%s changes at %s", secret.Name, later.Now)
			}
		}
		later.Now = result.RenewAt.Add(-time.Second)
	}
}

// isSound checks that every chain verifies now, and that no two keys are equal.
func (c *cluster) isSound() {
	c.t.Helper()
	root := c.data("cert")
	owners := map[string]string{}
	own := func(name string, key crypto.Signer) {
		id := string(fixture.Must(x509.MarshalPKIXPublicKey(key.Public())))
		if owner, taken := owners[id]; taken && owner != name {
			c.t.Fatalf("%s and %s are one key", owner, name)
		}
		owners[id] = name
	}
	own("sa", fixture.Must(pemfile.Key(root["sa.key"])))
	verify := func(name string, certPEM, keyPEM, caPEM []byte) {
		cert, key := fixture.Must(pemfile.Certificates(certPEM))[0], fixture.Must(pemfile.Key(keyPEM))
		// The CA that signs comes first in a bundle.
		ca := fixture.Must(pemfile.Certificates(caPEM))[0]
		options := x509.VerifyOptions{Roots: x509.NewCertPool(), CurrentTime: c.Now, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageAny}}
		options.Roots.AddCert(ca)
		if _, err := cert.Verify(options); err != nil || !pemfile.Matches(cert, key) || cert.NotAfter.After(ca.NotAfter) {
			c.t.Fatalf("%s at %s: ends %s, its CA %s: %v", name, c.Now, cert.NotAfter, ca.NotAfter, err)
		}
		if slices.Contains(cert.ExtKeyUsage, x509.ExtKeyUsageServerAuth) && len(cert.Subject.Organization) > 0 {
			c.t.Fatalf("%s both serves and logs in as %s", name, cert.Subject)
		}
		own(name, key)
	}
	plan, _ := naming.Secrets(c.spec)
	for _, slot := range plan.Generated() {
		data := c.data(string(slot.Role()))
		for _, key := range slot.Keys() {
			stem, isCert := strings.CutSuffix(key, ".crt")
			switch {
			case key == naming.KubeconfigKey:
				config := kubeconfig.Parse(data[key])
				verify(slot.Name(), config.Cert, config.Key, config.CA)
			case stem == "ca-signer":
				verify("ca", data[key], data["ca.key"], root["ca.crt"])
			case isCert && strings.HasPrefix(stem, "etcd"):
				verify(stem, data[key], data[stem+".key"], root["etcd-ca.crt"])
			case isCert && strings.HasPrefix(stem, "front-proxy"):
				verify(stem, data[key], data[stem+".key"], root["front-proxy-ca.crt"])
			case isCert:
				verify(stem, data[key], data[stem+".key"], root["ca.crt"])
			}
		}
	}
}

func TestAFirstRenderHoldsJustWhatThePlanSays(t *testing.T) {
	for _, spec := range []string{``, external, `components: {karmadaSearch: {}, karmadaDescheduler: {}}`} {
		c := newCluster(t, spec)
		plan, _ := naming.Secrets(c.spec)
		subjects := map[string]bool{}
		for i, secret := range c.apply().Secrets {
			slot := plan.Generated()[i]
			delete(secret.Data, record.Key)
			keys := slices.Sorted(maps.Keys(secret.Data))
			if secret.Name != slot.Name() || !slices.Equal(keys, slices.Sorted(slices.Values(slot.Keys()))) {
				t.Errorf("%s holds %v, but the plan says %s with %v", secret.Name, keys, slot, slot.Keys())
			}
			if cert := pki.Inspect(secret)[0]; cert.Key == naming.KubeconfigKey {
				if subjects[cert.Subject] {
					t.Errorf("%s is shared", cert.Subject)
				}
				subjects[cert.Subject] = true
			}
		}
		c.isSound()
		c.isSteady()
	}
}

func TestKeysFollowTheSeedTheTenantAndTheTime(t *testing.T) {
	first := installed(t, ``)
	if !cmp.Equal(first.Existing, installed(t, ``).Existing) {
		t.Error("equal inputs give other bytes")
	}
	for name, change := range map[string]func(*cluster){
		"seed":      func(c *cluster) { c.Seed[31] = 1 },
		"time":      func(c *cluster) { c.Now = c.Now.Add(time.Second) },
		"name":      func(c *cluster) { c.spec.Name = "demo-karmada" },
		"namespace": func(c *cluster) { c.spec.Namespace = "tenant-b" },
	} {
		c := newCluster(t, ``)
		if change(c); bytes.Equal(c.apply().Secrets[0].Data["ca.key"], first.data("cert")["ca.key"]) {
			t.Errorf("the %s makes no difference", name)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for text, o := range map[string]pki.Options{
		"Seed":      {Now: start},
		"Now":       {Seed: pki.Seed{1}},
		"ManagedBy": {Now: start, Seed: pki.Seed{1}, ManagedBy: "a b"},
		"to adopt":  {Now: start, Seed: pki.Seed{1}, Adopt: true},
	} {
		(&cluster{t: t, spec: fixture.Spec(``), Options: o}).fails(nil, text)
	}
	for _, server := range []string{"http://a:1", "a:5443", "https://u:hunter2@a", "https://a:99999", "https://*.a", "https://2001:db8::1",
		"https://"} {
		c := newCluster(t, ``)
		c.Server = server
		c.fails(nil, "Server must be a URL such as")
	}
	if _, err := pki.Secrets(&validation.Spec{}, pki.Options{}); err == nil {
		t.Error("a forged spec is taken")
	}
	text := fmt.Sprintf("%v %x %s", pki.Options{Seed: pki.Seed{171}}, pki.Seed{171}, fixture.Must(json.Marshal(pki.Seed{171})))
	if strings.Contains(text, "171") || strings.Contains(text, "ab") {
		t.Errorf("the seed shows in %s", text)
	}
}

func TestTheOutsideAddress(t *testing.T) {
	c := installed(t, ``)
	c.Server = "https://[2001:db8::20]:30443/"
	if got := c.changes(); got != "[cert/apiserver.crt: names changed admin-config/karmada.config: updated]" {
		t.Error(got)
	}
	admin := kubeconfig.Parse(c.data("admin-config")[naming.KubeconfigKey])
	scheduler := kubeconfig.Parse(c.data("scheduler-config")[naming.KubeconfigKey])
	if admin.Server != "https://[2001:db8::20]:30443" ||
		scheduler.Server != "https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443" ||
		c.rootCert("apiserver.crt").VerifyHostname("2001:db8::20") != nil {
		t.Error(admin.Server, scheduler.Server)
	}
	c.isSteady()
	c.Server = ""
	if result := c.apply(); len(result.Changes)+len(result.Warnings) > 0 || c.adminServer() != admin.Server {
		t.Errorf("a forgotten address gives %v and %v", result.Changes, result.Warnings)
	}
	c.spec = fixture.Spec(`components: {karmadaAPIServer: {externalURL: "https://karmada.example.com"}}`)
	if warnings := c.apply().Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], admin.Server+" stops working") {
		t.Errorf("another address gives %v", warnings)
	}
	c.Server = admin.Server
	c.fails(nil, "disagrees with the option Server")

	c.spec, c.Server = fixture.Spec(``), scheduler.Server
	if c.apply(); c.adminServer() != scheduler.Server || c.rootCert("apiserver.crt").VerifyHostname("karmada.example.com") == nil {
		t.Errorf("the Service's own URL does not remove the address: %s", c.adminServer())
	}
}

func ExampleSecrets() {
	k := &v1alpha1.Karmada{}
	k.Name, k.Namespace = "demo", "tenant-a"
	spec, _, _ := validation.Accept(k)

	// A real caller fills the seed from crypto/rand, anew for each call.
	options := pki.Options{Now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), Seed: pki.Seed{1}}
	first, _ := pki.Secrets(spec, options)
	fmt.Println("render again on", first.RenewAt.Format(time.DateOnly))

	for _, secret := range first.Secrets {
		options.Existing = append(options.Existing, *secret)
	}
	options.Now, options.Seed = first.RenewAt, pki.Seed{2}
	second, _ := pki.Secrets(spec, options)
	fmt.Println(second.Changes[0])
	// Output:
	// render again on 2030-09-01
	// demo-karmada-cert/apiserver.crt: due for renewal
}
