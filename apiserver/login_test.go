package apiserver_test

import (
	"crypto/tls"
	"errors"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

func TestAdminDialsTheServiceWhateverTheKubeconfigSays(t *testing.T) {
	spec, _, _ := validation.Accept(fixture.Spec(`components: {karmadaAPIServer: {externalURL: "https://outside.example.com"}}`))
	secrets := fixture.Secrets(fixture.Must(pki.Secrets(spec, pki.Options{Now: time.Unix(1e9, 0), Seed: pki.Seed{1}})).Secrets)
	login := fixture.Must(apiserver.Admin(spec, secrets))
	user := fixture.Must(tls.X509KeyPair(login.Cert, login.Key)).Leaf.Subject.CommonName
	if login.Server != "https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443" || user != "system:admin" ||
		!slices.Equal(login.CA, secrets[0].Data["ca.crt"]) {
		t.Errorf("%s logs in at %s", user, login.Server)
	}

	if _, err := apiserver.Admin(spec, secrets[:1]); !errors.Is(err, supplied.ErrMissing) {
		t.Errorf("without the Secret: %v", err)
	}
	damaged := fixture.Secret("demo-karmada-admin-config", map[string][]byte{naming.KubeconfigKey: []byte("{")})
	for _, s := range []*validation.Spec{spec, nil} {
		if _, err := apiserver.Admin(s, []corev1.Secret{damaged}); err == nil {
			t.Error("a damaged kubeconfig, or no spec, is taken")
		}
	}
}
