package guard

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/release"
	"github.com/karmadagen/karmadagen/naming"
)

// addWorkloads notes what the workloads and the API server's Service show.
func addWorkloads(was *record.Previous, p *plane.Plane, running *live.Snapshot) {
	const from = record.Workloads
	for _, row := range component.All {
		c := v1alpha1.Component(row.Key)
		container := mainContainer(p, running, c)
		if container == nil || c == v1alpha1.ComponentEtcd && etcdIsLeftOver(was, p, running) {
			continue
		}
		workload, command := running.Workload(naming.Name(p.Karmada, c)), commandOf(container)
		annotations := workload.Object.GetAnnotations()
		was.HasWorkloads = true
		was.Adopted = was.Adopted || workload.Object.GetLabels()[naming.LabelManagedBy] == record.OperatorManager
		_, tag := release.SplitImage(container.Image)
		record.SetIn(&was.Versions, c, from, cmp.Or(tag, "latest"))
		if outgoing := annotations[record.AnnotationOutgoing]; outgoing != "" {
			record.SetIn(&was.Outgoing, c, from, outgoing)
		}
		if name := live.PlaneOf(workload.Object); name != p.Name && running.SharesNames(name) {
			was.Name.Set(from, name)
		}
		if set := workload.StatefulSet(); set != nil && c == v1alpha1.ComponentEtcd {
			etcd := etcdOf(set, container, command)
			dropOthersClaimMetadata(etcd.Storage.VolumeClaim, was, p)
			was.ExternalEtcd.Set(from, false)
			was.LocalEtcd.Set(from, etcd)
			was.EtcdIsUp = workload.Ready > 0
			record.SetText(&was.EtcdNodes, from, annotations[record.AnnotationNodes])
			record.SetText(&was.DNSDomain, from, domainOf(p, command))
		}
		if c == v1alpha1.ComponentAPIServer {
			subnet, _ := command.Get("service-cluster-ip-range")
			address, _, _ := endpoint.Server(annotations[record.AnnotationServer])
			record.SetText(&was.ServiceSubnet, from, record.Subnet(subnet))
			record.SetText(&was.Server, from, address)
			was.Tokens.Set(from, *record.TokensOf(command, container.Env))
			stored, _ := was.DNSDomain.From(from) // What etcd's members have stored counts for more.
			record.SetText(&was.DNSDomain, from, cmp.Or(stored, annotations[record.AnnotationDomain]))
			was.Signers = annotations[record.AnnotationSigners]
		}
		if store, stores := record.StoreOf(underItsDomain(p, was, command), command, container.Env); stores {
			store.PrefixText = "" // A workload does not tell whether its prefix may be quoted.
			record.SetIn(&was.Stores, c, from, store)
		}
	}
	if service := running.Service(naming.Name(p.Karmada, v1alpha1.ComponentAPIServer)); service != nil {
		was.Service.Set(from, record.Service{
			Type: cmp.Or(service.Spec.Type, corev1.ServiceTypeClusterIP), LoadBalancerClass: *cmp.Or(service.Spec.LoadBalancerClass, new("")),
		})
	}
}

// underItsDomain is the spec by which to read the host names in a workload. While the domain changes, some have the old one and
// some the new. Once etcd or the API server has the new one, only the waiver remembers the old.
func underItsDomain(p *plane.Plane, was *record.Previous, command flags.List) *v1alpha1.Karmada {
	running, _ := was.DNSDomain.Get()
	waivers := finding.For(p.Annotations)
	for _, u := range endpoint.List(command.Items("etcd-servers")) {
		_, domain, found := strings.Cut(strings.TrimSuffix(u.Host, "."), ".svc.")
		if found && (domain == running || waivers.Allows(waiverOf(p.Namespace, p.Name, "dns-domain", domain, naming.Domain(p.Karmada)))) {
			old := *p.Karmada
			old.Spec.HostCluster = &v1alpha1.HostCluster{Networking: &v1alpha1.Networking{DNSDomain: &domain}}
			return &old
		}
	}
	return p.Karmada
}

// etcdIsLeftOver holds after a move to an external etcd, since the old one stays until a person deletes it.
func etcdIsLeftOver(was *record.Previous, p *plane.Plane, running *live.Snapshot) bool {
	movedOut, recorded := was.ExternalEtcd.From(record.RootSecret)
	return (movedOut || !recorded) && p.Etcd.Local == nil && hasLeftLocalEtcd(p, running)
}

