package karmadagen_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/golden"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

var (
	etcdCA     = fixture.CA("etcd", nil)
	etcdClient = etcdCA.Issue("client", nil)
)

func specFile(name string) *v1alpha1.Karmada {
	return fixture.Must(v1alpha1.Decode(fixture.Must(os.ReadFile(name))))[0]
}

func example(name string) *v1alpha1.Karmada { return specFile("examples/specs/" + name + ".yaml") }

func options(existing ...corev1.Secret) karmadagen.Options {
	o := golden.Options()
	o.Existing = existing
	return o
}

func render(t testing.TB, k *v1alpha1.Karmada, o karmadagen.Options) *karmadagen.Manifests {
	t.Helper()
	m, err := karmadagen.Render(k, o)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func asYAML(m *karmadagen.Manifests) []byte {
	return fixture.Must(karmadagen.Marshal(slices.Concat(m.Host, m.Karmada)))
}

// templates maps each component's container name to its pods.
func templates(objects []karmadagen.Object) map[string]*corev1.PodTemplateSpec {
	found := map[string]*corev1.PodTemplateSpec{}
	for _, object := range objects {
		switch workload := object.(type) {
		case *appsv1.Deployment:
			found[workload.Spec.Template.Spec.Containers[0].Name] = &workload.Spec.Template
		case *appsv1.StatefulSet:
			found["etcd"] = &workload.Spec.Template
		}
	}
	return found
}

func testCRD(name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
		"metadata": map[string]any{"name": name, "resourceVersion": "7"},
		"spec":     map[string]any{"group": "work.karmada.io", "versions": []map[string]int{{"name": 1}}},
	}}
}

func TestExamples(t *testing.T) {
	for _, file := range fixture.Must(filepath.Glob("examples/specs/*.yaml")) {
		golden.Spec(t, file, filepath.Join("testdata/golden", filepath.Base(file)))
	}
}

func TestAnInvalidSpecIsAnAPIError(t *testing.T) {
	k := fixture.Spec(`components: {etcd: {external: {endpoints: ["https://a"], secretRef: {name: s}}}}`)
	_, err := karmadagen.Render(k, options(fixture.TLS("s", etcdCA, fixture.Pair{Cert: etcdClient.Cert, Key: etcdCA.Key})))
	if status, _ := errors.AsType[*apierrors.StatusError](err); !apierrors.IsInvalid(err) || len(status.ErrStatus.Details.Causes) != 2 {
		t.Errorf("got %v", err)
	}
	_, errs := validation.Validate(&v1alpha1.Karmada{})
	_, err = karmadagen.Render(&v1alpha1.Karmada{}, options())
	if diff := cmp.Diff(apierrors.NewInvalid(schema.GroupKind{Group: v1alpha1.Group, Kind: v1alpha1.Kind}, "", errs), err); diff != "" {
		t.Error(diff)
	}
	three := fixture.Spec(`components: {etcd: {local: {replicas: 3}}}`)
	for k, o := range map[*v1alpha1.Karmada]karmadagen.Options{
		nil: {}, three: {OmitSecrets: true, Adopt: true}, fixture.Spec(`customCertificate: {apiServerCACert: {name: absent}}`): options(),
	} {
		if _, err := karmadagen.Render(k, o); !apierrors.IsInvalid(err) {
			t.Errorf("got %v", err)
		}
	}
}

