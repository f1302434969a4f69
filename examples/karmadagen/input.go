package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
)

// maxFile is room for the Secrets of some 20,000 control planes.
const maxFile = 1 << 30

// spec is a spec and where it came from.
type spec struct {
	*v1alpha1.Karmada
	file string
}

func (s *spec) id() string     { return s.Namespace + "/" + s.Name }
func (s *spec) String() string { return s.file + ": " + s.id() }

func displayName(file string) string {
	if file == "-" {
		return "(standard input)"
	}
	return file
}

func (in *invocation) read(file string) ([]byte, error) {
	if file == "-" {
		return readAtMost(in.stdin, maxFile)
	}
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return readAtMost(f, maxFile)
}

func readAtMost(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("is larger than %d MiB", limit>>20)
	}
	return data, err
}

// fileError reports each line of an error under the file's name.
func (in *invocation) fileError(file string, err error) {
	if err == nil {
		return
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == file {
		err = pathErr.Err
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		in.error(nil, displayName(file)+": "+line)
	}
}

// specs returns all that can be read, so that one run reports every fault.
func (in *invocation) specs(files []string) []*spec {
	var specs []*spec
	for _, file := range files {
		data, err := in.read(file)
		var found []*v1alpha1.Karmada
		if err == nil {
			found, err = v1alpha1.Decode(data)
		}
		in.fileError(file, err)
		for _, k := range found {
			k.Namespace = cmp.Or(k.Namespace, in.namespace)
			specs = append(specs, &spec{k, displayName(file)})
		}
	}
	return specs
}

// secretIndex holds Secrets by namespace and name, so that a fleet is not searched for each of its planes.
type secretIndex map[[2]string][]corev1.Secret

// secrets reads --existing. ok is false if any of it could not be read.
func (in *invocation) secrets() (index secretIndex, ok bool) {
	index, before := secretIndex{}, in.errors
	for _, file := range in.existing {
		data, err := in.read(file)
		if err == nil {
			err = index.add(data)
		}
		in.fileError(file, err)
	}
	return index, in.errors == before
}

func (index secretIndex) add(data []byte) error {
	objects, err := v1alpha1.DecodeObjects(data, "Secret")
	for _, object := range objects {
		if strings.Contains(object.GetAPIVersion(), "/") {
			continue // another group's Secret
		}
		var secret corev1.Secret
		// The converter's own message may quote the data.
		if runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &secret) != nil {
			err = errors.Join(err, fmt.Errorf("%s: data: the Secret is malformed: each value must be base64, and each label text", object.GetName()))
			continue
		}
		key := [2]string{secret.Namespace, secret.Name}
		index[key] = append(index[key], secret)
	}
	return err
}

// of returns the Secrets under a spec's planned names. One without a namespace counts as the spec's.
func (index secretIndex) of(s *spec) []corev1.Secret {
	if len(index) == 0 {
		return nil
	}
	var secrets []corev1.Secret
	seen := map[[2]string]bool{}
	take := func(namespace, name string) {
		for _, key := range [][2]string{{namespace, name}, {"", name}} {
			if !seen[key] {
				seen[key], secrets = true, append(secrets, index[key]...)
			}
		}
	}
	plan, _ := naming.Secrets(s.Karmada)
	for _, slot := range plan.Generated() {
		take(slot.Namespace(), slot.Name())
	}
	for _, reference := range plan.Referenced() {
		take(reference.Namespace, reference.Name)
	}
	return secrets
}
