package pki_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

func (c *cluster) kubeconfig(who pki.Identity) (kubeconfig.Config, error) {
	spec, _, _ := validation.Accept(c.spec)
	file, err := pki.Kubeconfig(spec, who, c.Options)
	return kubeconfig.Parse(file), err
}

func TestAKubeconfigOnDemand(t *testing.T) {
	c := installed(t, `components: {karmadaAPIServer: {externalURL: "https://karmada.example.com"}}`)
	who := pki.Identity{User: "a: b # c", Groups: []string{"viewers"}, TTL: time.Hour}
	for _, phase := range []v1alpha1.RotationPhase{trust, sign} {
		c.step("one", phase)
		config := fixture.Must(c.kubeconfig(who))
		cert := fixture.Must(pemfile.Certificates(config.Cert))[0]
		if config.Server != "https://karmada.example.com" || config.User != who.User || !bytes.Equal(config.CA, c.data("cert")["ca.crt"]) ||
			cert.Subject.CommonName != who.User || !slices.Equal(cert.Subject.Organization, who.Groups) ||
			!cert.NotAfter.Equal(start.Add(time.Hour)) ||
			!pemfile.Issued(c.rootCert("ca-signer.crt"), cert) || !pemfile.Matches(cert, fixture.Must(pemfile.Key(config.Key))) {
			t.Errorf("%s gives %s for %s until %s", phase, config.Server, cert.Subject, cert.NotAfter)
		}
	}
	inside := fixture.Must(c.kubeconfig(pki.Identity{User: "scraper", Inside: true, TTL: 200 * 365 * day}))
	end := fixture.Must(pemfile.Certificates(inside.Cert))[0].NotAfter
	if !strings.Contains(inside.Server, ".tenant-a.svc.") || !end.Equal(c.rootCert("ca-signer.crt").NotAfter) {
		t.Errorf("got %s until %s", inside.Server, end)
	}
	if bytes.Equal(inside.Key, fixture.Must(c.kubeconfig(who)).Key) {
		t.Error("two identities share a key")
	}
}

func TestAKubeconfigThatWouldNotWorkIsRefused(t *testing.T) {
	for want, change := range map[string]func(*cluster, *pki.Identity){
		"User":             func(_ *cluster, who *pki.Identity) { who.User = "" },
		"Groups":           func(_ *cluster, who *pki.Identity) { who.Groups = []string{"a\n"} },
		"TTL":              func(_ *cluster, who *pki.Identity) { who.TTL = -time.Hour },
		"Seed":             func(c *cluster, _ *pki.Identity) { c.Seed = pki.Seed{} },
		"was not supplied": func(c *cluster, _ *pki.Identity) { c.remove("cert") },
		"is not valid for": func(c *cluster, _ *pki.Identity) { c.Server = "https://elsewhere.example.com" },
		"expired":          func(c *cluster, _ *pki.Identity) { c.Now = start.AddDate(11, 0, 0) },
	} {
		c, who := installed(t, ``), pki.Identity{User: "deployer"}
		change(c, &who)
		if _, err := c.kubeconfig(who); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func ExampleIdentity_Warnings() {
	fmt.Println(len(pki.Identity{User: "deployer", Groups: []string{"pipelines"}}.Warnings()))
	fmt.Println(pki.Identity{User: "deployer", Groups: []string{"system:masters"}}.Warnings()[0][:39])
	// Output:
	// 0
	// Groups: system:masters may do anything,
}
