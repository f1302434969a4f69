// Package supplied looks things up in the Secrets that a caller hands in.
package supplied

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"

	corev1 "k8s.io/api/core/v1"
)

// ErrMissing means that a Secret which the spec references is not among the caller's.
var ErrMissing = errors.New("a referenced Secret has not arrived")

// Missing makes an error match ErrMissing too, and leaves its text as it is.
func Missing(err error) error { return missing{err} }

type missing struct{ error }

func (m missing) Unwrap() []error { return []error{m.error, ErrMissing} }

// Index finds Secrets by name. Nothing changes it once NewIndex returns.
type Index struct {
	secrets map[key]*corev1.Secret
	// twice holds the Secrets that were given in copies that disagree.
	twice map[key]bool
}

type key struct{ namespace, name string }

// NewIndex takes a Secret without a namespace to be in home: to overlook it might replace a live CA.
func NewIndex(secrets []corev1.Secret, home string) Index {
	index := Index{secrets: make(map[key]*corev1.Secret, len(secrets)), twice: map[key]bool{}}
	for i := range secrets {
		secret := &secrets[i]
		if secret.Namespace == "" || len(secret.StringData) > 0 {
			secret = new(*secret)
			secret.Namespace, secret.Data, secret.StringData = cmp.Or(secret.Namespace, home), Data(secret), nil
		}
		at := key{namespace: secret.Namespace, name: secret.Name}
		if other := index.secrets[at]; other != nil && !sameContents(other, secret) {
			index.twice[at] = true
		}
		index.secrets[at] = secret
	}
	return index
}

func sameContents(a, b *corev1.Secret) bool {
	return maps.EqualFunc(a.Data, b.Data, bytes.Equal) && maps.Equal(a.Labels, b.Labels)
}

// Find returns a Secret as an API server would store it, or nil. It shares memory with the caller's.
func (index Index) Find(namespace, name string) (*corev1.Secret, error) {
	at := key{namespace: namespace, name: name}
	if index.twice[at] {
		const why = "the Secret %s/%s is supplied twice, with different contents: keep the one that the cluster holds"
		return nil, fmt.Errorf(why, namespace, name)
	}
	return index.secrets[at], nil
}

// DataOf is nil only for a Secret that is not known.
func (index Index) DataOf(namespace, name string) map[string][]byte {
	if secret, _ := index.Find(namespace, name); secret != nil {
		return Data(secret)
	}
	return nil
}

// All yields every Secret, in no fixed order.
func (index Index) All() iter.Seq[*corev1.Secret] { return maps.Values(index.secrets) }

// Data is what an API server would store for s. It may share memory with s, and is never nil, which stands for an absent Secret.
func Data(s *corev1.Secret) map[string][]byte {
	if s.Data != nil && len(s.StringData) == 0 {
		return s.Data
	}
	data := make(map[string][]byte, len(s.Data)+len(s.StringData))
	maps.Copy(data, s.Data)
	for key, text := range s.StringData {
		data[key] = []byte(text)
	}
	return data
}
