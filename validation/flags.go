package validation

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
)

var (
	flagName = regexp.MustCompile(`^[a-z][a-z0-9]*([-_.][a-z0-9]+)*$`)
	// fileFlag matches the flags of these programs that take a path.
	fileFlag = regexp.MustCompile(`(file|config|-dir|-path|^kubelet-(certificate-authority|client-certificate|client-key))$`)
	// dataFlags say where etcd keeps its data.
	dataFlags = []string{"data-dir", "wal-dir"}
)

// extraArgs checks a program's flags. No finding quotes a value.
func (v *verdict) extraArgs(component *field.Path, program *plane.Program) {
	if len(program.ExtraArgs) == 0 {
		return
	}
	seen, mounts := map[string]bool{}, mountsOf(program)
	for _, key := range kubecheck.SortedKeys(program.ExtraArgs) {
		name, value, at := flags.Normal(key), program.ExtraArgs[key], component.Child("extraArgs").Key(flagInKey(key))
		switch {
		case !flagName.MatchString(key):
			v.Refuse(at, `is not a flag's name: write it in lower case with no dashes in front, and the value apart, as in v: "4"`)
		case seen[name]:
			v.Refuse(at, "sets the flag --%s a second time: keep one spelling", name)
		case strings.ContainsRune(value, 0) || !utf8.ValidString(value):
			v.Refuse(at, "holds bytes that no command line can carry: remove them")
		default:
			v.flag(at, program, mounts, name, value)
		}
		seen[name] = true
	}
}

// flagInKey cuts the value off a key such as "token=...".
func flagInKey(key string) string {
	if end := strings.IndexAny(key, "=: \t\n"); end > 0 {
		return key[:end] + "..."
	}
	return key
}

func (v *verdict) flag(at *field.Path, program *plane.Program, mounts mountTable, name, value string) {
	ours, managed := program.Managed.Get(name)
	if managed && ours == value {
		return
	}
	if fault := breaksProgram(program, name, value); fault != "" {
		v.Refuse(at, "%s", fault)
		return
	}
	_, stores := program.Managed.Get("etcd-servers")
	switch {
	case name == "etcd-prefix" && stores:
		v.Warn(at, "moves only this server's keys, and three servers write to etcd: set etcd.external.prefix, which reaches them all")
	case managed:
		v.Warn(at, "overrides --%s, which is managed for you; the control plane may depend on its value", name)
	}
	if strings.Contains(value, "$(") {
		return // known only to the kubelet
	}
	switch {
	case name == "etcd-servers" && stores:
		v.overriddenEndpoints(at, program, value)
	case name == "etcd-prefix" && len(value) > maxPrefix:
		v.Add(field.TooLong(at, "", maxPrefix))
	case name == "service-cluster-ip-range" && managed:
		v.subnets(at, value)
	case slices.ContainsFunc(filesOf(name, value), func(file string) bool { return !mounts.holds(file) }):
		v.Warn(at, "names a path where nothing is mounted, and the root file system is read-only by default: add extraVolumes and extraVolumeMounts")
	}
}

func (v *verdict) overriddenEndpoints(at *field.Path, program *plane.Program, list string) {
	v.Add(EtcdEndpoints(strings.Split(list, ","), at)...)
	if strings.ContainsFunc(list, unicode.IsSpace) {
		v.Refuse(at, "holds a space or a line break, after which the etcd client loses endpoints: remove it")
	}
	ca, _ := program.Flags.Get("etcd-cafile")
	cert, _ := program.Flags.Get("etcd-certfile")
	if endpoints, _ := program.Storage(); len(endpoints) > 0 && !endpoints[0].TLS && ca+cert != "" {
		v.Refuse(at, "is http, so the client would ignore its credentials and silently talk in plaintext: use https")
	}
}

// filesOf lists the paths that a flag names.
func filesOf(name, value string) []string {
	switch {
	case value == "" || value == "-" || strings.HasPrefix(value, "/dev/"):
	case name == "tls-sni-cert-key":
		pair, _, _ := strings.Cut(value, ":")
		return strings.Split(pair, ",")
	case fileFlag.MatchString(name) && name != "runtime-config":
		return []string{value}
	}
	return nil
}

// breaksProgram says how a flag would cut off a probe or a Service, or lose data.
func breaksProgram(program *plane.Program, name, value string) string {
	if fault := movesListener(program, name, value); fault != "" {
		return fault
	}
	switch program.Component {
	case v1alpha1.ComponentAPIServer:
		if anonymous, err := strconv.ParseBool(value); name == "anonymous-auth" && err == nil && !anonymous {
			return "would fail the kubelet's probes, which carry no credentials: use authentication-config, with anonymous conditions for /livez and /readyz"
		}
		modes := strings.Split(value, ",")
		if name == "authorization-mode" && slices.Contains(modes, "AlwaysAllow") {
			return "makes kube-apiserver turn anonymous requests off, which fails the kubelet's probes: use RBAC"
		}
		grants := func(mode string) bool { return mode != "Node" && mode != "AlwaysDeny" && mode != "" }
		if name == "authorization-mode" && !slices.ContainsFunc(modes, grants) {
			return "would forbid the kubelet's probes: include RBAC"
		}
		if _, configured := program.Flags.Get("authorization-config"); name == "authorization-mode" && configured {
			return "cannot stand beside authorization-config: keep one"
		}
	case v1alpha1.ComponentEtcd:
		if name == "config-file" {
			return "makes etcd ignore every other flag, its addresses and certificates included: use flags"
		}
		if slices.Contains(dataFlags, name) && (value != "" || name == "data-dir") && !within(path.Join("/", value), program.Data) {
			return "lies outside etcd's volume, so the data would not be kept: use volumeData"
		}
	}
	return ""
}
