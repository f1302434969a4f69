package validation

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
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
	// reported is shared by all programs of the plane.
	reported  map[sharedGate]bool
	variables variables
	mounts    mountTable
	volumes   map[string]mountedVolume
}

// commandLines checks each program's flags, gates and controllers. No finding quotes a flag's value.
func (v *verdict) commandLines() {
	reported := map[sharedGate]bool{}
	for i := range v.plane.Programs {
		v.commandLine(&v.plane.Programs[i], reported)
	}
}

func (v *verdict) commandLine(program *plane.Program, reported map[sharedGate]bool) {
	if len(program.ExtraArgs)+len(program.RepeatedArgs)+len(program.Env)+len(program.ExtraVolumeMounts) == 0 && !v.setsFlagsByField(program) {
		return
	}
	line := &commandLine{
		Program: program, paths: map[string]*field.Path{}, refused: map[string]bool{}, undefined: map[string]string{},
		reported: reported, variables: variablesOf(program), mounts: mountsOf(program), volumes: volumesOf(program),
	}
	for _, flag := range v.userFlags(line) {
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
func (v *verdict) userFlags(line *commandLine) (usable []userFlag) {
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
func (v *verdict) overrides(line *commandLine, flag userFlag) {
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
func (v *verdict) flag(line *commandLine, flag userFlag, written string) {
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
	case flag.name == "etcd-prefix" && len(value.text) > maxPrefix:
		v.Add(field.TooLong(flag.at, "", maxPrefix))
	case flag.name == "service-cluster-ip-range" && managed:
		v.subnets(flag.at, value.text)
	}
}

func (v *verdict) overriddenEndpoints(at *field.Path, program *plane.Program, list string) {
	v.Add(EtcdEndpoints(strings.Split(list, ","), at)...)
	if strings.ContainsFunc(list, unicode.IsSpace) {
		v.Refuse(at, "holds a space or a line break, after which the etcd client loses endpoints: remove it")
	}
	ca, _ := program.Flags.Get("etcd-cafile")
	cert, _ := program.Flags.Get("etcd-certfile")
	if strings.HasPrefix(strings.ToLower(list), "http://") && ca+cert != "" {
		v.Refuse(at, "is http, so the client would ignore its credentials and silently talk in plaintext: use https")
	}
}
