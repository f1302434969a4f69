package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/karmadagen/karmadagen/naming"
)

// ownFlags keeps envtest from putting its client CA in the place of ours.
type ownFlags struct{}

func (ownFlags) Configure(string, *envtest.Arguments) error { return nil }
func (ownFlags) Start() error                               { return nil }
func (ownFlags) Stop() error                                { return nil }

func (ownFlags) AddUser(_ envtest.User, base *rest.Config) (*rest.Config, error) { return base, nil }

// startAPIServer stands in for the API server's pod. It serves and trusts what
// is in the root Secret, so only the right kubeconfig gets in.
func (f *fixture) startAPIServer() (url string) {
	f.Helper()
	folder := f.TempDir()
	file := func(name string, data []byte) string {
		f.must(os.WriteFile(filepath.Join(folder, name), data, 0o600))
		return filepath.Join(folder, name)
	}
	// It dials APIServices and webhooks by name. A proxy that refuses all keeps that on this machine.
	proxy, err := net.Listen("unix", filepath.Join(folder, "egress"))
	f.must(err)
	f.Cleanup(func() { _ = proxy.Close() })
	go func() { _ = http.Serve(proxy, http.NotFoundHandler()) }()
	egress := fmt.Appendf(nil, `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
- {name: cluster, connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %[1]q}}}}
- {name: controlplane, connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %[1]q}}}}
`, proxy.Addr())

	root, plane := f.secret(rootSecret).Data, controlPlane()
	plane.APIServer.Authn = ownFlags{}
	plane.APIServer.Configure().
		Set("egress-selector-config-file", file("egress.yaml", egress)).
		Set("client-ca-file", file("ca.crt", root["ca.crt"])).
		Set("tls-cert-file", file("tls.crt", root["apiserver.crt"])).
		Set("tls-private-key-file", file("tls.key", root["apiserver.key"]))
	f.must(plane.Start())
	f.Cleanup(func() { _ = plane.Stop() })
	return plane.APIServer.SecureServing.URL("https", "").String()
}

// redirected is a kubeconfig that dials url, and still checks the name that it had.
func (f *fixture) redirected(kubeconfig []byte, url string) []byte {
	config, err := clientcmd.Load(kubeconfig)
	f.must(err)
	for _, c := range config.Clusters {
		c.Server, c.TLSServerName = url, "demo-karmada-apiserver."+f.namespace+".svc.cluster.local"
	}
	kubeconfig, err = clientcmd.Write(*config)
	f.must(err)
	return kubeconfig
}

func TestRegistration(t *testing.T) {
	f := newFixture(t, localEtcd, searchOn)
	var err error
	f.r.CRDs, err = readCRDs(release)
	f.must(err)
	f.reconcile()
	f.wantCondition("Registered", "False", "WaitingForAPIServer", "")
	f.wantCondition("Warnings", "False", "None", "")

	f.makeAvailable()
	if _, err := f.try(); err == nil {
		t.Fatal("an unreachable API server is not retried")
	}
	f.wantCondition("Applied", "True", "Applied", "")
	f.wantCondition("Registered", "False", "RegistrationFailed", "no API server runs")
	f.wantEvent("Warning RegistrationFailed", "no API server runs")

	url := f.startAPIServer()
	f.r.Connect = func(kubeconfig []byte) (client.Client, error) { return connect(f.redirected(kubeconfig, url)) }
	f.reconcile()
	f.wantCondition("Registered", "True", "Registered", "")
	f.wantCondition("Ready", "True", "Ready", "")
	f.wantEvent("Normal Ready", "")

	config, err := clientcmd.RESTConfigFromKubeConfig(f.redirected(f.secret(adminSecret).Data[naming.KubeconfigKey], url))
	f.must(err)
	config.QPS = -1
	inside, err := client.New(f.counted(config), client.Options{})
	f.must(err)
	f.r.Connect = func([]byte) (client.Client, error) { return inside, nil }
	f.wantSteady()

	want := func(present bool, kind schema.GroupVersionKind, name string) {
		t.Helper()
		err := inside.Get(t.Context(), client.ObjectKey{Namespace: naming.SystemNamespace, Name: name}, empty(kind))
		f.must(client.IgnoreNotFound(err))
		f.equal("presence of "+name, err == nil, present)
	}
	apiServiceKind := registrationKinds[0]
	want(true, schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}, "widgets.example.com")
	want(true, apiServiceKind, "v1alpha1.search.karmada.io")
	want(true, serviceKind, "demo-karmada-search")
	f.must(inside.Create(t.Context(), &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: naming.SystemNamespace, Name: "users"},
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 443}}},
	}))

	f.change(`{components: {karmadaSearch: null, karmadaScheduler: {replicas: 2}}}`)
	f.reconcile()
	want(false, apiServiceKind, "v1alpha1.search.karmada.io")
	want(false, serviceKind, "demo-karmada-search")
	want(true, apiServiceKind, "v1alpha1.cluster.karmada.io")
	want(true, serviceKind, "users")
	f.wantCondition("Ready", "False", "WaitingForWorkloads", "demo-karmada-scheduler")
	f.wantSteady()
}
