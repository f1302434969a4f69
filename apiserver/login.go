package apiserver

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// Login is how a pod of the host cluster reaches a control plane's API server.
type Login struct {
	// Server is the URL of its Service.
	Server string
	// CA, Cert and Key are PEM.
	CA, Cert, Key []byte
}

// Admin finds the administrator's login among the Secrets. A controller should use it
// and not load that kubeconfig itself: a tenant can edit the file, and so could name
// an address to dial or a command to run. Admin takes only the certificates from it.
func Admin(s *validation.Spec, have []corev1.Secret) (Login, error) {
	p := accepted.Plane(s)
	if p == nil {
		return Login{}, accepted.ErrNotAccepted
	}
	slot, _ := p.Secrets.Slot(naming.RoleAdmin)
	secret, err := supplied.NewIndex(have, p.Namespace).Find(p.Namespace, slot.Name())
	if err != nil {
		return Login{}, err
	}
	if secret == nil {
		return Login{}, supplied.Missing(fmt.Errorf("the Secret %s is not among those given", slot))
	}
	config := kubeconfig.Parse(secret.Data[naming.KubeconfigKey])
	if len(config.CA) == 0 || len(config.Cert) == 0 || len(config.Key) == 0 {
		return Login{}, fmt.Errorf("the kubeconfig in the Secret %s is damaged: a render issues it again", slot)
	}
	return Login{Server: p.ServiceURL(), CA: config.CA, Cert: config.Cert, Key: config.Key}, nil
}