// Guarded sums up what the guard compares of some workloads, and where etcd's pods find their data and each other.
func Guarded(p *plane.Plane, workloads *live.Snapshot) string {
	was := &record.Previous{}
	addWorkloads(was, p, workloads)
	etcd, _ := was.LocalEtcd.Get()
	r := record.Record{LocalEtcd: &etcd, Stores: map[v1alpha1.Component]record.Store{}, Versions: map[v1alpha1.Component]string{}}
	for c, fact := range was.Versions {
		tag, _ := fact.Get()
		version, _ := release.Parse(tag)
		r.Versions[c] = version.Line()
		r.Stores[c], _ = was.Store(c)
	}
	summary := string(r.Marshal())
	if container := mainContainer(p, workloads, v1alpha1.ComponentEtcd); container != nil {
		workload := workloads.Workload(naming.Name(p.Karmada, v1alpha1.ComponentEtcd))
		data := slices.DeleteFunc(slices.Clone(container.VolumeMounts), func(m corev1.VolumeMount) bool { return m.Name != plane.DataVolume })
		summary += fmt.Sprint(workload.Wanted, workload.StatefulSet().Spec.ServiceName, data)
	}
	return summary
}

// mainContainer looks past a sidecar that some injector put first. It is nil if the component does not run.
func mainContainer(p *plane.Plane, running *live.Snapshot, c v1alpha1.Component) *corev1.Container {
	workload, row := running.Workload(naming.Name(p.Karmada, c)), component.Find(c)
	if workload == nil || len(workload.Pods.Spec.Containers) == 0 {
		return nil
	}
	isMain := func(c corev1.Container) bool { return c.Name == row.App || c.Name == path.Base(row.Image) }
	return &workload.Pods.Spec.Containers[max(0, slices.IndexFunc(workload.Pods.Spec.Containers, isMain))]
}

func commandOf(container *corev1.Container) flags.List {
	return flags.Parse(slices.Concat(container.Command, container.Args))
}

// etcdOf reads a local etcd from its StatefulSet, its container and that container's flags.
func etcdOf(set *appsv1.StatefulSet, container *corev1.Container, command flags.List) record.Etcd {
	e := record.Etcd{DataDir: record.Folder(command, "data-dir"), WALDir: record.Folder(command, "wal-dir")}
	e.AsRoot = plane.RunsAsRoot(set.Spec.Template.Spec.SecurityContext, container.SecurityContext)
	e.Restore = plane.EtcdRestoreOf(container)
	// A StatefulSet that was scaled down to pause it still has all its members.
	members, _ := command.Get("initial-cluster")
	e.Members = int32(plane.EtcdSize(set, members))
	peers, _ := command.Get("listen-peer-urls")
	e.PlaintextPeers = !strings.HasPrefix(peers, "https:")

	var data v1alpha1.VolumeData
	for _, claim := range set.Spec.VolumeClaimTemplates {
		if claim.Name == plane.DataVolume {
			data.VolumeClaim = &corev1.PersistentVolumeClaimTemplate{ObjectMeta: claim.ObjectMeta, Spec: claim.Spec}
		}
	}
	volumes := set.Spec.Template.Spec.Volumes
	if i := slices.IndexFunc(volumes, func(v corev1.Volume) bool { return v.Name == plane.DataVolume }); i >= 0 && data.VolumeClaim == nil {
		data.HostPath, data.EmptyDir = volumes[i].HostPath, volumes[i].EmptyDir
	}
	e.Storage = record.Storage(&data)

	mounts := container.VolumeMounts
	if i := slices.IndexFunc(mounts, func(m corev1.VolumeMount) bool { return m.Name == plane.DataVolume }); i >= 0 {
		e.Mounts = record.Mounts(command, path.Clean(mounts[i].MountPath), slices.Delete(slices.Clone(mounts), i, i+1), volumes)
	}
	return e
}

// dropOthersClaimMetadata leaves out the labels and annotations that no spec has asked for, as kustomize adds them.
func dropOthersClaimMetadata(claim *corev1.PersistentVolumeClaimTemplate, was *record.Previous, p *plane.Plane) {
	if claim == nil {
		return
	}
	stored, _ := was.LocalEtcd.From(record.RootSecret)
	old, _ := was.LocalEtcd.From(record.OldSpec)
	storages := []*v1alpha1.VolumeData{stored.Storage, old.Storage}
	if p.Etcd.Local != nil {
		storages = append(storages, p.Etcd.Local.VolumeData)
	}
	var asked metav1.ObjectMeta
	for _, storage := range storages {
		if storage != nil && storage.VolumeClaim != nil {
			asked.Labels = labels.Merge(asked.Labels, storage.VolumeClaim.Labels)
			asked.Annotations = labels.Merge(asked.Annotations, storage.VolumeClaim.Annotations)
		}
	}
	maps.DeleteFunc(claim.Labels, func(key, _ string) bool { return !labels.Set(asked.Labels).Has(key) })
	maps.DeleteFunc(claim.Annotations, func(key, _ string) bool { return !labels.Set(asked.Annotations).Has(key) })
}

// domainOf reads the DNS domain from the addresses that etcd's members have stored.
func domainOf(p *plane.Plane, command flags.List) string {
	members, _ := command.Get("initial-cluster")
	_, rest, _ := strings.Cut(members, "."+naming.Name(p.Karmada, v1alpha1.ComponentEtcd)+"."+p.Namespace+".svc.")
	domain, _, _ := strings.Cut(rest, ":")
	return domain
}