func TestNoReferencedSecretIsEverEmitted(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	accepted, refused := 0, 0
	for range 400 {
		name := pick("demo", "karmada", "demo-karmada", "karmada-etcd")
		secret := func() string {
			return pick(name, name+"-karmada") + "-" + pick("cert", "etcd-cert", "external-etcd", "webhook-cert", "admin-config", "search-config",
				"own", "other")
		}
		etcdRef, caRef, pullRef := secret(), secret(), secret()
		k := fixture.Spec(fmt.Sprintf(`imagePullSecrets: [{name: %s}], components: {%s etcd: {external: {endpoints: ["https://a:2379"]}}}`,
			pullRef, pick("", "karmadaSearch: {},")))
		k.Name = name
		referenced, o := []string{pullRef}, options()
		if random.IntN(3) > 0 {
			k.ExternalEtcd().SecretRef = &v1alpha1.LocalSecretReference{Name: etcdRef, Namespace: pick("", k.Namespace)}
			referenced = append(referenced, etcdRef)
		}
		if random.IntN(2) == 0 {
			k.ExternalEtcd().CAData = etcdCA.CertPEM()
		}
		if random.IntN(2) == 0 {
			ref := &v1alpha1.LocalSecretReference{Name: caRef, Namespace: pick("", k.Namespace)}
			k.Spec.CustomCertificate = &v1alpha1.CustomCertificate{APIServerCACert: ref}
			referenced, o = append(referenced, caRef), options(fixture.TLS(caRef, etcdCA, etcdCA))
		}

		m, err := karmadagen.Render(k, o)
		if err != nil {
			if refused++; !strings.Contains(err.Error(), "would overwrite yours") {
				t.Fatal(err)
			}
			continue
		}
		accepted++
		for _, secret := range fixture.Secrets(m.Host) {
			if slices.Contains(referenced, secret.Name) || secret.Data["etcd-ca.key"] != nil {
				t.Fatalf("%s is emitted for %+v", secret.Name, k.Spec)
			}
		}
		if slices.ContainsFunc(m.Host, func(o karmadagen.Object) bool { return o.GetLabels()[naming.LabelName] == "etcd" }) {
			t.Fatalf("an etcd is emitted for %+v", k.Spec)
		}
	}
	if accepted < 100 || refused < 100 {
		t.Errorf("%d accepted and %d refused: one side is barely tested", accepted, refused)
	}
}

func TestEtcdsSettingsReachAllThreeServers(t *testing.T) {
	pods := templates(render(t, example("shared-etcd"), options()).Host)
	for _, name := range []string{"kube-apiserver", "karmada-aggregated-apiserver", "karmada-search"} {
		pod := pods[name].Spec
		for _, flag := range []string{"--etcd-prefix=/tenants/blue", "--etcd-servers=https://etcd.storage.svc:2379",
			"--etcd-keyfile=/etc/karmada/pki/etcd-client/tls.key"} {
			if !slices.Contains(pod.Containers[0].Command, flag) || pod.Volumes[len(pod.Volumes)-1].Secret.SecretName != "etcd-client" {
				t.Errorf("%s lacks %s, or the credentials", name, flag)
			}
		}
	}
}

func TestOmitSecrets(t *testing.T) {
	k := example("external-etcd-inline")
	k.ExternalEtcd().CertData, k.ExternalEtcd().KeyData = etcdClient.CertPEM(), etcdClient.KeyPEM()
	full := render(t, k, options())
	secrets := fixture.Secrets(full.Host)

	bare := render(t, k, karmadagen.Options{OmitSecrets: true})
	text := asYAML(bare)
	if len(bare.Host) != len(full.Host)-len(secrets) || len(bare.Karmada) != len(full.Karmada) || bytes.Contains(text, []byte("LS0t")) {
		t.Errorf("got %d and %d objects, or PEM in them", len(bare.Host), len(bare.Karmada))
	}
	if !strings.HasPrefix(bare.Warnings[len(bare.Warnings)-1], "caBundle:") || !bare.RenewAt.IsZero() {
		t.Errorf("got %v", bare.Warnings)
	}

	// Given the Secrets, the rest is as in a full render, even if a key sits beside the CA.
	informed := render(t, k, karmadagen.Options{OmitSecrets: true, Existing: secrets})
	if diff := cmp.Diff(slices.Concat(full.Host[len(secrets):], full.Karmada), slices.Concat(informed.Host, informed.Karmada)); diff != "" {
		t.Error(diff)
	}
	secrets[0].Data["ca.crt"] = append(secrets[0].Data["ca.crt"], secrets[0].Data["ca.key"]...)
	if diff := cmp.Diff(full.Karmada, render(t, k, karmadagen.Options{OmitSecrets: true, Existing: secrets}).Karmada); diff != "" {
		t.Error(diff)
	}
}

func TestManagedBy(t *testing.T) {
	o := options()
	o.ManagedBy = "my-operator"
	m := render(t, example("highly-available"), o)
	for _, object := range slices.Concat(m.Host, m.Karmada) {
		if object.GetLabels()[naming.LabelManagedBy] != o.ManagedBy {
			t.Errorf("%s has %v", object.GetName(), object.GetLabels())
		}
	}
	if o.Existing = fixture.Secrets(m.Host); len(render(t, example("highly-available"), o).Changes) > 0 {
		t.Error("its own Secrets are not recognised")
	}
}

