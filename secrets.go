package karmadagen

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

func renderSecrets(spec *validation.Spec, o Options) (*pki.Result, error) {
	if !o.OmitSecrets {
		return pki.Secrets(spec, pki.Options{Now: o.Now, Seed: o.Seed, Existing: o.Existing, Adopt: o.Adopt, Server: o.Server, ManagedBy: o.ManagedBy})
	}
	result := &pki.Result{}
	if o.Server != "" {
		result.Warnings = []string{"Server: has no effect without Secrets, which alone hold it"}
	}
	err := plane.CheckManagedBy(o.ManagedBy)
	if err == nil && o.Adopt {
		err = plane.Of(spec).CheckAdoption()
	}
	return result, err
}

// knownSecrets are what the cluster will hold: the render's own over the caller's.
type knownSecrets struct {
	plane     *plane.Plane
	generated []*corev1.Secret
	existing  []corev1.Secret
}

func (k knownSecrets) data(name string) map[string][]byte {
	for _, secret := range k.generated {
		if secret.Name == name {
			return secret.Data
		}
	}
	return k.supplied(k.plane.Namespace, name)
}

func (k knownSecrets) supplied(namespace, name string) map[string][]byte {
	if secret, _ := supplied.Find(k.existing, k.plane.Namespace, namespace, name); secret != nil {
		return secret.Data
	}
	return nil
}

// rootCA is nil if it is not known. Only certificates get through, so that a
// key pasted beside them never reaches output that is meant for Git.
func (k knownSecrets) rootCA() []byte {
	root, _ := k.plane.Secrets.Slot(naming.RoleRoot)
	if bundle := pemfile.OnlyCertificates(k.data(root.Name())[credential.RootCA.CertFile()]); bundle != nil {
		return bundle
	}
	if ref := k.plane.Spec.CustomCertificate.APIServerCACert; ref != nil {
		data := k.supplied(cmp.Or(ref.Namespace, k.plane.Namespace), ref.Name)
		if a, err := pemfile.LoadAuthority("", data[corev1.TLSCertKey], "", data[corev1.TLSPrivateKeyKey]); err == nil {
			return pemfile.EncodeCertificate(a.Chain[0].Raw)
		}
	}
	return nil
}
