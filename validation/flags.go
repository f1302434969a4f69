package validation

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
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
)

// extraArgs checks a program's flags. No finding quotes a value.
func (v *verdict) extraArgs(component *field.Path, r *plane.Program) {
	seen := map[string]bool{}
	for _, key := range kubecheck.SortedKeys(r.ExtraArgs) {
		name, value, at := flags.Normal(key), r.ExtraArgs[key], component.Child("extraArgs").Key(flagInKey(key))
		switch {
		case !flagName.MatchString(key):
			v.Refuse(at, `is not a flag's name: write it in lower case with no dashes in front, and the value apart, as in v: "4"`)
		case seen[name]:
			v.Refuse(at, "sets the flag --%s a second time: keep one spelling", name)
		case strings.ContainsRune(value, 0) || !utf8.ValidString(value):
			v.Refuse(at, "holds bytes that no command line can carry: remove them")
		default:
			v.flag(at, r, name, value)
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

func (v *verdict) flag(at *field.Path, r *plane.Program, name, value string) {
	ours, managed := r.Managed.Get(name)
	if managed && ours == value {
		return
	}
	if fault := breaksProgram(r, name, value); fault != "" {
		v.Refuse(at, "%s", fault)
		return
	}
	_, stores := r.Managed.Get("etcd-servers")
	switch {
	case name == "etcd-prefix" && stores:
		v.warn(at, "moves only this server's keys, and three servers write to etcd: set etcd.external.prefix, which reaches them all")
	case managed:
		v.warn(at, "overrides --%s, which is managed for you; the control plane may depend on its value", name)
	}
	if name == "etcd-servers" && stores && !strings.Contains(value, "$(") {
		v.overriddenEndpoints(at, value)
	}
	if name == "service-cluster-ip-range" && managed && !strings.Contains(value, "$(") {
		v.subnets(at, value)
	}
	if fileFlag.MatchString(name) && name != "runtime-config" && !findable(r, value) {
		v.warn(at, "names a path where nothing is mounted, and the root file system is read-only by default: add extraVolumes and extraVolumeMounts")
	}
}

func (v *verdict) overriddenEndpoints(at *field.Path, list string) {
	v.Add(EtcdEndpoints(strings.Split(list, ","), at)...)
	if strings.Contains(list, " ") {
		v.Refuse(at, "holds a space, which the etcd client takes for part of a URL: remove it")
	}
}

func findable(r *plane.Program, file string) bool {
	if file == "" || file == "-" || strings.Contains(file, "$(") || strings.HasPrefix(file, "/dev/") {
		return true
	}
	return mounted(r, path.Join("/", file))
}

// breaksProgram says how a flag would cut off a probe or a Service, or lose data.
func breaksProgram(r *plane.Program, name, value string) string {
	if fault := movesListener(r, name, value); fault != "" {
		return fault
	}
	switch r.Component {
	case v1alpha1.ComponentAPIServer:
		if anonymous, err := strconv.ParseBool(value); name == "anonymous-auth" && err == nil && !anonymous {
			return "would fail the kubelet's probes, which carry no credentials: use authentication-config, with anonymous conditions for /livez and /readyz"
		}
		grants := func(mode string) bool { return mode != "Node" && mode != "AlwaysDeny" && mode != "" }
		if name == "authorization-mode" && !slices.ContainsFunc(strings.Split(value, ","), grants) {
			return "would forbid the kubelet's probes: include RBAC"
		}
		if _, configured := r.Flags.Get("authorization-config"); name == "authorization-mode" && configured {
			return "cannot stand beside authorization-config: keep one"
		}
	case v1alpha1.ComponentEtcd:
		if name == "config-file" {
			return "makes etcd ignore every other flag, its addresses and certificates included: use flags"
		}
		if name == "data-dir" && !within(path.Join("/", value), r.Data) {
			return "lies outside etcd's volume, so the data would not be kept: use volumeData"
		}
	}
	return ""
}
