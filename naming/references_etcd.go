package naming

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
)

// addEtcd lists the Secrets that spec.components.etcd names.
func (l *referenceList) addEtcd(k *v1alpha1.Karmada) {
	if external := k.ExternalEtcd(); external != nil {
		l.addExternalEtcd(external)
		return
	}
	if k.Settings(v1alpha1.ComponentEtcd) == nil {
		return
	}
	for i, backup := range k.Spec.Components.Etcd.Local.Backups {
		if backup.Uploader != nil {
			l.addEnvironment(backup.Uploader, v1alpha1.ComponentEtcd.Path().Child("backups").Index(i).Child("uploader"))
		}
	}
}

// addExternalEtcd gives no namespace: a pod mounts from its own, whatever a reference says.
func (l *referenceList) addExternalEtcd(external *v1alpha1.ExternalEtcd) {
	at := field.NewPath("spec", "components", "etcd", "external")
	if ref := external.SecretRef; ref != nil {
		given := cmp.Or(external.SecretKeys, &v1alpha1.EtcdSecretKeys{})
		keys := []string{cmp.Or(given.CA, credential.SuppliedCA), cmp.Or(given.Cert, corev1.TLSCertKey),
			cmp.Or(given.Key, corev1.TLSPrivateKeyKey)}
		if external.CARef != nil {
			keys = keys[1:]
		}
		l.add(Reference{Name: ref.Name, Keys: keys, Path: at.Child("secretRef", "name")})
	}
	if ref := external.CARef; ref != nil && ref.Kind != "ConfigMap" {
		l.add(Reference{Name: ref.Name, Keys: []string{cmp.Or(ref.Key, credential.SuppliedCA)}, Path: at.Child("caRef", "name")})
	}
}
