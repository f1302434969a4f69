package validation

import (
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/flagcheck"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// fileFlag matches the flags of these programs that take a path.
var fileFlag = regexp.MustCompile(`(file|config|-dir|-path|-manifest|^kubelet-(certificate-authority|client-certificate|client-key))$`)

// mountedVolume is a volume as one mount shows it.
type mountedVolume struct {
	// source is nil for etcd's own volume.
	source   *corev1.VolumeSource
	readOnly bool
	// part is true if the mount shows only a subPath, which may be a file.
	part bool
}

// volumesOf maps each of a program's mount points to its volume.
func volumesOf(program *plane.Program) map[string]mountedVolume {
	volumes, sources := map[string]mountedVolume{}, map[string]*corev1.VolumeSource{}
	for _, mount := range program.Mounts {
		volumes[mount.Path] = mountedVolume{readOnly: true}
	}
	if program.Data != "" {
		volumes[program.Data] = mountedVolume{}
	}
	for i := range program.ExtraVolumes {
		sources[program.ExtraVolumes[i].Name] = &program.ExtraVolumes[i].VolumeSource
	}
	for _, mount := range program.ExtraVolumeMounts {
		source := sources[mount.Name]
		volumes[path.Join("/", mount.MountPath)] = mountedVolume{
			source: source, readOnly: mount.ReadOnly || isReadOnly(source), part: mount.SubPath+mount.SubPathExpr != "",
		}
	}
	return volumes
}

func isReadOnly(source *corev1.VolumeSource) bool {
	return source != nil && (source.Secret != nil || source.ConfigMap != nil || source.Projected != nil || source.DownwardAPI != nil ||
		source.Image != nil || source.PersistentVolumeClaim != nil && source.PersistentVolumeClaim.ReadOnly ||
		source.NFS != nil && source.NFS.ReadOnly || source.CSI != nil && source.CSI.ReadOnly != nil && *source.CSI.ReadOnly)
}

// volumeAt finds the deepest mount over a clean path. dir is empty if the path is on the root file system.
func (line *commandLine) volumeAt(file string) (dir string, volume mountedVolume) {
	for dir := file; dir != "/" && len(file) <= maxPath; dir = path.Dir(dir) {
		if volume, mounted := line.volumes[dir]; mounted {
			return dir, volume
		}
	}
	return "", mountedVolume{}
}

// files checks the paths in a flag's value.
func (v *verdict) files(line *commandLine, flag userFlag, value expanded) {
	read, written := line.filesOf(flag.name, value.text)
	if value.opaque && !strings.HasPrefix(value.text, "/") {
		return
	}
	for _, file := range written {
		v.writable(line, flag, path.Join("/", file))
	}
	for _, file := range read {
		switch {
		case value.undefined != "":
			v.Guard(flag.at, finding.Token("flag", flag.at.String(), value.undefined), "%s", undefinedVariable(value.undefined))
			return
		case !value.opaque && !line.mounts.holds(file):
			v.Warn(flag.at, "names a path where nothing is mounted, so the program exits unless something else puts a file there: "+
				"add extraVolumes and extraVolumeMounts")
			return
		}
	}
}

// filesOf lists the paths that a flag has the program read, and those that it has it write.
func (line *commandLine) filesOf(name, value string) (read, written []string) {
	switch {
	case value == "" || value == "-" || strings.HasPrefix(value, "/dev/"):
	case name == "runtime-config" || slices.Contains(dataFlags, name):
	case name == "audit-log-path":
		return nil, []string{value}
	case name == "log-outputs":
		return nil, flagcheck.EtcdLogFiles(value)
	case name == "log-file" || name == "log-dir":
		// They are used only once the logs no longer go to standard error.
		if _, set := line.Flags.Get("logtostderr"); set && !line.Flags.Bool("logtostderr") {
			return nil, []string{value}
		}
	case name == "cert-dir" && line.Component != v1alpha1.ComponentWebhook:
		// A server that is given no certificate makes one there.
		if given, _ := line.Flags.Get("tls-cert-file"); given == "" {
			return nil, []string{path.Join(value, "certificate")}
		}
	case name == "tls-sni-cert-key":
		pair, _, _ := strings.Cut(value, ":")
		return strings.Split(pair, ","), nil
	case fileFlag.MatchString(name):
		return []string{value}, nil
	}
	return nil, nil
}

// writable checks that the program can create a file.
func (v *verdict) writable(line *commandLine, flag userFlag, file string) {
	dir, volume := line.volumeAt(file)
	security := line.Security()
	user, _ := identity(v.plane.PodSecurity(line.Program), security)
	asUser := user != nil && *user != 0
	onHost := volume.source != nil && volume.source.HostPath != nil
	refuse := func(fault string) {
		v.Guard(flag.at, finding.Token("flag", flag.at.String(), dir), "%s", fault)
	}
	switch {
	case within(file, "/dev"):
	case dir == "" && security.ReadOnlyRootFilesystem != nil && *security.ReadOnlyRootFilesystem:
		refuse("must be written, but nothing is mounted there and the root file system is read-only: mount an emptyDir or a claim")
	case dir == "" && asUser && !within(file, "/tmp"):
		v.Warn(flag.at, "must be written, but nothing is mounted there and user %d does not own the image's folders: mount an emptyDir", *user)
	case volume.readOnly:
		refuse("must be written, but lies in a read-only volume: mount an emptyDir or a claim for it")
	case dir == file && !volume.part && !onHost && flag.name != "log-dir" && flag.name != "wal-dir":
		refuse("is the folder where a volume is mounted: name a file in it")
	case onHost && asUser:
		v.Warn(flag.at, "is on a hostPath, which the kubelet creates for root alone: "+
			"create it for user %d on each node, or the program exits", *user)
	case flag.name == "log-outputs" && dir != "" && path.Dir(file) != dir && file != dir && !line.Flags.Bool("enable-log-rotation"):
		v.Warn(flag.at, "lies in a subfolder, which etcd does not create: it exits unless the folder exists")
	}
}

// keyPairs are the flags for a certificate and for its key.
var keyPairs = [][2]string{
	{"tls-cert-file", "tls-private-key-file"}, {"etcd-certfile", "etcd-keyfile"}, {"proxy-client-cert-file", "proxy-client-key-file"},
	{"cluster-signing-cert-file", "cluster-signing-key-file"}, {"cert-file", "key-file"}, {"peer-cert-file", "peer-key-file"},
}

// wholePairs refuses the user's certificate beside our key, and the reverse.
func (v *verdict) wholePairs(line *commandLine) {
	for _, pair := range keyPairs {
		for i, name := range pair {
			theirs, _ := line.Flags.Get(name)
			ours, managed := line.Managed.Get(name)
			if other := pair[1-i]; managed && theirs != "" && theirs != ours && line.paths[other] == nil {
				v.Guard(line.paths[name], finding.Token("flag", line.paths[name].String(), other),
					"would be paired with our --%s, and the program exits if a key does not match its certificate: set both", other)
			}
		}
	}
}
