package golden_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/golden"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

type recorder struct{ strings.Builder }

func (*recorder) Helper()                             {}
func (r *recorder) Errorf(format string, args ...any) { _, _ = fmt.Fprintf(r, format, args...) }

func host(spec string) []karmadagen.Object {
	return fixture.Must(karmadagen.Render(fixture.Spec(spec), golden.Options())).Host
}

func TestDifferences(t *testing.T) {
	file := filepath.Join(t.TempDir(), "new", "demo.yaml")
	compare := func(update string, objects []karmadagen.Object) string {
		t.Setenv("UPDATE_GOLDEN", update)
		var r recorder
		golden.Objects(&r, objects, file)
		return r.String()
	}
	if got := compare("", host(``)); !strings.Contains(got, "does not exist") {
		t.Errorf("a missing file gives %q", got)
	}
	if got := compare("1", host(``)) + compare("0", host(``)); got != "" {
		t.Fatal(got)
	}
	if err := os.WriteFile(file, bytes.ReplaceAll(fixture.Must(os.ReadFile(file)), []byte("\n"), []byte("\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}

	swapped := host(``)
	swapped[0], swapped[1] = swapped[1], swapped[0]
	for want, objects := range map[string][]karmadagen.Object{
		"": host(``),
		"Deployment tenant-a/demo-karmada-webhook: spec.replicas\n  - 1\n  + 3\n": host(`components: {karmadaWebhook: {replicas: 3}}`),
		"Secret tenant-a/demo-karmada-cert: data.apiserver.crt.names[2]\n  + a\n": host(`components: {karmadaAPIServer: {certSANs: [a]}}`),
		"+ Deployment tenant-a/demo-karmada-search\n":                             host(`components: {karmadaSearch: {}}`),
		"- Secret tenant-a/demo-karmada-cert\n":                                   host(``)[1:],
		"the apply order":                                                         swapped,
	} {
		if got := compare("", objects); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}

// changeFrom writes a golden file of one object, and returns what a comparison with another reports.
func changeFrom(t *testing.T, before, after karmadagen.Object) string {
	file := filepath.Join(t.TempDir(), "golden.yaml")
	var r recorder
	t.Setenv("UPDATE_GOLDEN", "1")
	golden.Objects(&r, []karmadagen.Object{before}, file)
	t.Setenv("UPDATE_GOLDEN", "")
	golden.Objects(&r, []karmadagen.Object{after}, file)
	return r.String()
}

func TestAChangeInAnImportersSecretShowsWithoutItsValue(t *testing.T) {
	own := func(value string) *corev1.Secret {
		return &corev1.Secret{Data: map[string][]byte{"value": []byte(value)}}
	}
	one, other := fixture.CA("ca", nil), fixture.CA("other", nil)
	for before, after := range map[string]string{
		"hunter2":             "hunter3",
		string(one.KeyPEM()):  string(other.KeyPEM()),
		string(one.CertPEM()): string(one.CertPEM()) + "\n",
	} {
		got := changeFrom(t, own(before), own(after))
		if !strings.Contains(got, ": data.value") || strings.Contains(got, "hunter") || strings.Contains(got, "-----") {
			t.Errorf("%.30q gives %q", before, got)
		}
		if got := changeFrom(t, own(before), own(before)); got != "" {
			t.Errorf("the same value gives %q", got)
		}
	}
}

func TestAnAddedItemIsPrintedAsYAML(t *testing.T) {
	tolerant := &corev1.Pod{Spec: corev1.PodSpec{Tolerations: []corev1.Toleration{{Key: "a"}}}}
	more := tolerant.DeepCopy()
	more.Spec.Tolerations = append(more.Spec.Tolerations, corev1.Toleration{Key: "b", Value: "1"})
	if got := changeFrom(t, tolerant, more); !strings.HasSuffix(got, "spec.tolerations[1]\n  + key: b\n  + value: \"1\"\n") {
		t.Errorf("got %q", got)
	}
}

func TestNoKeyAndNoBase64(t *testing.T) {
	m := fixture.Must(karmadagen.Render(fixture.Spec(``), golden.Options()))
	key := string(fixture.CA("ca", nil).KeyPEM())
	encodedKey := base64.StdEncoding.EncodeToString([]byte(key))
	spec := fixture.Spec(`components: {etcd: {external: {}}}`)
	spec.ExternalEtcd().KeyData, spec.Annotations = []byte(key), map[string]string{corev1.LastAppliedConfigAnnotation: "hunter2"}
	objects := append(append(m.Host, m.Karmada...), spec,
		&corev1.Secret{StringData: map[string]string{"password": "hunter2"}},
		&corev1.ConfigMap{Data: map[string]string{"mistake": key, "kubeconfig": "key-data: " + encodedKey}})
	text := fixture.Must(golden.Marshal(objects))
	if found := regexp.MustCompile(`[A-Za-z0-9+/]{60}|LS0t|-----|hunter2`).Find(text); found != nil {
		t.Errorf("the file holds %s", found)
	}
}

func ExampleMarshal() {
	k := &v1alpha1.Karmada{}
	k.Name, k.Namespace = "demo", "tenant-a"
	m, _ := karmadagen.Render(k, golden.Options())
	text, _ := golden.Marshal(m.Host[3:4])
	fmt.Printf("%s", text)
	// Output:
	// ---
	// apiVersion: v1
	// data:
	//   karmada.config:
	//     issuer: CN=karmada
	//     server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
	//     subject: CN=system:admin,O=system:masters
	//     validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
	// kind: Secret
	// metadata:
	//   annotations:
	//     argocd.argoproj.io/compare-options: IgnoreExtraneous
	//     argocd.argoproj.io/sync-options: Prune=false,Delete=false
	//     kustomize.toolkit.fluxcd.io/prune: disabled
	//   labels:
	//     app.kubernetes.io/instance: demo
	//     app.kubernetes.io/managed-by: karmadagen
	//     karmadagen/managed-by: karmadagen
	//     karmadagen/plane: demo
	//   name: demo-karmada-admin-config
	//   namespace: tenant-a
	// type: Opaque
}
