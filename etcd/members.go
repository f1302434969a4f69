package etcd

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/release"
)

// changeMembers works from a member list that a quorum agreed on. It removes
// what is broken, then adds what is missing, and only then removes what is spare.
func (c *cluster) changeMembers() (Step, error) {
	members := c.ordinals(seat.taken)
	if !c.notes.founded || !slices.Equal(c.notes.members, members) {
		changed := c.notes
		changed.founded, changed.members = true, members
		return c.note(changed, "note the members, so that a member with an empty volume joins them and does not start a second cluster"), nil
	}
	if c.first(seat.healthy) == nil {
		return wait("no member's pod is ready"), nil
	}
	if wanted := c.shapeFor(members); c.first(func(s seat) bool { return s.votes() && s.ordinal >= shapeOf(c.set).replicas }) != nil {
		return c.reshape(wanted, "the StatefulSet leaves out some of etcd's members: start them"), nil
	}
	if lost := c.first(seat.lost); lost != nil {
		return c.remove(*lost, lost.name+" lost its data"), nil
	}
	spare := func(s seat) bool { return s.taken() && s.ordinal >= c.size }
	tooMany := func(s *seat) string { return s.name + " is no longer needed, since replicas is lower" }
	if idle := c.first(func(s seat) bool { return spare(s) && !s.healthy() }); idle != nil {
		return c.remove(*idle, tooMany(idle)), nil
	}
	if learner := c.first(seat.learns); learner != nil {
		return c.startAndPromote(*learner, c.shapeFor(members)), nil
	}
	if ailing := c.first(seat.ailing); ailing != nil {
		return wait("the member %s is not ready%s", ailing.name, c.cureAdvice()), nil
	}
	if older := c.first(func(s seat) bool { return s.taken() && !readsState(&s.pod.Spec) }); older != nil && c.rolling() {
		return wait("%s has yet to restart with this release's settings", older.name), nil
	}
	if vacant := c.first(func(s seat) bool { return !s.taken() && s.ordinal < c.size }); vacant != nil {
		return c.fill(*vacant)
	}
	if last := &c.seats[members[len(members)-1]]; spare(*last) {
		return c.remove(*last, tooMany(last)), nil
	}
	return c.finish(c.shapeFor(members)), nil
}

// ask makes a change of membership. It is sent to another member than the one that it changes.
func (c *cluster) ask(action Action, about seat, reason string) Step {
	step := Step{Action: action, Reason: reason, Pod: about.name}
	if other := c.first(func(s seat) bool { return s.healthy() && s.ordinal != about.ordinal }); other != nil {
		step.Pod = other.name
	}
	if about.taken() {
		step.Member = about.member.ID
	}
	request := memberRequest{ID: step.Member, IsLearner: action == ActionAddLearner}
	if action == ActionAddLearner || action == ActionUpdateMember {
		step.PeerURL = c.plane.EtcdPeerURL(about.name)
		request.PeerURLs = []string{step.PeerURL}
	}
	step.Call = c.call(step.Pod, memberMethods[action], request)
	return step
}

// remove takes a member out of the cluster while its pod still runs: stopping it first could cost the quorum.
func (c *cluster) remove(leaving seat, why string) Step {
	voters := c.ordinals(func(s seat) bool { return s.votes() && s.ordinal != leaving.ordinal })
	healthy := c.ordinals(func(s seat) bool { return s.healthy() && s.ordinal != leaving.ordinal })
	if len(healthy) <= len(voters)/2 {
		return wait("%s, but too few of the others are ready to do without it", why)
	}
	if slices.ContainsFunc(leaving.uids(), func(uid string) bool { return !slices.Contains(c.notes.retired, uid) }) {
		changed := c.notes
		changed.retired = nil
		for _, s := range c.seats {
			for _, uid := range s.uids() {
				if s.ordinal == leaving.ordinal || slices.Contains(c.notes.retired, uid) {
					changed.retired = append(changed.retired, uid)
				}
			}
		}
		return c.note(changed, why+": note that its volume must be emptied before another member uses it")
	}
	return c.ask(ActionRemoveMember, leaving, why+": remove it from the cluster")
}

