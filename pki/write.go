package pki

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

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
		if err := w.writeRoot(r); err != nil {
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

	secrets, err := w.build()
	if err != nil {
		return nil, err
	}
	return &Result{Secrets: secrets, Changes: w.changes, Warnings: p.warnings, RenewAt: p.renewAt}, nil
}

// build refuses a Secret that an API server would not take.
func (w *writer) build() (secrets []*corev1.Secret, err error) {
	if err := w.checkImmutable(); err != nil {
		return nil, err
	}
	for _, stored := range w.secrets {
		size := 0
		for _, value := range stored.data {
			size += len(value)
		}
		if size > corev1.MaxSecretSize {
			return nil, fmt.Errorf("the Secret %s would hold %d bytes, and an API server takes at most %d: "+
				"shorten the lists of SANs or the inline data, or move keys of your own out of it", stored.slot, size, corev1.MaxSecretSize)
		}
		out := stored.slot.Secret(w.managedBy, stored.data)
		w.mark(out)
		if stored.isImmutable() {
			out.Immutable = new(true)
		}
		secrets = append(secrets, out)
	}
	w.annotateVerified(secrets)
	return secrets, nil
}

// checkImmutable refuses a change to a Secret that someone made immutable, before any other is applied.
func (w *writer) checkImmutable() error {
	const remedy = "save a copy of it, and create it again from that copy without immutable"
	for _, stored := range w.secrets {
		if !stored.isImmutable() {
			continue
		}
		if _, recorded := stored.found.Data[record.Key]; stored == w.root && !recorded {
			// What format 2 adds can wait, so that the control plane goes on rendering.
			added := func(key string) bool { return key == record.Key || strings.HasSuffix(key, chainFile("")) }
			maps.DeleteFunc(stored.data, func(key string, _ []byte) bool { return added(key) })
			w.changes = slices.DeleteFunc(w.changes, func(c Change) bool { return added(c.Key) })
		}
		if !maps.EqualFunc(stored.data, stored.found.Data, bytes.Equal) {
			return fmt.Errorf("the Secret %s must change, but it is immutable: %s", stored.slot, remedy)
		}
		w.warn("Secrets", "%s is immutable, so it cannot be renewed or take a change: %s", stored.slot.Name(), remedy)
	}
	return nil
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

// writeRecord adds the record. If nothing has been named as a change so far, it names each key
// of the root Secret that differs, so that Changes is empty exactly when no data does.
func (w *writer) writeRecord() {
	next := *w.next
	next.Keys = &w.keys
	w.root.data[record.Key] = next.Marshal()
	if len(w.changes) > 0 {
		return
	}
	before := w.root.found.Data
	for _, key := range sets.List(sets.KeySet(before).Union(sets.KeySet(w.root.data))) {
		if old, had := before[key]; !had {
			w.changed(w.root, key, ReasonNew)
		} else if !bytes.Equal(old, w.root.data[key]) {
			w.changed(w.root, key, ReasonUpdated)
		}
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
