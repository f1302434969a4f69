package live

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
)

// FromSecrets is the record in the root Secret or, for a control plane that has none
// yet, what its certificates show. It is nil if the Secrets show neither.
func FromSecrets(p *plane.Plane, existing []corev1.Secret) (*record.Record, error) {
	root, err := generated(p, existing, credential.RootSecret)
	if root == nil {
		return nil, err
	}
	if data, stored := root.Data[record.Key]; stored {
		r, err := record.Parse(data)
		if err != nil {
			slot, _ := p.Secrets.Slot(naming.RoleRoot)
			return nil, fmt.Errorf("in the Secret %s, %s %w", slot, record.Key, err)
		}
		// Format 1's tool keeps the record, drops our labels, and may have set another address meanwhile.
		if _, marked := root.Labels[record.LabelPlane]; !marked {
			r.Server = cmp.Or(fromCertificates(p, root, existing).Server, r.Server)
		}
		return r, nil
	}
	// A root Secret without leaves is cut down for GitOps, or seeds a new control plane.
	if root.Data[credential.APIServer.CertFile()] == nil && root.Data[credential.Aggregated.CertFile()] == nil {
		return nil, nil
	}
	return fromCertificates(p, root, existing), nil
}

func generated(p *plane.Plane, existing []corev1.Secret, role string) (*supplied.Secret, error) {
	slot, planned := p.Secrets.Slot(naming.Role(role))
	if !planned {
		return nil, nil
	}
	return supplied.Find(existing, p.Namespace, p.Namespace, slot.Name())
}

func fromCertificates(p *plane.Plane, root *supplied.Secret, existing []corev1.Secret) *record.Record {
	r := &record.Record{Name: p.Name, Namespace: p.Namespace, Keys: &record.Keys{}, LeastPrivilege: new(false)}
	// The operator's keys are RSA, and it repeats etcd's leaves in the root Secret.
	proxyCA, _ := pemfile.Certificates(root.Data[credential.FrontProxyCA.CertFile()])
	r.Adopted = root.Labels[naming.LabelManagedBy] == Operator || root.Data[credential.EtcdServer.CertFile()] != nil ||
		proxyCA != nil && proxyCA[0].PublicKeyAlgorithm == x509.RSA
	if root.Data[credential.EtcdCA.CertFile()] != nil {
		// Some of the operator's releases make this CA for an external etcd too.
		if !r.Adopted {
			r.LocalEtcd = &record.Etcd{}
		}
	} else if own, _ := generated(p, existing, credential.EtcdSecret); own == nil || own.Data[credential.EtcdCA.CertFile()] == nil {
		r.ExternalEtcd = true
	}

	service := naming.Name(p.Karmada, v1alpha1.ComponentAPIServer) + "." + p.Namespace + ".svc"
	if certs, err := pemfile.Certificates(root.Data[credential.APIServer.CertFile()]); err == nil {
		for _, name := range certs[0].DNSNames {
			if domain, ok := strings.CutPrefix(name, service+"."); ok && r.DNSDomain != naming.Domain(p.Karmada) {
				r.DNSDomain = domain
			}
		}
	}
	config := func(role string) kubeconfig.Config {
		if secret, _ := generated(p, existing, role); secret != nil {
			return kubeconfig.Parse(secret.Data[credential.KubeconfigKey])
		}
		return kubeconfig.Config{}
	}
	if server, host, err := endpoint.Server(config(credential.AdminSecret).Server); err == nil && !strings.HasPrefix(host+".", service+".") {
		r.Server = server
	}
	if certs, err := pemfile.Certificates(config(credential.KubeconfigSecret(v1alpha1.ComponentScheduler)).Cert); err == nil {
		r.LeastPrivilege = new(!slices.Contains(certs[0].Subject.Organization, credential.Masters))
	}
	return r
}
