package guard

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

const moveRunbook = `to take it along, follow the runbook "Move to another etcd"`

// stores compares where each server really keeps its objects, extraArgs included.
func (c *change) stores() {
	for _, component := range c.plane.Enabled() {
		program, now := c.plane.Program(component), c.now.Stores[component]
		_, known := c.was.Store(component)
		if _, stores := program.Flags.Get("etcd-servers"); !stores || !known {
			continue
		}
		c.prefix(program, now)
		c.overrides(program, now)
		c.endpoints(program, now)
	}
}

// apartFromMove is where a server stored, without what a move to or from the local etcd explains. That move has
// a refusal of its own, which stands only for the servers that go along with the API server. part is what flag sets.
func (c *change) apartFromMove(program *plane.Program, flag string, part func(record.Store) string) record.Fact[record.Store] {
	now, stored := c.now.Stores[program.Component], c.was.Stores[program.Component]
	followsSpec := !program.Overrides(flag) && now.Local != c.now.ExternalEtcd
	// A move that was let through goes on until every server has followed.
	if !followsSpec || !c.moves && !c.Allows(c.waiver("etcd-kind", now.Local, !now.Local)) {
		return stored
	}
	var rest record.Fact[record.Store]
	for _, from := range []record.Source{record.Workloads, record.RootSecret, record.OldSpec} {
		was, known := stored.From(from)
		// Only the workloads can show a server that lags behind the API server.
		goesAlong := from == record.Workloads
		if server, seen := c.was.Stores[v1alpha1.ComponentAPIServer].From(from); seen && server.Local != now.Local {
			goesAlong = part(server) == part(was)
		}
		if known && (was.Local == now.Local || !goesAlong) {
			rest.Set(from, was)
		}
	}
	return rest
}

// guardOnce is guard for a field that several servers may share.
func (c *change) guardOnce(at *field.Path, kind string, from, to any, format string, args ...any) {
	if finding := at.String() + " " + c.waiver(kind, from, to); !slices.Contains(c.said, finding) {
		c.said = append(c.said, finding)
		c.guard(at, kind, from, to, format, args...)
	}
}

func (c *change) prefix(program *plane.Program, now record.Store) {
	const flag = "etcd-prefix"
	at := externalPath.Child("prefix")
	if program.Overrides(flag) || c.plane.Etcd.Local != nil {
		at = program.FlagPath(flag)
	}
	prefix := func(s record.Store) string { return s.Prefix }
	was, changes := changedPart(c, at, c.apartFromMove(program, flag, prefix), now, prefix)
	if !changes {
		return
	}
	if merged, _ := c.was.Store(program.Component); merged.Prefix == was.Prefix {
		was = merged
	}
	c.guardOnce(at, "etcd-prefix", was.Prefix, now.Prefix,
		"cannot change from %s: the stored objects would stay behind, and the control plane would look empty%s",
		cmp.Or(was.PrefixText, "the prefix that "+program.Name+" runs with"), c.unreadable(program.Component))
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
	fact := c.apartFromMove(program, "etcd-servers", func(s record.Store) string { return strings.Join(s.Hosts, ",") })
	was, from, moves := fact.Unlike(func(was record.Store) bool {
		return now.Local && was.Local || slices.ContainsFunc(now.Hosts, func(host string) bool { return slices.Contains(was.Hosts, host) })
	})
	flag, byFlag := program.FlagPath("etcd-servers"), program.Overrides("etcd-servers")
	switch {
	case !moves:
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
	default:
		c.newEndpoints(externalPath.Child("endpoints"), from, was, now)
	}
}

func (c *change) newEndpoints(at *field.Path, from record.Source, was, now record.Store) {
	if c.mayHaveRun(from, at) {
		c.guardOnce(at, "etcd-endpoints", was.Hosts, now.Hosts, "has no host in common with the old endpoints: "+
			"unless the new ones lead to the same etcd, the data would stay behind and the control plane look empty; "+moveRunbook)
	}
}
