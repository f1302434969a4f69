package etcd

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/record"
)

var sizePath = localPath.Child("volumeData", "volumeClaim", "spec", "resources", "requests").Key("storage")

// outgrowsTemplate holds while the spec asks for larger claims than the StatefulSet makes.
func (c *cluster) outgrowsTemplate() bool {
	templates := c.set.Spec.VolumeClaimTemplates
	return len(templates) > 0 && record.ClaimSize(c.volumes).Cmp(*templates[0].Spec.Resources.Requests.Storage()) > 0
}

// growClaims comes before any other change, since a repair or a restore may need the room.
func (c *cluster) growClaims() (step Step, needed bool, err error) {
	if !c.outgrowsTemplate() {
		return Step{}, false, nil
	}
	small := c.ordinals(c.hasSmallClaim)
	for _, ordinal := range small {
		if why := c.cannotExpand(c.seats[ordinal].claim); why != "" {
			return Step{}, true, field.Forbidden(sizePath, "cannot grow, since "+why+
				": put the size back, or restore a snapshot into a new control plane on larger claims")
		}
	}
	if len(small) == 0 {
		return Step{}, false, nil
	}
	return c.grow(c.seats[small[0]].claim), true, nil
}

// growStraggler finds a claim that is smaller than the template already says, as when the StatefulSet was lost
// in the middle of a growth. That size can no longer be put back, so the claim is patched only if its class is known to allow it.
func (c *cluster) growStraggler() (step Step, needed bool) {
	s := c.first(func(s seat) bool {
		return c.hasSmallClaim(s) && c.classOf(s.claim) != nil && c.cannotExpand(s.claim) == ""
	})
	if s == nil {
		return Step{}, false
	}
	return c.grow(s.claim), true
}

// hasSmallClaim leaves out a claim that is not bound, since Kubernetes lets no other grow.
func (c *cluster) hasSmallClaim(s seat) bool {
	return s.ordinal < c.size && s.claim != nil && s.claim.Status.Phase == corev1.ClaimBound && s.claim.DeletionTimestamp == nil &&
		s.claim.Spec.Resources.Requests.Storage().Cmp(*record.ClaimSize(c.volumes)) < 0
}

func (c *cluster) grow(claim *corev1.PersistentVolumeClaim) Step {
	wanted := record.ClaimSize(c.volumes).String()
	grow := operation{Op: "replace", Path: "/spec/resources/requests/storage", Value: wanted}
	return patchClaim(claim, grow, "grow the claim "+claim.Name+" to "+wanted)
}

func className(claim *corev1.PersistentVolumeClaim) string {
	return cmp.Or(claim.Annotations[corev1.BetaStorageClassAnnotation], *cmp.Or(claim.Spec.StorageClassName, new("")))
}

// classOf is nil if a claim has no class, or if that was not observed.
func (c *cluster) classOf(claim *corev1.PersistentVolumeClaim) *storagev1.StorageClass {
	return live.Named(c.seen.StorageClasses, "", className(claim))
}

// cannotExpand says why a claim cannot grow. If its class was not observed, the API server decides when it gets the patch.
func (c *cluster) cannotExpand(claim *corev1.PersistentVolumeClaim) (why string) {
	if className(claim) == "" {
		return "the claim " + claim.Name + " has no storage class"
	}
	if class := c.classOf(claim); class != nil && !isTrue(class.AllowVolumeExpansion) {
		return "the storage class " + class.Name + " does not set allowVolumeExpansion"
	}
	return ""
}

// replaceTemplate is the last step of a growth. It waits until all else is done, since a render knows nothing of a half-finished change.
func (c *cluster) replaceTemplate() Step {
	if step, behind := c.updateRecord(true); behind {
		return step
	}
	return Step{
		Action: ActionOrphan,
		Object: &appsv1.StatefulSet{TypeMeta: statefulSetType, ObjectMeta: identity(c.set)},
		Reason: "the claims have grown, and a StatefulSet's claim template cannot: " +
			"delete it but leave its pods running, for the next render to make it again",
	}
}
