package naming

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
)

// addAuthorities lists the Secrets that hold the user's own CAs.
func (l *referenceList) addAuthorities(k *v1alpha1.Karmada) {
	for _, ca := range credential.Roots {
		if ref := ca.SuppliedBy(k); ref != nil {
			l.add(Reference{
				Namespace: ref.Namespace, Name: ref.Name, Keys: []string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey},
				Path: ca.SuppliedAt.Child("name"),
			})
		}
	}
}
