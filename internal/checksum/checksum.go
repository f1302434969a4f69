// Package checksum makes a pod template change when a Secret key that the pod
// reads does, so that a renewal rolls just its consumers.
package checksum

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/naming"
)

// Stamp annotates a template, unless lookup knows none of its Secrets.
func Stamp(template *corev1.PodTemplateSpec, lookup func(name string) map[string][]byte) {
	var read []byte
	// No keys means all of them.
	add := func(name string, keys ...string) {
		data := lookup(name)
		if len(keys) == 0 {
			keys = slices.Sorted(maps.Keys(data))
		}
		for _, key := range keys {
			if value, known := data[key]; known {
				sum := sha256.Sum256(value)
				read = append(append(binary.AppendUvarint(read, uint64(len(key))), key...), sum[:]...)
			}
		}
	}
	addItems := func(name string, items []corev1.KeyToPath) {
		if len(items) == 0 {
			add(name)
		}
		for _, item := range items {
			add(name, item.Key)
		}
	}

	for _, v := range template.Spec.Volumes {
		if v.Secret != nil {
			addItems(v.Secret.SecretName, v.Secret.Items)
		} else if v.Projected != nil {
			for _, source := range v.Projected.Sources {
				if source.Secret != nil {
					addItems(source.Secret.Name, source.Secret.Items)
				}
			}
		}
	}
	for i := range template.Spec.Containers {
		for _, env := range template.Spec.Containers[i].Env {
			if env.ValueFrom != nil && env.ValueFrom.SecretKeyRef != nil {
				add(env.ValueFrom.SecretKeyRef.Name, env.ValueFrom.SecretKeyRef.Key)
			}
		}
		for _, from := range template.Spec.Containers[i].EnvFrom {
			if from.SecretRef != nil {
				add(from.SecretRef.Name)
			}
		}
	}

	if read == nil {
		return
	}
	if template.Annotations == nil {
		template.Annotations = map[string]string{}
	}
	sum := sha256.Sum256(read)
	template.Annotations[naming.AnnotationChecksum] = hex.EncodeToString(sum[:8])
}
