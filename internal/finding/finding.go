// Package finding collects errors and warnings, and gives the way past those
// refusals that are judgements.
package finding

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// AllowAnnotation, on the resource, lists waivers joined by commas.
const AllowAnnotation = "karmadagen/allow"

// List holds errors and warnings.
type List struct {
	Errs field.ErrorList
	// Warnings read "path: text".
	Warnings []string
	// Allowed is the value of the resource's AllowAnnotation.
	Allowed string
}

// For starts a list about a resource that has these annotations.
func For(annotations map[string]string) List { return List{Allowed: annotations[AllowAnnotation]} }

// Add records errors, leaving out a value that may be a key pasted into the wrong field.
func (l *List) Add(errs ...*field.Error) {
	const longestName = 317
	for _, err := range errs {
		text, _ := err.BadValue.(string)
		if len(text) > longestName || strings.Contains(text, "-----BEGIN") || strings.HasPrefix(text, "LS0tLS1CRUdJT") {
			err.BadValue = field.OmitValueType{}
		}
	}
	l.Errs = append(l.Errs, errs...)
}

// Refuse records an error without the value, which might be a secret.
func (l *List) Refuse(at *field.Path, format string, args ...any) {
	l.Add(field.Invalid(at, field.OmitValueType{}, fmt.Sprintf(format, args...)))
}

// Warn records something that works, but perhaps not as meant.
func (l *List) Warn(at *field.Path, format string, args ...any) {
	l.Warnings = append(l.Warnings, at.String()+": "+fmt.Sprintf(format, args...))
}

// Forbid records a refusal that no waiver lifts.
func (l *List) Forbid(at *field.Path, format string, args ...any) {
	l.Add(field.Forbidden(at, fmt.Sprintf(format, args...)))
}

// Guard records a refusal that the waiver turns into a warning, and reports whether
// it did. The waiver must stand for this one change: make it with [Waiver].
func (l *List) Guard(at *field.Path, waiver, format string, args ...any) (allowed bool) {
	text := fmt.Sprintf(format, args...)
	if l.Allows(waiver) {
		l.Warn(at, "%s (let through by %s)", text, AllowAnnotation)
		return true
	}
	l.Forbid(at, "%s; if you accept that, annotate the resource with %s: %s", text, AllowAnnotation, waiver)
	return false
}

// Allows reports whether the resource holds a waiver.
func (l *List) Allows(waiver string) bool {
	return slices.ContainsFunc(strings.Split(l.Allowed, ","), func(given string) bool { return strings.TrimSpace(given) == waiver })
}

// Waiver names one change. kind is a few words joined by hyphens. The details, such
// as the old and the new value, show only as a digest.
func Waiver(kind string, details ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", details))
	return kind + "-" + hex.EncodeToString(sum[:4])
}
