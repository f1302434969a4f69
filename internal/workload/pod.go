package workload

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/internal/plane"
)

// Template builds a program's pods.
func Template(p *plane.Plane, program *plane.Program) corev1.PodTemplateSpec {
	pod := corev1.PodSpec{
		AutomountServiceAccountToken: new(false),
		Affinity:                     affinity(program),
		Containers:                   append([]corev1.Container{container(program)}, usersContainers(program, program.Sidecars)...),
		DNSConfig:                    program.DNSConfig.DeepCopy(),
		HostAliases:                  appendCopies(nil, program.HostAliases),
		ImagePullSecrets:             appendCopies(nil, p.Spec.ImagePullSecrets),
		InitContainers:               usersContainers(program, program.InitContainers),
		NodeSelector:                 maps.Clone(program.NodeSelector),
		PriorityClassName:            program.PriorityClass(),
		SecurityContext:              p.PodSecurity(program),
		ServiceAccountName:           program.ServiceAccountName,
		Tolerations:                  appendCopies(nil, program.Tolerations),
		TopologySpreadConstraints:    appendCopies(nil, program.TopologySpreadConstraints),
	}
	if len(pod.Tolerations) == 0 && program.TolerateMaster {
		pod.Tolerations = []corev1.Toleration{{Key: "node-role.kubernetes.io/master", Operator: corev1.TolerationOpExists}}
	}
	for i := range pod.TopologySpreadConstraints {
		// With no selector a constraint counts no pods, and so does nothing.
		if constraint := &pod.TopologySpreadConstraints[i]; constraint.LabelSelector == nil {
			constraint.LabelSelector = Selector(program)
		}
	}

	volumes, mounts := Mounts(program.Mounts, pod.SecurityContext.FSGroup != nil)
	pod.Volumes = appendCopies(volumes, program.ExtraVolumes)
	pod.Containers[0].VolumeMounts = appendCopies(mounts, program.ExtraVolumeMounts)
	if p.NeedsEtcVolume(program) {
		addEtcVolume(&pod)
	}
	stopGently(&pod, program)

	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: podLabels(program), Annotations: maps.Clone(program.Annotations)},
		Spec:       pod,
	}
}

func usersContainers(program *plane.Program, given []corev1.Container) []corev1.Container {
	containers := appendCopies(nil, given)
	for i := range containers {
		CompleteUsersContainer(program, &containers[i])
	}
	return containers
}

// CompleteUsersContainer gives a container of the user's the defaults that ours have.
func CompleteUsersContainer(program *plane.Program, c *corev1.Container) {
	c.SecurityContext = program.SidecarSecurity(c)
	c.TerminationMessagePolicy = cmp.Or(c.TerminationMessagePolicy, corev1.TerminationMessageFallbackToLogsOnError)
}

// GracePeriod is a program's, in seconds. It is nil for Kubernetes' default.
func GracePeriod(program *plane.Program) *int64 {
	if given := program.TerminationGracePeriodSeconds; given != nil {
		return new(*given)
	}
	if grace := program.Shutdown().Grace; grace > 0 {
		return new(int64(math.Ceil(grace.Seconds())))
	}
	return nil
}

func stopGently(pod *corev1.PodSpec, program *plane.Program) {
	pod.TerminationGracePeriodSeconds = GracePeriod(program)
	if stop := program.Shutdown(); stop.Pause > 0 {
		// Karmada's images have this program. The kubelet's own sleep action would rule out hosts before Kubernetes 1.30.
		sleep := &corev1.ExecAction{Command: []string{"/bin/sleep", strconv.Itoa(int(stop.Pause.Seconds()))}}
		pod.Containers[0].Lifecycle = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: sleep}}
	}
}

