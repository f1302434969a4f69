package karmadagen_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// stored is what a release left in a cluster. Its files are written once and never updated.
type stored struct {
	Contract []string
	Secrets  []corev1.Secret
}

// keyMarks pairs each private key of a first render with a mark that stands for
// it in a stored file. It repeats version 1 of the derivation, so that the
// files outlive a change to the library's.
func keyMarks(k *v1alpha1.Karmada) (keyThenMark []string) {
	roles := strings.Fields(`ca front-proxy-ca etcd-ca service-account cert/apiserver cert/karmada cert/estimator-client
		cert/front-proxy-client webhook-cert/tls etcd-cert/etcd-server etcd-cert/etcd-peer etcd-cert/etcd-client admin-config/`)
	for _, c := range k.Enabled() {
		roles = append(roles, string(naming.KubeconfigRole(c))+"/")
	}
	o := options()
	for _, role := range roles {
		var context []byte
		for _, part := range []string{"karmadagen/key/v1", k.Namespace, k.Name, role, strconv.FormatInt(o.Now.Unix(), 10), ""} {
			context = append(binary.BigEndian.AppendUint32(context, uint32(len(part))), part...)
		}
		scalar := fixture.Must(hkdf.Key(sha256.New, o.Seed[:], nil, string(context)+"\x00", 32))
		key := fixture.Pair{Key: fixture.Must(ecdsa.ParseRawPrivateKey(elliptic.P256(), scalar))}
		keyThenMark = append(keyThenMark,
			string(key.PKCS8()), "(PKCS#8 of "+role+")", string(key.KeyPEM()), "(SEC 1 of "+role+")",
			base64.StdEncoding.EncodeToString(key.PKCS8()), "(base64 of "+role+")")
	}
	return keyThenMark
}

func store(t *testing.T, k *v1alpha1.Karmada, file string) {
	m, hide := render(t, k, options()), strings.NewReplacer(keyMarks(k)...)
	s := stored{contract(loose(slices.Concat(m.Host, m.Karmada))), fixture.Secrets(m.Host)}
	for i := range s.Secrets {
		secret := &s.Secrets[i]
		secret.StringData = map[string]string{}
		for key, value := range secret.Data {
			secret.StringData[key] = hide.Replace(string(value))
		}
		secret.Data = nil
	}
	if err := os.WriteFile(file, fixture.Must(yaml.Marshal(s)), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestWhatEarlierReleasesStoredStillRenders(t *testing.T) {
	specs := fixture.Must(filepath.Glob("testdata/stored/*/*.spec.yaml"))
	if len(specs) == 0 {
		t.Fatal("nothing is stored")
	}
	for _, spec := range specs {
		k, file := specFile(spec), strings.Replace(spec, ".spec.", ".cluster.", 1)
		if _, err := os.Stat(file); err != nil && os.Getenv("UPDATE_GOLDEN") == "1" {
			store(t, k, file)
		}
		var s stored
		if err := yaml.UnmarshalStrict(fixture.Must(os.ReadFile(file)), &s); err != nil {
			t.Fatal(err)
		}
		markThenKey := keyMarks(k)
		slices.Reverse(markThenKey)
		reveal, want := strings.NewReplacer(markThenKey...), map[string]map[string][]byte{}
		for _, secret := range s.Secrets {
			want[secret.Name] = map[string][]byte{}
			for key, text := range secret.StringData {
				secret.StringData[key] = reveal.Replace(text)
				want[secret.Name][key] = []byte(secret.StringData[key])
			}
		}

		// With no seed, nothing can be issued anew.
		m := render(t, k, karmadagen.Options{Now: options().Now, Existing: s.Secrets})
		for _, secret := range fixture.Secrets(m.Host) {
			// A control plane of format 1 gains its record, and nothing else changes.
			if _, had := want[secret.Name][record.Key]; !had && secret.Name == m.Host[0].GetName() {
				want[secret.Name][record.Key] = fixture.Must(record.Parse(secret.Data[record.Key])).Marshal()
			}
			if !cmp.Equal(secret.Data, want[secret.Name]) {
				t.Errorf("%s: %s changes: %v", file, secret.Name, m.Changes)
			}
		}
		now := contract(loose(slices.Concat(m.Host, m.Karmada)))
		for _, fact := range s.Contract {
			if !slices.Contains(now, fact) {
				t.Errorf("%s: no longer true: %s", file, fact)
			}
		}
	}
}
