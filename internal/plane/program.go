package plane

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/naming"
)

// Program is one component, before the user's extra volumes.
type Program struct {
	*v1alpha1.CommonSettings
	Component v1alpha1.Component
	// Name is that of the workload, the Service and the budget.
	Name              string
	Container, Binary string
	// Managed are our flags; Flags are those with extraArgs applied.
	Managed, Flags flags.List
	Mounts         []Mount
	// Data is the path of the volume DataVolume, which only etcd has.
	Data                string
	Ports               []Port
	Liveness, Readiness Probe
	// Startup defaults to Liveness.
	Startup  Probe
	Sidecars []corev1.Container
	// TolerateMaster and Requests are defaults that the user's values replace.
	TolerateMaster bool
	Requests       map[corev1.ResourceName]string
}

// Mount gives a program some keys of one Secret, and no others.
type Mount struct {
	Volume, Path, Secret string
	Keys                 []string
}

// Port is one that a program listens on.
type Port struct {
	Name   string
	Number int32
	// Flag is the flag that moves it.
	Flag string
	// Service is the port in front of it, if any.
	Service int32
}

// Probe is an HTTP request, or a TCP connection if Path is empty.
type Probe struct {
	Port int32
	Path string
	TLS  bool
}

// Needed reports whether a Service or a probe depends on the port.
func (r *Program) Needed(port Port) bool {
	return port.Service != 0 || port.Number == r.Liveness.Port || port.Number == r.Readiness.Port
}

// Reference is the image as a container names it.
func (r *Program) Reference() string {
	tag := strings.TrimPrefix(r.ImageTag, "@")
	if strings.HasPrefix(tag, "sha256:") || strings.HasPrefix(tag, "sha512:") {
		return r.ImageRepository + "@" + tag
	}
	return r.ImageRepository + ":" + r.ImageTag
}

// exclusive lists, for a flag that users may add, ours that the program refuses beside it.
var exclusive = map[string][]string{
	"authorization-config":             {"authorization-mode"},
	"service-account-signing-endpoint": {"service-account-key-file", "service-account-signing-key-file"},
}

func (r *Program) complete(p *Plane, c v1alpha1.Component) {
	r.Component, r.CommonSettings, r.Name = c, p.Settings(c), naming.Name(p.Karmada, c)
	r.Container = cmp.Or(r.Container, naming.App(c))
	r.Startup = cmp.Or(r.Startup, r.Liveness)
	if r.Binary == "" {
		r.Binary = "/bin/" + r.Container
	}
	for key := range r.ExtraArgs {
		if dropped := exclusive[flags.Normal(key)]; dropped != nil {
			r.Managed = slices.DeleteFunc(slices.Clone(r.Managed), func(f flags.Flag) bool { return slices.Contains(dropped, f.Name) })
		}
	}
	r.Flags = r.Managed.Override(r.ExtraArgs)
}

var describers = map[v1alpha1.Component]func(*Plane) Program{
	v1alpha1.ComponentEtcd:                  (*Plane).etcdMember,
	v1alpha1.ComponentAPIServer:             (*Plane).apiServer,
	v1alpha1.ComponentAggregatedAPIServer:   (*Plane).aggregatedAPIServer,
	v1alpha1.ComponentMetricsAdapter:        (*Plane).metricsAdapter,
	v1alpha1.ComponentSearch:                (*Plane).search,
	v1alpha1.ComponentWebhook:               (*Plane).webhook,
	v1alpha1.ComponentKubeControllerManager: (*Plane).kubeControllerManager,
	v1alpha1.ComponentControllerManager:     (*Plane).controllerManager,
	v1alpha1.ComponentScheduler:             (*Plane).scheduler,
	v1alpha1.ComponentDescheduler:           (*Plane).descheduler,
}

const (
	pkiDir         = "/etc/karmada/pki"
	configDir      = "/etc/karmada/config"
	kubeconfigFile = configDir + "/" + naming.KubeconfigKey
	// anyAddress binds both families: Go listens dual-stack on a wildcard.
	anyAddress = "0.0.0.0"
)

var metricsPort = Port{Name: "metrics", Number: 8080, Flag: "metrics-bind-address"}

func (p *Plane) mount(volume, path string, role naming.Role, keys ...string) Mount {
	slot, _ := p.Secrets.Slot(role)
	return Mount{Volume: volume, Path: path, Secret: slot.Name(), Keys: keys}
}

func (p *Plane) kubeconfig(c v1alpha1.Component) Mount {
	return p.mount("karmada-config", configDir, naming.KubeconfigRole(c), naming.KubeconfigKey)
}

// pairs makes a list from names and values in turn, leaving out empty values.
func pairs(texts ...string) flags.List {
	list := make(flags.List, 0, len(texts)/2)
	for i := 0; i < len(texts); i += 2 {
		if texts[i+1] != "" {
			list = append(list, flags.Flag{Name: texts[i], Value: texts[i+1]})
		}
	}
	return list
}
