package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

// This file carries over what cannot be made again: the CA, the token key and etcd's data.

func (m *migration) addSecret(suffix string, data map[string][]byte) (name string) {
	name = component.Prefix(m.k.Name) + suffix
	m.secrets = append(m.secrets, &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Namespace: m.k.Namespace, Name: name},
		Data:       data,
	})
	return name
}

// carryRoots seeds the root Secret. etcd and the front proxy get new CAs, which nothing outside the control plane knows.
func (m *migration) carryRoots() error {
	signer := m.old.program(v1alpha1.ComponentKubeControllerManager)
	if signer == nil {
		return errors.New("--existing has no Deployment of kube-controller-manager, whose flags name the CA's key: export it too")
	}
	cert, certErr := m.old.file(signer, "cluster-signing-cert-file")
	key, keyErr := m.old.file(signer, "cluster-signing-key-file")
	tokenKey, tokenErr := m.old.file(m.old.program(v1alpha1.ComponentAPIServer), "service-account-signing-key-file")
	if err := cmp.Or(certErr, keyErr, tokenErr); err != nil {
		return err
	}
	ca, err := pemfile.LoadAuthority(cert.key, cert.content, key.key, key.content)
	if err != nil {
		return fmt.Errorf("in the Secret %s, %w", key.secret, err)
	}
	if _, err := pemfile.Key(tokenKey.content); err != nil {
		return fmt.Errorf("in the Secret %s, %s %w", tokenKey.secret, tokenKey.key, err)
	}
	data := map[string][]byte{
		credential.RootCA.CertFile(): pemfile.EncodeCertificates(ca.Chain[:1]), credential.RootCA.KeyFile(): ca.KeyPEM,
		credential.ServiceAccount.KeyFile(): tokenKey.content,
	}
	if !pemfile.SelfIssued(ca.Chain[0]) {
		data[credential.RootCA.Name+"-chain.crt"] = pemfile.EncodeCertificates(ca.Chain)
	}
	if trusted, _ := pemfile.Certificates(cert.content); len(trusted) > 1 {
		m.Warn(field.NewPath("spec"), "of the certificates in %s, only the CA that signs is trusted: clients of the others cannot log in",
			cert.key)
	}
	server := m.old.program(v1alpha1.ComponentAPIServer)
	m.warnUnlessSame(server, "client-ca-file", cert)
	m.warnUnlessSame(server, "service-account-key-file", tokenKey)
	m.addSecret(credential.RootSecret, data)
	return nil
}

// warnUnlessSame is for a flag by which the user has made the API server trust more than the installer did.
func (m *migration) warnUnlessSame(server *oldProgram, flag string, usual secretFile) {
	file, err := m.old.file(server, flag)
	if err == nil && !bytes.Equal(file.content, usual.content) && namesInstallersFile(server.flag(flag), nil) {
		m.warnOfLostFile(server, flag)
	}
}

// etcdFiles pairs the API server's flags with etcdctl's, and with the keys of an external etcd's Secret.
var etcdFiles = []struct{ flag, etcdctl, key string }{
	{"etcd-cafile", "cacert", credential.SuppliedCA},
	{"etcd-certfile", "cert", corev1.TLSCertKey},
	{"etcd-keyfile", "key", corev1.TLSPrivateKeyKey},
}

func (m *migration) carryEtcd() error {
	server := m.old.program(v1alpha1.ComponentAPIServer)
	endpoints := endpoint.List(server.flags.Items("etcd-servers"))
	if len(endpoints) == 0 {
		return fmt.Errorf("the flag --etcd-servers of the %s names no etcd that can be read", server)
	}
	files := map[string]secretFile{}
	for _, row := range etcdFiles {
		if server.flag(row.flag) == "" || !endpoints[0].TLS {
			continue
		}
		file, err := m.old.file(server, row.flag)
		if err != nil {
			return err
		}
		files[row.key] = file
	}
	if !slices.ContainsFunc(endpoints, m.old.ownsEtcd) {
		m.old.programs = slices.DeleteFunc(m.old.programs, func(p *oldProgram) bool { return p.component == v1alpha1.ComponentEtcd })
		m.shareEtcd(server, files)
		return nil
	}
	old := m.old.program(v1alpha1.ComponentEtcd)
	if old == nil || old.StatefulSet() == nil {
		return errors.New("--existing has no StatefulSet of etcd, though the API server stores there: export the StatefulSets too")
	}
	m.copyEtcd(old, endpoints[0], files)
	return nil
}

