//go:build linux

package podrun

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// variables resolves the container's envFrom and then its env, in order, so that
// a value can refer only to the variables before it.
func (ctr *container) variables() (map[string]string, error) {
	p := ctr.pod
	variables := map[string]string{}
	for _, from := range ctr.spec.EnvFrom {
		kind, reference := "Secret", from.SecretRef
		if from.ConfigMapRef != nil {
			kind, reference = "ConfigMap", (*corev1.SecretEnvSource)(from.ConfigMapRef)
		}
		data, found := p.data(kind, reference.Name)
		if !found && !ptr.Deref(reference.Optional, false) {
			return nil, fmt.Errorf("envFrom: %s %q not found", kind, reference.Name)
		}
		for key, value := range data {
			variables[from.Prefix+key] = string(value)
		}
	}
	for _, env := range ctr.spec.Env {
		switch from := env.ValueFrom; {
		case from == nil:
			variables[env.Name] = expand(env.Value, variables)
		case from.FieldRef != nil:
			variables[env.Name] = p.field(from.FieldRef.FieldPath)
		case from.ResourceFieldRef != nil:
			variables[env.Name] = ctr.resource(from.ResourceFieldRef)
		default:
			kind, reference := "Secret", from.SecretKeyRef
			if from.ConfigMapKeyRef != nil {
				kind, reference = "ConfigMap", (*corev1.SecretKeySelector)(from.ConfigMapKeyRef)
			}
			data, _ := p.data(kind, reference.Name)
			if value, found := data[reference.Key]; found {
				variables[env.Name] = string(value)
			} else if !ptr.Deref(reference.Optional, false) {
				return nil, fmt.Errorf("variable %s: key %q of %s %q not found", env.Name, reference.Key, kind, reference.Name)
			}
		}
	}
	return variables, nil
}

// data returns the contents of a Secret or ConfigMap in the pod's namespace.
func (p *Pod) data(kind, name string) (data map[string][]byte, found bool) {
	objects := p.cluster.secrets
	if kind == "ConfigMap" {
		objects = p.cluster.configMaps
	}
	data, found = objects[types.NamespacedName{Namespace: p.Namespace, Name: name}]
	return data, found
}

func (p *Pod) field(path string) string {
	fields := map[string]string{
		"metadata.name":           p.Name,
		"metadata.namespace":      p.Namespace,
		"metadata.uid":            cmp.Or(string(p.hostUID), p.UID),
		"spec.serviceAccountName": cmp.Or(p.spec.ServiceAccountName, "default"),
		"status.podIP":            p.IP,
	}
	for key, value := range p.labels {
		fields["metadata.labels['"+key+"']"] = value
	}
	for key, value := range p.template.Annotations {
		fields["metadata.annotations['"+key+"']"] = value
	}
	return fields[path]
}

// nodeCapacity stands in for a limit that a container does not set.
var nodeCapacity = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("2"), corev1.ResourceMemory: resource.MustParse("8Gi")}

// resource gives a request or limit in units of the divisor, rounded up.
func (ctr *container) resource(reference *corev1.ResourceFieldSelector) string {
	bound, name, _ := strings.Cut(reference.Resource, ".")
	lists := []corev1.ResourceList{ctr.spec.Resources.Limits, nodeCapacity}
	if bound == "requests" {
		lists = []corev1.ResourceList{ctr.spec.Resources.Requests, ctr.spec.Resources.Limits}
	}
	for _, list := range lists {
		if amount, found := list[corev1.ResourceName(name)]; found {
			divisor := cmp.Or(reference.Divisor.MilliValue(), 1000)
			return strconv.FormatInt((amount.MilliValue()+divisor-1)/divisor, 10)
		}
	}
	return "0"
}

// environment adds what the image and the runtime set. The kubelet does not
// know those variables, so $(NAME) cannot refer to them.
func environment(hostname string, sets ...map[string]string) []string {
	all := map[string]string{"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": "/", "HOSTNAME": hostname}
	for _, variables := range sets {
		maps.Copy(all, variables)
	}
	var env []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		env = append(env, name+"="+all[name])
	}
	return env
}

func commandLine(spec *corev1.Container, variables map[string]string) []string {
	var args []string
	if len(spec.Command) == 0 {
		args = append(args, programName(spec))
	}
	for _, arg := range slices.Concat(spec.Command, spec.Args) {
		args = append(args, expand(arg, variables))
	}
	return args
}

// expand follows the kubelet: $(NAME) is replaced if NAME is defined, $$ is one
// dollar sign, and everything else stays as written.
func expand(text string, variables map[string]string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		reference, rest, closed := strings.Cut(after, ")")
		name, opened := strings.CutPrefix(reference, "(")
		if !opened || !closed {
			out.WriteByte('$')
			text = strings.TrimPrefix(after, "$")
			continue
		}
		value, defined := variables[name]
		if !defined {
			value = "$(" + name + ")"
		}
		out.WriteString(value)
		text = rest
	}
}
