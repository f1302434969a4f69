// Package supplied looks things up in the Secrets that a caller hands in.
package supplied

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
)

// Secret is a read-only view of a caller's Secret, with stringData merged in.
type Secret struct {
	Labels map[string]string
	Data   map[string][]byte
}

// Find returns a Secret, or nil. One without a namespace is in home: to overlook
// it might replace a live CA. Copies that disagree are an error.
func Find(secrets []corev1.Secret, home, namespace, name string) (*Secret, error) {
	var found *Secret
	for i := range secrets {
		s := &secrets[i]
		if s.Name != name || cmp.Or(s.Namespace, home) != namespace {
			continue
		}
		view := &Secret{s.Labels, Data(s)}
		if found != nil && (!maps.EqualFunc(found.Data, view.Data, bytes.Equal) || !maps.Equal(found.Labels, view.Labels)) {
			return nil, fmt.Errorf("the Secret %s/%s is supplied twice, with different contents: keep the one that the cluster holds", namespace, name)
		}
		found = view
	}
	return found, nil
}

// Data is what an API server would store for s. It may share memory with s.
func Data(s *corev1.Secret) map[string][]byte {
	if len(s.StringData) == 0 {
		return s.Data
	}
	data := make(map[string][]byte, len(s.Data)+len(s.StringData))
	maps.Copy(data, s.Data)
	for key, text := range s.StringData {
		data[key] = []byte(text)
	}
	return data
}