// ownsEtcd reports whether an endpoint leads to the installer's own etcd, which an uninstall would delete.
func (old *install) ownsEtcd(address endpoint.URL) bool {
	host, _, _ := strings.Cut(address.Host+".", "."+old.namespace+".")
	host = strings.TrimSuffix(host, ".")
	// Helm's API server dials the first, and karmadactl's the second.
	if host == "etcd-client" || host == "etcd-0.etcd" {
		return true
	}
	etcd := old.program(v1alpha1.ComponentEtcd)
	return etcd != nil && slices.ContainsFunc(old.servicesOf(etcd), func(service *corev1.Service) bool {
		return host == service.Name || strings.HasSuffix(host, "."+service.Name) || host == service.Spec.ClusterIP
	})
}

// shareEtcd goes on with an external etcd. Its credentials are copied, since an uninstall deletes theirs.
func (m *migration) shareEtcd(server *oldProgram, files map[string]secretFile) {
	external := &v1alpha1.ExternalEtcd{Endpoints: server.flags.Items("etcd-servers")}
	if prefix := record.Expand(server.flag("etcd-prefix"), server.container.Env); prefix != record.DefaultPrefix {
		external.Prefix = prefix
	}
	m.k.Spec.Components.Etcd = &v1alpha1.Etcd{External: external}
	if len(files) == 0 {
		return
	}
	data := map[string][]byte{}
	for key, file := range files {
		data[key] = file.content
	}
	if name := m.addSecret("imported-etcd", data); data[corev1.TLSCertKey] == nil {
		external.CARef = &v1alpha1.EtcdCAReference{Name: name}
	} else {
		external.SecretRef = &v1alpha1.LocalSecretReference{Name: name}
	}
}

// copyEtcd begins with a restore, whose downloader takes a snapshot of the old etcd.
func (m *migration) copyEtcd(old *oldProgram, address endpoint.URL, files map[string]secretFile) {
	const volume, folder = "old-etcd", "/etc/old-etcd"
	command, sources := flags.List{{Name: "endpoints", Value: address.String()}}, []corev1.VolumeProjection{}
	for _, row := range etcdFiles {
		if file, used := files[row.key]; used {
			command = append(command, flags.Flag{Name: row.etcdctl, Value: path.Join(folder, row.key)})
			// It is optional because etcd's own pods have the volume too, and outlive the old Secret.
			sources = append(sources, corev1.VolumeProjection{Secret: &corev1.SecretProjection{
				LocalObjectReference: corev1.LocalObjectReference{Name: file.secret},
				Items:                []corev1.KeyToPath{{Key: file.key, Path: row.key}}, Optional: new(true),
			}})
		}
	}
	local := &v1alpha1.LocalEtcd{
		VolumeData: &v1alpha1.VolumeData{VolumeClaim: &corev1.PersistentVolumeClaimTemplate{Spec: m.claimFor(old)}},
		Restore: &v1alpha1.EtcdRestore{ID: "import", Downloader: &corev1.Container{
			Image:        old.container.Image,
			Command:      append(command.Command(plane.Etcdctl), "snapshot", "save", "$("+plane.BackupVariable+")"),
			VolumeMounts: []corev1.VolumeMount{{Name: volume, MountPath: folder, ReadOnly: true}},
		}},
	}
	local.ExtraVolumes = []corev1.Volume{
		{Name: volume, VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: sources}}},
	}
	m.k.Spec.Components.Etcd = &v1alpha1.Etcd{Local: local}
}

func (m *migration) claimFor(old *oldProgram) corev1.PersistentVolumeClaimSpec {
	for _, template := range old.StatefulSet().Spec.VolumeClaimTemplates {
		if template.Name == plane.DataVolume {
			return template.Spec
		}
	}
	const size = "8Gi"
	m.Warn(v1alpha1.ComponentEtcd.Path().Child("volumeData"), "is a claim of %s in the default storage class, since a restore "+
		"needs one and the old etcd has none: change that before you apply, if your cluster has no such class", size)
	return corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(size)}},
	}
}
