package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

const (
	rootSecret   = "demo-karmada-cert"
	adminSecret  = "demo-karmada-admin-config"
	recordSecret = "demo.applied-spec"

	localEtcd = `{components: {etcd: {local: {volumeData: {volumeClaim: {
		spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}}}}}}`
	externalEtcd = `{components: {etcd: {external: {endpoints: ["https://etcd:2379"], secretRef: {name: demo-karmada-etcd-cert}}}}}`
	threeMembers = `{components: {etcd: {local: {replicas: 3}}}}`
	anotherDisk  = `{components: {etcd: {local: {volumeData: {volumeClaim: null, hostPath: {path: /var/lib/demo}}}}}}`
	searchOn     = `{components: {karmadaSearch: {podDisruptionBudgetConfig: {maxUnavailable: 1}}}}`
	searchOff    = `{components: {karmadaSearch: null}}`

	day = 24 * time.Hour
)

var (
	secretKind      = corev1.SchemeGroupVersion.WithKind("Secret")
	serviceKind     = corev1.SchemeGroupVersion.WithKind("Service")
	statefulSetKind = appsv1.SchemeGroupVersion.WithKind("StatefulSet")
	deploymentKind  = appsv1.SchemeGroupVersion.WithKind("Deployment")
	budgetKind      = schema.FromAPIVersionAndKind("policy/v1", "PodDisruptionBudget")
	policyKind      = schema.FromAPIVersionAndKind("networking.k8s.io/v1", "NetworkPolicy")
	cronJobKind     = schema.FromAPIVersionAndKind("batch/v1", "CronJob")
	// hostKinds are those that the resource owns.
	hostKinds = []schema.GroupVersionKind{serviceKind, statefulSetKind, deploymentKind, budgetKind, cronJobKind, policyKind}

	errKilled = errors.New("killed")
)

// fixture is the resource "demo" in a namespace of its own, and a reconciler
// whose clock, events and requests the test controls.
type fixture struct {
	*testing.T
	r         *Reconciler
	namespace string
	now       time.Time
	recorder  *events.FakeRecorder
	karmada   fakeKarmada
	// writes are the mutating requests of the last reconcile.
	writes []string
	// limit is how many of them get through, unless it is negative.
	limit int
}

func newFixture(t *testing.T, specs ...string) *fixture {
	t.Helper()
	f := &fixture{T: t, namespace: newNamespace(t), now: time.Now().Truncate(time.Second), limit: -1}
	f.recorder, f.karmada.objects = events.NewFakeRecorder(1000), map[string]*unstructured.Unstructured{}
	c, err := client.New(f.counted(hostConfig), client.Options{Mapper: cluster.RESTMapper(), FieldOwner: operatorName})
	f.must(err)
	f.r = &Reconciler{
		Client: c, Events: f.recorder, Now: func() time.Time { return f.now },
		Connect:   func(*rest.Config, client.Options) (client.Client, error) { return f.karmada, nil },
		Diagnose:  func(*validation.Spec, karmadagen.Evidence) (*karmadagen.Fault, error) { return nil, nil },
		Downloads: cache.NewLRUExpireCache(4),
	}
	f.create(karmadaKind, "demo", `{spec: {}}`)
	for _, spec := range specs {
		f.change(spec)
	}
	return f
}

func kindOf(object client.Object) schema.GroupVersionKind {
	return object.GetObjectKind().GroupVersionKind()
}

func newNamespace(t *testing.T) string {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "tenant-"}}
	if err := cluster.Create(t.Context(), namespace); err != nil {
		t.Fatal(err)
	}
	return namespace.Name
}

type roundTripper func(*http.Request) (*http.Response, error)

func (r roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return r(request) }

func (f *fixture) counted(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			if request.Method != http.MethodGet {
				if len(f.writes) == f.limit {
					return nil, errKilled
				}
				f.writes = append(f.writes, request.Method+" "+request.URL.Path)
			}
			return next.RoundTrip(request)
		})
	})
	return config
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) equal(what string, got, want any) {
	f.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (f *fixture) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: f.namespace, Name: name}
}

