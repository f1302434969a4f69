package main

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

// stored is an object of --existing. It stays encoded until a plane needs it: as
// Go values, a fleet's objects would take several times the memory.
type stored struct {
	kind, namespace, name string
	instance              string // its instance label
	isSecret              bool
	// cutOff marks a root Secret without the type that every export ends it with.
	// Its name or namespace may be incomplete, so it could be any plane's.
	cutOff  bool
	encoded []byte // protobuf for a Secret, and JSON for any other kind
}

func (o *stored) secret() (secret corev1.Secret) {
	_ = secret.Unmarshal(o.encoded) // Marshal wrote it
	return secret
}

func (o *stored) object() *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	_ = kubejson.Unmarshal(o.encoded, &object.Object) // json.Marshal wrote it
	return object
}

func compareNames(a, b *stored) int {
	return cmp.Or(strings.Compare(a.namespace, b.namespace), strings.Compare(a.name, b.name))
}

// cluster is --existing, indexed so that a fleet is not searched for each of
// its planes. An object without a namespace counts as being in any.
type cluster struct {
	sorted        []*stored
	byInstance    map[[2]string][]*stored // by namespace and instance label
	hasConfigMaps bool
	cutRoot       *stored // one that is cutOff, if there is any
}

func newCluster(objects []*stored) *cluster {
	slices.SortStableFunc(objects, compareNames)
	held := &cluster{sorted: objects, byInstance: map[[2]string][]*stored{}}
	for _, object := range objects {
		if object.cutOff {
			held.cutRoot = object
		}
		held.hasConfigMaps = held.hasConfigMaps || object.kind == "ConfigMap"
		if object.instance != "" {
			key := [2]string{object.namespace, object.instance}
			held.byInstance[key] = append(held.byInstance[key], object)
		}
	}
	return held
}

// from returns the run of objects that starts at a name and goes on while the names match.
func (c *cluster) from(namespace, name string, matches func(name string) bool) (found []*stored) {
	for _, namespace := range slices.Compact([]string{namespace, ""}) {
		start, _ := slices.BinarySearchFunc(c.sorted, &stored{namespace: namespace, name: name}, compareNames)
		for _, object := range c.sorted[start:] {
			if object.namespace != namespace || !matches(object.name) {
				break
			}
			found = append(found, object)
		}
	}
	return found
}

func (c *cluster) called(namespace, name string) []*stored {
	return c.from(namespace, name, func(other string) bool { return other == name })
}

func (c *cluster) inNamespace(namespace string) []*stored {
	return c.from(namespace, "", func(string) bool { return true })
}

// objectsOf converts the objects of one kind, and passes over those that are malformed.
func objectsOf[T any](objects []*stored, kind string) (all []*T) {
	for _, object := range objects {
		if object.kind != kind {
			continue
		}
		if typed, err := live.As[T](object.object()); err == nil {
			all = append(all, typed)
		}
	}
	return all
}

// secrets returns the Secrets that a spec generates or references.
func (c *cluster) secrets(s *spec) []corev1.Secret { return secretsAmong(c.planned(s)) }

// secretsAndLeftovers adds those that an earlier spec may have generated.
func (c *cluster) secretsAndLeftovers(s *spec) []corev1.Secret {
	return secretsAmong(append(c.planned(s), c.near(s)...))
}

func (c *cluster) planned(s *spec) (found []*stored) {
	if len(c.sorted) == 0 {
		return nil
	}
	plan, _ := naming.Secrets(s.Karmada)
	for _, slot := range plan.Generated() {
		found = append(found, c.called(slot.Namespace(), slot.Name())...)
	}
	for _, reference := range plan.Referenced() {
		found = append(found, c.called(reference.Namespace, reference.Name)...)
	}
	return found
}

func secretsAmong(objects []*stored) (secrets []corev1.Secret) {
	for _, object := range distinct(objects) {
		if object.isSecret {
			secrets = append(secrets, object.secret())
		}
	}
	return secrets
}

// near returns what may belong to a plane, by its name or by its label. The
// library picks from these, so some objects of another plane do no harm.
func (c *cluster) near(s *spec) []*stored {
	prefix := component.Prefix(s.Name)
	byName := c.from(s.Namespace, prefix, func(name string) bool { return strings.HasPrefix(name, prefix) })
	return append(byName, c.byInstance[[2]string{s.Namespace, s.Name}]...)
}

// nameField finds every reference to a ConfigMap, wherever in a spec it stands, and other names too.
var nameField = regexp.MustCompile(`"name":"([^"]+)"`)

// live returns a plane's objects other than its Secrets, and the ConfigMaps that its spec names.
func (c *cluster) live(s *spec) []karmadagen.Object {
	claims := plane.DataVolume + "-" + component.Prefix(s.Name)
	found := append(c.near(s), c.from(s.Namespace, claims, func(name string) bool { return strings.HasPrefix(name, claims) })...)
	if c.hasConfigMaps {
		encoded, _ := json.Marshal(s.Spec) // it was decoded from JSON's types
		for _, match := range nameField.FindAllSubmatch(encoded, -1) {
			named := c.called(s.Namespace, string(match[1]))
			found = append(found, slices.DeleteFunc(named, func(object *stored) bool { return object.kind != "ConfigMap" })...)
		}
	}
	return othersAmong(distinct(found))
}

func othersAmong(objects []*stored) (others []karmadagen.Object) {
	for _, object := range objects {
		if !object.isSecret {
			others = append(others, object.object())
		}
	}
	return others
}

func distinct(objects []*stored) []*stored {
	seen := make(map[*stored]bool, len(objects))
	return slices.DeleteFunc(objects, func(object *stored) bool {
		again := seen[object]
		seen[object] = true
		return again
	})
}

// referenced returns the users' own Secrets that any of the specs names.
func (c *cluster) referenced(specs []*spec) []corev1.Secret {
	var found []*stored
	for _, s := range specs {
		plan, _ := naming.Secrets(s.Karmada)
		for _, reference := range plan.Referenced() {
			found = append(found, c.called(reference.Namespace, reference.Name)...)
		}
	}
	return secretsAmong(found)
}
