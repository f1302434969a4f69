package plane

import (
	"cmp"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// Program is one component, before the user's extra volumes.
type Program struct {
	*v1alpha1.CommonSettings
	Component v1alpha1.Component
	// Path is where its settings are in the spec.
	Path *field.Path
	// Selector matches its pods.
	Selector map[string]string
	// Name is that of the workload, the Service and the budget.
	Name              string
	Container, Binary string
	// Managed are our flags; Flags are those with extraArgs applied.
	Managed, Flags flags.List
	// Mounts start with the program's credentials, which come from their table.
	Mounts []Mount
	// RootVolume names the volume of the root Secret, where Karmada's operator used another name than usual.
	RootVolume string
	// Data is the path of the volume DataVolume, which only etcd has.
	Data                string
	Ports               []Port
	Liveness, Readiness Probe
	Sidecars            []corev1.Container
	// TolerateMaster and CPURequest are defaults that the user's values replace.
	TolerateMaster bool
	CPURequest     string
}

// Mount gives a program some keys of one Secret, and no others.
type Mount struct {
	Volume, Path, Secret string
	// ConfigMap stands in for Secret, for a CA that the user keeps in one.
	ConfigMap string
	Keys      []string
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
func (program *Program) Needed(port Port) bool {
	return port.Service != 0 || port.Number == program.Liveness.Port || port.Number == program.Readiness.Port
}

// IsOn reads a boolean flag as the programs do, so that True and 1 count as well.
func (program *Program) IsOn(flag string) bool {
	text, _ := program.Flags.Get(flag)
	on, _ := strconv.ParseBool(record.Expand(text, program.Env))
	return on
}

func (program *Program) complete(p *Plane, c v1alpha1.Component) {
	program.Component, program.CommonSettings, program.Name = c, p.Settings(c), naming.Name(p.Karmada, c)
	program.Path, program.Selector = c.Path(), naming.Selector(p.Karmada, c)
	p.finish(program, c)
}

// finish fills in what follows from a program's name and settings. who is its name in the credential table.
func (p *Plane) finish(program *Program, who credential.Consumer) {
	c := program.Component
	program.Container = cmp.Or(program.Container, naming.App(c))
	if program.Binary == "" {
		program.Binary = "/bin/" + program.Container
	}
	p.keepRoot(program)
	p.keepShape(program)
	p.addCredentials(program, who)
	p.trustFrontProxy(program)
	p.resolveFlags(program)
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
	kubeconfigFile = credential.KubeconfigFile
	// anyAddress binds both families: Go listens dual-stack on a wildcard.
	anyAddress = "0.0.0.0"
	// livezWithoutEtcd passes while etcd is down, which no restart of its client would cure.
	livezWithoutEtcd = "/livez?exclude=etcd"
)

var metricsPort = Port{Name: "metrics", Number: 8080, Flag: "metrics-bind-address"}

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

const (
	// AddressVariable holds the pod's address. No flag of ours uses it, but users' extraArgs do.
	AddressVariable = "POD_IP"
	// noPriorityClass, as a priorityClassName, turns the default off.
	noPriorityClass = "none"
)

// PriorityClass is the class of the program's pods. It is empty for none.
func (program *Program) PriorityClass() string {
	if program.PriorityClassName == noPriorityClass {
		return ""
	}
	return program.PriorityClassName
}
