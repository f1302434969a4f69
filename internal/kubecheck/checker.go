// Package kubecheck refuses what a Kubernetes API server would refuse in the
// parts of a spec that are passed through to pods, claims and Services. The
// server's own validators live in k8s.io/kubernetes, which cannot be imported;
// the end-to-end tests compare the two.
package kubecheck

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/finding"
)

// Checker adds the checks of this package to a list of findings.
type Checker struct {
	finding.List
	// GracePeriod is that of the pod whose containers are being checked. It is nil for Kubernetes' default.
	GracePeriod *int64
}

// Require records an error for empty text, and reports whether there is any.
func (c *Checker) Require(at *field.Path, text string) bool {
	if text == "" {
		c.Add(field.Required(at, "set it"))
	}
	return text != ""
}

// Format records the complaints of one of apimachinery's validators.
func (c *Checker) Format(at *field.Path, text string, valid func(string) []string) {
	if complaints := valid(text); len(complaints) > 0 {
		c.Add(field.Invalid(at, text, strings.Join(complaints, "; ")))
	}
}

// RequireFormat is [Checker.Format] for text that may not be left out.
func (c *Checker) RequireFormat(at *field.Path, text string, valid func(string) []string) {
	if c.Require(at, text) {
		c.Format(at, text, valid)
	}
}

// ObjectName checks the required name of a Secret, a ConfigMap or the like. It
// does not quote a bad one, which may be the password that the Secret should hold.
func (c *Checker) ObjectName(at *field.Path, name string) {
	if name == "" {
		c.Require(at, name)
	} else if complaints := content.IsDNS1123Subdomain(name); len(complaints) > 0 {
		c.Refuse(at, "%s", strings.Join(complaints, "; "))
	}
}

// Range checks a number.
func (c *Checker) Range(at *field.Path, n, least, most int64) {
	if n < least || n > most {
		c.Add(field.Invalid(at, n, fmt.Sprintf("must be from %d to %d", least, most)))
	}
}

// OneOf checks an enumeration. List "" if it may be left out.
func OneOf[T ~string](c *Checker, at *field.Path, value T, allowed ...T) {
	if !slices.Contains(allowed, value) {
		c.Add(field.NotSupported(at, string(value), slices.DeleteFunc(slices.Clone(allowed), func(v T) bool { return v == "" })))
	}
}

func optionalOneOf[T ~string](c *Checker, at *field.Path, value *T, allowed ...T) {
	if value != nil {
		OneOf(c, at, *value, allowed...)
	}
}

func optionalRange[T int32 | int64](c *Checker, at *field.Path, n *T, least, most int64) {
	if n != nil {
		c.Range(at, int64(*n), least, most)
	}
}

// exactlyOne checks a union, given whether each member is set.
func (c *Checker) exactlyOne(at *field.Path, members string, set ...bool) {
	if len(slices.DeleteFunc(set, func(is bool) bool { return !is })) != 1 {
		c.Refuse(at, "set exactly one of %s", members)
	}
}

// unique records a repeat of an earlier value.
func (c *Checker) unique(at *field.Path, value string, seen map[string]bool) {
	if seen[value] {
		c.Add(field.Duplicate(at, value))
	}
	seen[value] = true
}

func (c *Checker) noBackstep(at *field.Path, text string) {
	if slices.Contains(strings.Split(text, "/"), "..") {
		c.Add(field.Invalid(at, text, "must not contain '..'"))
	}
}

func (c *Checker) relativePath(at *field.Path, text string) {
	if path.IsAbs(text) {
		c.Add(field.Invalid(at, text, "must be a relative path"))
	}
	c.noBackstep(at, text)
}

// SortedKeys keeps findings in one order from run to run.
func SortedKeys[K ~string, V any](m map[K]V) []K {
	if len(m) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(m))
}
