package flagcheck

import (
	"path"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// files checks the paths in a flag's value.
func (v checker) files(line *commandLine, flag userFlag, value expanded) {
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
			v.Guard(flag.at, finding.Waiver("flag", flag.at.String(), value.undefined), "%s", undefinedVariable(value.undefined))
			return
		case !value.opaque && (flags.NamesFileToRead(flag.name) || flag.name == "tls-sni-cert-key") && line.isFolder(file):
			v.Guard(flag.at, finding.Waiver("flag", flag.at.String(), "folder"), "names a file, but a volume puts a folder there: "+
				"mount the volume on the folder above and name the file in it, or give the mount a subPath")
			return
		case !value.opaque && !line.holds(file):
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
	case slices.Contains(dataFlags, name):
	case name == "audit-log-path":
		return nil, []string{value}
	case name == "log-outputs":
		return nil, etcdLogFiles(value)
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
	case flags.NamesPath(name):
		return []string{value}, nil
	}
	return nil, nil
}

// writable checks that the program can create a file.
func (v checker) writable(line *commandLine, flag userFlag, file string) {
	dir, volume := line.volumeAt(file)
	security := line.Security()
	user, _ := plane.RunsAs(v.plane.PodSecurity(line.Program), security)
	asUser := user != nil && *user != 0
	onHost := volume.source != nil && volume.source.HostPath != nil
	refuse := func(fault string) {
		v.Guard(flag.at, finding.Waiver("flag", flag.at.String(), dir), "%s", fault)
	}
	switch {
	case kubecheck.Within(file, "/dev"):
	case dir == "" && security.ReadOnlyRootFilesystem != nil && *security.ReadOnlyRootFilesystem:
		refuse("must be written, but nothing is mounted there and the root file system is read-only: mount an emptyDir or a claim")
	case dir == "" && asUser && !kubecheck.Within(file, "/tmp"):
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
func (v checker) wholePairs(line *commandLine) {
	for _, pair := range keyPairs {
		for i, name := range pair {
			theirs, _ := line.Flags.Get(name)
			ours, managed := line.Managed.Get(name)
			if other := pair[1-i]; managed && theirs != "" && theirs != ours && line.paths[other] == nil {
				v.Guard(line.paths[name], finding.Waiver("flag", line.paths[name].String(), other),
					"would be paired with our --%s, and the program exits if a key does not match its certificate: set both", other)
			}
		}
	}
}