func (f *fixture) try() (ctrl.Result, error) {
	f.writes = nil
	return f.r.Reconcile(f.Context(), ctrl.Request{NamespacedName: f.key("demo")})
}

func (f *fixture) reconcile() ctrl.Result {
	f.Helper()
	result, err := f.try()
	f.must(err)
	return result
}

// settle takes the control plane through all its stages.
func (f *fixture) settle() {
	f.Helper()
	for range 10 {
		f.reconcile()
		if f.condition("Ready").Status == metav1.ConditionTrue {
			f.reconcile() // Warnings about the change itself go now.
			return
		}
		f.makeAvailable()
	}
	f.Fatalf("Ready is %+v", f.condition("Ready"))
}

// wantSteady proves that one more reconcile neither writes nor announces anything.
func (f *fixture) wantSteady() {
	f.Helper()
	f.events()
	f.reconcile()
	f.equal("writes of a repeated reconcile", f.writes, []string(nil))
	f.equal("events of a repeated reconcile", f.events(), "")
}

// wantRefused proves that a reconcile changes no object, and says why exactly once.
func (f *fixture) wantRefused(reason, text string) {
	f.Helper()
	f.events()
	if retry := f.reconcile().RequeueAfter; retry <= 0 || retry > retryRefused {
		f.Fatalf("a refusal is retried after %v", retry)
	}
	f.equal("writes", f.writes, []string{"PUT /apis/" + v1alpha1.APIVersion + "/namespaces/" + f.namespace + "/karmadas/demo/status"})
	f.wantCondition("Applied", "False", reason, text)
	f.wantCondition("Ready", "False", reason, text)
	f.wantEvent("Warning "+reason, text)
	f.wantSteady()
}

func (f *fixture) condition(conditionType string) metav1.Condition {
	f.Helper()
	if c := meta.FindStatusCondition(statusOf(f.get(karmadaKind, "demo")).Conditions, conditionType); c != nil {
		return *c
	}
	return metav1.Condition{}
}

func (f *fixture) wantCondition(conditionType string, status metav1.ConditionStatus, reason, text string) {
	f.Helper()
	c := f.condition(conditionType)
	current := c.ObservedGeneration == f.get(karmadaKind, "demo").GetGeneration()
	if c.Status != status || c.Reason != reason || !strings.Contains(c.Message, text) || !current {
		f.Fatalf("%s is %+v, want %s, %s and %q for this generation", conditionType, c, status, reason, text)
	}
}

// events returns those since the last call, one a line.
func (f *fixture) events() (lines string) {
	for len(f.recorder.Events) > 0 {
		lines += strings.ReplaceAll(<-f.recorder.Events, "\n", " ") + "\n"
	}
	return lines
}

func (f *fixture) wantEvent(prefix, text string) {
	f.Helper()
	all := f.events()
	for line := range strings.Lines(all) {
		if strings.HasPrefix(line, prefix) && strings.Contains(line, text) {
			return
		}
	}
	f.Fatalf("no event %q with %q in:\n%s", prefix, text, all)
}

func (f *fixture) named(kind schema.GroupVersionKind, name string) *unstructured.Unstructured {
	object := empty(kind)
	object.SetNamespace(f.namespace)
	object.SetName(name)
	return object
}

// get returns nil for an object that is absent.
func (f *fixture) get(kind schema.GroupVersionKind, name string) *unstructured.Unstructured {
	f.Helper()
	object := empty(kind)
	err := cluster.Get(f.Context(), f.key(name), object)
	if apierrors.IsNotFound(err) {
		return nil
	}
	f.must(err)
	return object
}

func (f *fixture) create(kind schema.GroupVersionKind, name, fields string) {
	f.Helper()
	object := &unstructured.Unstructured{}
	f.must(yaml.Unmarshal([]byte(fields), &object.Object))
	object.SetGroupVersionKind(kind)
	object.SetNamespace(f.namespace)
	object.SetName(name)
	f.must(cluster.Create(f.Context(), object))
}