func TestCRDs(t *testing.T) {
	o := options()
	o.CRDs = []*unstructured.Unstructured{testCRD("works.work.karmada.io"), testCRD("resourcebindings.work.karmada.io")}
	m := render(t, example("local-etcd"), o)
	bindings, works := m.Karmada[1].(*unstructured.Unstructured).DeepCopy(), m.Karmada[2].(*unstructured.Unstructured)
	client, _, _ := unstructured.NestedStringMap(bindings.Object, "spec", "conversion", "webhook", "clientConfig")
	_, converted, _ := unstructured.NestedMap(works.Object, "spec", "conversion")
	if client["url"] != "https://demo-karmada-webhook.tenant-a.svc:443/convert" || client["caBundle"] == "" || converted ||
		bindings.GetResourceVersion() != "" {
		t.Errorf("got %v and %v", bindings, works)
	}
	if len(m.Warnings) != 1 || !slices.Equal(m.Warnings, m.KarmadaWarnings) || !strings.HasPrefix(m.Warnings[0], "CRDs: lack") {
		t.Errorf("two CRDs of a whole release give %v", m.Warnings)
	}

	patch := testCRD("patch")
	patch.Object["spec"] = map[string]any{"conversion": nil}
	for _, bad := range []*unstructured.Unstructured{nil, {}, patch, o.CRDs[0]} {
		o.CRDs[1] = bad
		if _, err := karmadagen.Render(example("local-etcd"), o); err == nil || !strings.HasPrefix(err.Error(), "CRDs[1]: ") {
			t.Errorf("%v gives %v", bad, err)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const text = "a\n---\nkind: Secret # $(POD_IP) \x7f \"on\""
	k := v1alpha1.Defaulted(fixture.Spec(`components: {etcd: {external: {endpoints: ["http://a:2379"], prefix: /$(POD_IP)}}}`))
	k.Name = "true"
	server := k.Settings(v1alpha1.ComponentAPIServer)
	server.Annotations, server.Labels = map[string]string{"a": text}, map[string]string{"on": "1.10"}
	server.ExtraArgs = map[string]string{"external-hostname": text}
	m := render(t, k, options())
	objects := fixture.Must(v1alpha1.DecodeObjects(fixture.Must(karmadagen.Marshal(m.Host))))
	got := objects[slices.IndexFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetKind() == "Deployment" })]
	labels := got.GetLabels()
	if len(objects) != len(m.Host) || got.GetAnnotations()["a"] != text || labels["on"] != "1.10" || labels[naming.LabelInstance] != "true" {
		t.Errorf("got %v", got.Object["metadata"])
	}
	command := templates(m.Host)["kube-apiserver"].Spec.Containers[0].Command
	if !slices.Contains(command, "--external-hostname="+text) || !slices.Contains(command, "--etcd-prefix=/$$(POD_IP)") {
		t.Errorf("got %q", command)
	}
	if _, err := karmadagen.Marshal([]karmadagen.Object{(*corev1.Secret)(nil)}); err == nil {
		t.Error("a nil object is marshalled")
	}
}

// scribble overwrites all the text and bytes that can be reached from v.
func scribble(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		scribble(v.Elem())
	case reflect.Struct:
		for f, field := range v.Fields() {
			if f.IsExported() {
				scribble(field)
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			scribble(v.Index(i))
		}
	case reflect.Map:
		for _, value := range v.Seq2() {
			scribble(value)
		}
		v.Clear()
	default:
		if v.CanSet() {
			v.SetZero()
		}
	}
}

func TestRendersShareNothing(t *testing.T) {
	for _, k := range []*v1alpha1.Karmada{specFile("testdata/everything.yaml"), example("external-etcd-inline")} {
		o := options(fixture.Secrets(render(t, k, options()).Host)...)
		o.CRDs = []*unstructured.Unstructured{testCRD("resourcebindings.work.karmada.io")}
		want := asYAML(render(t, k, o))
		var renders sync.WaitGroup
		for range 8 {
			renders.Go(func() {
				m, err := karmadagen.Render(k, o)
				if err != nil || !bytes.Equal(asYAML(m), want) {
					t.Errorf("a render differs: %v", err)
				}
				scribble(reflect.ValueOf(m))
			})
		}
		renders.Wait()
		if !bytes.Equal(asYAML(render(t, k, o)), want) {
			t.Error("changing an output changed an input or a table")
		}
	}
}

// Importers' tests compare whole results, and a hidden field would make go-cmp panic.
func TestManifestsCanBeComparedWhole(t *testing.T) {
	k, options := fixture.Spec(``), karmadagen.Options{OmitSecrets: true}
	if diff := cmp.Diff(render(t, k, options), render(t, k, options)); diff != "" {
		t.Error(diff)
	}
}
