package guard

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
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// addRootSecret notes its record or, for a control plane that has none yet, what its certificates show.
func addRootSecret(was *record.Previous, p *plane.Plane, running *live.Snapshot) error {
	root, err := running.Secrets.Find(p.Namespace, p.SecretName(naming.RoleRoot))
	if err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	} else if root == nil {
		return nil
	}
	data, recorded := root.Data[record.Key]
	if !recorded {
		// A root Secret without leaves is cut down for GitOps, or seeds a new control plane.
		if root.Data[credential.APIServer.CertFile()] != nil || root.Data[credential.Aggregated.CertFile()] != nil {
			addCertificates(was, p, running, root)
		}
		return nil
	}
	r, err := record.Parse(data)
	if err != nil {
		return fmt.Errorf("%w: in the Secret %s/%s, %s %w", ErrDamaged, root.Namespace, root.Name, record.Key, err)
	}
	// Format 1's tool keeps the record, drops our labels, and may have set another address meanwhile.
	if _, marked := root.Labels[record.LabelPlane]; !marked {
		r.Server = cmp.Or(adminsAddress(p, running), r.Server)
	}
	was.Add(record.RootSecret, r)
	return nil
}

func addCertificates(was *record.Previous, p *plane.Plane, running *live.Snapshot, root *corev1.Secret) {
	const from = record.RootSecret
	was.Keys.Set(from, record.Keys{})
	// The operator's keys are RSA, and it repeats etcd's leaves in the root Secret.
	proxyCA, _ := pemfile.Certificates(root.Data[credential.FrontProxyCA.CertFile()])
	was.Adopted = root.Labels[naming.LabelManagedBy] == record.OperatorManager || root.Data[credential.EtcdServer.CertFile()] != nil ||
		proxyCA != nil && proxyCA[0].PublicKeyAlgorithm == x509.RSA

	etcdCA := credential.EtcdCA.CertFile()
	switch own := running.Secrets.DataOf(p.Namespace, p.SecretName(naming.RoleLocalEtcd)); {
	case root.Data[etcdCA] == nil && own[etcdCA] == nil:
		was.ExternalEtcd.Set(from, true)
	// Some of the operator's releases make this CA for an external etcd too, and it stays after a move to one.
	case root.Data[etcdCA] != nil && !was.Adopted && !hasLeftLocalEtcd(p, running):
		was.ExternalEtcd.Set(from, false)
	}

	if certs, err := pemfile.Certificates(root.Data[credential.APIServer.CertFile()]); err == nil {
		for _, name := range certs[0].DNSNames {
			known, _ := was.DNSDomain.From(from)
			if domain, ok := strings.CutPrefix(name, serverHost(p)+"."); ok && known != naming.Domain(p.Karmada) {
				was.DNSDomain.Set(from, domain)
			}
		}
	}
	record.SetText(&was.Server, from, adminsAddress(p, running))
	certs, err := pemfile.Certificates(kubeconfigOf(p, running, naming.KubeconfigRole(v1alpha1.ComponentScheduler)).Cert)
	was.LeastPrivilege.Set(from, err == nil && !slices.Contains(certs[0].Subject.Organization, credential.Masters))
}

// hasLeftLocalEtcd reports whether the live API server stores elsewhere.
func hasLeftLocalEtcd(p *plane.Plane, running *live.Snapshot) bool {
	container := mainContainer(p, running, v1alpha1.ComponentAPIServer)
	if container == nil {
		return false
	}
	store, stores := record.StoreOf(p.Karmada, commandOf(container), container.Env)
	return stores && !store.Local
}

// adminsAddress is the outside address in the administrator's kubeconfig, if that has one.
func adminsAddress(p *plane.Plane, running *live.Snapshot) string {
	server, host, _ := endpoint.Server(kubeconfigOf(p, running, naming.RoleAdmin).Server)
	if strings.HasPrefix(host+".", serverHost(p)+".") {
		return ""
	}
	return server
}

func serverHost(p *plane.Plane) string {
	return naming.Name(p.Karmada, v1alpha1.ComponentAPIServer) + "." + p.Namespace + ".svc"
}

func kubeconfigOf(p *plane.Plane, running *live.Snapshot, role naming.Role) kubeconfig.Config {
	return kubeconfig.Parse(running.Secrets.DataOf(p.Namespace, p.SecretName(role))[credential.KubeconfigKey])
}
