package validation

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

var (
	memoryLimit = regexp.MustCompile(`^(|off|[0-9]+([KMGT]i)?B|[0-9]+)$`)
	// etcdDataFlag matches the flags that decide where etcd's data is and who its members are.
	etcdDataFlag = regexp.MustCompile(`^(data-dir|wal-dir|config-file|force-new-cluster|initial-(cluster|advertise).*|discovery.*)$`)
)

// environment checks the variables of a program's own container. No finding quotes a value.
func (v *verdict) environment(at *field.Path, program *plane.Program) {
	if len(program.Env)+len(program.EnvFrom) == 0 {
		return
	}
	v.Environment(at, program.Env, program.EnvFrom)
	seen := map[string]bool{}
	for i, variable := range program.Env {
		at := at.Child("env").Index(i)
		v.placeholder(at.Child("value"), variable.Value)
		isEtcd := program.Component == v1alpha1.ComponentEtcd
		switch name := variable.Name; {
		case name == plane.AddressVariable || isEtcd && name == plane.MemberVariable:
			v.Refuse(at.Child("name"), "%s is set for you: remove it", name)
		case seen[name]:
			v.Warn(at.Child("name"), "repeats an earlier variable, which server-side apply refuses: keep one")
		case name == "GOMEMLIMIT" && !memoryLimit.MatchString(variable.Value) && !strings.Contains(variable.Value, "$("):
			v.Refuse(at.Child("value"), "would stop the program at start: write a whole number with B, KiB, MiB, GiB or TiB, as in 900MiB")
		case isEtcd && strings.HasPrefix(name, "ETCD_"):
			v.etcdVariable(at.Child("name"), program, name)
		}
		seen[variable.Name] = true
	}
	v.proxy(at.Child("env"), program)
}

// etcdVariable checks a variable that etcd reads as a flag.
func (v *verdict) etcdVariable(at *field.Path, program *plane.Program, name string) {
	flag := flags.Normal(strings.ToLower(strings.TrimPrefix(name, "ETCD_")))
	if _, set := program.Flags.Get(flag); set {
		v.Refuse(at, "makes etcd exit, since the flag of the same name is set too: use extraArgs")
	} else if etcdDataFlag.MatchString(flag) {
		v.Refuse(at, "could lose etcd's data, and only flags are checked for that: use extraArgs")
	}
}

// proxy warns of an HTTPS proxy that would get the traffic between the components.
func (v *verdict) proxy(at *field.Path, program *plane.Program) {
	find := func(upper string) corev1.EnvVar {
		for _, name := range []string{upper, strings.ToLower(upper)} {
			if i := slices.IndexFunc(program.Env, func(variable corev1.EnvVar) bool { return variable.Name == name }); i >= 0 {
				return program.Env[i]
			}
		}
		return corev1.EnvVar{}
	}
	proxy, exceptions := find("HTTPS_PROXY"), find("NO_PROXY")
	unknown := len(program.EnvFrom) > 0 || exceptions.ValueFrom != nil || strings.Contains(exceptions.Value, "$(")
	if proxy.Value == "" && proxy.ValueFrom == nil || unknown {
		return
	}
	short := program.Name + "." + v.plane.Namespace + ".svc"
	if !bypasses(exceptions.Value, short) || !bypasses(exceptions.Value, naming.Host(v.plane.Karmada, program.Name)) {
		v.Warn(at, "HTTPS_PROXY would also get the traffic between the components: add .svc and .svc.%s to NO_PROXY",
			naming.Domain(v.plane.Karmada))
	}
}

// bypasses reports whether a value of NO_PROXY covers a host's domain.
func bypasses(exceptions, host string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(exceptions), ","), func(entry string) bool {
		entry = strings.TrimSpace(entry)
		return entry == "*" || strings.HasSuffix(host, "."+strings.TrimLeft(entry, "*."))
	})
}
