package guard

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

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
		was, _ := c.was.Store(program.Component)
		now.Writers = was.Writers
		if readers := mounted.EncryptionKeys(program, c.live); readers != nil {
			now.Writers = c.followKeys(program, c.writersBefore(program, readers), readers)
		}
		c.now.Stores[program.Component] = now
	}
}

// writersBefore is nil if nothing can be stored yet.
func (c *change) writersBefore(program *plane.Program, readers record.KeysByResource) record.KeysByResource {
	was, known := c.was.Store(program.Component)
	_, hasRoot := c.was.StoredKeys()
	switch {
	case was.Writers != nil:
		return was.Writers
	case known && !was.Encrypted:
		return record.KeysByResource{} // All is in plaintext.
	case known, hasRoot, c.plane.Etcd.Local != nil && c.plane.WantedEtcdShape().Restore != "":
		return readers // The file is seen for the first time, and any of its keys may have written.
	}
	return nil
}

// followKeys gives the writers that are left, and those that begin now.
func (c *change) followKeys(program *plane.Program, before, readers record.KeysByResource) record.KeysByResource {
	after, lost := record.KeysByResource{}, record.KeysByResource{}
	for resource := range sets.KeySet(before).Union(sets.KeySet(readers)) {
		reads, wrote := readers.For(resource), sets.New[string]()
		if before != nil {
			wrote.Insert(before.For(resource)...)
		}
		if gone := wrote.Difference(sets.New(reads...)); gone.Len() > 0 {
			lost[resource] = sets.List(gone)
		}
		after[resource] = sets.List(wrote.Intersection(sets.New(reads...)).Insert(reads[0]))
	}
	if len(lost) == 0 {
		return after
	}
	resource := slices.Min(slices.Collect(maps.Keys(lost)))
	why := "cannot read the " + resource + " that are stored in plaintext: add identity as the last provider, " +
		"write every such object again, and only then take it out"
	if provider, _, _ := strings.Cut(lost[resource][0], ":"); provider != record.Plaintext {
		why = "has dropped or changed a key of " + provider + " with which " + resource + " may have been written, and those would not read. " +
			"Put it back. To replace a key, add the new one second, then move it first, " +
			"write every such object again, and only then drop the old one"
	}
	c.guard(flagPath(program, mounted.EncryptionFlag), "encryption-key", program.Component, lost, "its file %s", why)
	return after
}
