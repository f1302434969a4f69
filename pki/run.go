package pki

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
)

// run is one call of Secrets.
type run struct {
	Options
	plane      *plane.Plane
	serverHost string
	secrets    []*draft
	root       *draft
	issuers    map[string]*issuer
	result     Result
}

// draft is a Secret on its way out. It starts with all existing keys, so none is lost.
type draft struct {
	slot naming.Slot
	data map[string][]byte
	// fromOperator marks one that is being adopted from Karmada's operator.
	existed, fromOperator bool
}

func newRun(p *plane.Plane, o Options) (*run, error) {
	// Certificates hold whole seconds, and years of four digits.
	o.Now = o.Now.UTC().Truncate(time.Second)
	if year := o.Now.Year(); year < 1970 || year > 9000 {
		return nil, errors.New("the option Now is unset or out of range: pass the current time")
	}
	o.ManagedBy = cmp.Or(o.ManagedBy, naming.DefaultManagedBy)
	if err := plane.CheckManagedBy(o.ManagedBy); err != nil {
		return nil, err
	}
	r := &run{Options: o, plane: p, issuers: map[string]*issuer{}}
	if o.Server == "" {
		return r, nil
	}
	var err error
	r.Server, r.serverHost, err = parseServer(o.Server)
	return r, err
}

func parseServer(text string) (server, host string, err error) {
	const want = "the option Server must be a URL such as https://karmada.example.com:5443, with no credentials or query"
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Scheme != "https" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", "", errors.New(want)
	}
	host, err = endpoint.SAN(u.Hostname())
	port, portErr := strconv.ParseUint(cmp.Or(u.Port(), "443"), 10, 16)
	if err != nil || portErr != nil || port == 0 || strings.HasPrefix(host, "*") || strings.Contains(host, ":") && u.Host[0] != '[' {
		return "", "", errors.New(want)
	}
	return strings.TrimSuffix(u.String(), "/"), host, nil
}

// load finds the existing Secret of each slot, and makes sure that it is ours to write.
func (r *run) load() error {
	var survivor *draft
	for _, slot := range r.plane.Secrets.Generated() {
		d := &draft{slot: slot, data: map[string][]byte{}}
		r.secrets = append(r.secrets, d)
		existing, err := supplied.Find(r.Existing, slot.Namespace(), slot.Namespace(), slot.Name())
		if err != nil {
			return err
		}
		if existing == nil {
			continue
		}
		if err := r.claim(d, existing.Labels); err != nil {
			return err
		}
		maps.Copy(d.data, existing.Data)
		d.existed, survivor = true, d
	}
	r.root = r.draft(naming.RoleRoot)
	switch {
	case !r.root.existed && survivor != nil:
		// The root is applied first, so this is no install that was cut off.
		return fmt.Errorf("%w: the Secret %s is missing, but %s survives: restore it from a backup, or, to start over with a new CA, delete all the control plane's generated Secrets",
			ErrDamaged, r.root.slot, survivor.slot)
	case !r.root.existed && r.Adopt:
		return fmt.Errorf("there is nothing to adopt: supply the Secret %s and the others that the operator made", r.root.slot)
	case r.root.fromOperator && r.root.data[serviceAccountKey] == nil:
		return r.adoptRoot()
	}
	return nil
}

func (r *run) draft(role naming.Role) *draft {
	for _, d := range r.secrets {
		if d.slot.Role() == role {
			return d
		}
	}
	return nil
}

func (r *run) changed(d *draft, key string, reason Reason) {
	r.result.Changes = append(r.result.Changes, Change{d.slot.Name(), key, reason})
}

// set writes something that is derived, and records it if it differs.
func (r *run) set(d *draft, key string, value []byte) {
	old, had := d.data[key]
	if bytes.Equal(old, value) {
		return
	}
	d.data[key] = value
	if had {
		r.changed(d, key, ReasonUpdated)
	} else {
		r.changed(d, key, ReasonNew)
	}
}

func (r *run) warn(path, format string, args ...any) {
	r.result.Warnings = append(r.result.Warnings, path+": "+fmt.Sprintf(format, args...))
}

func (r *run) renewBy(t time.Time) {
	if r.result.RenewAt.IsZero() || t.Before(r.result.RenewAt) {
		r.result.RenewAt = t.UTC()
	}
}

// copies fills in the keys that repeat the spec or another Secret.
func (r *run) copies() {
	if inline := r.draft(naming.RoleInlineEtcd); inline != nil {
		e := r.plane.ExternalEtcd()
		given := map[string][]byte{"ca.crt": e.CAData, "tls.crt": e.CertData, "tls.key": e.KeyData}
		for _, key := range inline.slot.Keys() {
			r.set(inline, key, given[key])
		}
	}
	etcd := r.draft(naming.RoleLocalEtcd)
	if etcd == nil {
		return
	}
	for _, key := range []string{"etcd-ca.crt", "etcd-ca.key"} {
		r.set(etcd, key, r.root.data[key])
	}
	// The operator repeats etcd's leaves in the root. They stay, and stay fresh.
	for _, key := range []string{"etcd-client.crt", "etcd-client.key", "etcd-server.crt", "etcd-server.key"} {
		if _, repeated := r.root.data[key]; repeated {
			r.set(r.root, key, etcd.data[key])
		}
	}
}
