package validation

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

// ValidateUpdate is [Validate], and also refuses changes from old that lose
// data or cannot be applied. It compares meanings, so spelling out a default is
// no change. With a nil old there is nothing to compare.
func ValidateUpdate(k, old *v1alpha1.Karmada) ([]string, field.ErrorList) {
	if k == nil {
		return nil, errNilSpec()
	}
	v := newVerdict(k)
	v.applyRules()
	if old != nil {
		v.update(plane.New(old))
	}
	return v.Warnings, v.Errs
}

func (v *verdict) forbid(at *field.Path, why string) { v.Add(field.Forbidden(at, why)) }

func (v *verdict) update(old *plane.Plane) {
	now := v.plane
	if now.Name != old.Name {
		v.forbid(namePath, "cannot change from "+old.Name+": every object and selector carries it, so this would be a new, empty control plane")
	}
	if now.Namespace != old.Namespace {
		v.forbid(namespacePath, "cannot change from "+old.Namespace+": Secrets and claims do not move, so this would be a new, empty control plane")
	}
	if domain := naming.Domain(old.Karmada); naming.Domain(now.Karmada) != domain {
		v.forbid(domainPath, "cannot change from "+domain+": etcd's stored member addresses and the kubeconfigs in use end in it")
	}
	if !equality.Semantic.DeepEqual(customCA(now), customCA(old)) {
		v.Warn(customCAPath, "changes, but a live control plane's CA cannot: a render is refused unless the new Secret holds the same CA")
	}
	switch {
	case (now.Etcd.Local == nil) != (old.Etcd.Local == nil):
		v.forbid(etcdPath, "cannot change between local and external: the data would stay behind; restore a snapshot into a new control plane")
		return
	case now.Etcd.Local != nil:
		v.updateLocalEtcd(old)
	}
	v.updateKeyspace(old)
	v.updateService(old)
}

func customCA(p *plane.Plane) *v1alpha1.LocalSecretReference {
	ref := p.Spec.CustomCertificate.APIServerCACert.DeepCopy()
	if ref != nil && ref.Namespace == "" {
		ref.Namespace = p.Namespace
	}
	return ref
}

func (v *verdict) updateLocalEtcd(old *plane.Plane) {
	now, was := v.plane.Etcd.Local, old.Etcd.Local
	if *now.Replicas != *was.Replicas {
		v.forbid(localPath.Child("replicas"), "cannot change: new members would form a second, empty cluster, and fewer would lose quorum; restore a snapshot into a new control plane")
	}
	if now.PlaintextPeers != was.PlaintextPeers && *was.Replicas > 1 {
		v.forbid(localPath.Child("plaintextPeers"), "cannot change with more than one member: they go on dialling the stored addresses, and lose quorum")
	}
	if !equality.Semantic.DeepEqual(storage(now.VolumeData), storage(was.VolumeData)) {
		v.forbid(storagePath, "cannot change: etcd would start on an empty volume, or its StatefulSet refuse the update; to grow a claim, edit the claim itself")
	}
	for _, name := range dataFlags {
		if folder(v.plane, name) != folder(old, name) {
			v.forbid(localPath.Child("extraArgs").Key(name), "cannot change: etcd would not find its data")
		}
	}
	if to, from := v.plane.EtcdVersion(), old.EtcdVersion(); to != nil && from != nil && (to.Minor() < from.Minor() || to.Minor() > from.Minor()+1) {
		v.Warn(localPath.Child("imageTag"), "goes from %s to %s: etcd upgrades one minor release at a time, and a downgrade needs its own procedure", from, to)
	}
}

func folder(p *plane.Plane, flag string) string {
	dir, _ := p.Program(v1alpha1.ComponentEtcd).Flags.Get(flag)
	return path.Clean(dir)
}

// storage strips the differences that leave the data where it is.
func storage(data *v1alpha1.VolumeData) *v1alpha1.VolumeData {
	data = data.DeepCopy()
	if data.HostPath != nil {
		data.HostPath = &corev1.HostPathVolumeSource{Path: path.Clean(data.HostPath.Path)}
	}
	if claim := data.VolumeClaim; claim != nil {
		data.VolumeClaim = &corev1.PersistentVolumeClaimTemplate{Spec: claim.Spec}
		data.VolumeClaim.Labels, data.VolumeClaim.Annotations = claim.Labels, claim.Annotations
		if claim.Spec.VolumeMode == nil {
			data.VolumeClaim.Spec.VolumeMode = new(corev1.PersistentVolumeFilesystem)
		}
	}
	return data
}

