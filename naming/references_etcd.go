package naming

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
)

// addEtcd lists the Secrets that spec.components.etcd names.
func (l *referenceList) addEtcd(k *v1alpha1.Karmada) {
	if e := k.ExternalEtcd(); e != nil && e.SecretRef != nil {
		// A pod mounts from its own namespace, whatever the reference says.
		l.add(Reference{
			Name: e.SecretRef.Name, Keys: []string{credential.SuppliedCA, corev1.TLSCertKey, corev1.TLSPrivateKeyKey},
			Path: field.NewPath("spec", "components", "etcd", "external", "secretRef", "name"),
		})
	}
}
