package karmadagen_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

func steady(tb testing.TB, k *v1alpha1.Karmada) karmadagen.Options {
	return options(fixture.Secrets(render(tb, k, options()).Host)...)
}

func TestAllocationBudgets(t *testing.T) {
	k := fixture.Spec(``)
	for limit, o := range map[float64]karmadagen.Options{6000: steady(t, k), 1000: {OmitSecrets: true}} {
		if got := testing.AllocsPerRun(20, func() { render(t, k, o) }); got > limit {
			t.Errorf("%.0f allocations, over the budget of %.0f", got, limit)
		}
	}
}

func BenchmarkRender(b *testing.B) {
	for _, k := range []*v1alpha1.Karmada{fixture.Spec(``), example("highly-available")} {
		name := map[string]string{"demo": "minimal", "prod": "ha"}[k.Name]
		run := func(kind string, o karmadagen.Options) {
			b.Run(name+"/"+kind, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					render(b, k, o)
				}
			})
		}
		b.Run(name+"/floor", func(b *testing.B) { floor(b, render(b, k, options()).Changes) })
		run("first", options())
		run("steady", steady(b, k))
		run("no-secrets", karmadagen.Options{OmitSecrets: true})
	}
}

// floor only derives and signs, as often as a first render does.
func floor(b *testing.B, issued []pki.Change) {
	certificates := 0
	for _, change := range issued {
		copied := strings.HasSuffix(change.Secret, "-etcd-cert") && strings.HasPrefix(change.Key, "etcd-ca")
		if !copied && change.Key != "sa.key" {
			certificates++
		}
	}
	o := options()
	derive := func(i int) *ecdsa.PrivateKey {
		return fixture.Must(ecdsa.ParseRawPrivateKey(elliptic.P256(), fixture.Must(hkdf.Key(sha256.New, o.Seed[:], nil, strconv.Itoa(i), 32))))
	}
	template := &x509.Certificate{SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "floor"}, NotBefore: o.Now, NotAfter: o.Now.AddDate(1, 0, 0)}
	b.ReportAllocs()
	for b.Loop() {
		// One key more than there are certificates, as the service-account key is.
		signer := derive(certificates)
		for i := range certificates {
			fixture.Must(x509.CreateCertificate(nil, template, template, derive(i).Public(), signer))
		}
	}
	b.ReportMetric(float64(certificates), "certificates")
}

func BenchmarkMarshal(b *testing.B) {
	objects := render(b, fixture.Spec(``), options()).Host
	b.ReportAllocs()
	for b.Loop() {
		fixture.Must(karmadagen.Marshal(objects))
	}
}

// BenchmarkFleet validates and renders planes that share one etcd.
func BenchmarkFleet(b *testing.B) {
	for _, size := range []int{1000, 10000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			fleet, first := make([]*v1alpha1.Karmada, size), example("external-etcd")
			for i := range fleet {
				fleet[i] = first.DeepCopy()
				fleet[i].Namespace, fleet[i].ExternalEtcd().Prefix = fmt.Sprintf("tenant-%d", i), fmt.Sprintf("/tenants/%d", i)
			}
			for b.Loop() {
				if _, errs := validation.ValidateFleet(fleet); len(errs) > 0 {
					b.Fatal(errs[0])
				}
				for _, k := range fleet {
					render(b, k, options())
				}
			}
		})
	}
}
