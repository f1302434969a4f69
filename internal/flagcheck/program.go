package flagcheck

import (
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
)

var flagName = regexp.MustCompile(`^[a-z][a-z0-9]*([-_.][a-z0-9]+)*$`)

// userFlag is a flag that the user sets, with where the spec sets it.
type userFlag struct {
	at     *field.Path
	name   string
	values []string
}

// commandLine is a program's flags while they are checked.
type commandLine struct {
	*plane.Program
	// paths locates each flag that the user sets.
	paths map[string]*field.Path
	// refused are the flags that already have an error, and need no second one.
	refused map[string]bool
	// undefined maps a flag to a variable in it that nothing defines.
	undefined map[string]string
	variables variables
	volumes   map[string]mountedVolume
}

// MaxPrefix is the longest prefix of etcd's keys that a spec may name.
const MaxPrefix = 1024

// checker adds the findings about a plane's command lines to a list.
type checker struct {
	*finding.List
	plane *plane.Plane
	// reported are the faults in spec.featureGates, which many programs share.
	reported map[sharedGate]bool
}

// Programs checks each program's flags, gates and controllers, and the files and ports that they name.
func Programs(findings *finding.List, p *plane.Plane) {
	v := checker{List: findings, plane: p, reported: map[sharedGate]bool{}}
	v.gates(field.NewPath("spec"), p.Spec.FeatureGates)
	for i := range p.Programs {
		program := &p.Programs[i]
		gates, controllers := p.ListedNames(program.Component)
		v.gates(program.Path, gates)
		if len(controllers) > 0 {
			v.controllers(program.Path.Child("controllers"), controllers)
		}
		v.commandLine(program)
	}
}

func (v checker) commandLine(program *plane.Program) {
	if len(program.ExtraArgs)+len(program.RepeatedArgs)+len(program.Env)+len(program.ExtraVolumeMounts) == 0 && !v.setsFlagsByField(program) {
		return
	}
	line := &commandLine{
		Program: program, paths: map[string]*field.Path{}, refused: map[string]bool{}, undefined: map[string]string{},
		variables: variablesOf(program), volumes: volumesOf(program),
	}
	usable := v.userFlags(line)
	v.lengths(line)
	for _, flag := range usable {
		before := len(v.Errs)
		for _, value := range flag.values {
			v.flag(line, flag, value)
		}
		line.refused[flag.name] = line.refused[flag.name] || len(v.Errs) > before
	}
	if program.Component == v1alpha1.ComponentEtcd {
		v.etcdFolders(line)
	}
	v.wholePairs(line)
	v.startsWith(line)
}

// userFlags lists those of extraArgs and repeatedArgs that can stand on a command line, and refuses the others.
func (v checker) userFlags(line *commandLine) (usable []userFlag) {
	add := func(owner, key string, values []string) {
		flag := userFlag{at: line.Path.Child(owner).Key(flagInKey(key)), name: flags.Normal(key), values: values}
		before := len(v.Errs)
		switch {
		case !flagName.MatchString(key):
			v.Refuse(flag.at, `is not a flag's name: write it in lower case with no dashes in front, and the value apart, as in v: "4"`)
		case line.paths[flag.name] != nil:
			v.Refuse(flag.at, "sets the flag --%s a second time: keep one spelling, in one of extraArgs and repeatedArgs", flag.name)
		case len(values) == 0:
			v.Refuse(flag.at, "has no values: list some, or remove it")
		case slices.ContainsFunc(values, func(value string) bool { return strings.ContainsRune(value, 0) || !utf8.ValidString(value) }):
			v.Refuse(flag.at, "holds bytes that no command line can carry: remove them")
		default:
			usable = append(usable, flag)
		}
		line.paths[flag.name], line.refused[flag.name] = flag.at, len(v.Errs) > before
	}
	for _, key := range kubecheck.SortedKeys(line.ExtraArgs) {
		add("extraArgs", key, []string{line.ExtraArgs[key]})
	}
	for _, key := range slices.Sorted(maps.Keys(line.RepeatedArgs)) {
		add("repeatedArgs", key, line.RepeatedArgs[key])
	}
	for _, flag := range usable {
		v.overrides(line, flag)
	}
	return usable
}

