package validation

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// byteAmounts warns of each amount of bytes that is probably in the wrong unit.
func (v *verdict) byteAmounts(at *field.Path, requests, limits corev1.ResourceList) {
	for _, name := range []corev1.ResourceName{corev1.ResourceMemory, corev1.ResourceEphemeralStorage, corev1.ResourceStorage} {
		if amount, set := requests[name]; set {
			v.byteAmount(at.Child("requests").Key(string(name)), &amount)
		}
		if amount, set := limits[name]; set {
			v.byteAmount(at.Child("limits").Key(string(name)), &amount)
		}
	}
}

func (v *verdict) byteAmount(at *field.Path, amount *resource.Quantity) {
	// Decoding turns 2000m into 2, so the size shows the slip where the suffix does not.
	const implausible = 1024
	if amount != nil && amount.Sign() > 0 && amount.AsApproximateFloat64() < implausible {
		v.Warn(at, "is less than a kilobyte, since a bare number counts bytes and m a thousandth of one: you may mean Mi or Gi")
	}
}

// volumeSizes applies byteAmount to the volumes of a program's pod.
func (v *verdict) volumeSizes(at *field.Path, program *plane.Program) {
	for i := range program.ExtraVolumes {
		if scratch := program.ExtraVolumes[i].EmptyDir; scratch != nil {
			v.byteAmount(at.Child("extraVolumes").Index(i).Child("emptyDir", "sizeLimit"), scratch.SizeLimit)
		}
	}
	if program.Component != v1alpha1.ComponentEtcd {
		return
	}
	data := v.plane.Etcd.Local.VolumeData
	if data.EmptyDir != nil {
		v.byteAmount(storagePath.Child("emptyDir", "sizeLimit"), data.EmptyDir.SizeLimit)
	}
	if claim := data.VolumeClaim; claim != nil {
		v.byteAmounts(storagePath.Child("volumeClaim", "spec", "resources"), claim.Spec.Resources.Requests, claim.Spec.Resources.Limits)
	}
}
