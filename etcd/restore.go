package etcd

import (
	"fmt"
	"maps"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/release"
	"github.com/karmadagen/karmadagen/naming"
)

// restore checks the snapshot, restores it into a fresh folder of the first member, and only
// then stops etcd. The other members join the first as learners, as in any growth.
func (c *cluster) restore() (Step, error) {
	id := c.restoreID
	if id == "" || slices.Contains(c.notes.restores, id) {
		return Step{}, errRestored(c.notes.restore())
	}
	if slices.Contains(c.notes.abandoned, id) {
		return Step{}, field.Invalid(restorePath.Child("id"), id,
			"names a restore that was given up, and its folder still holds that snapshot: give a new id")
	}
	if step, pending, err := c.checkSnapshot(); pending {
		return step, err
	}
	// The Job cannot share such a claim with the member.
	if slices.Contains(c.volumes.VolumeClaim.Spec.AccessModes, corev1.ReadWriteOncePod) {
		if step, pending := c.stop("the snapshot is good"); pending {
			return step, nil
		}
	}
	if step, pending, err := c.fillFolder(); pending {
		return step, err
	}
	if step, pending := c.stop("the snapshot is in its folder"); pending {
		return step, nil
	}
	return c.note(c.restored(append(slices.Clone(c.notes.restores), id), []int{0}),
		"note that the snapshot's folder is the one to start from; "+
			"its CA bundles may be old, so Karmada's own objects must be applied again once etcd is done"), nil
}

// checkSnapshot tries the restore in a scratch folder.
func (c *cluster) checkSnapshot() (step Step, pending bool, err error) {
	_, server := etcdContainer(&c.set.Spec.Template.Spec)
	if release.LacksEtcdutl(server.Image) {
		return Step{}, true, errNoEtcdutl(server.Image)
	}
	// All but the first member will join as learners. Once etcd is stopped, it is too late to ask for an upgrade.
	if err := c.checkLearners(); err != nil && c.size > 1 && !shapeOf(c.set).held {
		return Step{}, true, err
	}
	if step, needed := c.suspendBackups(); needed {
		return step, true, nil
	}
	// Another image gets another try, since the image may have been at fault.
	job := c.restoreJob(plane.CheckContainer, server.Image, scratch())
	step, outcome := c.run(job, "try the snapshot in a scratch folder first")
	if outcome != batchv1.JobFailed {
		return step, outcome == "", nil
	}
	untouched := "etcd is as it was, and its backups are suspended until you correct restore or put it back: the log of the Job "
	if c.recovers() {
		untouched = "etcd waits until you correct restore: the log of the Job "
	}
	switch from := c.plane.Etcd.Local.Restore; {
	case c.jobSaid(job, plane.Etcdutl+": no such file"):
		return Step{}, true, errNoEtcdutl(server.Image)
	case from.Downloader != nil:
		return Step{}, true, field.Forbidden(restorePath.Child("downloader"),
			"gave no usable snapshot; "+untouched+job.Name+" says more; correct it, or give a new id to try again")
	default:
		return Step{}, true, field.Invalid(restorePath.Child("file"), from.File,
			"is missing or damaged, or etcd's user may not read it; "+untouched+job.Name+" says more; "+
				"name another file, or a new id to try again")
	}
}

// fillFolder restores the snapshot beside the first member's data.
func (c *cluster) fillFolder() (step Step, pending bool, err error) {
	first := c.seats[0]
	switch {
	case first.claim == nil:
		return Step{Action: ActionCreate, Object: c.firstClaim(), Reason: "the first member has no claim to restore into"}, true, nil
	case first.claim.DeletionTimestamp != nil && first.pod != nil && first.pod.Spec.NodeName != "":
		return deletePod(first.pod, "it keeps its old claim from being deleted"), true, nil
	case first.claim.DeletionTimestamp != nil:
		return wait("the claim %s is being deleted", first.claim.Name), true, nil
	case first.claim.Status.Phase == corev1.ClaimLost:
		return Step{}, true, fmt.Errorf("the claim %s has lost its volume: the restore goes on once it has another, or is gone", first.claim.Name)
	}
	target := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: first.claim.Name}}
	job := c.restoreJob(plane.RestoreContainer, string(first.claim.UID), target)
	step, outcome := c.run(job, "restore the snapshot into a fresh folder of the first member, beside its data")
	if outcome != batchv1.JobFailed {
		return step, outcome == "", nil
	}
	why := "the Job " + job.Name + " failed, and etcd's data is as it was: " +
		"correct what its log says and give a new id, or put restore back as it was"
	if c.recovers() {
		why = "the Job " + job.Name + " failed: correct what its log says, and give a new id"
	}
	if c.jobSaid(job, "not empty") {
		why = fmt.Sprintf("already has a folder on the claim %s, but etcd's notes do not list this restore. "+
			"If etcd has ever run on it, it holds what was written since: annotate the claim with %s=%s to start on it. "+
			"Give a new id only if it never has", first.claim.Name, plane.EtcdRestoresAnnotation, c.restoreID)
	}
	return Step{}, true, field.Invalid(restorePath.Child("id"), c.restoreID, why)
}

