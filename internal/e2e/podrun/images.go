//go:build linux

package podrun

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// programName returns the name under which a container's binary is looked up.
func programName(spec *corev1.Container) string {
	if len(spec.Command) > 0 {
		return path.Base(spec.Command[0])
	}
	name, _ := splitImage(spec.Image)
	return name
}

// splitImage returns the last part of an image's repository, and its tag.
func splitImage(reference string) (name, tag string) {
	image, _, _ := strings.Cut(reference, "@")
	name, tag, _ = strings.Cut(path.Base(image), ":")
	return name, tag
}

func (c *Cluster) findBinary(spec *corev1.Container) (string, error) {
	name := programName(spec)
	_, tag := splitImage(spec.Image)
	for _, key := range []string{name + ":" + tag, name} {
		if binary, ok := c.config.Binaries[key]; ok {
			if _, err := os.Stat(binary); err != nil {
				return "", fmt.Errorf("program %q: %w", key, err)
			}
			return filepath.Abs(binary)
		}
	}
	if builtinPrograms[name] != nil {
		return os.Executable()
	}
	return "", fmt.Errorf("program %q is neither in Config.Binaries nor given to Main", name)
}
