//go:build linux

package podrun

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
)

// volume is a directory on the node that containers can mount.
type volume struct {
	dir      string
	readOnly bool
	// Set for secret, configMap and projected volumes, which are always read-only.
	projection *corev1.ProjectedVolumeSource
	files      map[string]projectedFile
}

func (p *Pod) volumesDir() string     { return filepath.Join(p.dir, "volumes") }
func (p *Pod) rootMountPoint() string { return filepath.Join(p.dir, "root") }

// setUpVolumes fails while a Secret, ConfigMap or claim is missing, and can be retried.
func (p *Pod) setUpVolumes() error {
	if err := os.MkdirAll(p.rootMountPoint(), 0o755); err != nil {
		return err
	}
	volumes := map[string]*volume{}
	for _, spec := range p.spec.Volumes {
		v, err := p.setUpVolume(spec)
		if err != nil {
			return fmt.Errorf("volume %s: %w", spec.Name, err)
		}
		volumes[spec.Name] = v
	}
	p.volumes = volumes
	return nil
}

func (p *Pod) setUpVolume(spec corev1.Volume) (*volume, error) {
	if spec.PersistentVolumeClaim != nil {
		return p.setUpClaim(spec.PersistentVolumeClaim)
	}
	if spec.HostPath != nil {
		// Cleaning from "/" first keeps ".." inside the cluster's directory.
		dir := filepath.Join(p.cluster.dir, "host", filepath.Join("/", spec.HostPath.Path))
		return &volume{dir: dir}, makeDir(dir, 0o755)
	}
	v := &volume{dir: filepath.Join(p.volumesDir(), spec.Name), projection: asProjection(spec.VolumeSource)}
	if err := makeDir(v.dir, 0o777); err != nil {
		return nil, err
	}
	fsGroup := p.securityContext().FSGroup
	if v.projection == nil { // An emptyDir.
		return v, grantToGroup(v.dir, fsGroup, groupReadWrite)
	}
	files, err := p.cluster.project(p.Namespace, v.projection)
	if err != nil {
		return nil, err
	}
	return v, v.publish(files, fsGroup)
}

// refreshVolumes brings changed Secrets and ConfigMaps into a running pod.
func (p *Pod) refreshVolumes() error {
	for name, v := range p.volumes {
		if v.projection == nil {
			continue
		}
		files, err := p.cluster.project(p.Namespace, v.projection)
		if err != nil {
			continue // When a key vanishes, the kubelet leaves the old files too.
		}
		if err := v.publish(files, p.securityContext().FSGroup); err != nil {
			return fmt.Errorf("volume %s: %w", name, err)
		}
	}
	return nil
}

func (p *Pod) resolveMounts(specs []corev1.VolumeMount, variables map[string]string) ([]bindMount, error) {
	var mounts []bindMount
	for _, spec := range specs {
		v := p.volumes[spec.Name]
		if spec.SubPathExpr != "" {
			spec.SubPath = expand(spec.SubPathExpr, variables)
		}
		if spec.SubPath != "" && !filepath.IsLocal(spec.SubPath) {
			return nil, fmt.Errorf("subPath %q leaves its volume", spec.SubPath)
		}
		info, err := os.Stat(v.dir)
		if err != nil {
			return nil, err
		}
		// The kubelet creates a missing subPath with the mode of its volume.
		source := filepath.Join(v.dir, spec.SubPath)
		if err := makeDir(source, info.Mode()); err != nil {
			return nil, err
		}
		mounts = append(mounts, bindMount{
			Source:   source,
			Target:   filepath.Join("/", spec.MountPath),
			ReadOnly: spec.ReadOnly || v.readOnly || v.projection != nil,
		})
	}
	return mounts, nil
}

// mountFiles lays files over the container's root and its volumes alike, as the kubelet does with /etc/hosts.
func (p *Pod) mountFiles(contents map[string]string) (mounts []bindMount, _ error) {
	for target, content := range contents {
		source := filepath.Join(p.dir, "files", target)
		if _, err := os.Stat(source); err != nil {
			err := errors.Join(makeDir(filepath.Dir(source), 0o755), os.WriteFile(source, []byte(content), 0o644), os.Chmod(source, 0o644))
			if err != nil {
				return nil, err
			}
		}
		mounts = append(mounts, bindMount{Source: source, Target: target, ReadOnly: true})
	}
	return mounts, nil
}

// makeDir creates a directory with exactly this mode, whatever the umask. It
// leaves an existing path alone.
func makeDir(dir string, mode fs.FileMode) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeDir(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	if err := os.Mkdir(dir, mode); err != nil {
		return err
	}
	return os.Chmod(dir, mode)
}
