package naming

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
)

// Reference is one place where a spec names a Secret.
type Reference struct {
	// Namespace and Name locate the Secret.
	Namespace, Name string
	// Path is the field that holds the name.
	Path *field.Path
	// Keys are the keys that the spec asks for by name.
	Keys []string
	// Optional means that pods start without the Secret or its keys.
	Optional bool
	// PassedThrough marks an extra volume or a container's variable, which may
	// name a generated Secret on purpose.
	PassedThrough bool
}

// String returns namespace/name.
func (r Reference) String() string { return r.Namespace + "/" + r.Name }

func cloneReferences(references []Reference) []Reference {
	references = slices.Clone(references)
	for i := range references {
		references[i].Keys = slices.Clone(references[i].Keys)
	}
	return references
}

type referenceList struct {
	namespace string
	found     []Reference
}

func (l *referenceList) add(r Reference) {
	if r.Name != "" {
		r.Namespace = cmp.Or(r.Namespace, l.namespace)
		l.found = append(l.found, r)
	}
}

func (l *referenceList) passThrough(name string, path *field.Path, optional *bool, keys ...string) {
	l.add(Reference{Name: name, Path: path, Keys: keys, Optional: optional != nil && *optional, PassedThrough: true})
}

func references(k *v1alpha1.Karmada) []Reference {
	l := referenceList{namespace: k.Namespace}
	l.addEtcd(k)
	l.addAuthorities(k)
	if h := k.Spec.HostCluster; h != nil && h.SecretRef != nil {
		l.add(Reference{
			Namespace: h.SecretRef.Namespace, Name: h.SecretRef.Name, Optional: true,
			Path: field.NewPath("spec", "hostCluster", "secretRef", "name"),
		})
	}
	for i, pull := range k.Spec.ImagePullSecrets {
		l.add(Reference{Name: pull.Name, Optional: true, Path: field.NewPath("spec", "imagePullSecrets").Index(i).Child("name")})
	}
	for _, c := range k.Enabled() {
		if s := k.Settings(c); s != nil && len(s.ExtraVolumes)+len(s.Env)+len(s.EnvFrom)+len(s.InitContainers) > 0 {
			l.addSettings(s, c.Path())
		}
	}
	if k.Settings(v1alpha1.ComponentAPIServer) != nil {
		l.addContainers(k.Spec.Components.KarmadaAPIServer.SidecarContainers, v1alpha1.ComponentAPIServer.Path().Child("sidecarContainers"))
	}
	for i := range k.Spec.SchedulerEstimators {
		estimator, path := &k.Spec.SchedulerEstimators[i], v1alpha1.ComponentSchedulerEstimator.Path().Index(i)
		// A pod mounts from its own namespace, whatever the reference says.
		ref := estimator.KubeconfigSecretRef
		l.add(Reference{Name: ref.Name, Keys: []string{cmp.Or(ref.Key, "kubeconfig")}, Path: path.Child("kubeconfigSecretRef", "name")})
		l.addSettings(&estimator.CommonSettings, path)
	}
	return l.found
}

func (l *referenceList) addSettings(settings *v1alpha1.CommonSettings, path *field.Path) {
	for i := range settings.ExtraVolumes {
		l.addVolume(&settings.ExtraVolumes[i].VolumeSource, path.Child("extraVolumes").Index(i))
	}
	l.addEnvironment(&corev1.Container{Env: settings.Env, EnvFrom: settings.EnvFrom}, path)
	l.addContainers(settings.InitContainers, path.Child("initContainers"))
}

func (l *referenceList) addContainers(containers []corev1.Container, path *field.Path) {
	for i := range containers {
		l.addEnvironment(&containers[i], path.Index(i))
	}
}

func (l *referenceList) addVolume(v *corev1.VolumeSource, path *field.Path) {
	if s := v.Secret; s != nil {
		l.passThrough(s.SecretName, path.Child("secret", "secretName"), s.Optional, itemKeys(s.Items)...)
	}
	if v.Projected != nil {
		for i, source := range v.Projected.Sources {
			if s := source.Secret; s != nil {
				l.passThrough(s.Name, path.Child("projected", "sources").Index(i).Child("secret", "name"), s.Optional, itemKeys(s.Items)...)
			}
		}
	}
	if v.AzureFile != nil {
		l.passThrough(v.AzureFile.SecretName, path.Child("azureFile", "secretName"), nil)
	}
	if driver, name, ref := driverSecret(v); ref != nil {
		l.passThrough(ref.Name, path.Child(driver, name, "name"), nil)
	}
}

// driverSecret finds the Secret that a storage driver logs in with.
func driverSecret(v *corev1.VolumeSource) (driver, name string, ref *corev1.LocalObjectReference) {
	switch {
	case v.CSI != nil:
		return "csi", "nodePublishSecretRef", v.CSI.NodePublishSecretRef
	case v.CephFS != nil:
		return "cephfs", "secretRef", v.CephFS.SecretRef
	case v.Cinder != nil:
		return "cinder", "secretRef", v.Cinder.SecretRef
	case v.FlexVolume != nil:
		return "flexVolume", "secretRef", v.FlexVolume.SecretRef
	case v.ISCSI != nil:
		return "iscsi", "secretRef", v.ISCSI.SecretRef
	case v.RBD != nil:
		return "rbd", "secretRef", v.RBD.SecretRef
	case v.ScaleIO != nil:
		return "scaleIO", "secretRef", v.ScaleIO.SecretRef
	case v.StorageOS != nil:
		return "storageos", "secretRef", v.StorageOS.SecretRef
	}
	return "", "", nil
}

func (l *referenceList) addEnvironment(c *corev1.Container, path *field.Path) {
	for i, env := range c.Env {
		if env.ValueFrom != nil && env.ValueFrom.SecretKeyRef != nil {
			s := env.ValueFrom.SecretKeyRef
			l.passThrough(s.Name, path.Child("env").Index(i).Child("valueFrom", "secretKeyRef", "name"), s.Optional, s.Key)
		}
	}
	for i, from := range c.EnvFrom {
		if s := from.SecretRef; s != nil {
			l.passThrough(s.Name, path.Child("envFrom").Index(i).Child("secretRef", "name"), s.Optional)
		}
	}
}

func itemKeys(items []corev1.KeyToPath) (keys []string) {
	for _, item := range items {
		keys = append(keys, item.Key)
	}
	return keys
}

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
	if restore := k.Spec.Components.Etcd.Local.Restore; restore != nil && restore.Downloader != nil {
		l.addEnvironment(restore.Downloader, v1alpha1.ComponentEtcd.Path().Child("restore", "downloader"))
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
