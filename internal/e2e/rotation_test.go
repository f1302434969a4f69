//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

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

func rotateEverything(p *controlPlane) rotation {
	t := p.t
	r := rotation{
		controlPlane: p, oldAdmin: p.admin.config, oldToken: p.admin.newToken(),
		oldRoot: p.secret(naming.RoleRoot), oldEtcdCredential: p.secret(naming.RoleLocalEtcd),
	}
	token := r.oldToken
	requests := p.startTraffic(token)
	for _, phase := range []v1alpha1.RotationPhase{v1alpha1.RotationTrust, v1alpha1.RotationSign, v1alpha1.RotationRetire} {
		p.spec.Spec.KeyRotation = &v1alpha1.KeyRotation{ID: "leak", Phase: phase}
		members, objects := p.uids(v1alpha1.ComponentEtcd), p.rerender()
		requests.during("the phase "+string(phase), func() {
			if phase == v1alpha1.RotationTrust {
				p.apply(objects, p.spec.Enabled()...)
				p.signMustWait()
			}
			p.update(objects)
		})
		if slices.ContainsFunc(p.uids(v1alpha1.ComponentEtcd), func(uid string) bool { return slices.Contains(members, uid) }) {
			t.Errorf("a member of etcd did not restart for %s", phase)
		}
		// The holders outside are served between the phases.
		if phase == v1alpha1.RotationSign {
			token = p.admin.newToken()
		}
		requests.logIn(token)
	}
	requests.end()
	return r
}

func (p *controlPlane) signMustWait() {
	early := p.spec.DeepCopy()
	early.Spec.KeyRotation.Phase = v1alpha1.RotationSign
	_, err := karmadagen.Render(early, karmadagen.Options{OmitSecrets: true, Existing: p.secrets, Live: p.ns.live()})
	if err == nil || !strings.Contains(err.Error(), "has not rolled out") {
		p.t.Errorf("Sign while Trust rolls out gives %v", err)
	}
}

func (r rotation) refuses(what string, err error) {
	r.t.Helper()
	if !isRefusal(err) {
		r.t.Errorf("%s gives %v", what, err)
	}
}

func (r rotation) oldCredentialsAreRefused() {
	r.refuses("the old kubeconfig", connect(r.t, r.oldAdmin).do("GET", secretsPath, nil, nil))
	r.refuses("the old administrator's certificate", r.admin.withCertificate(r.oldAdmin.Cert, r.oldAdmin.Key).do("GET", secretsPath, nil, nil))
	r.refuses("an old token", r.admin.withToken(r.oldToken).do("POST", selfReviewPath, "{}", nil))

	store := r.etcd()
	eventually(r.t, "etcd, with the new certificate", func() error { return store.do("GET", "/version", nil, nil) })
	// Over TLS 1.3 a refusal may come as an alert, or as a closed connection.
	oldClient := store.withCertificate(r.oldEtcdCredential["etcd-client.crt"], r.oldEtcdCredential["etcd-client.key"])
	if oldClient.do("GET", "/version", nil, nil) == nil {
		r.t.Error("etcd takes the old client certificate")
	}
}

func TestNoRequestFailsInARotation(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.highlyAvailable()
	// The drains of another test go by the name.
	k.Name, localEtcd(k).Affinity = "demo", nil
	p := bootAll(ns, k, karmadagen.Options{})
	r := rotateEverything(p)
	r.oldCredentialsAreRefused()
	if hasKarmada() {
		r.karmadaWorksAndRefusesOldCredentials()
	}
	p.controllersWork()

	// An identity on demand has the rights that RBAC gives it, for as long as it gives them.
	spec, _, _ := validation.Accept(k)
	who := pki.Identity{User: "deployer", Groups: []string{"pipelines"}, TTL: time.Hour}
	deployer := newClient(t, fixture.Must(pki.Kubeconfig(spec, who, pki.Options{Now: time.Now(), Seed: pki.Seed{1}, Existing: p.secrets})))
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

func (r rotation) karmadaWorksAndRefusesOldCredentials() {
	t, p, k := r.t, r.controlPlane, r.spec
	p.aggregatedAPIsAnswer()
	p.schedules()

	root := p.secret(naming.RoleRoot)
	for _, c := range component.Keys[v1alpha1.Component](component.Aggregated) {
		config := p.admin.config
		config.Server = "https://" + naming.Host(k, naming.Name(k, c))
		direct := connect(t, config)
		eventually(t, config.Server, func() error { return direct.do("GET", "/apis", nil, nil) })
		oldAdmin := direct.withCertificate(r.oldAdmin.Cert, r.oldAdmin.Key)
		r.refuses(config.Server+", to the old administrator", oldAdmin.do("GET", "/apis", nil, nil))
		check(t, direct.asFrontProxy(root).do("GET", "/apis", nil, nil))
		r.refuses(config.Server+", to the old front proxy", direct.asFrontProxy(r.oldRoot).do("GET", "/apis", nil, nil))
	}
}
