package karmadagen

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// Cluster says which API server an object is for.
type Cluster string

// The two clusters of a control plane.
const (
	// ClusterHost runs the pods.
	ClusterHost Cluster = "host"
	// ClusterKarmada is the control plane's own API server.
	ClusterKarmada Cluster = "karmada"
)

// Kinds lists the kinds that a control plane has in a cluster, but for Secrets. A
// controller lists these into Options.Live, and watches those of the host.
func (c Cluster) Kinds() []schema.GroupVersionKind { return live.Kinds(string(c)) }

// Ref names an object in one of the two clusters.
type Ref struct {
	// Cluster is where the object is.
	Cluster Cluster
	// APIVersion and Kind are as in its manifest.
	APIVersion, Kind string
	// Namespace is empty for an object that is in none.
	Namespace string
	// Name is the object's name.
	Name string
}

// String reads like "Deployment tenant-a/demo-karmada-search".
func (ref Ref) String() string { return ref.internal().String() }

func (ref Ref) internal() live.Ref {
	return live.Ref{Cluster: string(ref.Cluster), APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}
}

func exported(ref live.Ref) Ref {
	return Ref{Cluster: Cluster(ref.Cluster), APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}
}

func refOf(object Object) Ref { return exported(live.RefOf(object)) }

// snapshotFor indexes what runs for a finished render, whose labels say which control plane it is. manager may be empty.
func snapshotFor(m *Manifests, manager string, secrets []corev1.Secret, objects []Object) *live.Snapshot {
	whose := live.Plane{Manager: cmp.Or(manager, naming.DefaultManagedBy)}
	for _, object := range slices.Concat(m.Host, m.Rendered) {
		if !live.IsNil(object) && object.GetLabels()[record.LabelPlane] != "" {
			whose = live.Plane{Namespace: object.GetNamespace(), Name: live.PlaneOf(object), Manager: cmp.Or(manager, live.ManagerOf(object))}
			break
		}
	}
	return live.Index(whose, secrets, objects)
}
