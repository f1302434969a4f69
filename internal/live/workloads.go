package live

import (
	"cmp"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// Operator is the managed-by label of Karmada's operator.
const Operator = "karmada-operator"

// FromWorkloads is what the workloads and the API server's Service show. It is nil if there are none.
func FromWorkloads(p *plane.Plane, objects Objects) *record.Record {
	r := &record.Record{
		Name: p.Name, Namespace: p.Namespace,
		Stores: map[v1alpha1.Component]record.Store{}, Versions: map[v1alpha1.Component]string{},
	}
	for _, row := range component.All {
		c := v1alpha1.Component(row.Key)
		workload, template := objects.Workload(naming.Name(p.Karmada, c))
		if workload == nil || len(template.Spec.Containers) == 0 {
			continue
		}
		container := mainContainer(template, row)
		command := commandOf(container)
		r.Versions[c] = tagOf(container.Image)
		r.Adopted = r.Adopted || workload.GetLabels()[naming.LabelManagedBy] == Operator
		// Two names can give the same objects, and the selector tells which one made them.
		if instance := selectedInstance(workload); p.SharesNames(instance) {
			r.Name = instance
		}
		if set, ok := workload.(*appsv1.StatefulSet); ok && c == v1alpha1.ComponentEtcd {
			r.LocalEtcd = etcdOf(set, container, command)
			r.DNSDomain = domainOf(p, command)
		}
		if store, ok := record.StoreOf(p.Karmada, command, container.Env); ok {
			store.PrefixText = ""
			r.Stores[c] = store
		}
		if c == v1alpha1.ComponentAPIServer {
			subnet, _ := command.Get("service-cluster-ip-range")
			r.ServiceSubnet = record.Subnet(subnet)
			r.DNSDomain = cmp.Or(r.DNSDomain, workload.GetAnnotations()[record.AnnotationDomain])
			r.Signers = workload.GetAnnotations()[record.AnnotationSigners]
			r.Server, _, _ = endpoint.Server(workload.GetAnnotations()[record.AnnotationServer])
		}
	}
	if service := objects.Services[naming.Name(p.Karmada, v1alpha1.ComponentAPIServer)]; service != nil {
		r.Service = &record.Service{Type: cmp.Or(service.Spec.Type, corev1.ServiceTypeClusterIP)}
		if class := service.Spec.LoadBalancerClass; class != nil {
			r.Service.LoadBalancerClass = *class
		}
	} else if len(r.Versions) == 0 {
		return nil
	}
	return r
}

func selectedInstance(workload Object) string {
	var selector *metav1.LabelSelector
	switch workload := workload.(type) {
	case *appsv1.Deployment:
		selector = workload.Spec.Selector
	case *appsv1.StatefulSet:
		selector = workload.Spec.Selector
	}
	if selector == nil {
		return ""
	}
	return selector.MatchLabels[naming.LabelInstance]
}

// mainContainer looks past a sidecar that some injector put first.
func mainContainer(template *corev1.PodTemplateSpec, row component.Component) *corev1.Container {
	isMain := func(c corev1.Container) bool { return c.Name == row.App || c.Name == path.Base(row.Image) }
	return &template.Spec.Containers[max(0, slices.IndexFunc(template.Spec.Containers, isMain))]
}

// commandOf reads a container's flags. Of a repeated one, the last counts.
func commandOf(container *corev1.Container) (command flags.List) {
	args := slices.Concat(container.Command, container.Args)
	for i, arg := range slices.Backward(args) {
		name, value, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !joined && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
			value = args[i+1]
		}
		if strings.HasPrefix(arg, "-") {
			command = append(command, flags.Flag{Name: flags.Normal(name), Value: value})
		}
	}
	return command
}

// tagOf is what imageTag would hold for an image.
func tagOf(image string) string {
	name := image[strings.LastIndex(image, "/")+1:]
	if end := strings.IndexAny(name, ":@"); end >= 0 {
		return name[end+1:]
	}
	return "latest"
}

// domainOf reads the DNS domain from the addresses that etcd's members have stored.
func domainOf(p *plane.Plane, command flags.List) string {
	members, _ := command.Get("initial-cluster")
	_, rest, _ := strings.Cut(members, "."+naming.Name(p.Karmada, v1alpha1.ComponentEtcd)+"."+p.Namespace+".svc.")
	domain, _, _ := strings.Cut(rest, ":")
	return domain
}
