package etcd

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/release"
	"github.com/karmadagen/karmadagen/naming"
)

// The two Jobs of a restore, as their names and their containers call them.
const (
	checkPurpose   = "check"
	restorePurpose = "restore"
)

// restore checks the snapshot, stops etcd, and restores the first member into a
// fresh folder. The others then join it as learners, as in any growth.
func (c *cluster) restore() (Step, error) {
	id, first := c.restoreID, c.seats[0]
	if id == "" || slices.Contains(c.notes.restores, id) {
		return Step{}, errRestored(c.notes.restore())
	}
	// The notes may have been lost. To restore again would undo every write since the snapshot.
	if c.set.Annotations[restoredAnnotation] == id || c.first(func(s seat) bool { return s.ready() && restoreOf(&s.pod.Spec) == id }) != nil {
		return c.note(c.restored(c.startedWith()),
			"etcd runs on the data of the restore "+id+", and the note of that is lost: write it again"), nil
	}

	_, server := etcdContainer(&c.set.Spec.Template.Spec)
	if release.LacksEtcdutl(server.Image) {
		return Step{}, errNoEtcdutl(server.Image)
	}
	// All but the first member will join as learners. Once etcd is stopped, it is too late to ask for an upgrade.
	if err := c.checkLearners(); err != nil && c.size > 1 && !shapeOf(c.set).held {
		return Step{}, err
	}
	// Another image gets another try, since the image may have been at fault.
	check := c.restoreJob(checkPurpose, server.Image, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	step, outcome := c.run(check, "try the snapshot in a scratch folder, while etcd runs on")
	switch outcome {
	case batchv1.JobFailed:
		if foundNoEtcdutl(c.podOf(live.Named(c.jobs, check.Namespace, check.Name))) {
			return Step{}, errNoEtcdutl(server.Image)
		}
		return Step{}, field.Invalid(restorePath.Child("file"), c.plane.Etcd.Local.Restore.File, fmt.Sprintf(
			"is missing or damaged, and nothing was changed: the log of the Job %s says more; name another file, or a new id to try again",
			check.Name))
	case "":
		return step, nil
	}

	if c.stored == nil {
		return c.note(notes{members: c.startedWith()}, "note the members, so that they can start again if the restore is given up"), nil
	}
	if stopped := shapeOf(c.set); stopped.replicas > 0 || !stopped.held {
		stopped.replicas, stopped.held = 0, true
		return c.reshape(stopped, "the snapshot is good: stop etcd, and leave its data where it is"), nil
	}
	if running := c.first(func(s seat) bool { return s.pod != nil }); running != nil {
		return wait("the pod %s is stopping", running.name), nil
	}
	switch {
	case first.claim == nil:
		return Step{Action: ActionCreate, Object: c.firstClaim(), Reason: "the first member has no claim to restore into"}, nil
	case first.claim.DeletionTimestamp != nil:
		return wait("the claim %s is being deleted", first.claim.Name), nil
	case first.claim.Status.Phase == corev1.ClaimLost:
		return Step{}, fmt.Errorf("the claim %s has lost its volume: the restore goes on once it has another, or is gone", first.claim.Name)
	}

	target := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: first.claim.Name}}
	job := c.restoreJob(restorePurpose, string(first.claim.UID), target)
	step, outcome = c.run(job, "restore the snapshot into a fresh folder of the first member")
	switch outcome {
	case batchv1.JobFailed:
		return Step{}, field.Invalid(restorePath.Child("id"), id, fmt.Sprintf(
			"the Job %s failed, and etcd is stopped with its old data: "+
				"mend what its log says and give a new id, or put restore back as it was",
			job.Name))
	case "":
		return step, nil
	}
	return c.note(c.restored([]int{0}), "the snapshot is restored: note that its folder is the one to start from"), nil
}

func errRestored(id string) error {
	return field.Forbidden(restorePath, "etcd runs on the data of the restore "+id+": keep that id, or give one that was never used")
}

func errNoEtcdutl(image string) error {
	return field.Forbidden(restorePath, "needs etcdutl, which the image "+image+" lacks, and nothing was changed: "+release.EtcdutlRemedy)
}

// foundNoEtcdutl reports whether the container runtime could not start a Job's program. The pod may be nil.
func foundNoEtcdutl(pod *corev1.Pod) bool {
	return pod != nil && slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		return status.State.Terminated != nil && strings.Contains(status.State.Terminated.Message, plane.Etcdutl+": no such file")
	})
}

// startedWith lists the ordinals that the StatefulSet was last rendered or shaped for.
func (c *cluster) startedWith() []int {
	return c.ordinals(func(s seat) bool { return s.ordinal < sizeOf(c.set) })
}

