package v1alpha1

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/release"
)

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

	tags := map[*release.Project]string{
		release.Karmada:    cmp.Or(spec.KarmadaVersion, release.Karmada.Default),
		release.Kubernetes: cmp.Or(spec.KubernetesVersion, kubernetesTag(server)),
		release.Etcd:       release.Etcd.Default,
	}
	for _, row := range component.All {
		if settings := all.settings(Component(row.Key), !row.Optional); settings != nil {
			spec.fillSettings(settings, row.Image, tags[row.Project], row.Replicas)
		}
	}
	for i := range spec.SchedulerEstimators {
		estimator := &spec.SchedulerEstimators[i]
		spec.fillSettings(&estimator.CommonSettings, "docker.io/karmada/karmada-scheduler-estimator", tags[release.Karmada], 1)
		estimator.KubeconfigSecretRef.Key = cmp.Or(estimator.KubeconfigSecretRef.Key, "kubeconfig")
	}
	return k
}

var preRelease = regexp.MustCompile(`-(alpha|beta|rc)\.\d+`)

// kubernetesTag is the official tag of the API server's release. kube-controller-manager
// follows it, because it may not be ahead of the API server.
func kubernetesTag(server *KarmadaAPIServer) string {
	pinned := release.Of("kube-apiserver", cmp.Or(server.ImageRepository, "kube-apiserver"), server.ImageTag, false)
	if !pinned.Named {
		return release.Kubernetes.Default
	}
	return "v" + pinned.Version.String() + preRelease.FindString(server.ImageTag)
}

func (spec *KarmadaSpec) fillSettings(settings *CommonSettings, repository, tag string, replicas int32) {
	settings.ImageRepository = cmp.Or(settings.ImageRepository, repository)
	// The operator stores its defaults in the spec, so a spelled-out default moves too.
	if mirror := spec.PrivateRegistry; mirror != nil && settings.ImageRepository == repository {
		settings.ImageRepository = strings.TrimRight(mirror.Registry, "/") + "/" + path.Base(repository)
	}
	settings.ImageTag = cmp.Or(settings.ImageTag, tag)
	settings.ImagePullPolicy = cmp.Or(settings.ImagePullPolicy, corev1.PullIfNotPresent)
	settings.PriorityClassName = cmp.Or(settings.PriorityClassName, spec.PriorityClassName, "system-node-critical")
	fill(&settings.Replicas, replicas)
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
