// Package etcd builds a local etcd cluster with its backups, and the client
// wiring that the API servers share. [Next] plans a local cluster's resizing,
// repair and restore. For an external cluster there are probes and grants.
//
// Use it in a controller that looks after a local etcd, to check an external one
// before an install, or to run etcd without the rest of a control plane.
//
// Its functions take a spec from [validation.Accept], and return nothing for
// any other.
package etcd

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/workload"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// restartGap is the pause between two members in a rollout, in seconds. A restarted member has a new address, and DNS
// may give its old one for 30 seconds. So two that restart soon after each other are both ready, through the third, but
// cannot reach each other. If the third stopped then, the quorum would go. Two such pauses outlast the old address.
const restartGap = 15

func member(s *validation.Spec) (*plane.Plane, *plane.Program) {
	p := accepted.Plane(s)
	return p, p.Program(v1alpha1.ComponentEtcd)
}

// StatefulSet runs the members. It is nil with an external etcd.
func StatefulSet(s *validation.Spec) *appsv1.StatefulSet {
	p, program := member(s)
	if program == nil {
		return nil
	}
	set := &appsv1.StatefulSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"},
		ObjectMeta: workload.Meta(p, program),
		Spec: appsv1.StatefulSetSpec{
			Replicas:    new(*program.Replicas),
			Selector:    workload.Selector(program),
			ServiceName: program.Name,
			// No member is ready before a quorum has started.
			PodManagementPolicy: appsv1.ParallelPodManagement,
			MinReadySeconds:     restartGap,
			UpdateStrategy:      updateStrategy(p.Etcd.Local.VolumeData),
			Template:            workload.Template(p, program),
		},
	}
	pod := &set.Spec.Template.Spec
	container := &pod.Containers[0]
	container.Env = append(container.Env, workload.FieldVariable(plane.MemberVariable, "metadata.name"))
	// etcd exits if it gets a setting both as a flag and as a variable.
	if _, overridden := program.Flags.Get("initial-cluster-state"); !overridden {
		container.Env = append(container.Env, p.EtcdState(p.EtcdShape().Restore))
	}
	container.VolumeMounts = append([]corev1.VolumeMount{{Name: plane.DataVolume, MountPath: program.Data}}, container.VolumeMounts...)

	data := p.EtcdStorage()
	if nodes := record.Nodes(data, program.NodeSelector, program.Affinity); nodes != "" {
		metav1.SetMetaDataAnnotation(&set.ObjectMeta, record.AnnotationNodes, nodes)
	}
	if claim := data.VolumeClaim; claim != nil {
		set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{
			// An API server fills the type in, and without it Argo CD sees a difference for ever.
			TypeMeta:   claimType,
			ObjectMeta: metav1.ObjectMeta{Name: plane.DataVolume, Labels: claim.Labels, Annotations: claim.Annotations},
			Spec:       claim.Spec,
		}}
		return set
	}
	pod.Volumes = append(pod.Volumes, corev1.Volume{
		Name: plane.DataVolume, VolumeSource: corev1.VolumeSource{HostPath: data.HostPath, EmptyDir: data.EmptyDir},
	})
	return set
}

func updateStrategy(data *v1alpha1.VolumeData) appsv1.StatefulSetUpdateStrategy {
	if data.EmptyDir != nil {
		// A rollout would take the data with the pod.
		return appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType}
	}
	return appsv1.StatefulSetUpdateStrategy{Type: appsv1.RollingUpdateStatefulSetStrategyType}
}

// Services are the members' headless Service and the clients' Service. There
// are none with an external etcd.
func Services(s *validation.Spec) []*corev1.Service {
	p, program := member(s)
	if program == nil {
		return nil
	}
	peers, clients := workload.Service(p, program), workload.Service(p, program)
	// Members must find each other before any is ready.
	peers.Spec.ClusterIP, peers.Spec.PublishNotReadyAddresses = corev1.ClusterIPNone, true
	clients.Name, clients.Spec.Ports = naming.EtcdClientService(p.Karmada), clients.Spec.Ports[:1]
	return []*corev1.Service{peers, clients}
}

// DisruptionBudget is nil unless a local etcd asks for one.
func DisruptionBudget(s *validation.Spec) *policyv1.PodDisruptionBudget {
	p, program := member(s)
	if program == nil {
		return nil
	}
	return workload.Budget(p, program)
}

// Wiring connects an API server to the control plane's etcd.
type Wiring struct {
	// Args are the --etcd-* flags, escaped for a container's command.
	Args []string
	// Volumes bring the credentials, if there are any. The
	// files are readable by the pod's fsGroup.
	Volumes []corev1.Volume
	// VolumeMounts put them where the flags look.
	VolumeMounts []corev1.VolumeMount
}

// Client returns the wiring that the three API servers get, for a server of your own.
func Client(s *validation.Spec) Wiring {
	p := accepted.Plane(s)
	if p == nil {
		return Wiring{}
	}
	w := Wiring{Args: p.Etcd.Flags.Command("")[1:]}
	w.Volumes, w.VolumeMounts = workload.Mounts(p.Etcd.Credentials, true)
	return w
}
