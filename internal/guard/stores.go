package guard

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

const moveRunbook = `to take it along, follow the runbook "Move to another etcd"`

// stores compares where each server really keeps its objects, extraArgs included.
func (c *change) stores() {
	sharedPrefixChecked := false
	for _, component := range c.plane.Enabled() {
		program, now := c.plane.Program(component), c.now.Stores[component]
		_, known := c.was.Store(component)
		if _, stores := program.Flags.Get("etcd-servers"); !stores || !known {
			continue
		}
		// All servers share the spec's prefix, and one refusal is enough for it.
		if program.Overrides("etcd-prefix") || c.plane.Etcd.Local != nil {
			c.prefix(program, program.FlagPath("etcd-prefix"))
		} else if !sharedPrefixChecked {
			sharedPrefixChecked = c.prefix(program, externalPath.Child("prefix"))
		}
		c.overrides(program, now)
		c.endpoints(program, now)
	}
}

// isMoving holds in the middle of a move to or from the local etcd that was let through, while some server has yet to follow.
func (c *change) isMoving() bool {
	for component, now := range c.now.Stores {
		running, runs := c.was.Stores[component].From(record.Workloads)
		if runs && running.Local != now.Local && c.Allows(c.waiver("etcd-kind", now.Local, !now.Local)) {
			return true
		}
	}
	return false
}

func (c *change) prefix(program *plane.Program, at *field.Path) (changes bool) {
	now := c.now.Stores[program.Component]
	was, changes := changedPart(c, at, c.was.Stores[program.Component], now, func(s record.Store) string { return s.Prefix })
	if !changes {
		return false
	}
	if merged, _ := c.was.Store(program.Component); merged.Prefix == was.Prefix {
		was = merged
	}
	c.guard(at, "etcd-prefix", was.Prefix, now.Prefix,
		"cannot change from %s: the stored objects would stay behind, and the control plane would look empty%s",
		cmp.Or(was.PrefixText, "the prefix that "+program.Name+" runs with"), c.unreadable(program.Component))
	return true
}

// unreadable warns that even a copy of a server's data may be of no use under a new prefix.
func (c *change) unreadable(server v1alpha1.Component) string {
	if was, _ := c.was.Store(server); !was.Encrypted || was.Prefix == c.now.Stores[server].Prefix {
		return ""
	}
	return " (and what aesgcm or kms encrypted will not read under another prefix, even if you copy it)"
}

func (c *change) overrides(program *plane.Program, now record.Store) {
	const flag = "etcd-servers-overrides"
	at, fact := program.FlagPath(flag), c.was.Stores[program.Component]
	// Of a repeated flag, the first release of format 2 recorded only the last value.
	last, _ := program.Flags.Get(flag)
	if stored, known := fact.From(record.RootSecret); known && stored.Overrides == record.Digest(record.Expand(last, program.Env)) {
		fact.Set(record.RootSecret, now)
	}
	if was, changes := changedPart(c, at, fact, now, func(s record.Store) string { return s.Overrides }); changes {
		c.guard(at, "etcd-overrides", was.Overrides, now.Overrides,
			"cannot change: the objects of those resources would stay behind in the old etcd")
	}
}

func (c *change) endpoints(program *plane.Program, now record.Store) {
	was, from, moves := c.was.Stores[program.Component].Unlike(func(was record.Store) bool {
		return now.Local && was.Local || slices.ContainsFunc(now.Hosts, func(host string) bool { return slices.Contains(was.Hosts, host) })
	})
	flag, byFlag := program.FlagPath("etcd-servers"), program.Overrides("etcd-servers")
	switch {
	case !moves, c.renamed && now.Local: // A new name or domain gives a local etcd other hosts, and is refused already.
	case now.Local != was.Local:
		at := etcdPath
		if external, known := c.was.ExternalEtcd.Get(); byFlag || known && !external {
			at = flag
		}
		if c.mayHaveRun(from, at) {
			c.guard(at, "etcd-servers", was.Local, now.Hosts,
				"cannot move %s between the local etcd and another: the data would stay behind; "+moveRunbook, program.Container)
		}
	case byFlag || c.plane.Etcd.Local != nil:
		c.newEndpoints(flag, from, was, now)
	case program.Component == v1alpha1.ComponentAPIServer:
		c.newEndpoints(externalPath.Child("endpoints"), from, was, now)
	}
}

func (c *change) newEndpoints(at *field.Path, from record.Source, was, now record.Store) {
	if c.mayHaveRun(from, at) {
		c.guard(at, "etcd-endpoints", was.Hosts, now.Hosts, "has no host in common with the old endpoints: "+
			"unless the new ones lead to the same etcd, the data would stay behind and the control plane look empty; "+moveRunbook)
	}
}