func (f *fixture) patch(kind schema.GroupVersionKind, name, fields string) {
	f.Helper()
	patch, err := yaml.YAMLToJSON([]byte(fields))
	f.must(err)
	f.must(cluster.Patch(f.Context(), f.named(kind, name), client.RawPatch(types.MergePatchType, patch)))
}

func (f *fixture) remove(kind schema.GroupVersionKind, name string) {
	f.Helper()
	f.must(cluster.Delete(f.Context(), f.named(kind, name)))
	if kind == karmadaKind {
		f.reconcile() // for the finalizer
	}
}

// change merges into the spec.
func (f *fixture) change(spec string) {
	f.Helper()
	f.patch(karmadaKind, "demo", "spec: "+spec)
}

// secret returns nil for a Secret that is absent.
func (f *fixture) secret(name string) *corev1.Secret {
	f.Helper()
	return f.secrets()[name]
}

func (f *fixture) secrets() map[string]*corev1.Secret {
	f.Helper()
	var list corev1.SecretList
	f.must(cluster.List(f.Context(), &list, client.InNamespace(f.namespace)))
	byName := map[string]*corev1.Secret{}
	for _, secret := range list.Items {
		byName[secret.Name] = &secret
	}
	return byName
}

// makeAvailable does what the controller manager and the kubelets would.
func (f *fixture) makeAvailable() {
	f.Helper()
	for _, kind := range []string{"StatefulSet", "Deployment"} {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind(kind))
		f.must(cluster.List(f.Context(), list, client.InNamespace(f.namespace)))
		for _, workload := range list.Items {
			n, _, _ := unstructured.NestedInt64(workload.Object, "spec", "replicas")
			if ready, _ := karmadagen.Ready(&workload); ready {
				continue
			}
			workload.Object["status"] = map[string]any{
				"observedGeneration": workload.GetGeneration(),
				"replicas":           n, "updatedReplicas": n, "readyReplicas": n, "availableReplicas": n,
			}
			if err := cluster.Status().Update(f.Context(), &workload); !apierrors.IsConflict(err) { // A manager may be writing too.
				f.must(err)
			}
		}
	}
}

// credentials is a self-signed CA, which also passes as a client certificate.
func (f *fixture) credentials() map[string][]byte {
	f.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	f.must(err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test"}, NotBefore: f.now.Add(-day), NotAfter: f.now.Add(3650 * day),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	f.must(err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	f.must(err)
	cert := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER})
	return map[string][]byte{"ca.crt": cert, "tls.crt": cert, "tls.key": pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})}
}

func (f *fixture) createCredentials(namespace, name string) *corev1.Secret {
	f.Helper()
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Data: f.credentials()}
	f.must(cluster.Create(f.Context(), secret))
	return secret
}

// wantTrusted proves that the root Secret holds ca, and that ca vouches for
// every kubeconfig and serving certificate at the fixture's time.
func (f *fixture) wantTrusted(ca []byte) {
	f.Helper()
	secrets := f.secrets()
	f.equal("the CA", string(secrets[rootSecret].Data["ca.crt"]), string(ca))
	leaves := [][]byte{secrets[rootSecret].Data["apiserver.crt"], secrets["demo-karmada-webhook-cert"].Data["tls.crt"]}
	for name, secret := range secrets {
		if kubeconfig := secret.Data[naming.KubeconfigKey]; kubeconfig != nil {
			config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
			f.must(err)
			f.equal("the CA in "+name, string(config.CAData), string(ca))
			leaves = append(leaves, config.CertData)
		}
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(ca)
	for _, leaf := range leaves {
		block, _ := pem.Decode(leaf)
		cert, err := x509.ParseCertificate(block.Bytes)
		f.must(err)
		_, err = cert.Verify(x509.VerifyOptions{Roots: roots, CurrentTime: f.now, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageAny}})
		f.must(err)
	}
}
