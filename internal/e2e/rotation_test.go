//go:build linux

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/e2e/podrun"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

const rotatedPlane = `components: {etcd: {local: {replicas: 3, ` + claim + `}}, karmadaAPIServer: {replicas: 2}`

// follower reads and writes through a rotation, with the credentials that it was last given.
type follower struct {
	admin, bearer atomic.Pointer[client]
	stop          func()
	// written are the writes that were acknowledged, and denied the requests that failed for their credentials.
	written, denied []string
	interrupted     int
}

func follow(t *testing.T, admin, bearer *client) *follower {
	f := &follower{}
	f.admin.Store(admin)
	f.bearer.Store(bearer)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	f.stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(f.stop)
	running.Go(func() {
		for i := 0; ctx.Err() == nil; i++ {
			name, admin := fmt.Sprint("write-", i), f.admin.Load()
			// A new connection each time, so that every round shakes hands.
			admin.http.CloseIdleConnections()
			if f.note(admin.do("POST", secretsPath, `{"metadata":{"name":"`+name+`"}}`, nil)) {
				f.written = append(f.written, name)
				f.note(admin.do("GET", secretsPath+"/"+name, nil, nil))
			}
			f.note(f.bearer.Load().do("POST", selfReviewPath, "{}", nil))
			time.Sleep(200 * time.Millisecond)
		}
	})
	return f
}

const selfReviewPath = "/apis/authentication.k8s.io/v1/selfsubjectreviews"

// note tells a refusal from a connection that a restarting pod dropped.
func (f *follower) note(err error) (ok bool) {
	if isRefusal(err) || hasStatus(err, http.StatusNotFound) {
		f.denied = append(f.denied, err.Error())
	} else if err != nil {
		f.interrupted++
	}
	return err == nil
}

func isRefusal(err error) bool {
	return hasStatus(err, http.StatusUnauthorized) || hasStatus(err, http.StatusForbidden) ||
		err != nil && (strings.Contains(err.Error(), "x509:") || strings.Contains(err.Error(), "tls:"))
}

// rotation drives a plane through the three phases, and keeps what it had before.
type rotation struct {
	*controlPlane
	oldAdmin                   kubeconfig.Config
	oldToken                   string
	oldRoot, oldEtcdCredential map[string][]byte
}

// rotateEverything calls applied after each phase has been applied to the host.
func rotateEverything(p *controlPlane, components []v1alpha1.Component, applied func()) rotation {
	t := p.t
	r := rotation{
		controlPlane: p, oldAdmin: p.admin.config, oldToken: p.admin.newToken(),
		oldRoot: p.secret(naming.RoleRoot), oldEtcdCredential: p.secret(naming.RoleLocalEtcd),
	}
	token := r.oldToken
	f := follow(t, p.admin, p.admin.withToken(token))
	for _, phase := range []v1alpha1.RotationPhase{v1alpha1.RotationTrust, v1alpha1.RotationSign, v1alpha1.RotationRetire} {
		p.spec.Spec.KeyRotation = &v1alpha1.KeyRotation{ID: "leak", Phase: phase}
		members := p.uids(v1alpha1.ComponentEtcd)
		p.apply(render(t, p.spec, karmadagen.Options{Existing: p.secrets, Live: p.live()}).Host, components...)
		if phase == v1alpha1.RotationTrust {
			early := p.spec.DeepCopy()
			early.Spec.KeyRotation.Phase = v1alpha1.RotationSign
			_, err := karmadagen.Render(early, karmadagen.Options{OmitSecrets: true, Existing: p.secrets, Live: p.live()})
			if err == nil || !strings.Contains(err.Error(), "has not rolled out") {
				t.Errorf("Sign while Trust rolls out gives %v", err)
			}
		}
		applied()
		p.wait(components...)
		if slices.ContainsFunc(p.uids(v1alpha1.ComponentEtcd), func(uid string) bool { return slices.Contains(members, uid) }) {
			t.Errorf("a member of etcd did not restart for %s", phase)
		}
		// The holders outside are served between the phases.
		if phase == v1alpha1.RotationSign {
			token = p.admin.newToken()
		}
		f.admin.Store(p.admin)
		f.bearer.Store(p.admin.withToken(token))
		time.Sleep(time.Second)
	}
	f.stop()

	var stored corev1.SecretList
	eventually(t, "listing the writes", func() error { return p.admin.do("GET", secretsPath, nil, &stored) })
	lost := slices.DeleteFunc(slices.Clone(f.written), func(name string) bool {
		return slices.ContainsFunc(stored.Items, func(s corev1.Secret) bool { return s.Name == name })
	})
	t.Logf("%d writes were acknowledged, and %d requests met a restarting pod", len(f.written), f.interrupted)
	if len(f.written) < 10 || len(lost)+len(f.denied) > 0 {
		t.Errorf("lost: %v; denied: %v", lost, f.denied)
	}
	return r
}

