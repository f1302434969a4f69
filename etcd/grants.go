package etcd

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/validation"
)

// Grant is the user and the role that confine a control plane to its keys, on an etcd with authentication on.
type Grant struct {
	// User is the common name of the client certificate. It needs no password.
	User string
	// Role is the user's only one. It has the user's name.
	Role string
	// Prefixes are where the role may read and write. Each ends in a slash. There
	// is one, unless extraArgs move a server's keys.
	Prefixes []string
	// Warnings read "path: text", and say what in the spec does not suit a confined user.
	Warnings []string
}

// Grants names the user and the role for a control plane on an external etcd.
// If the spec references its client certificate, that Secret must be in have;
// the certificate alone is enough.
func Grants(s *validation.Spec, have []corev1.Secret) (Grant, error) {
	p := accepted.Plane(s)
	if p == nil || p.Etcd.Local != nil {
		return Grant{}, errNotExternal
	}
	file := p.Etcd.External.Cert
	if file == nil {
		return Grant{}, errors.New(externalPath + ".secretRef: is not set, and etcd knows a user by its client certificate: supply one")
	}
	pem, err := file.Read(p.Namespace, supplied.NewIndex(have, p.Namespace), nil)
	if err != nil {
		return Grant{}, err
	}
	chain, err := pemfile.Certificates(pem)
	if err != nil {
		return Grant{}, fmt.Errorf("%s: %s %w", file.At, file.Describe(p.Namespace), err)
	}
	user := chain[0].Subject.CommonName
	switch {
	case user == "" || strings.ContainsFunc(user, func(r rune) bool { return !unicode.IsPrint(r) }):
		return Grant{}, fmt.Errorf("%s: the client certificate has no printable common name to be etcd's user: issue one that has", file.At)
	case user == "root":
		return Grant{}, fmt.Errorf("%s: the client certificate names root, whom etcd lets do anything: issue one with a name of its own",
			file.At)
	}
	grant := Grant{User: user, Role: user, Prefixes: p.ExternalPrefixes()}
	if slices.Contains(grant.Prefixes, "/") {
		return Grant{}, errors.New(externalPath + ".prefix: is the root of the key space, " +
			"so a role on it would read every other tenant's keys")
	}
	if p.ExternalEtcd().Prefix == "" {
		grant.Warnings = append(grant.Warnings,
			externalPath+".prefix: is not set, so the role also covers any other API server that has none")
	}
	if slices.ContainsFunc(p.CompactionIntervals(), func(interval time.Duration) bool { return interval != 0 }) {
		grant.Warnings = append(grant.Warnings,
			externalPath+".compactionInterval: a confined server is denied compaction, and tries again "+
				"every second: set 0s, and run etcd with --auto-compaction-retention")
	}
	return grant, nil
}
