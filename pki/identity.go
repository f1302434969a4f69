package pki

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/validation"
)

// Identity is whom a kubeconfig logs in as. Its rights come from RBAC, and so can be taken away.
type Identity struct {
	// User is the name that bindings refer to.
	User string
	// Groups are those that the user is in.
	Groups []string
	// TTL is how long the certificate lives. The default is a day. It never outlives its CA.
	TTL time.Duration
	// Inside picks the Service's address, for a client in the host cluster, though there is an outside one.
	Inside bool
}

// Warnings name what makes an identity hard to take back. They read "field: text".
func (who Identity) Warnings() (warnings []string) {
	const longLived = 30 * 24 * time.Hour
	if slices.Contains(who.Groups, credential.Masters) {
		warnings = append(warnings, "Groups: "+credential.Masters+" may do anything, whatever RBAC says, "+
			"and only a rotation of the CA takes that away: use a group of your own, and bind it to cluster-admin")
	}
	if strings.HasPrefix(who.User, "system:") {
		warnings = append(warnings, "User: names that start with system: belong to the control plane, and come with its rights")
	}
	if who.TTL > longLived {
		warnings = append(warnings, "TTL: a certificate cannot be revoked, so this one logs in for all that time: prefer a short life")
	}
	return warnings
}

func (who Identity) check() error {
	const longestName = 256
	unfit := func(name string) bool {
		return name == "" || len(name) > longestName || name != strings.TrimSpace(name) ||
			!utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl)
	}
	switch {
	case unfit(who.User):
		return fmt.Errorf("the identity's User must be 1 to %d bytes of text, with no space around it", longestName)
	case slices.ContainsFunc(who.Groups, unfit):
		return fmt.Errorf("each of the identity's Groups must be 1 to %d bytes of text, with no space around it", longestName)
	case who.TTL != 0 && who.TTL < time.Second:
		return errors.New("the identity's TTL must be a second or more")
	}
	return nil
}

// Kubeconfig issues a kubeconfig under the CA that signs now. Nothing is stored, and
// of the existing Secrets it needs only the root Secret. It dials the outside
// address if there is one, or o.Server. Show [Identity.Warnings] to whoever asked.
func Kubeconfig(spec *validation.Spec, who Identity, o Options) ([]byte, error) {
	// A change to the spec is no reason to refuse a login, and here Server only picks the address to dial.
	described, _, err := against(spec, Options{Existing: o.Existing})
	if err = cmp.Or(err, who.check()); err != nil {
		return nil, err
	}
	found, err := newState(described, o)
	if err != nil {
		return nil, err
	}
	if found.root.found == nil {
		return nil, supplied.Missing(fmt.Errorf("the Secret %s, which holds the CA, was not supplied: add it to the existing Secrets",
			found.root.slot))
	}
	server, err := found.serverFor(who, o.Server)
	if err != nil {
		return nil, err
	}
	ca := &root{Credential: credential.RootCA}
	if ca.signer, err = found.storedAuthority(ca, ca.Name); err != nil {
		return nil, err
	}
	end := found.now.Add(cmp.Or(who.TTL, 24*time.Hour))
	if caEnd := earliestEnd(ca.signer.chain); caEnd.Before(end) {
		end = caEnd
	}
	if !found.now.Before(end) {
		return nil, fmt.Errorf("the CA in the Secret %s expired at %s: renew it first", found.root.slot, moment(end))
	}
	row := &credential.Credential{
		Secret: "identity", Name: fmt.Sprintf("%q %q %d", who.User, who.Groups, end.Unix()), CommonName: who.User,
		Usages: credential.Admin.Usages,
	}
	w := &writer{plan: &plan{state: found}, seed: o.Seed}
	der, key, err := w.issue(&leaf{Credential: row, in: &secret{}, issuer: ca, groups: who.Groups, end: end})
	if err != nil {
		return nil, err
	}
	trusted := ca.withIssuers(pemfile.OnlyCertificates(found.root.data[ca.CertFile()]))
	return kubeconfig.Config{Server: server, User: who.User, CA: trusted, Cert: ca.signer.withChain(der), Key: key}.Marshal(), nil
}

// serverFor picks an address that the live serving certificate is good for.
func (s *state) serverFor(who Identity, option string) (string, error) {
	if who.Inside && option != "" {
		return "", errors.New("the option Server and the identity's Inside both pick the address: keep one")
	}
	text := cmp.Or(option, s.plane.Server(), s.plane.ServiceURL())
	if who.Inside {
		text = s.plane.ServiceURL()
	}
	server, host, err := endpoint.Server(text)
	if err != nil {
		return "", fmt.Errorf("the option Server %w", err)
	}
	certs, err := pemfile.Certificates(s.root.data[credential.APIServer.CertFile()])
	if err == nil && certs[0].VerifyHostname(host) != nil {
		return "", fmt.Errorf("the API server's certificate is not valid for %s: put it in externalURL or certSANs, and apply that first", host)
	}
	return server, nil
}
