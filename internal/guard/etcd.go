package guard

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

var claimSizePath = localPath.Child("volumeData", "volumeClaim", "spec", "resources", "requests").Key("storage")

func (c *change) localEtcd() {
	if c.now.LocalEtcd == nil {
		return
	}
	now, fact := *c.now.LocalEtcd, c.was.LocalEtcd

	at := localPath.Child("replicas")
	if was, changes := changedPart(c, at, fact, now, func(e record.Etcd) int32 { return e.Members }); changes {
		way := c.takeSteps() + c.withoutEtcd(fmt.Sprintf("first apply the spec with replicas: %d, "+
			"unless etcd was resized after the root Secret was saved", was.Members))
		if was.Storage != nil && was.Storage.EmptyDir != nil {
			way = "an etcd on an emptyDir cannot be resized, so restore a snapshot into a new control plane on claims"
		}
		c.guard(at, "etcd-members", was.Members, now.Members,
			"cannot change from %d: new members would form a second, empty cluster, and fewer would lose quorum; %s", was.Members, way)
	}
	at = localPath.Child("plaintextPeers")
	if was, changes := changedPart(c, at, fact, now, func(e record.Etcd) bool { return e.PlaintextPeers }); changes && was.Members > 1 {
		c.guard(at, "etcd-peers", was.PlaintextPeers, now.PlaintextPeers,
			"cannot change with more than one member: they go on dialling the stored addresses, and lose quorum")
	}
	c.etcdStorage(now)
	at = localPath.Child("nodeSelector")
	if was, changes := changed(c, at, c.was.EtcdNodes, now.Nodes); changes && now.Storage.HostPath != nil {
		c.guard(at, "etcd-nodes", was, now.Nodes,
			"cannot change, nor can the required node affinity, while the data is on a hostPath: on another node a member starts empty")
	}

	at = localPath.Child("restore")
	switch was, changes := changedPart(c, at.Child("id"), fact, now, func(e record.Etcd) string { return e.Restore }); {
	case !changes:
		c.etcdFolders(now)
	case now.Restore == "":
		c.guard(at, "etcd-restore", was.Restore, now.Restore,
			"must stay, with the id %s: it names the folder that holds the data, and etcd would not start without it", was.Restore)
	case was.Restore == "":
		c.guard(at.Child("id"), "etcd-restore", was.Restore, now.Restore,
			"names a restore that has not happened, so etcd would not start: %s", c.takeSteps()+c.withoutEtcd(recoverInstead))
	default:
		c.guard(at.Child("id"), "etcd-restore", was.Restore, now.Restore,
			"is not %s, the restore that etcd runs on, so etcd would not start. An earlier restore cannot be returned to: "+
				"if this is one, set the id to %[1]s again. If the id is new, %s", was.Restore, c.takeSteps()+c.withoutEtcd(recoverInstead))
	}
}

// takeSteps says how to make a change that only etcd's steps can.
func (c *change) takeSteps() string {
	if _, runs := c.was.LocalEtcd.From(record.Workloads); runs {
		return "carry the change out with karmadagen apply or karmadagen etcd next, " +
			"after which a render that is given the cluster's StatefulSet accepts this"
	}
	return "karmadagen apply or karmadagen etcd next carries the change out. If it has done so, pass etcd's StatefulSet"
}

const recoverInstead = "as on a new cluster, use karmadagen apply, or give the render only the root Secret"

// withoutEtcd adds advice for a cluster that has no StatefulSet, from which no step can start.
func (c *change) withoutEtcd(advice string) string {
	if _, runs := c.was.LocalEtcd.From(record.Workloads); runs {
		return ""
	}
	return ". If that does not exist, " + advice
}

