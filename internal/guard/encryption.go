package guard

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/mounted"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

// encryptionKeys refuses a configuration that cannot read what may be stored, and notes which keys may write from now on.
func (c *change) encryptionKeys() {
	for i := range c.plane.Programs {
		program := &c.plane.Programs[i]
		now := c.now.Stores[program.Component]
		if !now.Encrypted {
			continue
		}
		now.Writers = c.knownWriters(program)
		if readers := mounted.EncryptionKeys(program, c.live); readers != nil {
			now.Writers = c.followKeys(program, c.writersBefore(program, readers), readers)
		}
		c.now.Stores[program.Component] = now
	}
}

// knownWriters is nil if the server is new, or has encrypted with keys that no render has seen.
func (c *change) knownWriters(program *plane.Program) record.KeysByResource {
	was, known := c.was.Store(program.Component)
	if known && !was.Encrypted {
		return record.KeysByResource{record.AnyResource: {record.Plaintext}}
	}
	return was.Writers
}

// writersBefore is nil if nothing can be stored yet.
func (c *change) writersBefore(program *plane.Program, readers record.KeysByResource) record.KeysByResource {
	if writers := c.knownWriters(program); writers != nil {
		return writers
	}
	_, hasRun := c.was.Store(program.Component)
	_, hasRoot := c.was.StoredKeys()
	if hasRun || hasRoot || c.plane.Etcd.Local != nil && c.plane.WantedEtcdShape().Restore != "" {
		return readers // The file is seen for the first time, and any of its keys may have written.
	}
	return nil
}

// followKeys gives the writers that are left, and those that begin now.
func (c *change) followKeys(program *plane.Program, before, readers record.KeysByResource) record.KeysByResource {
	after, lost := record.KeysByResource{}, record.KeysByResource{}
	var plaintext, begins []string
	for resource := range sets.KeySet(before).Union(sets.KeySet(readers)) {
		reads, wrote := readers.For(resource), sets.New[string]()
		if before != nil {
			wrote.Insert(before.For(resource)...)
		}
		gone := wrote.Difference(sets.New(reads...))
		if gone.Has(record.Plaintext) {
			plaintext = append(plaintext, resource)
		}
		if before != nil && reads[0] == record.Plaintext && !wrote.Has(record.Plaintext) {
			begins = append(begins, resource)
		}
		if gone.Delete(record.Plaintext).Len() > 0 {
			lost[resource] = sets.List(gone)
		}
		after[resource] = sets.List(wrote.Intersection(sets.New(reads...)).Insert(reads[0]))
	}
	// Each loss has its own waiver, so that to accept one never hides the other.
	at := program.FlagPath(mounted.EncryptionFlag)
	if len(plaintext) > 0 {
		slices.Sort(plaintext)
		c.guard(at, "encryption-plaintext", program.Component, plaintext, "its file cannot read the %s that are stored in plaintext: "+
			"add identity as the last provider, write every such object again, and only then take it out", strings.Join(plaintext, " and "))
	}
	// That waiver cannot tell one spell of plaintext from the next.
	slices.Sort(begins)
	if waiver := c.waiver("encryption-plaintext", program.Component, begins); c.Allows(waiver) {
		c.Forbid(at, "writes plaintext again while %s still holds %s, which would let you drop identity unnoticed: remove that waiver",
			finding.AllowAnnotation, waiver)
	}
	if len(lost) > 0 {
		c.guard(at, "encryption-key", program.Component, lost, "its file has dropped or changed a key with which %s may have been written, "+
			"and those would not read. Put it back. To replace a key, add the new one second, then move it first, write every such "+
			"object again, and only then drop the old one", strings.Join(slices.Sorted(maps.Keys(lost)), " and "))
	}
	return after
}

// encryptionFlags holds wherever the data goes, since a move takes it along as it is.
func (c *change) encryptionFlags() {
	for i := range c.plane.Programs {
		program := &c.plane.Programs[i]
		if was, known := c.was.Store(program.Component); known {
			c.encryptionFlag(program, was, c.now.Stores[program.Component])
		}
	}
}

func (c *change) encryptionFlag(program *plane.Program, was, now record.Store) {
	at := program.FlagPath(mounted.EncryptionFlag)
	_, hasRun := c.was.Stores[program.Component].From(record.Workloads, record.RootSecret)
	switch waiver := c.waiver("encryption-off", program.Component, nil); {
	case was.Encrypted && !now.Encrypted && (hasRun || c.mayHaveRun(record.OldSpec, at)):
		c.Guard(at, waiver, "cannot be removed: what was stored encrypted could no longer be read. "+
			"First put identity at the top of the providers, and write every encrypted object again")
	// The waiver does not name the keys, which may not be known, so it cannot tell one removal from the next.
	case now.Encrypted && !was.Encrypted && c.Allows(waiver):
		c.Forbid(at, "is turned on while %s still holds %s, which would let you turn it off again unnoticed: remove that waiver",
			finding.AllowAnnotation, waiver)
	}
}
