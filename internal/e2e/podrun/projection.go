//go:build linux

package podrun

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

const dataLink = "..data"

type projectedFile struct {
	content string
	mode    fs.FileMode
}

// asProjection states secret and configMap volumes as the projected volumes
// they are equal to. It returns nil for other kinds.
func asProjection(source corev1.VolumeSource) *corev1.ProjectedVolumeSource {
	if s := source.Secret; s != nil {
		return &corev1.ProjectedVolumeSource{DefaultMode: s.DefaultMode, Sources: []corev1.VolumeProjection{{
			Secret: &corev1.SecretProjection{
				LocalObjectReference: corev1.LocalObjectReference{Name: s.SecretName}, Items: s.Items, Optional: s.Optional,
			},
		}}}
	}
	if m := source.ConfigMap; m != nil {
		return &corev1.ProjectedVolumeSource{DefaultMode: m.DefaultMode, Sources: []corev1.VolumeProjection{{
			ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: m.LocalObjectReference, Items: m.Items, Optional: m.Optional},
		}}}
	}
	return source.Projected
}

// project returns the files of a volume, by path.
func (c *Cluster) project(namespace string, projection *corev1.ProjectedVolumeSource) (map[string]projectedFile, error) {
	defaultMode := ptr.Deref(projection.DefaultMode, corev1.ProjectedVolumeSourceDefaultMode)
	files := map[string]projectedFile{}
	for _, source := range projection.Sources {
		kind, objects, reference := "Secret", c.secrets, source.Secret
		if source.ConfigMap != nil {
			kind, objects, reference = "ConfigMap", c.configMaps, (*corev1.SecretProjection)(source.ConfigMap)
		}
		if reference == nil {
			continue
		}
		required := !ptr.Deref(reference.Optional, false)
		data, found := objects[types.NamespacedName{Namespace: namespace, Name: reference.Name}]
		if !found && required {
			return nil, fmt.Errorf("%s %q not found", kind, reference.Name)
		}
		items := reference.Items
		if len(items) == 0 {
			items = nil
			for key := range data {
				items = append(items, corev1.KeyToPath{Key: key, Path: key})
			}
		}
		for _, item := range items {
			if !filepath.IsLocal(item.Path) || strings.HasPrefix(item.Path, "..") {
				return nil, fmt.Errorf("%s %q: invalid path %q", kind, reference.Name, item.Path)
			}
			if content, found := data[item.Key]; found {
				files[filepath.Clean(item.Path)] = projectedFile{string(content), fs.FileMode(ptr.Deref(item.Mode, defaultMode))}
			} else if required {
				return nil, fmt.Errorf("%s %q has no key %q", kind, reference.Name, item.Key)
			}
		}
	}
	return files, nil
}

// publish changes all of a volume's files at one instant, as the kubelet does:
// each visible name links through ..data, which is renamed into place.
func (v *volume) publish(files map[string]projectedFile, fsGroup *int64) error {
	if v.files != nil && maps.Equal(v.files, files) {
		return nil
	}
	version, err := writeVersion(v.dir, files)
	if err != nil {
		return err
	}
	if err := grantToGroup(version, fsGroup, groupReadOnly); err != nil {
		return err
	}
	link := filepath.Join(v.dir, dataLink)
	previous, _ := os.Readlink(link) // There is none the first time.
	if err := os.Symlink(filepath.Base(version), link+"_tmp"); err != nil {
		return err
	}
	if err := os.Rename(link+"_tmp", link); err != nil {
		return err
	}

	visible := topLevelNames(files)
	for name := range visible {
		if err := os.Symlink(filepath.Join(dataLink, name), filepath.Join(v.dir, name)); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	for name := range topLevelNames(v.files) {
		if !visible[name] {
			if err := os.Remove(filepath.Join(v.dir, name)); err != nil {
				return err
			}
		}
	}
	v.files = files
	if previous == "" {
		return nil
	}
	return os.RemoveAll(filepath.Join(v.dir, previous))
}

// writeVersion writes files to a new hidden directory in dir and returns its path.
func writeVersion(dir string, files map[string]projectedFile) (string, error) {
	version, err := os.MkdirTemp(dir, "..")
	if err != nil {
		return "", err
	}
	for name, file := range files {
		path := filepath.Join(version, name)
		if err := errors.Join(
			makeDir(filepath.Dir(path), 0o755),
			os.WriteFile(path, []byte(file.content), file.mode),
			os.Chmod(path, file.mode),
		); err != nil {
			return "", err
		}
	}
	return version, os.Chmod(version, 0o755)
}

func topLevelNames(files map[string]projectedFile) map[string]bool {
	names := map[string]bool{}
	for path := range files {
		name, _, _ := strings.Cut(path, "/")
		names[name] = true
	}
	return names
}
