package pki

import (
	"bytes"
	"maps"
	"slices"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// writer carries out a plan.
type writer struct {
	*plan
	seed    Seed
	changes []Change
	// trusted is the root CA's certificates, for the kubeconfigs.
	trusted []byte
}

// write issues what the plan asks for, and builds the Secrets.
func write(p *plan, seed Seed) (*Result, error) {
	w := &writer{plan: p, seed: seed}
	for _, key := range p.carried {
		w.changed(p.root, key, ReasonAdopted)
	}
	for _, r := range p.roots {
		writeRoot := w.writeAuthority
		if r.Kind == credential.TokenKey {
			writeRoot = w.writeTokenKey
		}
		if err := writeRoot(r); err != nil {
			return nil, err
		}
	}
	// Only certificates get through, so that a key pasted beside them stays in the root Secret.
	w.trusted = pemfile.OnlyCertificates(p.root.data[credential.RootCA.CertFile()])
	for _, l := range p.leaves {
		if err := w.writeLeaf(l); err != nil {
			return nil, err
		}
	}
	w.writeCopies()
	w.writeRecord()

	result := &Result{Changes: w.changes, Warnings: p.warnings, RenewAt: p.renewAt}
	for _, stored := range p.secrets {
		result.Secrets = append(result.Secrets, stored.slot.Secret(p.managedBy, stored.data))
	}
	return result, nil
}

func (w *writer) changed(in *secret, key string, reason Reason) {
	w.changes = append(w.changes, Change{Secret: in.slot.Name(), Key: key, Reason: reason})
}

// set writes something that is derived, and records it if it differs.
func (w *writer) set(in *secret, key string, value []byte) {
	old, had := in.data[key]
	if bytes.Equal(old, value) {
		return
	}
	in.data[key] = value
	if had {
		w.changed(in, key, ReasonUpdated)
	} else {
		w.changed(in, key, ReasonNew)
	}
}

// writeRecord counts as a change only by itself, so that Changes is empty exactly when nothing differs.
func (w *writer) writeRecord() {
	next := w.plane.Record()
	next.Keys = &w.keys
	if len(w.changes) > 0 {
		w.root.data[record.Key] = next.Marshal()
	} else {
		w.set(w.root, record.Key, next.Marshal())
	}
}

// writeCopies fills in the keys that repeat the spec or another Secret.
func (w *writer) writeCopies() {
	inline := credential.InlineEtcd(w.plane.Karmada)
	for _, key := range slices.Sorted(maps.Keys(inline)) {
		w.set(w.secret(string(naming.RoleInlineEtcd)), key, inline[key])
	}
	for _, row := range w.plane.Credentials {
		for _, key := range []string{row.CertFile(), row.KeyFile()} {
			if row.CopiedTo != "" {
				w.set(w.secret(row.CopiedTo), key, w.secret(row.Secret).data[key])
			}
			// The operator repeats etcd's leaves in the root Secret. They stay, and stay fresh.
			if _, repeated := w.root.data[key]; repeated && row.Secret == credential.EtcdSecret {
				w.set(w.root, key, w.secret(row.Secret).data[key])
			}
		}
	}
}
