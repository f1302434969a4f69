package validation

import (
	"cmp"
	"math"

	corev1 "k8s.io/api/core/v1"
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
	for i := range v.plane.Programs {
		r := &v.plane.Programs[i]
		at := r.Component.Path()
		v.image(at, r)
		v.replicas(at, r)
		v.metadata(at, r)
		v.placement(at, r)
		v.security(at, r)
		v.volumesAndSidecars(at, r)
		v.extraArgs(at, r)
	}
}

func (v *verdict) replicas(at *field.Path, r *plane.Program) {
	if replicas := *r.Replicas; replicas < 1 && r.Component != v1alpha1.ComponentEtcd {
		v.Range(at.Child("replicas"), int64(replicas), 0, math.MaxInt32)
		if replicas == 0 {
			v.warn(at.Child("replicas"), "is 0, so %s does not run", r.Container)
		}
	}
	budget := r.PodDisruptionBudgetConfig
	if budget == nil {
		return
	}
	at = at.Child("podDisruptionBudgetConfig")
	if (budget.MinAvailable == nil) == (budget.MaxUnavailable == nil) {
		v.Refuse(at, "set exactly one of minAvailable and maxUnavailable")
		return
	}
	amount, name, replicas := cmp.Or(budget.MinAvailable, budget.MaxUnavailable), "maxUnavailable", int(*r.Replicas)
	evictions, err := intstr.GetScaledValueFromIntOrPercent(amount, replicas, true)
	if budget.MinAvailable != nil {
		name, evictions = "minAvailable", replicas-evictions
	}
	v.BudgetAmount(at.Child(name), *amount)
	if err == nil && evictions <= 0 && replicas > 0 {
		v.warn(at.Child(name), "allows no eviction of the %d replicas, so draining a node will hang", replicas)
	}
}

func (v *verdict) metadata(at *field.Path, r *plane.Program) {
	if len(r.Labels) > 0 {
		at := at.Child("labels")
		v.Labels(at, r.Labels)
		selector := naming.Selector(v.plane.Karmada, r.Component)
		for _, key := range kubecheck.SortedKeys(selector) {
			if value, set := r.Labels[key]; set && value != selector[key] {
				v.Add(field.Invalid(at.Key(key), value, "is part of the selector, which needs it to be "+selector[key]+": remove it"))
			}
		}
		if _, set := r.Labels[naming.LabelManagedBy]; set {
			v.warn(at.Key(naming.LabelManagedBy), "reaches only the pods: on the workload it names whoever renders it")
		}
	}
	if len(r.Annotations) > 0 {
		const checksumRoom = 128
		at := at.Child("annotations")
		v.Annotations(at, r.Annotations, checksumRoom)
		v.annotationPlaceholders(at, r.Annotations)
		containers := map[string]*corev1.SecurityContext{r.Container: r.Security()}
		for i := range r.Sidecars {
			containers[r.Sidecars[i].Name] = r.SidecarSecurity(&r.Sidecars[i])
		}
		v.PodAnnotations(at, r.Annotations, v.plane.PodSecurity(r), containers)
		if _, set := r.Annotations[naming.AnnotationChecksum]; set {
			v.Refuse(at.Key(naming.AnnotationChecksum), "is set by the render: remove it")
		}
	}
}

func (v *verdict) placement(at *field.Path, r *plane.Program) {
	v.ObjectName(at.Child("priorityClassName"), r.PriorityClassName)
	v.Resources(at.Child("resources"), r.Resources)
	v.Tolerations(at.Child("tolerations"), r.Tolerations)
	v.Labels(at.Child("nodeSelector"), r.NodeSelector)
	if r.Affinity != nil {
		v.Affinity(at.Child("affinity"), r.Affinity)
	}
	if len(r.TopologySpreadConstraints) > 0 {
		v.Spread(at.Child("topologySpreadConstraints"), r.TopologySpreadConstraints, workload.Selector(v.plane, r))
	}
}

func (v *verdict) security(at *field.Path, r *plane.Program) {
	if r.PodSecurityContext == nil && r.SecurityContext == nil {
		return
	}
	culprit := at.Child("podSecurityContext")
	if r.PodSecurityContext != nil {
		v.PodSecurity(culprit, r.PodSecurityContext)
	}
	if r.SecurityContext != nil {
		culprit = at.Child("securityContext")
		v.Security(culprit, r.SecurityContext)
	}
	if r.LacksBind(r.SecurityContext) {
		v.warn(culprit.Child("capabilities"), "NET_BIND_SERVICE is added back: without it the kube-apiserver of the official image cannot be executed")
	}
	if v.startsAsUser(culprit, r, r.Security()) {
		v.warn(culprit, "has runAsNonRoot but no runAsUser, and the image runs as root: the pod starts only where the platform assigns a user, as OpenShift does")
	}
}

// startsAsUser refuses a container that must and must not be root. It reports
// whether the container must not be root, yet is given no user.
func (v *verdict) startsAsUser(at *field.Path, r *plane.Program, container *corev1.SecurityContext) (unnamed bool) {
	user, nonRoot := identity(v.plane.PodSecurity(r), container)
	if nonRoot && user != nil && *user == 0 {
		v.Refuse(at, "runAsNonRoot is true and runAsUser is 0, so the kubelet would not start the container: change one")
	}
	return nonRoot && user == nil
}

func identity(pod *corev1.PodSecurityContext, container *corev1.SecurityContext) (user *int64, nonRoot bool) {
	must := cmp.Or(container.RunAsNonRoot, pod.RunAsNonRoot)
	return cmp.Or(container.RunAsUser, pod.RunAsUser), must != nil && *must
}