// restored are the notes once the spec's restore has happened.
func (c *cluster) restored(members []int) notes {
	after := notes{founded: true, members: members, restores: append(slices.Clone(c.notes.restores), c.restoreID)}
	for _, s := range c.seats {
		if s.claim != nil {
			after.kept = append(after.kept, string(s.claim.UID))
		}
	}
	return after
}

// leaveOtherFolders moves the StatefulSet and its pods to the folder in use.
// Until then, a member list might come from the cluster that was replaced.
func (c *cluster) leaveOtherFolders() (step Step, stray bool, err error) {
	inUse := c.notes.restore()
	elsewhere := c.first(func(s seat) bool { return s.pod != nil && restoreOf(&s.pod.Spec) != inUse })
	if elsewhere != nil && elsewhere.ready() && !c.notes.founded {
		return Step{}, true, errRestored(restoreOf(&elsewhere.pod.Spec))
	}
	if shapeOf(c.set).restore != inUse {
		members := c.notes.members
		if members == nil {
			members = c.startedWith()
		}
		return c.reshape(c.shapeFor(members), "start etcd from the folder "+plane.EtcdFolder(inUse)), true, nil
	}
	if elsewhere != nil {
		return deletePod(elsewhere.pod, elsewhere.name+" was made for another folder than "+plane.EtcdFolder(inUse)), true, nil
	}
	return Step{}, false, nil
}

// run creates a Job and waits for it. The outcome is empty until it has ended.
func (c *cluster) run(job *batchv1.Job, reason string) (step Step, outcome batchv1.JobConditionType) {
	live := live.Named(c.jobs, job.Namespace, job.Name)
	if live == nil {
		return Step{Action: ActionCreate, Object: job, Reason: reason}, ""
	}
	if outcome := outcomeOf(live); outcome != "" {
		return Step{}, outcome
	}
	return wait("the Job %s has not ended; it needs the claim %s", job.Name, c.plane.Etcd.Local.Restore.ClaimName), ""
}

// outcomeOf is empty until a Job has ended.
func outcomeOf(job *batchv1.Job) batchv1.JobConditionType {
	for _, condition := range job.Status.Conditions {
		if condition.Status == corev1.ConditionTrue && (condition.Type == batchv1.JobComplete || condition.Type == batchv1.JobFailed) {
			return condition.Type
		}
	}
	return ""
}

// restoreJob restores the snapshot onto a volume. Its name follows from its
// inputs, so that an earlier Job is never taken for this one. subject is what else it depends on.
func (c *cluster) restoreJob(purpose, subject string, volume corev1.VolumeSource) *batchv1.Job {
	from, first := c.plane.Etcd.Local.Restore, c.seats[0].name
	// Clients trust revisions never to fall. Doubling keeps each restore above all
	// earlier ones, whichever of their snapshots it starts from.
	const firstBump, mostDoublings = int64(1_000_000_000), 24
	bump := firstBump << min(len(c.notes.restores), mostDoublings)

	pod := jobPod(c.plane, &c.set.Spec.Template.Spec, purpose,
		plane.Etcdutl, "snapshot", "restore", flags.Literal(path.Join(plane.BackupFolder, from.File)),
		"--data-dir="+plane.EtcdFolder(from.ID),
		"--name="+first,
		"--initial-cluster="+c.plane.EtcdMembers([]int{0}),
		"--initial-advertise-peer-urls="+c.plane.EtcdPeerURL(first),
		"--initial-cluster-token="+path.Base(plane.EtcdFolder(from.ID)),
		fmt.Sprintf("--bump-revision=%d", bump),
		"--mark-compacted",
	)
	pod.Spec.Volumes = []corev1.Volume{{Name: plane.DataVolume, VolumeSource: volume}, backupVolume(from.ClaimName)}
	pod.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{
		{Name: plane.DataVolume, MountPath: c.program.Data},
		{Name: plane.BackupVolume, MountPath: plane.BackupFolder, ReadOnly: true},
	}
	inputs := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", from.ID, from.ClaimName, from.File, subject))
	return &batchv1.Job{
		TypeMeta: metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: c.plane.Namespace,
			Name:      fmt.Sprintf("%s-%s-%.3x", c.program.Name, purpose, inputs),
			Labels:    maps.Clone(pod.Labels),
		},
		// A second try would only stumble over what the first left in the folder.
		Spec: batchv1.JobSpec{BackoffLimit: new(int32(0)), Template: pod},
	}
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
			Name:        plane.DataVolume + "-" + c.seats[0].name,
			Labels:      labels,
			Annotations: template.Annotations,
		},
		Spec: template.Spec,
	}
}
