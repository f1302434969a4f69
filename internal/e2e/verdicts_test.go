//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

func TestVerdictsOnFilesAgreeWithTheRealProgram(t *testing.T) {
	takeTurn(t)
	var cases []struct{ Name, Flag, File, Says string }
	check(t, yaml.UnmarshalStrict(fixture.Must(os.ReadFile("../mounted/testdata/files.yaml")), &cases))
	ns := newNamespace(t)
	b := newBench(ns, ns.spec(``), v1alpha1.ComponentAPIServer)
	files := b.others[0].(*corev1.Secret)
	for _, tc := range cases {
		files.Data[tc.Name] = []byte(tc.File)
	}
	ns.apply(files)

	began, batches := time.Now(), [][]setting{}
	for _, tc := range cases {
		if tc.Says == "" {
			batches = b.addToBatch(batches, setting{{Name: tc.Flag, Value: "/files/" + tc.Name}})
		}
	}
	for _, batch := range batches {
		b.mustStart(batch)
	}
	refused := []setting{{{Name: "audit-policy-file", Value: "/files"}}, {{Name: "audit-policy-file", Value: "/files/absent"}}}
	for _, tc := range cases {
		if tc.Says != "" {
			refused = append(refused, setting{{Name: tc.Flag, Value: "/files/" + tc.Name}})
		}
	}
	usual := time.Since(began) / time.Duration(len(batches))
	for _, s := range refused {
		if started, _ := b.start(s, 2*usual); started {
			t.Errorf("%s starts, but is refused", s)
		}
	}
}

// despite renders a spec that is refused, with its waivers.
func despite(t *testing.T, k *v1alpha1.Karmada, o karmadagen.Options) *karmadagen.Manifests {
	t.Helper()
	// A change is judged only once the spec itself has passed.
	var waivers []string
	for range 2 {
		if _, err := karmadagen.Render(k, karmadagen.Options{OmitSecrets: true, Existing: o.Existing}); err != nil {
			waivers = append(waivers, fixture.Waivers(err))
		}
		k.Annotations = map[string]string{finding.AllowAnnotation: strings.Join(waivers, ",")}
	}
	if waivers == nil {
		t.Fatal("the spec is accepted")
	}
	return render(t, k, o)
}

func TestEtcdFailsOnWhatIsRefused(t *testing.T) {
	t.Parallel()
	const rsa, ecdsa = "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"
	for name, tc := range map[string]struct{ local, logs string }{
		"ciphers":     {`extraArgs: {tls-max-version: TLS1.2, cipher-suites: ` + rsa + `}`, "no cipher suite supported"},
		"quotes":      {`extraArgs: {cipher-suites: '"` + ecdsa + `"'}`, "unexpected TLS cipher suite"},
		"client host": {`extraArgs: {client-cert-allowed-hostname: a.test}`, "client certificate authentication failed"},
		"peer name":   {`replicas: 2, extraArgs: {peer-cert-allowed-cn: etcd}`, "client certificate authentication failed"},
		"no room":     {`volumeData: {emptyDir: {medium: Memory, sizeLimit: 50Mi}}`, "no space left"},
		"accepted": {local: `replicas: 2, extraArgs: {peer-cert-allowed-cn: karmada-etcd-peer, tls-max-version: TLS1.2, ` +
			`cipher-suites: "` + rsa + `,` + ecdsa + `"}`},
	} {
		t.Run(name, func(t *testing.T) {
			takeTurn(t)
			ns := newNamespace(t)
			k := ns.etcdAlone(tc.local)
			if tc.logs == "" {
				boot(ns, k, render(t, k, karmadagen.Options{}).Host, v1alpha1.ComponentEtcd).etcdMember(0).etcdStore("/works")
				return
			}
			member := boot(ns, k, despite(t, k, karmadagen.Options{}).Host).etcdMember(0)
			member.http.Timeout = 2 * time.Second
			eventually(t, "etcd's complaint", func() error {
				if member.etcdPut("/works", nil) == nil {
					t.Fatal("etcd took a write")
				}
				return contains(ns.kubectl(nil, "logs", memberName(k, 0)).stdout, tc.logs)
			})
		})
	}
}

func TestALivePlaneBreaksAsTheFindingsSay(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.spec(`components: {etcd: {local: {` + claim + `}}}`)
	p := boot(ns, k, render(t, k, karmadagen.Options{}).Host, core...)
	token := p.admin.withToken(p.admin.newToken())
	changed := func(server, others string) *v1alpha1.Karmada {
		return ns.spec(`components: {etcd: {local: {` + claim + `}}, karmadaAPIServer: {` + server + `}, ` + others + `}`)
	}

	k = changed(`extraArgs: {service-account-issuer: "https://issuer.example.com"}`, `kubeControllerManager: {controllers: ["*"]}`)
	m := render(t, k, karmadagen.Options{Existing: p.secrets, Live: ns.live()})
	mustSay(t, fmt.Sprint(m.Warnings), "would make pods")
	p = boot(ns, k, m.Host, withControllers...)
	token.is(robot)
	check(t, p.admin.asFrontProxy(p.secret(naming.RoleRoot)).do("GET", secretsPath, nil, nil))
	p.admin.kubectl(nil, "create deployment template --image=none").must(t)
	eventually(t, "a pod inside the control plane", func() error { return contains(p.admin.kubectl(nil, "get pods").stdout, "template-") })
	ns.kubectl(nil, "delete deployment demo-karmada-kube-controller-manager").must(t)

	k = changed(`serviceSubnet: "fd00:10:96::/112",
	  extraArgs: {api-audiences: sts.example.com, enable-aggregator-routing: "true", requestheader-allowed-names: other}`, ``)
	m = despite(t, k, karmadagen.Options{Existing: p.secrets, Live: ns.live()})
	mustSay(t, fmt.Sprint(m.Warnings), "gets 401", "no Service could be made", "every APIService would fail", "turn every request away")
	p = boot(ns, k, m.Host, core...)
	if err := token.do("GET", "/api", nil, nil); !hasStatus(err, http.StatusUnauthorized) {
		t.Errorf("the old token gave %v", err)
	}
	if err := p.admin.asFrontProxy(p.secret(naming.RoleRoot)).do("GET", secretsPath, nil, nil); !hasStatus(err, http.StatusUnauthorized) {
		t.Errorf("the front proxy's certificate gave %v", err)
	}
	if p.admin.kubectl(nil, "create service clusterip new --tcp=80").err == nil {
		t.Error("a Service was made")
	}
	p.register(filepath.Dir(writeFile(t, "bindings.yaml", []byte(convertedCRD))))
	eventually(t, "the APIService's condition", func() error {
		return contains(p.admin.kubectl(nil, "get apiservice v1alpha1.cluster.karmada.io -o yaml").stdout, "unsupported service type")
	})
}
