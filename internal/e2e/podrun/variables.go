//go:build linux

package podrun

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// variables resolves the container's env in order, so that a value can refer
// only to the variables before it.
func (ctr *container) variables() (map[string]string, error) {
	p := ctr.pod
	fields := map[string]string{"metadata.name": p.Name, "metadata.namespace": p.Namespace, "status.podIP": p.IP}
	variables := map[string]string{}
	for _, env := range ctr.spec.Env {
		switch from := ptr.Deref(env.ValueFrom, corev1.EnvVarSource{}); {
		case from.FieldRef != nil:
			variables[env.Name] = fields[from.FieldRef.FieldPath]
		case from.SecretKeyRef != nil:
			value, err := p.cluster.secretValue(p.Namespace, from.SecretKeyRef.Name, from.SecretKeyRef.Key)
			if err == nil {
				variables[env.Name] = value
			} else if !ptr.Deref(from.SecretKeyRef.Optional, false) {
				return nil, fmt.Errorf("variable %s: %w", env.Name, err)
			}
		default:
			variables[env.Name] = expand(env.Value, variables)
		}
	}
	return variables, nil
}

// environment adds what the image and the runtime set. The kubelet does not
// know those variables, so $(NAME) cannot refer to them.
func environment(hostname string, variables map[string]string) []string {
	all := map[string]string{"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": "/", "HOSTNAME": hostname}
	maps.Copy(all, variables)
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
