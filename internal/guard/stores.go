package guard

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

// stores compares where each server really keeps its objects, extraArgs included.
func (c *change) stores() {
	prefixReported := map[string]bool{}
	for _, component := range c.plane.Enabled() {
		now, stores := c.now.Stores[component]
		was, known := c.was.Stores[component]
		program := c.plane.Program(component)
		if _, running := program.Flags.Get("etcd-servers"); !running || !stores || !known {
			continue
		}
		flag := func(name string) *field.Path {
			return program.Path.Child("extraArgs").Key(cmp.Or(program.Overrides(name), name))
		}

		at := externalPath.Child("prefix")
		if program.Overrides("etcd-prefix") != "" || c.plane.Etcd.Local != nil {
			at = flag("etcd-prefix")
		}
		if now.Prefix != was.Prefix && !prefixReported[at.String()] {
			prefixReported[at.String()] = true
			c.guard(at, "etcd-prefix", was.Prefix, now.Prefix,
				"cannot change from %s: the stored objects would stay behind, and the control plane would look empty",
				cmp.Or(was.PrefixText, "the prefix that "+program.Name+" runs with"))
		}
		if was.Encrypted && !now.Encrypted {
			c.guard(flag("encryption-provider-config"), "encryption-off", component, nil,
				"cannot be removed: what was stored encrypted could no longer be read. "+
					"First put identity at the top of the providers, and write every encrypted object again")
		}
		// No record says which keys a server encrypts with, so the token cannot tell one removal from the next.
		if spent := c.token("encryption-off", component, nil); now.Encrypted && !was.Encrypted && c.Allows(spent) {
			c.Forbid(flag("encryption-provider-config"), "is turned on while %s still holds %s, "+
				"which would let its next removal through: take that token out", finding.AllowAnnotation, spent)
		}
		if now.Overrides != was.Overrides {
			c.guard(flag("etcd-servers-overrides"), "etcd-overrides", was.Overrides, now.Overrides,
				"cannot change: the objects of those resources would stay behind in the old etcd")
		}
		c.endpoints(program, flag("etcd-servers"), now, was)
	}
}

func (c *change) endpoints(program *plane.Program, flag *field.Path, now, was record.Store) {
	shared := slices.ContainsFunc(now.Hosts, func(host string) bool { return slices.Contains(was.Hosts, host) })
	// A new name or domain gives other hosts, and is refused already.
	renamed := c.now.Name != c.was.Name || c.now.Namespace != c.was.Namespace || c.now.DNSDomain != cmp.Or(c.was.DNSDomain, c.now.DNSDomain)
	byFlag, external := program.Overrides("etcd-servers") != "", c.plane.Etcd.Local == nil
	switch {
	case shared, renamed, now.Local && was.Local:
	case now.Local != was.Local:
		at := etcdPath
		if byFlag || c.was.LocalEtcd != nil {
			at = flag
		}
		c.guard(at, "etcd-servers", was.Local, now.Hosts,
			"cannot move %s between the local etcd and another: the data would stay behind", program.Container)
	case byFlag || !external:
		c.Warn(flag, "has no host in common with the old endpoints: make sure that it leads to the same data")
	case program.Component == v1alpha1.ComponentAPIServer:
		c.Warn(externalPath.Child("endpoints"), "have no host in common with the old ones: make sure that they lead to the same data")
	}
}
