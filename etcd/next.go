package etcd

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

var (
	localPath    = v1alpha1.ComponentEtcd.Path()
	replicasPath = localPath.Child("replicas")
	restorePath  = localPath.Child("restore")
)

// Next gives the one next step that brings a local etcd nearer to its spec: it
// grows, shrinks, replaces a member that lost its volume, restores a snapshot
// and grows the claims. Carry the step out, observe again and ask again, until [ActionDone].
//
// Repeating a step, or stopping between two, does no harm. No step deletes the
// last copy of any data. An error means that a person must decide.
func Next(s *validation.Spec, seen Observed) (Step, error) {
	p, program := member(s)
	if program == nil {
		return Step{}, errors.New("the spec has no local etcd")
	}
	c := observe(p, program, seen)
	if c.set == nil {
		return wait("there is no StatefulSet %s: apply the render first, or add it to what is observed", program.Name), nil
	}
	if selector := c.set.Spec.Selector; selector != nil && cmp.Or(selector.MatchLabels[naming.LabelInstance], p.Name) != p.Name {
		return Step{}, fmt.Errorf("the StatefulSet %s is that of the control plane %s, whose objects have the same names: "+
			"correct metadata.name, or use another namespace", c.set.Name, selector.MatchLabels[naming.LabelInstance])
	}
	if c.set.DeletionTimestamp != nil {
		return wait("the StatefulSet %s is being deleted", program.Name), nil
	}
	var err error
	c.notes, err = readNotes(c.stored)
	if err != nil {
		return Step{}, err
	}
	if err := c.checkStorage(); err != nil {
		return Step{}, err
	}
	if step, needed, err := c.growClaims(); needed {
		return step, err
	}
	if at, why := c.unmanaged(); at != nil {
		return c.leaveAlone(at, why)
	}
	step, err := c.plan()
	if step.Action == ActionWait {
		if err := c.checkWritable(); err != nil {
			return Step{}, err
		}
	}
	return step, err
}

// plan decides for an etcd that the steps may change.
func (c *cluster) plan() (Step, error) {
	if step, behind, err := c.recall(); behind {
		return step, err
	}
	if step, stuck := c.unstick(); stuck {
		return step, nil
	}
	if step, early, err := c.awaitSettings(); early {
		return step, err
	}
	if step, behind := c.updateRecord(false); behind {
		return step, nil
	}
	if c.restoring() {
		return c.restore()
	}
	if c.recovers() {
		return Step{}, field.Required(restorePath, "the StatefulSet was made for the restore "+shapeOf(c.set).restore+
			", and without one etcd would start empty: name a snapshot again, under that id or a new one")
	}
	if step, stray := c.leaveOtherFolders(); stray {
		return step, nil
	}
	if len(c.seen.Members) == 0 {
		return c.regainQuorum()
	}
	if err := c.seatMembers(c.seen.Members); err != nil {
		return Step{}, err
	}
	for _, tidy := range []func() (Step, bool){c.markClaim, c.noteAbandoned, c.resumeBackups} {
		if step, needed := tidy(); needed {
			return step, nil
		}
	}
	return c.changeMembers()
}

// Running returns a copy of k with etcd's replicas and restore as its StatefulSet
// runs them. While held is true, a controller must not apply the StatefulSet. With
// no StatefulSet or no local etcd, the copy equals k. To render while [Next] works
// towards k, the option EtcdSteps of a render or of [validation.AcceptLive] is simpler.
func Running(k *v1alpha1.Karmada, set *appsv1.StatefulSet) (running *v1alpha1.Karmada, held bool) {
	if k == nil || set == nil || k.ExternalEtcd() != nil {
		return k.DeepCopy(), false
	}
	running = k.DeepCopy()
	defaulted := v1alpha1.Defaulted(k).Spec.Components
	wanted, live := defaulted.Etcd.Local, shapeOf(set)
	size := int32(sizeOf(set))
	sameRestore := wanted.Restore == nil && live.restore == "" || wanted.Restore != nil && wanted.Restore.ID == live.restore
	if *wanted.Replicas == size && sameRestore {
		return running, live.held
	}
	if running.Spec.Components == nil {
		running.Spec.Components = defaulted
	}
	running.Spec.Components.Etcd = defaulted.Etcd
	wanted.Replicas = &size
	if !sameRestore {
		wanted.Restore = nil
	}
	if !sameRestore && live.restore != "" {
		// Only the ID of a finished restore reaches a render.
		wanted.Restore = &v1alpha1.EtcdRestore{ID: live.restore, ClaimName: "restored", File: "restored"}
	}
	return running, live.held
}

