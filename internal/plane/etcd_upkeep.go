package plane

import (
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/naming"
)

const (
	// Etcdctl and Etcdutl are in etcd's image, which has no shell.
	Etcdctl = "/usr/local/bin/etcdctl"
	Etcdutl = "/usr/local/bin/etcdutl"

	// EtcdStateVariable is --initial-cluster-state. Unset, it means new.
	EtcdStateVariable = "ETCD_INITIAL_CLUSTER_STATE"

	etcdDataMount = "/var/lib/etcd"
	restorePrefix = "restore-"
)

func (p *Plane) etcdName() string { return naming.Name(p.Karmada, v1alpha1.ComponentEtcd) }

// EtcdMemberName is the name of a member, and of its pod.
func (p *Plane) EtcdMemberName(ordinal int) string { return p.etcdName() + "-" + strconv.Itoa(ordinal) }

func (p *Plane) etcdHost(member string) string {
	return member + "." + naming.Host(p.Karmada, p.etcdName())
}

// EtcdPeerURL is where the other members reach one.
func (p *Plane) EtcdPeerURL(member string) string {
	return endpoint.URL{TLS: !p.Etcd.Local.PlaintextPeers, Host: p.etcdHost(member), Port: etcdPeerPort}.String()
}

// EtcdClientURL is where a client reaches one member and no other.
func (p *Plane) EtcdClientURL(member string) string {
	return endpoint.URL{TLS: true, Host: p.etcdHost(member), Port: etcdClientPort}.String()
}

// EtcdMembers is the value of --initial-cluster.
func (p *Plane) EtcdMembers(ordinals []int) string {
	members := make([]string, len(ordinals))
	for i, ordinal := range ordinals {
		name := p.EtcdMemberName(ordinal)
		members[i] = name + "=" + p.EtcdPeerURL(name)
	}
	return strings.Join(members, ",")
}

// EtcdHeldAnnotation marks a StatefulSet that steps have taken out of its rendered shape. It holds the size from before.
const EtcdHeldAnnotation = "karmadagen/etcd-in-progress"

// EtcdRestoredAnnotation repeats the ID of the last finished restore, in case the notes are lost.
const EtcdRestoredAnnotation = "karmadagen/etcd-restored"

// EtcdSize is the size of the cluster that a live StatefulSet runs, given its
// --initial-cluster. To scale it by hand makes the cluster neither smaller nor larger.
func EtcdSize(set *appsv1.StatefulSet, members string) int {
	size := strings.Count(members, ",") + 1
	// While steps replace a member the list has a gap, and a list of the user's may not be spelt out.
	listed := members != "" && !strings.Contains(members, "$(") && set.Annotations[EtcdHeldAnnotation] == ""
	if !listed && set.Spec.Replicas != nil {
		size = max(size, int(*set.Spec.Replicas))
	}
	return size
}

// EtcdFolder is --data-dir after a restore, or with an empty ID before any.
func EtcdFolder(restore string) string {
	if restore == "" {
		return etcdDataMount
	}
	return etcdDataMount + "/" + restorePrefix + restore
}

// EtcdRestoreIn is the reverse of [EtcdFolder].
func EtcdRestoreIn(folder string) string {
	_, id, _ := strings.Cut(folder, etcdDataMount+"/"+restorePrefix)
	return id
}

// EtcdRestoreOf is the ID of the restore that a live container is for, or empty. It
// does not go by the folder, which extraArgs may have given any name.
func EtcdRestoreOf(container *corev1.Container) string {
	for _, variable := range container.Env {
		if variable.Name == EtcdStateVariable && variable.ValueFrom != nil && variable.ValueFrom.ConfigMapKeyRef != nil {
			if id, restored := strings.CutPrefix(variable.ValueFrom.ConfigMapKeyRef.Key, restorePrefix); restored {
				return id
			}
		}
	}
	return ""
}

// EtcdClaimName names a member's claim.
func (p *Plane) EtcdClaimName(ordinal int) string {
	return DataVolume + "-" + p.EtcdMemberName(ordinal)
}

// EtcdStateName names the ConfigMap in which etcd's steps keep their notes. No render writes it.
func (p *Plane) EtcdStateName() string { return p.etcdName() + "-state" }

// The notes' key that lists the finished restores, oldest first, and the annotation that repeats it on each member's claim.
const (
	EtcdRestoresKey        = "restores"
	EtcdRestoresAnnotation = "karmadagen/etcd-restores"
)

// EtcdExists is the cluster state of a folder that has held data.
const EtcdExists = "existing"

// EtcdStateKey is the key of that ConfigMap that holds the cluster state for a restore's folder.
func EtcdStateKey(restore string) string {
	if restore == "" {
		return "initial-cluster-state"
	}
	return restorePrefix + restore
}

// EtcdState gives a member its cluster state. A new cluster needs no ConfigMap.
// A restore's folder does, so that no member starts in it before the snapshot is there.
func (p *Plane) EtcdState(restore string) corev1.EnvVar {
	return corev1.EnvVar{Name: EtcdStateVariable, ValueFrom: &corev1.EnvVarSource{ConfigMapKeyRef: &corev1.ConfigMapKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: p.EtcdStateName()},
		Key:                  EtcdStateKey(restore),
		Optional:             new(restore == ""),
	}}}
}

// EtcdMembershipOverride finds a flag of the user's that decides how members join, or nil.
func (program *Program) EtcdMembershipOverride() *field.Path {
	return program.OverrideAt("name", "initial-cluster", "initial-cluster-state", "initial-advertise-peer-urls")
}
