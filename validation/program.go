package validation

import (
	"cmp"
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/workload"
	"github.com/karmadagen/karmadagen/naming"
)

// programs checks the settings that every component has.
func (v *verdict) programs() {
	if class := v.plane.Spec.PriorityClassName; class != "" {
		v.ObjectName(specPath.Child("priorityClassName"), class)
	}
	v.estimators()
	for i := range v.plane.Programs {
		program := &v.plane.Programs[i]
		at := program.Path
		v.image(at, program)
		v.replicas(at, program)
		v.metadata(at, program)
		v.placement(at, program)
		v.lifecycle(at, program)
		v.nameResolution(at, program)
		v.security(at, program)
		v.volumesAndContainers(at, program)
		v.environment(at, program)
	}
}

func (v *verdict) replicas(at *field.Path, program *plane.Program) {
	if replicas := *program.Replicas; replicas < 1 && program.Component != v1alpha1.ComponentEtcd {
		v.Range(at.Child("replicas"), int64(replicas), 0, math.MaxInt32)
		if replicas == 0 {
			v.Warn(at.Child("replicas"), "is 0, so %s does not run", program.Container)
		}
	}
	budget := program.PodDisruptionBudgetConfig
	if budget == nil {
		return
	}
	at = at.Child("podDisruptionBudgetConfig")
	if (budget.MinAvailable == nil) == (budget.MaxUnavailable == nil) {
		v.Refuse(at, "set exactly one of minAvailable and maxUnavailable")
		return
	}
	amount, name, replicas := cmp.Or(budget.MinAvailable, budget.MaxUnavailable), "maxUnavailable", int(*program.Replicas)
	evictions, err := intstr.GetScaledValueFromIntOrPercent(amount, replicas, true)
	if budget.MinAvailable != nil {
		name, evictions = "minAvailable", replicas-evictions
	}
	v.BudgetAmount(at.Child(name), *amount)
	if err == nil && evictions <= 0 && replicas > 0 {
		v.Warn(at.Child(name), "allows no eviction of the %d replicas, so draining a node will hang", replicas)
	}
}

func (v *verdict) metadata(at *field.Path, program *plane.Program) {
	if len(program.Labels) > 0 {
		at := at.Child("labels")
		v.Labels(at, program.Labels)
		selector := program.Selector
		for _, key := range kubecheck.SortedKeys(selector) {
			if value, set := program.Labels[key]; set && value != selector[key] {
				v.Add(field.Invalid(at.Key(key), value, "is part of the selector, which needs it to be "+selector[key]+": remove it"))
			}
		}
		if _, set := program.Labels[naming.LabelManagedBy]; set {
			v.Warn(at.Key(naming.LabelManagedBy), "reaches only the pods: on the workload, this label names the program that renders it")
		}
	}
	if len(program.Annotations) > 0 {
		v.podAnnotations(at.Child("annotations"), program)
	}
}

func (v *verdict) placement(at *field.Path, program *plane.Program) {
	if program.PriorityClassName != v.plane.Spec.PriorityClassName {
		v.ObjectName(at.Child("priorityClassName"), program.PriorityClassName)
	}
	if program.ServiceAccountName != "" {
		v.ObjectName(at.Child("serviceAccountName"), program.ServiceAccountName)
	}
	v.Resources(at.Child("resources"), program.Resources)
	v.byteAmounts(at.Child("resources"), program.Resources.Requests, program.Resources.Limits)
	v.volumeSizes(at, program)
	v.Tolerations(at.Child("tolerations"), program.Tolerations)
	v.Labels(at.Child("nodeSelector"), program.NodeSelector)
	if program.Affinity != nil {
		v.Affinity(at.Child("affinity"), program.Affinity)
	}
	if len(program.TopologySpreadConstraints) > 0 {
		v.Spread(at.Child("topologySpreadConstraints"), program.TopologySpreadConstraints, workload.Selector(program))
	}
}

func (v *verdict) security(at *field.Path, program *plane.Program) {
	if program.PodSecurityContext == nil && program.SecurityContext == nil {
		return
	}
	culprit := at.Child("podSecurityContext")
	if program.PodSecurityContext != nil {
		v.PodSecurity(culprit, program.PodSecurityContext)
	}
	if program.SecurityContext != nil {
		culprit = at.Child("securityContext")
		v.Security(culprit, program.SecurityContext)
	}
	if program.LacksBind(program.SecurityContext) {
		v.Warn(culprit.Child("capabilities"),
			"NET_BIND_SERVICE is added back: without it the kube-apiserver of the official image cannot be executed")
	}
	if v.startsAsUser(culprit, v.plane.PodSecurity(program), program.Security()) {
		v.Warn(culprit, "has runAsNonRoot but no runAsUser, and the image runs as root: "+
			"the pod starts only where the platform assigns a user, as OpenShift does")
	}
}

// startsAsUser refuses a container that must and must not be root. It reports
// whether the container must not be root, yet is given no user.
func (v *verdict) startsAsUser(at *field.Path, pod *corev1.PodSecurityContext, container *corev1.SecurityContext) (unnamed bool) {
	user, nonRoot := plane.RunsAs(pod, container)
	if nonRoot && user != nil && *user == 0 {
		v.Refuse(at, "runAsNonRoot is true and runAsUser is 0, so the kubelet would not start the container: change one")
	}
	return nonRoot && user == nil
}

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