// checkLearners refuses a release that cannot take a new member, whether the spec names it or the StatefulSet still runs it.
func (c *cluster) checkLearners() error {
	_, server := etcdContainer(&c.set.Spec.Template.Spec)
	for _, image := range []string{c.program.Reference(), server.Image} {
		if release.ExposesLearners(image) {
			return field.Forbidden(localPath.Child("imageTag"), image+" reports a learner as ready, so clients would be sent to it: "+
				"upgrade to 3.5.19 or later first, by a render with replicas and restore as they were")
		}
	}
	return nil
}

// fill adds a learner on an empty volume. A learner has no vote, so one that never starts costs no quorum.
func (c *cluster) fill(vacant seat) (Step, error) {
	if err := c.checkLearners(); err != nil {
		return Step{}, err
	}
	// A lone member that Karmada's operator made still has an http address on record.
	if moved := c.first(func(s seat) bool { return s.taken() && s.member.PeerURLs[0] != c.plane.EtcdPeerURL(s.name) }); moved != nil {
		if len(c.ordinals(seat.taken)) > 1 {
			return Step{}, field.Forbidden(localPath.Child("plaintextPeers"), "does not agree with the address on record for "+moved.name)
		}
		return c.ask(ActionUpdateMember, *moved,
			moved.name+" is registered in etcd under an address at which new members could not reach it"), nil
	}
	claim, pod := vacant.claim, vacant.pod
	switch {
	case claim != nil && claim.DeletionTimestamp != nil && pod != nil && pod.Spec.NodeName != "":
		return deletePod(pod, "it keeps its old claim from being deleted"), nil
	case claim != nil && claim.DeletionTimestamp != nil:
		return wait("the claim %s is being deleted", claim.Name), nil
	case claim != nil && slices.Contains(c.notes.retired, string(claim.UID)):
		if c.holdsOldData(vacant) {
			return Step{}, fmt.Errorf("%s needs an empty claim, and %s may hold the last copy of the data from before a restore, "+
				"so no step deletes it: the steps go on once it is gone", vacant.name, claim.Name)
		}
		return Step{
			Action: ActionDelete,
			Object: &corev1.PersistentVolumeClaim{TypeMeta: claimType, ObjectMeta: identity(claim)},
			Reason: "delete the claim " + claim.Name + ", since it belongs to a removed member, and no new member can start on it; " +
				"the other members hold all the data",
		}, nil
	case pod != nil && slices.Contains(c.notes.retired, string(pod.UID)):
		return deletePod(pod, "it belongs to a removed member"), nil
	}
	return c.ask(ActionAddLearner, vacant, vacant.name+" is not a member: add it as a learner, which has no vote"), nil
}

// startAndPromote starts a learner's pod, and then gives it a vote.
func (c *cluster) startAndPromote(learner seat, wanted shape) Step {
	// A learner that lost its data keeps its name. Only when it starts again does etcd report the loss.
	switch started := learner.member.Name != "" && !learner.exitedWith(cannotJoin...); {
	case learner.ordinal >= shapeOf(c.set).replicas, !started && !c.fits(wanted):
		return c.reshape(wanted, "start "+learner.name+" with the list of members, and restart no other pod")
	case started:
		return c.ask(ActionPromote, learner, learner.name+" has started: give it a vote, which etcd refuses until it has caught up")
	case learner.pod == nil:
		return wait("the pod %s is being created", learner.name)
	case flagOf(&learner.pod.Spec, "initial-cluster") != wanted.members:
		return deletePod(learner.pod, "it must start again with the list of members")
	}
	return wait(`the learner %s has not started yet; it never will if its volume holds an earlier member's data, `+
		`or if it first ran while the ConfigMap %s was lost: see the runbook "Replace a member"`, learner.name, c.plane.EtcdStateName())
}

// finish gives the StatefulSet the shape that a render gives it.
func (c *cluster) finish(wanted shape) Step {
	wanted.held = false
	if shapeOf(c.set) != wanted {
		return c.reshape(wanted, "the members are as the spec says: update the StatefulSet to match, which restarts them one at a time")
	}
	if c.rolling() {
		return wait("the members are restarting, one at a time: the StatefulSet counts %d of %d as updated",
			c.set.Status.UpdatedReplicas, c.size)
	}
	return c.done()
}