// flagInKey cuts the value off a key such as "token=...".
func flagInKey(key string) string {
	if end := strings.IndexAny(key, "=: \t\n"); end > 0 {
		return key[:end] + "..."
	}
	return key
}

// overrides warns of a flag that takes the place of one of ours.
func (v checker) overrides(line *commandLine, flag userFlag) {
	ours := line.Managed.Values(flag.name)
	_, stores := line.Managed.Get("etcd-servers")
	switch {
	case slices.Equal(ours, flag.values):
	case flag.name == plane.ShutdownDelayFlag: // Ours is only a default, and the pod's grace period follows theirs.
	case flag.name == "profiling" && v.plane.NeedlessProfiling(line.Program):
		v.Warn(flag.at, "is left out: %s has no such flag, and does not profile unless enable-pprof is set", line.Container)
	case flag.name == "etcd-prefix" && stores:
		v.Warn(flag.at, "moves only this server's keys, and three servers write to etcd: set etcd.external.prefix, which reaches them all")
	case ours != nil:
		v.Warn(flag.at, "overrides --%s, which is managed for you; the control plane may depend on its value", flag.name)
	}
}

// flag checks what one value means to the rest of the plane.
func (v checker) flag(line *commandLine, flag userFlag, written string) {
	ours, managed := line.Managed.Get(flag.name)
	if managed && ours == written {
		return
	}
	if fault := breaksProgram(line.Program, flag.name, written); fault != "" {
		v.Refuse(flag.at, "%s", fault)
		return
	}
	value := line.variables.expand(written)
	if value.undefined != "" {
		line.undefined[flag.name] = value.undefined
	}
	v.files(line, flag, value)
	_, stores := line.Managed.Get("etcd-servers")
	switch {
	case value.opaque:
	case flag.name == "etcd-servers" && stores:
		v.overriddenEndpoints(flag.at, line.Program, value.text)
	case flag.name == "etcd-prefix" && len(value.text) > MaxPrefix:
		v.Add(field.TooLong(flag.at, "", MaxPrefix))
	case flag.name == "service-cluster-ip-range" && managed:
		Subnets(v.List, flag.at, value.text)
	}
}

func (v checker) overriddenEndpoints(at *field.Path, program *plane.Program, list string) {
	var found finding.List
	endpoint.CheckClients(&found, at, strings.Split(list, ","))
	v.Add(found.Errs...)
	if strings.ContainsFunc(list, unicode.IsSpace) {
		v.Refuse(at, "holds a space or a line break, after which the etcd client loses endpoints: remove it")
	}
	ca, _ := program.Flags.Get("etcd-cafile")
	cert, _ := program.Flags.Get("etcd-certfile")
	if strings.HasPrefix(strings.ToLower(list), "http://") && ca+cert != "" {
		v.Refuse(at, "is http, so the client would ignore its credentials and silently talk in plaintext: use https")
	}
}

// Subnets checks a value of --service-cluster-ip-range.
func Subnets(findings *finding.List, at *field.Path, list string) {
	var hasIPv4, hasIPv6 bool
	for text := range strings.SplitSeq(list, ",") {
		subnet, err := netip.ParsePrefix(strings.TrimSpace(text))
		address, fault := subnet.Addr(), ""
		switch {
		case err != nil || address.Is4In6():
			fault = "must be a CIDR such as 10.96.0.0/12, or an IPv4 and an IPv6 one joined by a comma"
		case address.Is4() && hasIPv4, address.Is6() && hasIPv6:
			fault = "takes at most one CIDR of each family"
		case address.BitLen()-subnet.Bits() < 3:
			fault = "is too small: kube-apiserver needs at least 8 addresses"
		case address.Is4() && subnet.Bits() < 2:
			fault = "is too large for kube-apiserver: use /2 or longer"
		case address.Is6() && subnet.Bits() < 64:
			fault = "is too large: kube-apiserver would start, but give no Service an address; use /64 or longer"
		}
		if fault != "" {
			findings.Add(field.Invalid(at, list, fault))
			return
		}
		hasIPv4, hasIPv6 = hasIPv4 || address.Is4(), hasIPv6 || address.Is6()
	}
}
