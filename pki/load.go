package pki

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
)

// state is the control plane's Secrets as they were found.
type state struct {
	plane *plane.Plane
	// was is what the control plane was, and next what it will remember.
	was  *record.Previous
	next *record.Record

	now       time.Time
	existing  supplied.Index
	managedBy string
	adopt     bool

	secrets []*secret
	root    *secret
	// seeded means that a new control plane starts on roots that someone put in its root Secret.
	seeded bool
	// carried are the keys that adoption added to the root Secret.
	carried  []string
	warnings []string
}

// secret is one generated Secret.
type secret struct {
	slot naming.Slot
	// found is nil if the cluster does not hold it.
	found *corev1.Secret
	// data starts with all existing keys, so that none is lost.
	data map[string][]byte
	// fromOperator marks one that is being adopted from Karmada's operator.
	fromOperator bool
	// verified means that its leaves are those that an earlier render checked.
	verified bool
	// clientCert is a kubeconfig's certificate, in DER.
	clientCert []byte
}

func (stored *secret) isImmutable() bool {
	return stored.found != nil && stored.found.Immutable != nil && *stored.found.Immutable
}

// load finds the existing Secret of each slot, and makes sure that it is ours to write.
func load(described *accepted.Spec, o Options) (*state, error) {
	s, err := newState(described, o)
	if err != nil {
		return nil, err
	}
	var survivor *secret
	for _, stored := range s.secrets {
		if stored.found == nil {
			continue
		}
		if err := s.claim(stored); err != nil {
			return nil, err
		}
		survivor = stored
	}
	if survivor != nil {
		s.seeded = s.adopt && survivor == s.root && s.holdsOnlyRoots()
		s.readVerified()
	}
	switch {
	case s.root.found == nil && survivor != nil:
		// The root is applied first, so this is no install that was cut off.
		return nil, fmt.Errorf("%w: the Secret %s is missing, but %s survives: supply it, "+
			`or restore it from a backup; if there is none, read "If the root Secret is lost" in the manual`, ErrDamaged, s.root.slot, survivor.slot)
	case s.root.found == nil && s.adopt:
		return nil, fmt.Errorf("there is nothing to adopt: supply the Secret %s and the others that the operator made", s.root.slot)
	case s.root.fromOperator && s.root.data[credential.ServiceAccount.KeyFile()] == nil:
		return s, s.adoptRoot()
	case s.root.found != nil && s.root.data[record.Key] == nil && s.secret(credential.AdminSecret).found == nil && s.plane.Server() == "":
		// Format 1 kept the outside address in the administrator's kubeconfig, which is gone.
		s.keepOutsideNames()
		if len(s.carried) > 0 {
			s.warn("spec.components.karmadaAPIServer.externalURL", "is not set, and the outside address is not known: the serving certificate "+
				"keeps the names %s, but the new administrator's kubeconfig dials the Service", strings.Fields(string(s.root.data[adoptedNames])))
		}
	}
	return s, nil
}

// newState looks up the existing Secret of each slot.
func newState(described *accepted.Spec, o Options) (*state, error) {
	s := &state{
		plane: described.Plane, was: described.Previous, next: described.Next, existing: described.Live.Secrets,
		adopt: o.Adopt, managedBy: cmp.Or(o.ManagedBy, naming.DefaultManagedBy),
		// Certificates hold whole seconds, and years of four digits.
		now: o.Now.UTC().Truncate(time.Second),
	}
	if year := s.now.Year(); year < 1970 || year > 9000 {
		return nil, errors.New("the option Now is unset or out of range: pass the current time")
	}
	if err := record.CheckManager(s.managedBy); err != nil {
		return nil, err
	}
	for _, slot := range s.plane.Secrets.Generated() {
		found, err := s.existing.Find(slot.Namespace(), slot.Name())
		if err != nil {
			return nil, err
		}
		stored := &secret{slot: slot, found: found, data: map[string][]byte{}}
		if found != nil {
			maps.Copy(stored.data, found.Data)
		}
		s.secrets = append(s.secrets, stored)
	}
	s.root = s.secret(credential.RootSecret)
	return s, nil
}

// secret finds a Secret by the end of its name. It is nil if the spec has no such Secret.
func (s *state) secret(role string) *secret {
	for _, stored := range s.secrets {
		if string(stored.slot.Role()) == role {
			return stored
		}
	}
	return nil
}

func (s *state) warn(path, format string, args ...any) {
	s.warnings = append(s.warnings, path+": "+fmt.Sprintf(format, args...))
}

// damaged refuses because of the root Secret. what is the part to restore.
func (s *state) damaged(cause error, what string) error {
	return fmt.Errorf("%w: in the Secret %s, %w: restore %s from a backup", ErrDamaged, s.root.slot, cause, what)
}
