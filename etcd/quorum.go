package etcd

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// regainQuorum lets every known member run. Without a member list nothing else is safe.
func (c *cluster) regainQuorum() (Step, error) {
	if stopped := shapeOf(c.set); c.stored == nil && stopped.held && stopped.replicas == 0 {
		return c.note(notes{members: c.startedWith()}, "the steps stopped etcd, and their notes are lost: note the members to start again"), nil
	}
	if c.stored == nil {
		return wait("etcd gives no member list: it is starting, or has no quorum"), nil
	}
	noted, live := c.shapeFor(c.notes.members), shapeOf(c.set)
	if live.replicas < noted.replicas {
		return c.reshape(noted, "etcd gives no member list, and the StatefulSet leaves out some of its members: start them"), nil
	}
	// An empty member spends most of its time waiting for the others, so they are seldom all down at once.
	allEmpty := !slices.ContainsFunc(c.notes.members, func(i int) bool { return c.seats[i].ready() || !c.seats[i].lastSaid(cannotJoin...) })
	if allEmpty && c.volumes.VolumeClaim == nil {
		return Step{}, fmt.Errorf("every member has started with no data, and a snapshot can be restored only onto claims: "+
			"bring a member's folder back, or restore a snapshot into a new control plane on claims; "+
			"the members stay down for as long as the ConfigMap %s says that they had data", c.stored.Name)
	}
	if allEmpty {
		return Step{}, field.Required(restorePath, "every member has started on an empty volume: "+
			"bring a volume back, or restore a snapshot with a new id")
	}
	// A member that is needed for quorum cannot be removed. It can rejoin, if it is given the member list.
	empty := c.ordinals(func(s seat) bool { return slices.Contains(c.notes.members, s.ordinal) && s.exitedWith(cannotJoin...) })
	for _, ordinal := range empty {
		rejoining := c.seats[ordinal]
		tried := flagOf(&rejoining.pod.Spec, "initial-cluster")
		if tried == noted.members && !rejoining.exitedWith(wrongList) {
			continue
		}
		lists := c.likelyLists(ordinal)
		wanted := live
		wanted.members, wanted.held = lists[(slices.Index(lists, tried)+1)%len(lists)], true
		if !c.fits(wanted) {
			return c.reshape(wanted, rejoining.name+" lost its data, and needs the list of members to rejoin them"), nil
		}
		return deletePod(rejoining.pod, "it lost its data, and must start again with the list of members"), nil
	}
	names := make([]string, len(c.notes.members))
	for i, ordinal := range c.notes.members {
		names[i] = c.seats[ordinal].name
	}
	return wait("etcd gives no member list: most of %s must run%s", strings.Join(names, ", "), c.cureAdvice()), nil
}

// likelyLists are the values of --initial-cluster for a member to try in turn. The notes
// may be one change behind, and a wrong list does no harm: etcd exits before it writes.
func (c *cluster) likelyLists(rejoining int) []string {
	noted := c.notes.members
	lists := []string{c.plane.EtcdMembers(noted)}
	if added := c.first(func(s seat) bool { return !slices.Contains(noted, s.ordinal) }); added != nil {
		lists = append(lists, c.plane.EtcdMembers(slices.Insert(slices.Clone(noted), added.ordinal, added.ordinal)))
	}
	for i, removed := range noted {
		if removed != rejoining {
			lists = append(lists, c.plane.EtcdMembers(slices.Delete(slices.Clone(noted), i, i+1)))
		}
	}
	return lists
}
