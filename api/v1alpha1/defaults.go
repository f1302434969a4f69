package v1alpha1

import (
	"cmp"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/component"
)

var defaultTags = map[component.Project]string{
	component.Karmada:    "v1.18.2",
	component.Kubernetes: "v1.35.2",
	component.Etcd:       "3.6.6-0",
}

// Defaulted returns a copy of k with every default filled in and the private
// registry applied. The copy of nil is nil.
func Defaulted(k *Karmada) *Karmada {
	if k == nil {
		return nil
	}
	k = k.DeepCopy()
	k.APIVersion, k.Kind = cmp.Or(k.APIVersion, APIVersion), cmp.Or(k.Kind, Kind)

	spec := &k.Spec
	fill(&ensure(&ensure(&spec.HostCluster).Networking).DNSDomain, "cluster.local")
	fill(&ensure(&spec.CustomCertificate).LeafCertValidityDays, 365)
	if spec.CRDTarball != nil {
		fill(&spec.CRDTarball.CRDDownloadPolicy, DownloadIfNotPresent)
	}

	all := ensure(&spec.Components)
	if etcd := ensure(&all.Etcd); etcd.External == nil {
		if data := ensure(&ensure(&etcd.Local).VolumeData); *data == (VolumeData{}) {
			ensure(&data.EmptyDir)
		}
	}
	server := ensure(&all.KarmadaAPIServer)
	fill(&server.ServiceSubnet, "10.96.0.0/12")
	server.ServiceType = cmp.Or(server.ServiceType, corev1.ServiceTypeClusterIP)

	for _, row := range component.All {
		s := all.settings(Component(row.Key), !row.Optional)
		if s == nil {
			continue
		}
		s.ImageRepository = cmp.Or(s.ImageRepository, row.Image)
		// The operator stores its defaults in the spec, so a spelled-out default moves too.
		if mirror := spec.PrivateRegistry; mirror != nil && s.ImageRepository == row.Image {
			s.ImageRepository = strings.TrimRight(mirror.Registry, "/") + "/" + path.Base(row.Image)
		}
		s.ImageTag = cmp.Or(s.ImageTag, defaultTags[row.Project])
		s.ImagePullPolicy = cmp.Or(s.ImagePullPolicy, corev1.PullIfNotPresent)
		s.PriorityClassName = cmp.Or(s.PriorityClassName, "system-node-critical")
		fill(&s.Replicas, row.Replicas)
	}
	return k
}

func ensure[T any](p **T) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}

func fill[T any](p **T, value T) {
	if *p == nil {
		*p = new(value)
	}
}