// old connects with a certificate from before the rotation, and trusts the server as current does.
func (r rotation) old(current *client, cert, key []byte) *client {
	config := current.config
	config.Cert, config.Key = cert, key
	return connect(r.t, r.cluster, config)
}

func (r rotation) refuses(what string, err error) {
	r.t.Helper()
	if !isRefusal(err) {
		r.t.Errorf("%s gives %v", what, err)
	}
}

func (r rotation) oldCredentialsAreRefused() {
	r.refuses("the old kubeconfig", connect(r.t, r.cluster, r.oldAdmin).do("GET", secretsPath, nil, nil))
	r.refuses("the old administrator's certificate", r.old(r.admin, r.oldAdmin.Cert, r.oldAdmin.Key).do("GET", secretsPath, nil, nil))
	r.refuses("an old token", r.admin.withToken(r.oldToken).do("POST", selfReviewPath, "{}", nil))

	store := r.etcd()
	eventually(r.t, "etcd, with the new certificate", func() error { return store.do("GET", "/version", nil, nil) })
	// Over TLS 1.3 a refusal may come as an alert, or as a closed connection.
	if r.old(store, r.oldEtcdCredential["etcd-client.crt"], r.oldEtcdCredential["etcd-client.key"]).do("GET", "/version", nil, nil) == nil {
		r.t.Error("etcd takes the old client certificate")
	}
}

func TestRotationUnderARunningPlane(t *testing.T) {
	k := fixture.Spec(rotatedPlane + `}`)
	p := boot(t, newCluster(t, podrun.Config{}), k, render(t, k, karmadagen.Options{}).Host, withControllers...)
	rotateEverything(p, withControllers, func() {}).oldCredentialsAreRefused()
	p.controllersWork()

	// An identity on demand has the rights that RBAC gives it, for as long as it gives them.
	spec, _, _ := validation.Accept(k)
	who := pki.Identity{User: "deployer", Groups: []string{"pipelines"}, TTL: time.Hour}
	deployer := newClient(t, p.cluster,
		fixture.Must(pki.Kubeconfig(spec, who, pki.Options{Now: time.Now(), Seed: pki.Seed{1}, Existing: p.secrets})))
	deployer.is("deployer")
	p.admin.kubectl(nil, "create clusterrolebinding pipelines --clusterrole=cluster-admin --group=pipelines").must(t)
	deployer.store("deployed")
	p.admin.kubectl(nil, "delete clusterrolebinding pipelines").must(t)
	eventually(t, "losing the rights", func() error {
		if err := deployer.do("GET", secretsPath, nil, nil); !hasStatus(err, http.StatusForbidden) {
			return fmt.Errorf("got %w", err)
		}
		return nil
	})
}

func TestRotationUnderAllOfKarmada(t *testing.T) {
	folder := karmadaFolder(t)
	k := fixture.Spec(karmadaVersion(t) + rotatedPlane + `, karmadaSearch: {}, karmadaDescheduler: {}, karmadaMetricsAdapter: {replicas: 1}}`)
	objects := render(t, k, karmadagen.Options{}).Host
	p := boot(t, newCluster(t, podrun.Config{Binaries: karmadaBinaries(t, folder, k)}), k, objects, core...)
	register := func() {
		spec := writeFile(t, "spec.json", fixture.Must(json.Marshal(k)))
		p.register(spec, "--crds", karmadaCRDs())
	}
	register()
	p.apply(objects, k.Enabled()...)
	p.wait(k.Enabled()...)

	r := rotateEverything(p, k.Enabled(), register)
	r.oldCredentialsAreRefused()
	p.aggregatedAPIsAnswer()
	p.schedules()

	root := p.secret(naming.RoleRoot)
	for _, c := range component.Keys[v1alpha1.Component](component.Aggregated) {
		config := p.admin.config
		config.Server = "https://" + naming.Host(k, naming.Name(k, c))
		direct := connect(t, p.cluster, config)
		eventually(t, config.Server, func() error { return direct.do("GET", "/apis", nil, nil) })
		r.refuses(config.Server+", to the old administrator", r.old(direct, r.oldAdmin.Cert, r.oldAdmin.Key).do("GET", "/apis", nil, nil))
		asProxy := func(secret map[string][]byte) error {
			proxy := r.old(direct, secret["front-proxy-client.crt"], secret["front-proxy-client.key"])
			proxy.http.Transport = speaksForAMaster{proxy.http.Transport}
			return proxy.do("GET", "/apis", nil, nil)
		}
		check(t, asProxy(root))
		r.refuses(config.Server+", to the old front proxy", asProxy(r.oldRoot))
	}
}

// speaksForAMaster sends the headers with which the API server vouches for an administrator.
type speaksForAMaster struct{ http.RoundTripper }

func (s speaksForAMaster) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("X-Remote-User", "someone")
	request.Header.Set("X-Remote-Group", "system:masters")
	return s.RoundTripper.RoundTrip(request)
}