// etcdStorage offers no waiver where the cluster would refuse the StatefulSet anyway. One that an earlier release offered still counts.
func (c *change) etcdStorage(now record.Etcd) {
	at := localPath.Child("volumeData")
	was, changes := changedPart(c, at, c.was.LocalEtcd, now, func(e record.Etcd) *v1alpha1.VolumeData { return e.Storage })
	if !changes {
		return
	}
	waiver, growth := c.waiver("etcd-storage", was.Storage, now.Storage), record.Growth(was.Storage, now.Storage)
	why := "cannot change: etcd would start on an empty volume, or its StatefulSet refuse the update; " +
		"restore a snapshot into a new control plane"
	if size := record.ClaimSize(was.Storage).String(); growth != 0 {
		at = claimSizePath
		why = "grows from " + size + ", which a StatefulSet cannot take as an update: " + c.takeSteps()
		if growth < 0 {
			why = "cannot shrink from " + size + ", since no volume can: restore a snapshot into a new control plane"
		}
	}
	stored, recorded := c.was.LocalEtcd.From(record.Workloads, record.RootSecret)
	switch hasClaims := !record.ClaimSize(was.Storage).IsZero() || !record.ClaimSize(now.Storage).IsZero(); {
	case growth > 0 && c.noEtcd: // The steps have deleted the StatefulSet, for this render to make it again.
	case growth > 0 && (!recorded || equality.Semantic.DeepEqual(stored.Storage, now.Storage)):
		c.Warn(at, "%s", why) // Only the old spec differs, and it does not show whether the steps were taken.
	case c.noEtcd, !hasClaims, c.Allows(waiver):
		c.Guard(at, waiver, "%s", why)
	default:
		c.Forbid(at, "%s", why)
	}
}

// smallClaims warns of a member's claim that a growth has missed. A claim template binds only the claims that are made from it.
func (c *change) smallClaims() {
	if c.plane.Etcd.Local == nil {
		return
	}
	for ordinal := range min(int(c.plane.EtcdShape().Members), plane.MaxMembers) {
		object := c.live.Claim(c.plane.EtcdClaimName(ordinal))
		if object == nil {
			continue
		}
		claim, err := live.As[corev1.PersistentVolumeClaim](object)
		if err != nil {
			continue
		}
		if size := claim.Spec.Resources.Requests.Storage(); !size.IsZero() && size.Cmp(*record.ClaimSize(c.plane.EtcdStorage())) < 0 {
			c.Warn(claimSizePath, "is more than the %s of the claim %s: karmadagen apply or karmadagen etcd next grows that claim "+
				"if its storage class sets allowVolumeExpansion, and otherwise it stays as it is", size, claim.Name)
		}
	}
}

func (c *change) etcdFolders(now record.Etcd) {
	const lost = "cannot change: etcd would not find its data"
	refuse := func(at *field.Path, kind string, digest func(record.Etcd) string, why string) {
		if was, changes := changedPart(c, at, c.was.LocalEtcd, now, digest); changes {
			c.guard(at, kind, digest(was), digest(now), "%s", why)
		}
	}
	member := c.plane.Program(v1alpha1.ComponentEtcd)
	refuse(member.FlagPath("data-dir"), "etcd-data-dir", func(e record.Etcd) string { return e.DataDir }, lost)
	refuse(member.FlagPath("wal-dir"), "etcd-wal-dir", func(e record.Etcd) string { return e.WALDir }, lost)
	refuse(localPath.Child("extraVolumeMounts"), "etcd-mounts", func(e record.Etcd) string { return e.Mounts },
		"cannot change, since these mounts cover etcd's folders: etcd would not find its data")
}

// etcdUser speaks up when etcd's claim holds data that root wrote: once when the plane is adopted, and when etcd leaves root.
func (c *change) etcdUser() {
	switch at := localPath.Child("podSecurityContext"); {
	case !c.plane.Inherited.EtcdAsRoot:
	case !c.now.LocalEtcd.AsRoot:
		c.Warn(at, "etcd ran as root and no longer does: it starts only if the kubelet applies fsGroup to its claim, "+
			"which it does not on kind, k3s or NFS, or if you have handed the files to the new user")
	case c.was.Adopted && !c.was.Recorded && c.plane.Etcd.Local.PodSecurityContext == nil:
		c.Warn(at, "is not set, so etcd goes on running as root, which wrote its data, and fails Pod Security restricted. "+
			"A render that sees neither plane.json nor the workloads cannot know that: set runAsUser: 0 here")
	}
}

// adoption makes, for a render without Secrets, the check that pki makes when it finds the operator's Secrets.
func (c *change) adoption() {
	_, peersAreKnown := c.was.LocalEtcd.Get()
	if fault := CheckAdoption(c.plane); fault != nil && c.Adopt && c.OmitSecrets && !peersAreKnown {
		c.Add(fault)
	}
}

// CheckAdoption refuses a plane that cannot take over the operator's etcd.
func CheckAdoption(p *plane.Plane) *field.Error {
	if local := p.Etcd.Local; local == nil || p.EtcdShape().Members == 1 || local.PlaintextPeers {
		return nil
	}
	return field.Required(localPath.Child("plaintextPeers"),
		"must be true to adopt more than one etcd member: the operator's members talk http, and changing that loses quorum")
}
