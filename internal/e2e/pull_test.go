//go:build linux

package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

const (
	clusterInfoPath   = "/api/v1/namespaces/kube-public/configmaps/cluster-info"
	signingRequests   = "/apis/certificates.k8s.io/v1/certificatesigningrequests"
	systemSecrets     = "/api/v1/namespaces/kube-system/secrets"
	bootstrapPassword = "0123456789abcdef"
)

// bootstrapToken stores a token as karmadactl token create does.
func (c *client) bootstrapToken(id, group string, expiry time.Time) string {
	c.t.Helper()
	c.create(systemSecrets, corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "bootstrap-token-" + id},
		Type:       corev1.SecretTypeBootstrapToken,
		StringData: map[string]string{
			"token-id": id, "token-secret": bootstrapPassword, "expiration": expiry.UTC().Format(time.RFC3339),
			"usage-bootstrap-authentication": "true", "usage-bootstrap-signing": "true", "auth-extra-groups": group,
		},
	})
	return id + "." + bootstrapPassword
}

// signedClusterInfo returns the kubeconfig in cluster-info, if the token with that id has signed it.
func (c *client) signedClusterInfo(id string) (string, error) {
	var info corev1.ConfigMap
	if err := c.do("GET", clusterInfoPath, nil, &info); err != nil {
		return "", err
	}
	header, signature, _ := strings.Cut(info.Data["jws-kubeconfig-"+id], "..")
	mac := hmac.New(sha256.New, []byte(bootstrapPassword))
	mac.Write([]byte(header + "." + base64.RawURLEncoding.EncodeToString([]byte(info.Data["kubeconfig"]))))
	if signature != base64.RawURLEncoding.EncodeToString(mac.Sum(nil)) {
		return "", errors.New("cluster-info has no valid signature")
	}
	return info.Data["kubeconfig"], nil
}

// rights lists what the client may do in the namespaces that matter to registering.
func (c *client) rights() (rights []string) {
	c.t.Helper()
	for _, namespace := range []string{"default", "kube-public", "kube-system", "karmada-cluster", naming.SystemNamespace} {
		var review authorizationv1.SelfSubjectRulesReview
		eventually(c.t, "reviewing rights", func() error {
			return c.do("POST", "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews", `{"spec":{"namespace":"`+namespace+`"}}`, &review)
		})
		for _, rule := range review.Status.ResourceRules {
			rights = append(rights, fmt.Sprint(rule.Verbs, rule.Resources, rule.ResourceNames))
		}
	}
	slices.Sort(rights)
	return slices.Compact(rights)
}

func agentRequest(cluster string) certificatesv1.CertificateSigningRequest {
	subject := pkix.Name{CommonName: "system:karmada:agent:" + cluster, Organization: []string{"system:karmada:agents"}}
	key := fixture.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	request := fixture.Must(x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{Subject: subject}, key))
	return certificatesv1.CertificateSigningRequest{
		ObjectMeta: metav1.ObjectMeta{Name: cluster},
		Spec: certificatesv1.CertificateSigningRequestSpec{
			Request:    pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: request}),
			SignerName: certificatesv1.KubeAPIServerClientSignerName,
			Usages:     []certificatesv1.KeyUsage{certificatesv1.UsageDigitalSignature, certificatesv1.UsageClientAuth},
		},
	}
}

func TestABootstrapTokenCanOnlyRegister(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.spec(`components: {karmadaAPIServer: {}}`)
	p, m := startExposed(ns, k, withControllers...)
	outside := k.Spec.Components.KarmadaAPIServer.ExternalURL
	registrations := fixture.Must(karmadagen.Marshal(m.Karmada))
	p.admin.kubectl(registrations, "apply -f -").must(t)

	tomorrow := time.Now().Add(24 * time.Hour)
	token := p.admin.withToken(p.admin.bootstrapToken("member", "system:bootstrappers:karmada:default-cluster-token", tomorrow))
	stranger := p.admin.withToken(p.admin.bootstrapToken("others", "system:bootstrappers:others", tomorrow))
	p.admin.bootstrapToken("lapsed", "system:bootstrappers:others", time.Now().Add(-time.Hour))

	// karmadactl reads it without credentials, since it does not trust the server yet.
	for _, reader := range []*client{p.admin.withToken(""), token} {
		var config string
		eventually(t, "the signature", func() (err error) { config, err = reader.signedClusterInfo("member"); return err })
		if !strings.Contains(config, outside) || !strings.Contains(config, base64.StdEncoding.EncodeToString(p.admin.config.CA)) {
			t.Errorf("cluster-info lacks the address or the CA:\n%s", config)
		}
	}
	check(t, token.do("POST", signingRequests, agentRequest("member"), nil))
	check(t, token.do("GET", signingRequests+"/member", nil, nil))

	anyones := stranger.rights()
	got := slices.DeleteFunc(token.rights(), func(right string) bool { return slices.Contains(anyones, right) })
	want := []string{
		"[create get] [certificatesigningrequests] []",
		"[create] [certificatesigningrequests/clusteragent] []",
		"[get] [configmaps] [cluster-info]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the token may %q, want %q", got, want)
	}
	if err := token.do("PUT", signingRequests+"/member/approval", agentRequest("member"), nil); !hasStatus(err, http.StatusForbidden) {
		t.Errorf("approving its own request gave %v", err)
	}
	p.roleMakerIsNoAdministrator()

	eventually(t, "the cleaning of an expired token", func() error {
		if err := p.admin.do("GET", systemSecrets+"/bootstrap-token-lapsed", nil, nil); !hasStatus(err, http.StatusNotFound) {
			return errors.Join(errors.New("it is not gone"), err)
		}
		return nil
	})

	// With the signer stopped, nothing could put a lost signature back.
	p.ns.stopPods(p.pods(v1alpha1.ComponentKubeControllerManager)[0])
	for _, command := range []string{"apply -f -", "apply --server-side -f -"} {
		p.admin.kubectl(registrations, command).must(t)
		if _, err := token.signedClusterInfo("member"); err != nil {
			t.Errorf("after kubectl %s: %v", command, err)
		}
	}
}

// roleMakerIsNoAdministrator tries the identity with which karmadactl makes an agent's roles: any token can get it.
func (p *controlPlane) roleMakerIsNoAdministrator() {
	p.t.Helper()
	as := []string{"--as", "system:karmada:agent:rbac-generator", "--as-group", "system:karmada:agents"}
	p.admin.kubectl(nil, "create role agent -n karmada-cluster --verb create --resource secrets", as...).must(p.t)
	for _, command := range []string{
		"create clusterrolebinding mine --clusterrole cluster-admin --user me",
		"create clusterrole secrets --verb get --resource secrets",
		"get secret bootstrap-token-member -n kube-system",
		"delete clusterrolebinding cluster-admin",
	} {
		if result := p.admin.kubectl(nil, command, as...); !strings.Contains(result.stderr, "forbidden") {
			p.t.Errorf("kubectl %s gave %v: %s", command, result.err, result.stderr)
		}
	}
}