// updateKeyspace compares where each server really stores, extraArgs included.
func (v *verdict) updateKeyspace(old *plane.Plane) {
	reported := map[string]bool{}
	for i := range v.plane.Programs {
		now := &v.plane.Programs[i]
		was := old.Program(now.Component)
		if was == nil {
			continue
		}
		endpoints, prefix := now.Storage()
		oldEndpoints, oldPrefix := was.Storage()
		if at := prefixPath(now, was); prefix != oldPrefix && !reported[at.String()] {
			reported[at.String()] = true
			v.forbid(at, "cannot change from "+oldPrefix+": the stored objects would stay behind, and the control plane would look empty")
		}
		v.updateEndpoints(now, was, endpoints, oldEndpoints)
	}
}

func (v *verdict) updateEndpoints(now, was *plane.Program, endpoints, old []endpoint.URL) {
	flags := now.Component.Path().Child("extraArgs")
	overrides, _ := now.Flags.Get("etcd-servers-overrides")
	if before, _ := was.Flags.Get("etcd-servers-overrides"); overrides != before {
		v.Warn(flags.Key("etcd-servers-overrides"), "changes, and the objects of those resources stay behind in the old etcd")
	}
	shared := func(a, b []endpoint.URL) bool {
		hosts := map[string]bool{}
		for _, u := range a {
			hosts[host(u, v.plane)] = true
		}
		return slices.ContainsFunc(b, func(u endpoint.URL) bool { return hosts[host(u, v.plane)] })
	}
	servers, _ := now.Flags.Get("etcd-servers")
	oldServers, _ := was.Flags.Get("etcd-servers")
	byFlag := overridden(now, "etcd-servers") || overridden(was, "etcd-servers")
	switch own := v.plane.Etcd; {
	case servers == oldServers || shared(endpoints, old):
	case byFlag && own.Local != nil && shared(endpoints, own.Endpoints) != shared(old, own.Endpoints):
		v.forbid(flags.Key("etcd-servers"), "cannot move a server between the local etcd and another: the data would stay behind")
	case byFlag:
		v.Warn(flags.Key("etcd-servers"), "has no host in common with the old endpoints: make sure that it leads to the same data")
	case own.Local == nil && now.Component == v1alpha1.ComponentAPIServer:
		v.Warn(externalPath.Child("endpoints"), "have no host in common with the old ones: make sure that they lead to the same data")
	}
}

func overridden(program *plane.Program, flag string) bool {
	ours, managed := program.Managed.Get(flag)
	value, set := program.Flags.Get(flag)
	return ours != value || managed != set
}

// prefixPath is the field that sets the prefix of any of the programs.
func prefixPath(programs ...*plane.Program) *field.Path {
	for _, program := range programs {
		for _, key := range []string{"etcd-prefix", "etcd_prefix"} {
			if _, set := program.ExtraArgs[key]; set {
				return program.Component.Path().Child("extraArgs").Key(key)
			}
		}
	}
	return externalPath.Child("prefix")
}

func (v *verdict) updateService(old *plane.Plane) {
	now, was := v.plane.Spec.Components.KarmadaAPIServer, old.Spec.Components.KarmadaAPIServer
	balanced := now.ServiceType == corev1.ServiceTypeLoadBalancer && was.ServiceType == corev1.ServiceTypeLoadBalancer
	if balanced && !equality.Semantic.DeepEqual(now.LoadBalancerClass, was.LoadBalancerClass) {
		v.forbid(serverPath.Child("loadBalancerClass"), "cannot change on a LoadBalancer Service: switch serviceType to ClusterIP first")
	}
	if v.plane.ServiceSubnet() != old.ServiceSubnet() {
		v.Warn(serverPath.Child("serviceSubnet"), "changes, but stored Services keep their addresses and the stored default ServiceCIDR keeps its range")
	}
}
