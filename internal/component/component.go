// Package component declares the programs of a control plane, once. Defaults,
// names, kubeconfigs, registrations and the order of objects all follow from its
// table.
package component

import (
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/internal/release"
)

// Role is a component's part in the control plane.
type Role int

// The roles.
const (
	// Store is etcd.
	Store Role = iota
	// APIServer is the kube-apiserver that users talk to.
	APIServer
	// Aggregated is a server behind the API server.
	Aggregated
	// Controller is a client of the API server. The webhook counts as one.
	Controller
)

// Component is one row of the table.
type Component struct {
	// Key is its field under spec.components.
	Key string
	// App is its usual name, which its selector, its image and its objects carry.
	App     string
	Role    Role
	Project *release.Project
	// Image is the default repository.
	Image string
	// Replicas is the default number of pods.
	Replicas int32
	// Optional means that it runs only if the spec has an entry for it.
	Optional bool
	// Narrow means that it can do without system:masters, given the roles that apiserver renders.
	Narrow bool
	// Serves is what an aggregated server registers.
	Serves Registration
}

// Registration is what goes into an aggregated server's APIServices.
type Registration struct {
	// APIs are written GROUP/VERSION.
	APIs                           []string
	GroupPriority, VersionPriority int64
	// Labelled APIServices carry the labels that Karmada's operator gives them.
	Labelled bool
}

// All lists the components in apply order.
var All = []Component{
	{Key: "etcd", App: "etcd", Role: Store, Project: release.Etcd, Image: "registry.k8s.io/etcd", Replicas: 1},
	{
		Key: "karmadaAPIServer", App: "karmada-apiserver", Role: APIServer, Project: release.Kubernetes,
		Image: "registry.k8s.io/kube-apiserver", Replicas: 1,
	},
	{
		Key: "karmadaAggregatedAPIServer", App: "karmada-aggregated-apiserver", Role: Aggregated, Project: release.Karmada,
		Image: "docker.io/karmada/karmada-aggregated-apiserver", Replicas: 1, Narrow: true,
		Serves: Registration{APIs: []string{"cluster.karmada.io/v1alpha1"}, GroupPriority: 2000, VersionPriority: 10, Labelled: true},
	},
	{
		Key: "karmadaMetricsAdapter", App: "karmada-metrics-adapter", Role: Aggregated, Project: release.Karmada,
		Image: "docker.io/karmada/karmada-metrics-adapter", Replicas: 2, Narrow: true,
		Serves: Registration{
			APIs:          []string{"metrics.k8s.io/v1beta1", "custom.metrics.k8s.io/v1beta1", "custom.metrics.k8s.io/v1beta2"},
			GroupPriority: 100, VersionPriority: 200,
		},
	},
	{
		Key: "karmadaSearch", App: "karmada-search", Role: Aggregated, Project: release.Karmada,
		Image: "docker.io/karmada/karmada-search", Replicas: 1, Optional: true,
		Serves: Registration{APIs: []string{"search.karmada.io/v1alpha1"}, GroupPriority: 2000, VersionPriority: 10, Labelled: true},
	},
	{
		Key: "karmadaWebhook", App: "karmada-webhook", Role: Controller, Project: release.Karmada,
		Image: "docker.io/karmada/karmada-webhook", Replicas: 1, Narrow: true,
	},
	{
		Key: "kubeControllerManager", App: "kube-controller-manager", Role: Controller, Project: release.Kubernetes,
		Image: "registry.k8s.io/kube-controller-manager", Replicas: 1,
	},
	{
		Key: "karmadaControllerManager", App: "karmada-controller-manager", Role: Controller, Project: release.Karmada,
		Image: "docker.io/karmada/karmada-controller-manager", Replicas: 1,
	},
	{
		Key: "karmadaScheduler", App: "karmada-scheduler", Role: Controller, Project: release.Karmada,
		Image: "docker.io/karmada/karmada-scheduler", Replicas: 1, Narrow: true,
	},
	{
		Key: "karmadaDescheduler", App: "karmada-descheduler", Role: Controller, Project: release.Karmada,
		Image: "docker.io/karmada/karmada-descheduler", Replicas: 1, Narrow: true, Optional: true,
	},
}

// Find returns the row with a key, or an empty one.
func Find[Key ~string](key Key) Component {
	for i := range All {
		if All[i].Key == string(key) {
			return All[i]
		}
	}
	return Component{}
}

// Keys lists the components that have one of the roles, in apply order.
func Keys[Key ~string](roles ...Role) (keys []Key) {
	for i := range All {
		if slices.Contains(roles, All[i].Role) {
			keys = append(keys, Key(All[i].Key))
		}
	}
	return keys
}

// Suffix ends the names of the component's objects.
func (c Component) Suffix() string { return strings.TrimPrefix(c.App, "karmada-") }

// HasKubeconfig reports whether the component logs in to the API server.
func (c Component) HasKubeconfig() bool { return c.Role == Aggregated || c.Role == Controller }

// Prefix starts the name of each object that a control plane has on the host. Two names can give one prefix, as blue and blue-karmada do.
func Prefix(plane string) string {
	if strings.Contains(plane, "karmada") {
		return plane + "-"
	}
	return plane + "-karmada-"
}

// APIServices names those that an aggregated server registers.
func (c Component) APIServices() (names []string) {
	for _, api := range c.Serves.APIs {
		group, version, _ := strings.Cut(api, "/")
		names = append(names, version+"."+group)
	}
	return names
}
