// Package mounted reads the files that a program's flags name, where the caller has given the Secret or ConfigMap
// behind them. It reads only what its rules need, and no finding quotes a file, since a file may hold keys.
package mounted

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/checksum"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

// file is what a program finds at a path. Its zero value means that this is not known.
type file struct {
	data  []byte
	found bool
	// source reads like "the Secret audit".
	source string
	// fault says why there is no file.
	fault string
}

// named follows a flag's value through the deepest mount over that path.
func named(program *plane.Program, running *live.Snapshot, written string) file {
	name := path.Join("/", record.Expand(written, program.Env))
	var deepest *corev1.VolumeMount
	dir := ""
	for i, mount := range program.ExtraVolumeMounts {
		if at := path.Join("/", mount.MountPath); kubecheck.Within(name, at) && len(at) > len(dir) {
			deepest, dir = &program.ExtraVolumeMounts[i], at
		}
	}
	isOurs := func(mount plane.Mount) bool { return kubecheck.Within(name, mount.Path) && len(mount.Path) > len(dir) }
	// A flag that names a whole volume is refused without a look at that.
	if deepest == nil || deepest.SubPathExpr != "" || strings.Contains(name, "$(") || slices.ContainsFunc(program.Mounts, isOurs) ||
		name == dir && deepest.SubPath == "" {
		return file{}
	}
	i := slices.IndexFunc(program.ExtraVolumes, func(volume corev1.Volume) bool { return volume.Name == deepest.Name })
	if i < 0 {
		return file{}
	}
	return lookUp(checksum.Projections(program.ExtraVolumes[i].VolumeSource), running, path.Join(".", deepest.SubPath, name[len(dir):]))
}

// lookUp goes backwards, since a later source overwrites an earlier one's file.
func lookUp(sources []corev1.VolumeProjection, running *live.Snapshot, name string) (result file) {
	var searched []string
	for _, source := range slices.Backward(sources) {
		if paths, declared := declaredPaths(source); declared && !slices.Contains(paths, name) {
			continue
		}
		title, items, data := contentsOf(source, running)
		if title == "" || len(items) == 0 && data == nil {
			return file{} // It may hold any name.
		}
		key := name
		if len(items) > 0 {
			key = ""
		}
		for _, item := range items {
			if at := path.Clean(item.Path); at == name {
				key = item.Key
			} else if strings.HasPrefix(at, name+"/") {
				return file{fault: "names a folder of the items from " + title + ": name a file in it"}
			}
		}
		switch content, has := data[key]; {
		case has:
			return file{data: content, found: true, source: title}
		case len(items) > 0 && key != "" && data == nil:
			return file{}
		}
		searched = append(searched, title)
	}
	if len(searched) > 0 {
		result.fault = "names a file that " + strings.Join(searched, " or ") + " does not give: " +
			"make the file's name agree with a key there, or with the volume's items and the mount's subPath"
	}
	return result
}

// contentsOf has no title for a source of another kind, and no data for an object that was not given.
func contentsOf(source corev1.VolumeProjection, running *live.Snapshot) (title string, items []corev1.KeyToPath, data map[string][]byte) {
	switch {
	case source.Secret != nil:
		return "the Secret " + source.Secret.Name, source.Secret.Items, running.Secrets.DataOf(running.Namespace, source.Secret.Name)
	case source.ConfigMap != nil:
		return "the ConfigMap " + source.ConfigMap.Name, source.ConfigMap.Items, live.DataOf(running.ConfigMap(source.ConfigMap.Name))
	}
	return "", nil, nil
}

// declaredPaths are the files of a source whose contents only the kubelet knows.
func declaredPaths(source corev1.VolumeProjection) (paths []string, declared bool) {
	switch {
	case source.ServiceAccountToken != nil:
		return []string{path.Clean(source.ServiceAccountToken.Path)}, true
	case source.ClusterTrustBundle != nil:
		return []string{path.Clean(source.ClusterTrustBundle.Path)}, true
	case source.DownwardAPI != nil:
		for _, item := range source.DownwardAPI.Items {
			paths = append(paths, path.Clean(item.Path))
		}
		return paths, true
	}
	return nil, false
}
