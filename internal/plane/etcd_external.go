package plane

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
)

// ExternalFile is one file of an external etcd's credentials.
type ExternalFile struct {
	// At is the field that holds it, or that names its object.
	At *field.Path
	// Secret or ConfigMap is the object from which pods get it, under Key.
	Secret, ConfigMap, Key string
	// Inline is the content, if the spec holds it. Secret is then a generated one.
	Inline []byte
}

// ExternalFiles are an external etcd's credentials. Each may be nil.
type ExternalFiles struct{ CA, Cert, Key *ExternalFile }

var externalPath = field.NewPath("spec", "components", "etcd", "external")

// ExternalFilesOf says where each file comes from: caRef wins over secretRef, and that over inline data.
func ExternalFilesOf(external *v1alpha1.ExternalEtcd, plan naming.SecretPlan) (files ExternalFiles) {
	if slot, generated := plan.Slot(naming.RoleInlineEtcd); generated {
		inline := func(name, key string, data []byte) *ExternalFile {
			if len(data) == 0 {
				return nil
			}
			return &ExternalFile{At: externalPath.Child(name), Secret: slot.Name(), Key: key, Inline: data}
		}
		files = ExternalFiles{
			CA:   inline("caData", credential.SuppliedCA, external.CAData),
			Cert: inline("certData", corev1.TLSCertKey, external.CertData),
			Key:  inline("keyData", corev1.TLSPrivateKeyKey, external.KeyData),
		}
	} else if ref := external.SecretRef; ref != nil && ref.Name != "" {
		at, keys := externalPath.Child("secretRef", "name"), cmp.Or(external.SecretKeys, &v1alpha1.EtcdSecretKeys{})
		files = ExternalFiles{
			CA:   &ExternalFile{At: at, Secret: ref.Name, Key: cmp.Or(keys.CA, credential.SuppliedCA)},
			Cert: &ExternalFile{At: at, Secret: ref.Name, Key: cmp.Or(keys.Cert, corev1.TLSCertKey)},
			Key:  &ExternalFile{At: at, Secret: ref.Name, Key: cmp.Or(keys.Key, corev1.TLSPrivateKeyKey)},
		}
	}
	if ref := external.CARef; ref != nil {
		files.CA = &ExternalFile{At: externalPath.Child("caRef", "name"), Secret: ref.Name, Key: cmp.Or(ref.Key, credential.SuppliedCA)}
		if ref.Kind == "ConfigMap" {
			files.CA.Secret, files.CA.ConfigMap = "", ref.Name
		}
	}
	return files
}

// All lists the CA, the certificate and the key.
func (files ExternalFiles) All() [3]*ExternalFile {
	return [3]*ExternalFile{files.CA, files.Cert, files.Key}
}

// mounts gives a CA from another object a volume of its own.
func (files ExternalFiles) mounts() (mounts []Mount, paths flags.List) {
	names := [3]string{"etcd-cafile", "etcd-certfile", "etcd-keyfile"}
	for i, file := range files.All() {
		if file == nil {
			continue
		}
		mount := Mount{Volume: credential.EtcdClientVolume, Path: credential.EtcdClientDir, Secret: file.Secret, ConfigMap: file.ConfigMap}
		if file == files.CA && files.Cert != nil && file.Secret != files.Cert.Secret {
			mount.Volume, mount.Path = "etcd-client-ca", credential.EtcdClientDir+"-ca"
		}
		if len(mounts) == 0 || mounts[len(mounts)-1].Path != mount.Path {
			mounts = append(mounts, mount)
		}
		// One file may hold both the certificate and its key.
		if last := &mounts[len(mounts)-1]; !slices.Contains(last.Keys, file.Key) {
			last.Keys = append(last.Keys, file.Key)
		}
		paths = append(paths, flags.Flag{Name: names[i], Value: mount.Path + "/" + file.Key})
	}
	return mounts, paths
}

// Describe names the file in a finding.
func (file *ExternalFile) Describe(namespace string) string {
	switch {
	case file.Inline != nil:
		return file.At.String()[len(externalPath.String())+1:]
	case file.ConfigMap != "":
		return file.Key + " in the ConfigMap " + namespace + "/" + file.ConfigMap
	}
	return file.Key + " in the Secret " + namespace + "/" + file.Secret
}

// Read finds the content, which is empty if the object lacks the key. It is an error if the object is not among those given.
func (file *ExternalFile) Read(namespace string, secrets supplied.Index, configMaps []corev1.ConfigMap) ([]byte, error) {
	if file.Inline != nil {
		return file.Inline, nil
	}
	if file.ConfigMap != "" {
		for i := range configMaps {
			if found := &configMaps[i]; found.Name == file.ConfigMap && cmp.Or(found.Namespace, namespace) == namespace {
				return append([]byte(found.Data[file.Key]), found.BinaryData[file.Key]...), nil
			}
		}
		return nil, fmt.Errorf("%s: the ConfigMap %s/%s was not supplied: add it to the existing objects", file.At, namespace,
			file.ConfigMap)
	}
	secret, err := secrets.Find(namespace, file.Secret)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.At, err)
	}
	if secret == nil {
		return nil, fmt.Errorf("%s: the Secret %s/%s was not supplied: add it to the existing Secrets", file.At, namespace, file.Secret)
	}
	return secret.Data[file.Key], nil
}
