package v1alpha1

import (
	"cmp"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const (
	karmadaTag    = "v1.18.2"
	kubernetesTag = "v1.35.2"
	etcdTag       = "3.6.6-0"
)

// componentDefaults is in apply order.
var componentDefaults = [...]struct {
	component       Component
	repository, tag string
	replicas        int32
	optional        bool
}{
	{ComponentEtcd, "registry.k8s.io/etcd", etcdTag, 1, false},
	{ComponentAPIServer, "registry.k8s.io/kube-apiserver", kubernetesTag, 1, false},
	{ComponentAggregatedAPIServer, "docker.io/karmada/karmada-aggregated-apiserver", karmadaTag, 1, false},
	{ComponentMetricsAdapter, "docker.io/karmada/karmada-metrics-adapter", karmadaTag, 2, false},
	{ComponentSearch, "docker.io/karmada/karmada-search", karmadaTag, 1, true},
	{ComponentWebhook, "docker.io/karmada/karmada-webhook", karmadaTag, 1, false},
	{ComponentKubeControllerManager, "registry.k8s.io/kube-controller-manager", kubernetesTag, 1, false},
	{ComponentControllerManager, "docker.io/karmada/karmada-controller-manager", karmadaTag, 1, false},
	{ComponentScheduler, "docker.io/karmada/karmada-scheduler", karmadaTag, 1, false},
	{ComponentDescheduler, "docker.io/karmada/karmada-descheduler", karmadaTag, 1, true},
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
	ensure(&all.KarmadaAggregatedAPIServer)
	ensure(&all.KarmadaMetricsAdapter)
	ensure(&all.KarmadaWebhook)
	ensure(&all.KubeControllerManager)
	ensure(&all.KarmadaControllerManager)
	ensure(&all.KarmadaScheduler)

	for _, d := range componentDefaults {
		s := k.Settings(d.component)
		if s == nil {
			continue
		}
		s.ImageRepository = cmp.Or(s.ImageRepository, d.repository)
		// The operator stores its defaults in the spec, so a spelled-out default moves too.
		if mirror := spec.PrivateRegistry; mirror != nil && s.ImageRepository == d.repository {
			s.ImageRepository = strings.TrimRight(mirror.Registry, "/") + "/" + path.Base(d.repository)
		}
		s.ImageTag = cmp.Or(s.ImageTag, d.tag)
		s.ImagePullPolicy = cmp.Or(s.ImagePullPolicy, corev1.PullIfNotPresent)
		s.PriorityClassName = cmp.Or(s.PriorityClassName, "system-node-critical")
		fill(&s.Replicas, d.replicas)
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
