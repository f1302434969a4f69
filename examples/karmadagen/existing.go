package main

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/suggest"
	"github.com/karmadagen/karmadagen/naming"
)

// largeExport is as many objects as the Secrets of some 2,000 control planes.
const largeExport = 20_000

// cluster reads --existing. ok is false if any of it could not be read, and a
// command must then stop: what is missing would pass for absent.
func (in *invocation) cluster() (held *cluster, ok bool) {
	var objects []*stored
	errorsBefore := in.errors
	for _, word := range in.existing {
		files, _, err := in.filesOf(word)
		in.fileError(word, err)
		for _, file := range files {
			if len(in.existing) > 1 && isKustomization(file) {
				continue
			}
			more, err := in.readExport(file)
			in.fileError(file, err)
			objects = append(objects, more...)
		}
	}
	if len(objects) > largeExport && os.Getenv("GOGC") == "" {
		// By default the heap may grow to twice what is live. This one is mostly
		// plain bytes, which cost the collector little, so it can run sooner.
		debug.SetGCPercent(25)
	}
	return newCluster(objects), in.errors == errorsBefore
}

func (in *invocation) readExport(file string) ([]*stored, error) {
	content, err := in.open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	return parseExport(content)
}

// parseExport parses a file's pieces on every core while it is being read.
func parseExport(content io.Reader) (objects []*stored, err error) {
	var underway []func() ([]*stored, error)
	empty := true
	// collect waits for the oldest pieces, which keeps the file's order and bounds the memory.
	collect := func(leave int) {
		for ; len(underway) > leave; underway = underway[1:] {
			if more, fault := underway[0](); err == nil && !errors.Is(fault, errEmptyExport) {
				objects, err, empty = append(objects, more...), fault, false
			}
		}
	}
	readErr := cutExport(content, func(piece exportPiece) error {
		parsed := sync.OnceValues(func() ([]*stored, error) { return storePiece(piece) })
		underway = append(underway, parsed)
		go func() { _, _ = parsed() }()
		collect(runtime.GOMAXPROCS(0))
		return err
	})
	collect(0)
	if empty && readErr == nil {
		return nil, errEmptyExport
	}
	return objects, cmp.Or(err, readErr)
}

func storePiece(piece exportPiece) ([]*stored, error) {
	objects, err := piece.objects()
	var kept []*stored
	for _, object := range objects {
		if next, fault := store(object); fault != nil {
			err = errors.Join(err, fault)
		} else {
			kept = append(kept, next)
		}
	}
	return kept, err
}

var kindName = regexp.MustCompile(`^\w+$`)

// store keeps an object in a form that takes little memory.
func store(object *unstructured.Unstructured) (kept *stored, err error) {
	kept = &stored{kind: object.GetKind(), namespace: object.GetNamespace(), name: object.GetName()}
	metadata, _ := object.Object["metadata"].(map[string]any)
	for _, key := range []string{"name", "namespace"} {
		if _, isText := metadata[key].(string); !isText && metadata[key] != nil {
			return nil, fmt.Errorf("a %s: metadata.%s: is not text: put it in quotes", kept.kind, key)
		}
	}
	// Another group may have a kind like Secret. In the core group, a near miss is a Secret that would be overlooked.
	near, _ := suggest.Nearest(kept.kind, []string{"Secret"})
	if (near != "" || !kindName.MatchString(kept.kind)) && !strings.Contains(object.GetAPIVersion(), "/") {
		secret, err := toSecret(object)
		if err != nil {
			return nil, err
		}
		kept.isSecret = true
		kept.cutOff = secret.Type == "" && secret.Data["apiserver.crt"] != nil && secret.Data["sa.key"] != nil
		kept.encoded, err = secret.Marshal()
		return kept, err
	}
	kept.instance, _, _ = unstructured.NestedString(metadata, "labels", naming.LabelInstance)
	kept.encoded, err = json.Marshal(object.Object)
	return kept, err
}

func toSecret(object *unstructured.Unstructured) (*corev1.Secret, error) {
	if object.GetKind() != "Secret" {
		return nil, fmt.Errorf("%s: kind: %q is none of Kubernetes' own: did you mean Secret?", object.GetName(), object.GetKind())
	}
	for _, name := range []string{object.GetName(), object.GetNamespace()} {
		if strings.ContainsFunc(name, func(letter rune) bool { return letter <= ' ' || letter > '~' }) {
			return nil, fmt.Errorf("%q: a Secret's name and namespace hold no space and only ASCII, so no cluster has this one", name)
		}
	}
	// kubectl's annotation is a second copy of every key.
	unstructured.RemoveNestedField(object.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	unstructured.RemoveNestedField(object.Object, "metadata", "managedFields")
	// The converter would take each value through JSON, at several times the cost.
	values, isMap := object.Object["data"].(map[string]any)
	if isMap {
		delete(object.Object, "data")
	}
	secret, err := live.As[corev1.Secret](object)
	if err != nil {
		return nil, fmt.Errorf("%w: give it as kubectl get writes it", err)
	}
	secret.Data = make(map[string][]byte, len(values))
	for key, value := range values {
		text, isText := value.(string)
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err != nil || !isText && value != nil {
			return nil, fmt.Errorf("%s: data: the Secret is malformed: each value must be base64", object.GetName())
		}
		secret.Data[key] = decoded
	}
	return secret, nil
}
