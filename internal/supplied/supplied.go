// Package supplied looks things up in the Secrets that a caller hands in.
package supplied

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
)

// ErrMissing means that a Secret which the spec references is not among the caller's.
var ErrMissing = errors.New("a referenced Secret has not arrived")

// Missing makes an error match ErrMissing too, and leaves its text as it is.
func Missing(err error) error { return missing{err} }

type missing struct{ error }

func (m missing) Unwrap() []error { return []error{m.error, ErrMissing} }

// Secret is a read-only view of a caller's Secret, with stringData merged in.
type Secret struct {
	Labels, Annotations map[string]string
	Data                map[string][]byte
	Immutable           bool
}

// Index finds Secrets by name, so that many look-ups cost no more than one pass.
type Index struct {
	copies map[key][]*corev1.Secret
	found  map[key]*Secret
}

type key struct{ namespace, name string }

// NewIndex takes a Secret without a namespace to be in home: to overlook it might replace a live CA.
func NewIndex(secrets []corev1.Secret, home string) *Index {
	index := &Index{copies: map[key][]*corev1.Secret{}, found: map[key]*Secret{}}
	for i := range secrets {
		at := key{namespace: cmp.Or(secrets[i].Namespace, home), name: secrets[i].Name}
		index.copies[at] = append(index.copies[at], &secrets[i])
	}
	return index
}

// Find returns a Secret, or nil. Copies that disagree are an error.
func (index *Index) Find(namespace, name string) (*Secret, error) {
	at := key{namespace: namespace, name: name}
	found, seen := index.found[at]
	if seen {
		return found, nil
	}
	for _, s := range index.copies[at] {
		view := &Secret{Labels: s.Labels, Annotations: s.Annotations, Data: Data(s), Immutable: s.Immutable != nil && *s.Immutable}
		if found != nil && (!maps.EqualFunc(found.Data, view.Data, bytes.Equal) || !maps.Equal(found.Labels, view.Labels)) {
			const why = "the Secret %s/%s is supplied twice, with different contents: keep the one that the cluster holds"
			return nil, fmt.Errorf(why, namespace, name)
		}
		found = view
	}
	index.found[at] = found
	return found, nil
}

// Find is for a single look-up.
func Find(secrets []corev1.Secret, home, namespace, name string) (*Secret, error) {
	var named []corev1.Secret
	for i := range secrets {
		if secrets[i].Name == name {
			named = append(named, secrets[i])
		}
	}
	return NewIndex(named, home).Find(namespace, name)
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