// stop ends every member's pod.
func (c *cluster) stop(because string) (step Step, pending bool) {
	if c.stored == nil {
		return c.note(notes{members: c.startedWith()}, "note the members, so that they can start again if the restore is given up"), true
	}
	if stopped := shapeOf(c.set); stopped.replicas > 0 || !stopped.held {
		stopped.replicas, stopped.held = 0, true
		return c.reshape(stopped, because+": stop etcd, and leave its data where it is"), true
	}
	if running := c.first(func(s seat) bool { return s.pod != nil }); running != nil {
		return wait("the pod %s is stopping", running.name), true
	}
	return Step{}, false
}

// recovers holds while the StatefulSet is made for a restore's folder, and nothing shows that etcd has ever run here.
func (c *cluster) recovers() bool { return !c.notes.founded && shapeOf(c.set).restore != "" }

// noteAbandoned keeps the finished Job of a restore that was given up from counting for a later one of that ID.
func (c *cluster) noteAbandoned() (step Step, needed bool) {
	for i := range c.seen.Jobs {
		job := &c.seen.Jobs[i]
		if c.stored == nil || job.Namespace != c.plane.Namespace || !c.isJobOf(job, plane.RestoreContainer) {
			continue
		}
		folder, _ := flags.Parse(job.Spec.Template.Spec.Containers[0].Command).Get("data-dir")
		if id := plane.EtcdRestoreIn(folder); id != "" && !slices.Contains(slices.Concat(c.notes.restores, c.notes.abandoned), id) {
			changed := c.notes
			changed.abandoned = append(slices.Clone(changed.abandoned), id)
			return c.note(changed, "note that the restore "+id+" was given up"), true
		}
	}
	return Step{}, false
}

func errRestored(id string) error {
	return field.Forbidden(restorePath, "etcd runs on the data of the restore "+id+": keep that id, or give one that was never used")
}

func errNoEtcdutl(image string) error {
	return field.Forbidden(restorePath, "needs etcdutl, which the image "+image+" lacks, and nothing was changed: "+release.EtcdutlRemedy)
}

// startedWith lists the ordinals that the StatefulSet was last rendered or shaped for.
func (c *cluster) startedWith() []int {
	return c.ordinals(func(s seat) bool { return s.ordinal < sizeOf(c.set) })
}

// restored are the notes once the last of the restores has happened.
func (c *cluster) restored(restores []string, members []int) notes {
	after := notes{founded: true, members: members, restores: restores, abandoned: c.notes.abandoned}
	for _, s := range c.seats {
		if s.claim != nil {
			after.kept = append(after.kept, string(s.claim.UID))
		}
	}
	return after
}

// leaveOtherFolders moves the StatefulSet and its pods to the folder in use.
// Until then, a member list might come from the cluster that was replaced.
func (c *cluster) leaveOtherFolders() (step Step, stray bool) {
	inUse := c.notes.restore()
	if shapeOf(c.set).restore != inUse {
		members := c.notes.members
		if members == nil {
			members = c.startedWith()
		}
		return c.reshape(c.shapeFor(members), "start etcd from the folder "+plane.EtcdFolder(inUse)), true
	}
	if elsewhere := c.first(func(s seat) bool { return s.pod != nil && restoreOf(&s.pod.Spec) != inUse }); elsewhere != nil {
		return deletePod(elsewhere.pod, "it was made for another folder than "+plane.EtcdFolder(inUse)), true
	}
	return Step{}, false
}

// firstClaim is the claim that the StatefulSet would make for its first pod.
func (c *cluster) firstClaim() *corev1.PersistentVolumeClaim {
	template := c.set.Spec.VolumeClaimTemplates[0].DeepCopy()
	labels := map[string]string{}
	maps.Copy(labels, template.Labels)
	maps.Copy(labels, naming.Selector(c.plane.Karmada, c.program.Component))
	return &corev1.PersistentVolumeClaim{
		TypeMeta: claimType,
		ObjectMeta: metav1.ObjectMeta{
			Namespace:   c.plane.Namespace,
			Name:        c.plane.EtcdClaimName(0),
			Labels:      labels,
			Annotations: template.Annotations,
		},
		Spec: template.Spec,
	}
}
