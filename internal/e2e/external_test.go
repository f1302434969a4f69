//go:build linux

package e2e

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/release"
)

var (
	etcdCA     = fixture.CA("etcd CA", nil)
	etcdClient = etcdCA.Issue("etcd client", nil)
)

// startEtcd runs someone else's etcd behind the Service etcd, and returns a client of it.
func (ns *namespace) startEtcd(scheme string) *client {
	t, host := ns.t, "etcd."+ns.name+".svc"
	t.Helper()
	url, etcdServer := scheme+"://"+host+":2379", etcdCA.Issue("etcd", nil, fixture.Names(host, "127.0.0.1"))
	var tlsFlags string
	if scheme == "https" {
		tlsFlags = ", --client-cert-auth, --trusted-ca-file=/pki/ca.crt, --cert-file=/pki/tls.crt, --key-file=/pki/tls.key"
	}
	secret, service, deployment := fixture.TLS("etcd", etcdCA, etcdServer), &corev1.Service{}, &appsv1.Deployment{}
	const metadata = "metadata: {name: etcd}\n"
	check(t, yaml.UnmarshalStrict([]byte(metadata+`spec: {selector: {app: etcd}, ports: [{port: 2379, targetPort: 2379}]}`), service))
	check(t, yaml.UnmarshalStrict([]byte(metadata+`
spec:
  selector: {matchLabels: {app: etcd}}
  template:
    metadata: {labels: {app: etcd}}
    spec:
      volumes: [{name: data, emptyDir: {}}, {name: pki, secret: {secretName: etcd}}]
      containers:
      - name: etcd
        image: registry.k8s.io/etcd:`+release.Etcd.Default+`
        command: [etcd, --data-dir=/data/etcd, "--listen-client-urls=`+scheme+`://0.0.0.0:2379",
          "--advertise-client-urls=`+url+`"`+tlsFlags+`]
        volumeMounts: [{name: data, mountPath: /data}, {name: pki, mountPath: /pki}]
        readinessProbe: {tcpSocket: {port: 2379}, periodSeconds: 1}`), deployment))
	ns.apply(&secret, service, deployment)
	ns.waitReady("deployments", "etcd")
	store := connect(t, kubeconfig.Config{Server: url, CA: etcdCA.CertPEM(), Cert: etcdClient.CertPEM(), Key: etcdClient.KeyPEM()})
	eventually(t, "etcd's Service", func() error { return store.do("GET", "/version", nil, nil) })
	return store
}

func TestExternalEtcd(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		scheme      string
		credentials func(*v1alpha1.ExternalEtcd)
	}{
		// The name under which the operator would generate its own.
		"referenced Secret": {"https", func(e *v1alpha1.ExternalEtcd) {
			e.SecretRef = &v1alpha1.LocalSecretReference{Name: "demo-karmada-etcd-cert"}
		}},
		"inline credentials": {"https", func(e *v1alpha1.ExternalEtcd) {
			e.CAData, e.CertData, e.KeyData = etcdCA.CertPEM(), etcdClient.CertPEM(), etcdClient.KeyPEM()
		}},
		"plain http": {"http", func(*v1alpha1.ExternalEtcd) {}},
	} {
		t.Run(name, func(t *testing.T) {
			takeTurn(t)
			ns := newNamespace(t)
			store := ns.startEtcd(tc.scheme)
			// The user's Secret is there first, and the render never sees it.
			ns.apply(new(fixture.TLS("demo-karmada-etcd-cert", etcdCA, etcdClient)))

			k := ns.spec(`components: {etcd: {external: {prefix: "/costs/$(POD_IP)/$$5",
				endpoints: [" ` + strings.ToUpper(store.config.Server) + `/"]}}}`)
			tc.credentials(k.ExternalEtcd())
			p := boot(ns, k, render(t, k, karmadagen.Options{}).Host, core...)
			p.admin.store("outside")
			p.admin.find("outside")
			const key = "/costs/$(POD_IP)/$$5/secrets/default/outside"
			if !bytes.Contains(store.etcdKeys(key)[key], []byte(plaintextOf("outside"))) {
				t.Errorf("etcd has nothing under %s", key)
			}
		})
	}
}

func TestTwoPlanesShareAnEtcd(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	store := ns.startEtcd("https")
	var planes []*controlPlane
	for _, k := range example("shared-etcd") {
		tenant, credentials := newNamespace(t), fixture.TLS("etcd-client", etcdCA, etcdClient)
		tenant.own(k).ExternalEtcd().Endpoints = []string{store.config.Server}
		p := boot(tenant, k, append(render(t, k, karmadagen.Options{}).Host, &credentials), core...)
		p.admin.store(k.Name)
		planes = append(planes, p)
	}
	for i, p := range planes {
		p.admin.find(p.spec.Name)
		other := planes[1-i].spec.Name
		if err := p.admin.do("GET", secretsPath+"/"+other, nil, nil); !hasStatus(err, http.StatusNotFound) {
			t.Errorf("%s looking for the Secret of %s gave %v", p.spec.Name, other, err)
		}
	}
	keys := store.etcdKeys("/")
	if keys["/tenants/blue/secrets/default/blue"] == nil || keys["/tenants/green/secrets/default/green"] == nil {
		t.Error("the Secrets are not under their prefixes")
	}
	for key := range keys {
		if !strings.HasPrefix(key, "/tenants/blue/") && !strings.HasPrefix(key, "/tenants/green/") {
			t.Errorf("%s is outside both prefixes", key)
		}
	}
}
