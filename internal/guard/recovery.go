package guard

import (
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// This file judges a control plane whose etcd has no StatefulSet: one that is new, rebuilt from Git, or recovered on another cluster.

// findsNoEtcd holds if the StatefulSet is known to be absent, and was not just left out of what was given.
// That is so in three cases: the caller takes etcd's steps, and so always passes it; the caller
// passed claims, and so would have passed workloads too; or the caller renders Secrets, and
// etcd's own Secret is missing, without which no member runs.
func findsNoEtcd(p *plane.Plane, running *live.Snapshot, was *record.Previous, o Options) bool {
	if _, runs := was.LocalEtcd.From(record.Workloads); runs || p.Etcd.Local == nil {
		return false
	}
	has := func(role naming.Role) bool { return running.Secrets.DataOf(p.Namespace, p.SecretName(role)) != nil }
	lacksSecrets := !o.OmitSecrets && !has(naming.RoleLocalEtcd) && !has(naming.RoleAdmin)
	return o.EtcdSteps || !was.HasWorkloads && (lacksSecrets || len(memberClaims(p, running)) > 0)
}

// beginsRestore holds if the spec names a restore that nothing remembers.
func beginsRestore(p *plane.Plane, running *live.Snapshot, was *record.Previous) bool {
	id := p.WantedEtcdShape().Restore
	recorded, _ := was.LocalEtcd.From(record.RootSecret)
	return id != "" && id != recorded.Restore && !slices.Contains(append(finishedRestores(p, running), was.Restores...), id)
}

// followTheData drops the facts that a restore has outdated or will, since a snapshot does not carry them.
func followTheData(was *record.Previous, p *plane.Plane, running *live.Snapshot, o Options) {
	recorded, _ := was.LocalEtcd.From(record.RootSecret)
	finished := finishedRestores(p, running)
	// The root Secret may have been saved before the last restore.
	recordIsOld := len(finished) > 0 && finished[len(finished)-1] != recorded.Restore &&
		(recorded.Restore == "" || recorded.HasData || slices.Contains(finished, recorded.Restore))
	if !recordIsOld && !beginsRestore(p, running, was) {
		return
	}
	was.LocalEtcd, was.EtcdNodes = record.Fact[record.Etcd]{}, record.Fact[string]{}
	if was.HasWorkloads || recordIsOld {
		return
	}
	was.DNSDomain, was.Service = record.Fact[string]{}, record.Fact[record.Service]{}
	// The root Secret is a copy of another plane's, unless the two names lead to the same Secret.
	name, _ := was.Name.Get()
	namespace, _ := was.Namespace.Get()
	if isCopy := namespace != running.Namespace || name != running.Name && !running.SharesNames(name); isCopy && o.Adopt {
		was.Name, was.Namespace, was.Server = record.Fact[string]{}, record.Fact[string]{}, record.Fact[string]{}
	}
}

func memberClaims(p *plane.Plane, running *live.Snapshot) (claims []live.Object) {
	for ordinal := range plane.MaxMembers {
		if claim := running.Claim(p.EtcdClaimName(ordinal)); claim != nil {
			claims = append(claims, claim)
		}
	}
	return claims
}

// finishedRestores is the longest list that etcd's notes or a member's claim holds.
func finishedRestores(p *plane.Plane, running *live.Snapshot) (longest []string) {
	if notes := running.ConfigMap(p.EtcdStateName()); notes != nil {
		longest = strings.Fields(notes.Data[plane.EtcdRestoresKey])
	}
	for _, claim := range memberClaims(p, running) {
		if listed := strings.Fields(claim.GetAnnotations()[plane.EtcdRestoresAnnotation]); len(listed) > len(longest) {
			longest = listed
		}
	}
	return longest
}

func notesShowData(p *plane.Plane, running *live.Snapshot) bool {
	notes := running.ConfigMap(p.EtcdStateName())
	return notes != nil && notes.Data[plane.EtcdStateKey(p.EtcdShape().Restore)] == plane.EtcdExists
}

func recordShowsData(p *plane.Plane, was *record.Previous) bool {
	recorded, _ := was.LocalEtcd.From(record.RootSecret)
	return recorded.HasData && recorded.Restore == p.EtcdShape().Restore
}

// etcdData refuses to make a StatefulSet whose members would start on old data, on none, or not at all.
func (c *change) etcdData() {
	p, at := c.plane, localPath.Child("restore")
	if !c.noEtcd {
		c.spentRestore()
		c.spentWaiver()
		return
	}
	id, finished := p.EtcdShape().Restore, finishedRestores(p, c.live)
	recorded, _ := c.was.LocalEtcd.From(record.RootSecret)
	_, hasRoot := c.was.StoredKeys()
	// Claims that were left behind by a shrink do not count.
	notes, hasClaims := c.live.ConfigMap(p.EtcdStateName()), false
	for ordinal := range min(int(p.EtcdShape().Members), plane.MaxMembers) {
		hasClaims = hasClaims || c.live.Claim(p.EtcdClaimName(ordinal)) != nil
	}
	isPast := id == "" || slices.Contains(finished, id) || slices.Contains(c.was.Restores, id)
	switch last := len(finished) - 1; {
	case beginsRestore(p, c.live, c.was):
		if hasRoot {
			c.Warn(at, "begins a recovery, after which all that was written since that snapshot is gone: make sure that it is the latest")
		}
	case recorded.Members > 0 && recorded.Restore != id: // The record has refused it already.
	case last >= 0 && (hasClaims || hasRoot) && id != finished[last] && isPast:
		c.guard(at, "etcd-restore", finished[last], id,
			"must have the id %s: etcd last ran on the data of that restore, and would start on older data", finished[last])
	case hasClaims:
	case notes != nil && !hasRoot && !c.OmitSecrets:
		c.guard(localPath, "etcd-notes", notes.Data, nil, "the ConfigMap %s is left from an earlier control plane of this name, and keeps "+
			"empty members from starting: if that plane's volumes are gone for good, delete the ConfigMap; if not, pass its claims, "+
			"or set restore with a new id", notes.Name)
	case notes == nil && recordShowsData(p, c.was):
		outcome := "start empty, and its next backup would save that"
		if id != "" {
			outcome = "go back to the snapshot of the restore " + id
		}
		c.guard(at, "etcd-data", id, nil, "this control plane has held data, but etcd's StatefulSet, notes and claims were not found, "+
			"so etcd would %s: to recover, name the latest snapshot here under a new id; if those objects exist, pass them", outcome)
	}
}

// spentRestore refuses a restore that finished on an earlier host cluster. etcd's notes do not list it, so the steps would repeat it.
func (c *change) spentRestore() {
	if !c.EtcdSteps || c.plane.Etcd.Local == nil {
		return
	}
	if id := c.plane.WantedEtcdShape().Restore; id != c.plane.EtcdShape().Restore && slices.Contains(c.was.Restores, id) &&
		!slices.Contains(finishedRestores(c.plane, c.live), id) {
		c.Forbid(localPath.Child("restore", "id"), "names a restore that finished before the present one, and repeating it would undo "+
			"every write since: put the id %s back, or give one that was never used", c.plane.EtcdShape().Restore)
	}
}

// spentWaiver warns of the waiver for an empty start once etcd holds data again, since it cannot tell one loss from the next.
// It is no refusal, since the apply that the waiver let through renders again when etcd has come up.
func (c *change) spentWaiver() {
	if c.plane.Etcd.Local == nil || !notesShowData(c.plane, c.live) {
		return
	}
	if waiver := c.waiver("etcd-data", c.plane.EtcdShape().Restore, nil); c.Allows(waiver) {
		c.Warn(localPath, "holds data again while %s still holds %s, which would let it start empty after a later loss too: remove that waiver",
			finding.AllowAnnotation, waiver)
	}
}