// checkStorage refuses a StatefulSet whose data is not where the spec says, or would go with its pods.
func (c *cluster) checkStorage() error {
	pod, at := &c.set.Spec.Template.Spec, localPath.Child("volumeData")
	onClaims, onEmptyDir := len(c.set.Spec.VolumeClaimTemplates) > 0, false
	for _, volume := range pod.Volumes {
		onEmptyDir = onEmptyDir || volume.Name == plane.DataVolume && volume.EmptyDir != nil
	}
	if onClaims != (c.volumes.VolumeClaim != nil) || onEmptyDir != (c.volumes.EmptyDir != nil) {
		return field.Forbidden(at, "is not the kind of storage that etcd runs on: to move, restore a snapshot into a new control plane")
	}
	policy := c.set.Spec.PersistentVolumeClaimRetentionPolicy
	if policy != nil && policy.WhenScaled == appsv1.DeletePersistentVolumeClaimRetentionPolicyType {
		return fmt.Errorf("the StatefulSet %s deletes the claims of pods that it stops: set its whenScaled policy to Retain", c.set.Name)
	}
	size := sizeOf(c.set)
	if before, err := strconv.Atoi(c.set.Annotations[heldAnnotation]); err == nil {
		size = before
	}
	if onEmptyDir && size != c.size {
		return field.Forbidden(replicasPath, "an etcd on an emptyDir is not resized, since a restart takes a member's data: "+
			"restore a snapshot into a new control plane on claims")
	}
	return nil
}

func (c *cluster) resizes() bool { return sizeOf(c.set) != c.size }

// unmanaged names the field, if any, that keeps steps from changing this etcd.
func (c *cluster) unmanaged() (at *field.Path, why string) {
	if at := c.program.EtcdMembershipOverride(); at != nil {
		return at, "decides how members join, which the steps must control: remove it, and apply a render"
	}
	if !readsState(&c.set.Spec.Template.Spec) {
		return replicasPath, "the StatefulSet is from an earlier release: first apply a render with replicas and restore as they were"
	}
	if c.volumes.EmptyDir != nil && c.size == 1 {
		// With no notes, a lone member that loses its pod starts again, empty.
		return replicasPath, "a lone member on an emptyDir has no other copy to be repaired from"
	}
	return nil, ""
}

// awaitSettings holds a resize or a restore back until the settings that it depends on
// run. Steps change only the members and the folder, so a render must bring the rest.
func (c *cluster) awaitSettings() (step Step, early bool, err error) {
	live := shapeOf(c.set)
	if live.held || !c.resizes() && live.restore == c.restoreID {
		return Step{}, false, nil
	}
	if setting := c.outdated(&c.set.Spec.Template.Spec); setting != "" {
		why := "etcd still runs with another " + setting + ": first apply a render with replicas and restore as they were"
		return Step{}, true, field.Forbidden(localPath, why)
	}
	// A restore stops every pod anyway.
	behind := c.first(func(s seat) bool { return s.pod != nil && c.outdated(&s.pod.Spec) != "" })
	if behind != nil && live.restore == c.restoreID {
		return wait("%s has yet to restart with the spec's %s", behind.name, c.outdated(&behind.pod.Spec)), true, nil
	}
	return Step{}, false, nil
}

// outdated names a setting of a pod that differs from the spec's and would spoil the steps, or nothing.
func (c *cluster) outdated(pod *corev1.PodSpec) string {
	for _, name := range []string{"force-new-cluster", "wal-dir", "name", "listen-peer-urls", "initial-advertise-peer-urls"} {
		if wanted, _ := c.program.Flags.Get(name); flagOf(pod, name) != wanted {
			return "--" + name
		}
	}
	_, container := etcdContainer(pod)
	if probe := container.ReadinessProbe; c.plane.EtcdHasReadyz() && probe != nil && probe.HTTPGet != nil &&
		probe.HTTPGet.Path != c.program.Readiness.Path {
		return "release"
	}
	return ""
}

func (c *cluster) leaveAlone(at *field.Path, why string) (Step, error) {
	if c.resizes() || shapeOf(c.set).restore != c.restoreID {
		return Step{}, field.Forbidden(at, why)
	}
	if unready := c.first(func(s seat) bool { return s.ordinal < c.size && !s.ready() }); unready != nil {
		return wait("the pod %s is not ready", unready.name), nil
	}
	return c.done(), nil
}

func (c *cluster) done() Step {
	if c.outgrowsTemplate() {
		return c.replaceTemplate()
	}
	if step, needed := c.growStraggler(); needed {
		return step
	}
	if c.size == 1 {
		return Step{Action: ActionDone, Reason: "etcd has its one member, which is ready"}
	}
	return Step{Action: ActionDone, Reason: fmt.Sprintf("etcd has its %d members, and all are ready", c.size)}
}