// addEtcVolume makes /etc writable. The volume is in memory because it will hold credentials.
func addEtcVolume(pod *corev1.PodSpec) {
	const caVariable = "SSL_CERT_DIR"
	pod.Volumes = append(pod.Volumes, corev1.Volume{
		Name:         plane.EtcVolume,
		VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}},
	})
	c := &pod.Containers[0]
	c.VolumeMounts = append([]corev1.VolumeMount{{Name: plane.EtcVolume, MountPath: plane.EtcDir}}, c.VolumeMounts...)
	if !slices.ContainsFunc(c.Env, func(variable corev1.EnvVar) bool { return variable.Name == caVariable }) {
		c.Env = append(c.Env, corev1.EnvVar{Name: caVariable, Value: plane.PublicCADir})
	}
}

// Mounts gives the volumes that bring some files, and a container's mounts of them.
func Mounts(wanted []plane.Mount, hasFSGroup bool) (volumes []corev1.Volume, mounts []corev1.VolumeMount) {
	// Without fsGroup the files belong to root, and a non-root user reads them as "other".
	mode := int32(0o440)
	if !hasFSGroup {
		mode = 0o444
	}
	for _, m := range wanted {
		volumes = append(volumes, volume(m, mode))
		mounts = append(mounts, corev1.VolumeMount{Name: m.Volume, MountPath: m.Path, ReadOnly: true})
	}
	return volumes, mounts
}

// volume projects just the mount's keys.
func volume(m plane.Mount, mode int32) corev1.Volume {
	items := make([]corev1.KeyToPath, len(m.Keys))
	for i, key := range m.Keys {
		items[i] = corev1.KeyToPath{Key: key, Path: key}
	}
	if m.ConfigMap != "" {
		source := &corev1.ConfigMapVolumeSource{Items: items, DefaultMode: &mode}
		source.Name = m.ConfigMap
		return corev1.Volume{Name: m.Volume, VolumeSource: corev1.VolumeSource{ConfigMap: source}}
	}
	return corev1.Volume{Name: m.Volume, VolumeSource: corev1.VolumeSource{
		Secret: &corev1.SecretVolumeSource{SecretName: m.Secret, Items: items, DefaultMode: &mode},
	}}
}

// FieldVariable exposes a field of the pod.
func FieldVariable(name, fieldPath string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{
		FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: fieldPath},
	}}
}

func container(program *plane.Program) corev1.Container {
	c := corev1.Container{
		Name:            program.Container,
		Image:           program.Reference(),
		ImagePullPolicy: program.ImagePullPolicy,
		Command:         program.Flags.Command(program.Binary),
		Env:             appendCopies([]corev1.EnvVar{FieldVariable(plane.AddressVariable, "status.podIP")}, program.Env),
		EnvFrom:         appendCopies(nil, program.EnvFrom),
		Ports:           make([]corev1.ContainerPort, len(program.Ports)),
		SecurityContext: program.Security(),
		// A crash leaves its last lines in the pod's status, where etcd.Next also sees that a volume was lost.
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
	}
	c.StartupProbe, c.LivenessProbe, c.ReadinessProbe = Probes(program)
	for i, port := range program.Ports {
		c.Ports[i] = corev1.ContainerPort{Name: port.Name, ContainerPort: port.Number, Protocol: corev1.ProtocolTCP}
	}
	program.Resources.DeepCopyInto(&c.Resources)
	if program.CPURequest != "" && len(c.Resources.Requests)+len(c.Resources.Limits) == 0 {
		c.Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(program.CPURequest)}
	}
	return c
}

// affinity prefers different nodes. Requiring them would stall a rollout on a small cluster.
func affinity(program *plane.Program) *corev1.Affinity {
	a := program.Affinity.DeepCopy()
	if a == nil {
		a = &corev1.Affinity{}
	}
	if a.PodAntiAffinity == nil {
		a.PodAntiAffinity = &corev1.PodAntiAffinity{
			PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{
				Weight:          100,
				PodAffinityTerm: corev1.PodAffinityTerm{LabelSelector: Selector(program), TopologyKey: corev1.LabelHostname},
			}},
		}
	}
	return a
}

func appendCopies[T any, P interface {
	*T
	DeepCopyInto(*T)
}](to, from []T) []T {
	for i := range from {
		var item T
		P(&from[i]).DeepCopyInto(&item)
		to = append(to, item)
	}
	return to
}
