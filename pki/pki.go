// Package pki makes a control plane's certificates, keys and kubeconfigs, as
// Secrets. [Secrets] is a pure function of the spec, the existing Secrets and
// the time: it issues what is missing, keeps what is good byte for byte, and
// renews what is due.
//
// Use it if you build the workloads yourself, to issue a person's [Kubeconfig], or
// to [Inspect] certificates. karmadagen.Render calls [Secrets] for you.
//
// It works in three steps. load finds the existing Secrets and makes sure that
// they are ours. decide says for each credential whether to keep it, issue it or
// refuse, and why; it needs no seed. write derives the keys and signs.
package pki

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/guard"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// Errors that need a person, for [errors.Is].
var (
	// ErrNotOwned means that someone else's Secret has a generated name.
	ErrNotOwned = live.ErrNotOwned
	// ErrDamaged means that a CA or the service-account key must be restored.
	ErrDamaged = guard.ErrDamaged
	// ErrCAReplaced means that the custom CA is not the live control plane's, and no rotation moves to it.
	ErrCAReplaced = errors.New("a live control plane's CA cannot be replaced")
)

// Options are the inputs beside the spec.
type Options struct {
	// Now is the time of the render.
	Now time.Time
	// Seed is read only when a key is issued.
	Seed Seed
	// Existing is what the cluster holds under the plan's names, generated and
	// referenced. Others are ignored. If it lacks the generated ones, the result
	// is a new control plane with a new CA.
	Existing []corev1.Secret
	// Adopt takes over Secrets that Karmada's operator, or another ManagedBy, made.
	Adopt bool
	// Server is the URL of the API server from outside the host cluster. Without it,
	// the spec's externalURL counts, or else the address that the control plane had.
	Server string
	// ManagedBy is the managed-by label, which also marks Secrets as ours. The default is karmadagen.
	ManagedBy string
}

// Result is the Secrets as they should be.
type Result struct {
	// Secrets are in apply order. The first holds every root.
	Secrets []*corev1.Secret
	// Changes say what differs from the existing Secrets, and why.
	Changes []Change
	// Warnings read "path: text".
	Warnings []string
	// RenewAt is the first time at which the same inputs give another result.
	RenewAt time.Time
}

// Change is one thing that was issued or rewritten.
type Change struct {
	// Secret is the Secret's name, and Key the certificate, key or kubeconfig in it.
	Secret, Key string
	// Reason says why.
	Reason Reason
}

// String reads like "demo-karmada-cert/apiserver.crt: due for renewal".
func (c Change) String() string { return fmt.Sprintf("%s/%s: %s", c.Secret, c.Key, c.Reason) }

// Reason says why something changed.
type Reason string

// The reasons.
const (
	// ReasonNew means that it did not exist.
	ReasonNew Reason = "new"
	// ReasonDamaged means that it did not parse, or that its key did not match.
	ReasonDamaged Reason = "damaged"
	// ReasonExpired means that it was past its end.
	ReasonExpired Reason = "expired"
	// ReasonDue means that two thirds of its life had passed.
	ReasonDue Reason = "due for renewal"
	// ReasonNames means that its subject, groups or host names were not the wanted ones.
	ReasonNames Reason = "names changed"
	// ReasonUsages means that its key usages were not the wanted ones.
	ReasonUsages Reason = "usages changed"
	// ReasonValidity means that its lifetime was not the wanted one.
	ReasonValidity Reason = "validity changed"
	// ReasonIssuer means that another CA had signed it, or that its chain was out of date.
	ReasonIssuer Reason = "issuer changed"
	// ReasonAdopted means that it was carried over from the Secrets of Karmada's operator.
	ReasonAdopted Reason = "adopted"
	// ReasonRotated means that spec.keyRotation added a key, let it sign or dropped the old one.
	ReasonRotated Reason = "rotated"
	// ReasonUpdated means that no key was issued: a copy, or the server or CA in
	// a kubeconfig, was brought up to date.
	ReasonUpdated Reason = "updated"
)

// Secrets returns every generated Secret of a control plane. The root Secret holds a
// record of the spec, and a change from it that would lose data gives a *field.Error.
func Secrets(spec *validation.Spec, o Options) (*Result, error) {
	described, changes, err := against(spec, o)
	if err != nil {
		return nil, err
	}
	found, err := load(described, o)
	if err != nil {
		return nil, err
	}
	if len(changes.Errs) > 0 {
		return nil, changes.Errs[0]
	}
	found.warnings = append(changes.Warnings, found.warnings...)
	if len(o.Existing) > 0 { // With none at all, the caller has not looked.
		found.warnings = append(found.warnings, missingReferences(described.Plane, found.existing)...)
	}
	decided, err := decide(found)
	if err != nil {
		return nil, err
	}
	return write(decided, o.Seed)
}

// against puts a spec beside the existing Secrets. The guard runs here only if validation.AcceptLive has not seen the same root Secret.
func against(spec *validation.Spec, o Options) (_ *accepted.Spec, changes finding.List, err error) {
	described := accepted.Open(spec)
	if described == nil {
		return nil, changes, accepted.ErrNotAccepted
	}
	whose := live.Plane{Namespace: described.Namespace, Name: described.Name}
	secrets := live.Index(whose, o.Existing, nil)
	rootIn := func(s *live.Snapshot) map[string][]byte {
		return s.Secrets.DataOf(whose.Namespace, described.SecretName(naming.RoleRoot))
	}
	if described.Live != nil && rootIn(described.Live) != nil && rootIn(secrets) == nil {
		return nil, changes, errors.New("the option Existing lacks the root Secret that validation.AcceptLive was given: pass both the same")
	}
	sameServer := o.Server == "" || o.Server == described.Inherited.Server
	if described.Live != nil && sameServer && maps.EqualFunc(rootIn(described.Live), rootIn(secrets), bytes.Equal) {
		described = new(*described)
		described.Live = secrets
		return described, changes, nil
	}
	changes = finding.For(described.Annotations)
	described, err = guard.Run(&changes, described.Plane, secrets, guard.Options{Server: o.Server})
	return described, changes, err
}
