package karmadagen

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/supplied"
)

// writeSecret never applies, since an apply would let a stale read replace a live CA. live is nil if there is none.
func (w writer) writeSecret(ref Ref, object Object, live *corev1.Secret) (write Write, err error) {
	wanted := &corev1.Secret{}
	if encoded, err := json.Marshal(object); err != nil || json.Unmarshal(encoded, wanted) != nil {
		return Write{}, fmt.Errorf("the %s is malformed", ref) // The decoder's own message may quote the data.
	}
	if live == nil {
		write, err = newWrite(ref, ActionCreate, wanted)
	} else {
		write, err = w.updateSecret(ref, wanted, live)
	}
	for _, change := range w.manifests.Changes {
		if change.Secret == ref.Name {
			write.Changes = append(write.Changes, change)
		}
	}
	return write, err
}

func (w writer) updateSecret(ref Ref, wanted, live *corev1.Secret) (Write, error) {
	// The render has judged whose the generated Secrets are, but not those that the caller has added.
	_, generated := wanted.Labels[record.LabelPlane]
	next := merged(wanted, live)
	switch {
	case !generated && !w.manages(live):
		return Write{}, notOwned(ref)
	case w.manifests.NewCA && wanted.Data[record.Key] != nil:
		return Write{}, fmt.Errorf("the render made a new CA without seeing the %s: give Writes the options of that render", ref)
	case equality.Semantic.DeepEqual(next, live):
		return newWrite(ref, ActionKeep, live)
	case live.ResourceVersion == "":
		return Write{}, fmt.Errorf("the %s has no resourceVersion, so an update could replace newer keys: pass it as it was read", ref)
	}
	return newWrite(ref, ActionUpdate, next)
}

// merged is a live Secret with the rendered data. It keeps its resource version, and other people's metadata.
func merged(wanted, live *corev1.Secret) *corev1.Secret {
	next := live.DeepCopy()
	maps.DeleteFunc(next.Annotations, func(key, _ string) bool { return strings.HasPrefix(key, "karmadagen/") })
	next.Data = supplied.Data(wanted)
	next.Labels, next.Annotations = labels.Merge(next.Labels, wanted.Labels), labels.Merge(next.Annotations, wanted.Annotations)
	return next
}
