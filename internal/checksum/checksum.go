// Package checksum makes a pod template change when a key that the pod reads does,
// so that a renewal restarts just its consumers.
package checksum

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Source is one Secret or ConfigMap that a pod reads.
type Source struct {
	Name      string
	ConfigMap bool
	// Keys is empty if the pod reads all of them.
	Keys     []string
	Optional bool
	// Variable means that it is read into the environment, once, and not from a volume.
	Variable bool
}

// Sources lists what a pod reads.
func Sources(pod *corev1.PodSpec) (sources []Source) {
	files := func(name string, configMap bool, items []corev1.KeyToPath, optional *bool) {
		source := Source{Name: name, ConfigMap: configMap, Optional: optional != nil && *optional}
		for _, item := range items {
			source.Keys = append(source.Keys, item.Key)
		}
		sources = append(sources, source)
	}
	for _, v := range pod.Volumes {
		for _, part := range Projections(v.VolumeSource) {
			if s := part.Secret; s != nil {
				files(s.Name, false, s.Items, s.Optional)
			} else if c := part.ConfigMap; c != nil {
				files(c.Name, true, c.Items, c.Optional)
			}
		}
	}
	for _, containers := range [][]corev1.Container{pod.Containers, pod.InitContainers} {
		for i := range containers {
			sources = append(sources, variables(&containers[i])...)
		}
	}
	return sources
}

// Projections puts Secret, ConfigMap and projected volumes into one form. Any other kind has none.
func Projections(volume corev1.VolumeSource) []corev1.VolumeProjection {
	switch {
	case volume.Secret != nil:
		source := &corev1.SecretProjection{Items: volume.Secret.Items, Optional: volume.Secret.Optional}
		source.Name = volume.Secret.SecretName
		return []corev1.VolumeProjection{{Secret: source}}
	case volume.ConfigMap != nil:
		source := &corev1.ConfigMapProjection{Items: volume.ConfigMap.Items, Optional: volume.ConfigMap.Optional}
		source.Name = volume.ConfigMap.Name
		return []corev1.VolumeProjection{{ConfigMap: source}}
	case volume.Projected != nil:
		return volume.Projected.Sources
	}
	return nil
}

func variables(c *corev1.Container) (sources []Source) {
	add := func(name string, configMap bool, optional *bool, keys ...string) {
		sources = append(sources, Source{Name: name, ConfigMap: configMap, Keys: keys, Optional: optional != nil && *optional, Variable: true})
	}
	for _, env := range c.Env {
		if from := env.ValueFrom; from != nil && from.SecretKeyRef != nil {
			add(from.SecretKeyRef.Name, false, from.SecretKeyRef.Optional, from.SecretKeyRef.Key)
		} else if from != nil && from.ConfigMapKeyRef != nil {
			add(from.ConfigMapKeyRef.Name, true, from.ConfigMapKeyRef.Optional, from.ConfigMapKeyRef.Key)
		}
	}
	for _, from := range c.EnvFrom {
		if from.SecretRef != nil {
			add(from.SecretRef.Name, false, from.SecretRef.Optional)
		} else if from.ConfigMapRef != nil {
			add(from.ConfigMapRef.Name, true, from.ConfigMapRef.Optional)
		}
	}
	return sources
}

// Lookup gives the data of a source, or nil if it is not known.
type Lookup func(Source) map[string][]byte

// Sum is the checksum of some sources. It is empty if they hold nothing. known is
// false if something that the pod cannot start without is missing.
func Sum(sources []Source, lookup Lookup) (sum string, known bool) {
	var read []byte
	for _, source := range sources {
		data, keys := lookup(source), source.Keys
		if data == nil && !source.Optional {
			return "", false
		}
		if len(keys) == 0 {
			keys = slices.Sorted(maps.Keys(data))
		}
		for _, key := range keys {
			if value, has := data[key]; has {
				digest := sha256.Sum256(value)
				read = append(append(binary.AppendUvarint(read, uint64(len(key))), key...), digest[:]...)
			} else if !source.Optional {
				return "", false
			}
		}
	}
	if read == nil {
		return "", true
	}
	digest := sha256.Sum256(read)
	return hex.EncodeToString(digest[:8]), true
}
