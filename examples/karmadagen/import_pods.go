package main

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/release"
	"github.com/karmadagen/karmadagen/naming"
)

// What the installers put into every pod, and a render brings itself.
var (
	installersFolders = []string{
		"/etc/kubernetes/pki", "/etc/kubernetes/pki/etcd", "/etc/karmada/pki", "/etc/etcd/pki", "/etc/etcd", "/var/serving-cert",
		"/etc/kubeconfig", "/etc/karmada/config", "/var/lib/etcd", "/var/lib/karmada-etcd",
	}
	installersVariables      = []string{"POD_IP", "POD_NAME", "KARMADA_ETCD_NAME"}
	installersInitContainers = []string{"wait", "etcd-init-conf"}
)

// knownFields are those of a pod, a container and a Service that are carried over, or that a render has its own way to fill.
var knownFields = strings.Fields(`affinity automountServiceAccountToken containers dnsConfig enableServiceLinks hostAliases
	imagePullSecrets initContainers nodeSelector preemptionPolicy priority priorityClassName restartPolicy serviceAccount
	serviceAccountName tolerations topologySpreadConstraints volumes
	args command env envFrom image imagePullPolicy livenessProbe name ports readinessProbe resources startupProbe
	terminationMessagePath terminationMessagePolicy volumeMounts
	clusterIP clusterIPs externalTrafficPolicy healthCheckNodePort ipFamilies loadBalancerClass loadBalancerSourceRanges selector type`)

// usualValues are those of the other fields that lose nothing, in JSON.
var usualValues = map[string][]string{
	"dnsPolicy": {`"ClusterFirst"`}, "schedulerName": {`"default-scheduler"`}, "terminationGracePeriodSeconds": {"30"},
	"allocateLoadBalancerNodePorts": {"true"}, "internalTrafficPolicy": {`"Cluster"`}, "ipFamilyPolicy": {`"SingleStack"`},
	"sessionAffinity": {`"None"`},
	"securityContext": {"{}", `{"seccompProfile":{"type":"RuntimeDefault"}}`, `{"privileged":false,"allowPrivilegeEscalation":false}`},
}

// carryReleases names each project's release once, so that an upgrade is one edit.
func (m *migration) carryReleases() {
	tagOf := func(c v1alpha1.Component) (tag string) {
		if program := m.old.program(c); program != nil {
			_, tag = release.SplitImage(program.container.Image)
		}
		if _, named := release.Parse(tag); !named {
			return ""
		}
		return tag
	}
	m.k.Spec.KarmadaVersion, m.k.Spec.KubernetesVersion = tagOf(v1alpha1.ComponentControllerManager), tagOf(v1alpha1.ComponentAPIServer)
}

// carryPods writes only what differs from our defaults.
func (m *migration) carryPods(old *oldProgram) {
	c, pod := old.component, &old.Pods.Spec
	settings, defaults := m.k.Settings(c), v1alpha1.Defaulted(m.k).Settings(c)
	m.carryImage(old, settings, defaults)
	settings.ImagePullPolicy = unless(defaults.ImagePullPolicy, old.container.ImagePullPolicy)
	settings.PriorityClassName = unless(defaults.PriorityClassName, cmp.Or(pod.PriorityClassName, "none"))
	if old.Wanted != *defaults.Replicas {
		settings.Replicas = &old.Wanted
	}
	if old.Wanted == 0 {
		m.Warn(c.Path().Child("replicas"), "is 0, as in the %s: if you have only stopped that for the move, put the real number here", old)
	}
	if deployment, ok := old.Object.(*appsv1.Deployment); ok {
		if deployment.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
			settings.Strategy = &deployment.Spec.Strategy
		}
		if deployment.Spec.MinReadySeconds > 0 {
			m.Warn(c.Path(), "the field minReadySeconds of the %s is not carried over", old)
		}
	}
	settings.Labels = usersEntries(labels.Merge(old.Object.GetLabels(), old.Pods.Labels))
	settings.Annotations = usersEntries(labels.Merge(old.Object.GetAnnotations(), old.Pods.Annotations))
	settings.Resources, settings.EnvFrom = old.container.Resources, old.container.EnvFrom
	settings.Env = slices.DeleteFunc(slices.Clone(old.container.Env), func(v corev1.EnvVar) bool {
		return slices.Contains(installersVariables, v.Name)
	})
	if slices.ContainsFunc(settings.Env, func(v corev1.EnvVar) bool { return v.Value != "" }) {
		m.Warn(c.Path().Child("env"), "is copied as it is: before you commit the spec, move any password in it to a Secret")
	}
	settings.ServiceAccountName, settings.HostAliases, settings.DNSConfig = pod.ServiceAccountName, pod.HostAliases, pod.DNSConfig
	for _, secret := range pod.ImagePullSecrets {
		if !slices.Contains(m.k.Spec.ImagePullSecrets, secret) {
			m.k.Spec.ImagePullSecrets = append(m.k.Spec.ImagePullSecrets, secret)
		}
	}
	m.carryScheduling(old, settings)
	m.carryContainersAndVolumes(old, settings)
	podFields, _ := json.Marshal(pod) // API types always encode.
	containerFields, _ := json.Marshal(old.container)
	m.warnOfOtherFields(c.Path(), old.String(), podFields)
	m.warnOfOtherFields(c.Path(), old.String(), containerFields)
}

func (m *migration) carryImage(old *oldProgram, settings, defaults *v1alpha1.CommonSettings) {
	at := old.component.Path().Child("imageTag")
	if release.LacksEtcdutl(old.container.Image) {
		m.Warn(at, "is %s, since the image %s has no etcdutl with which to restore the data", defaults.ImageTag, old.container.Image)
		return
	}
	repository, tag := release.SplitImage(old.container.Image)
	settings.ImageRepository = unless(defaults.ImageRepository, repository)
	settings.ImageTag = unless(defaults.ImageTag, cmp.Or(tag, "latest"))
	if _, named := release.Parse(tag); !named {
		m.Warn(at, "names no release, so the new pods may pull a later one than the old ones run: name theirs")
	}
}

// unless gives the zero value in place of a default.
func unless[T comparable](isDefault, value T) (none T) {
	if value == isDefault {
		return none
	}
	return value
}

// carryScheduling turns what selected the old pods into what selects the new ones.
func (m *migration) carryScheduling(old *oldProgram, settings *v1alpha1.CommonSettings) {
	pod := &old.Pods.Spec
	selectsOld := func(selector *metav1.LabelSelector) bool {
		parsed, err := metav1.LabelSelectorAsSelector(selector)
		return err == nil && !parsed.Empty() && parsed.Matches(labels.Set(old.Pods.Labels))
	}
	retarget := func(selector **metav1.LabelSelector) {
		if selectsOld(*selector) {
			*selector = &metav1.LabelSelector{MatchLabels: naming.Selector(m.k, old.component)}
		}
	}
	settings.NodeSelector, settings.Tolerations = pod.NodeSelector, pod.Tolerations
	settings.TopologySpreadConstraints = pod.TopologySpreadConstraints
	for i := range settings.TopologySpreadConstraints {
		retarget(&settings.TopologySpreadConstraints[i].LabelSelector)
	}
	affinity := *cmp.Or(pod.Affinity, &corev1.Affinity{})
	if apart := affinity.PodAntiAffinity; apart != nil {
		required, preferred := apart.RequiredDuringSchedulingIgnoredDuringExecution, apart.PreferredDuringSchedulingIgnoredDuringExecution
		var terms []*corev1.PodAffinityTerm
		for i := range required {
			terms = append(terms, &required[i])
		}
		for i := range preferred {
			terms = append(terms, &preferred[i].PodAffinityTerm)
		}
		// The installers keep replicas on different nodes. Our default does so too, and does not stall a rollout on a small cluster.
		if len(terms) == 1 && terms[0].TopologyKey == corev1.LabelHostname && selectsOld(terms[0].LabelSelector) {
			affinity.PodAntiAffinity = nil
		}
		for _, term := range terms {
			retarget(&term.LabelSelector)
		}
	}
	if affinity != (corev1.Affinity{}) {
		settings.Affinity = &affinity
	}
	for _, budget := range objectsOf[policyv1.PodDisruptionBudget](m.old.objects, "PodDisruptionBudget") {
		if selectsOld(budget.Spec.Selector) {
			settings.PodDisruptionBudgetConfig = &v1alpha1.PodDisruptionBudgetConfig{
				MinAvailable: budget.Spec.MinAvailable, MaxUnavailable: budget.Spec.MaxUnavailable,
			}
		}
	}
}

func (m *migration) carryContainersAndVolumes(old *oldProgram, settings *v1alpha1.CommonSettings) {
	pod := &old.Pods.Spec
	settings.InitContainers = slices.DeleteFunc(slices.Clone(pod.InitContainers), func(c corev1.Container) bool {
		return slices.Contains(installersInitContainers, c.Name)
	})
	sidecars := slices.DeleteFunc(slices.Clone(pod.Containers), func(c corev1.Container) bool { return c.Name == old.container.Name })
	if old.component == v1alpha1.ComponentAPIServer {
		m.k.Spec.Components.KarmadaAPIServer.SidecarContainers = sidecars
	} else {
		// An init container that is always restarted runs beside the program too.
		for _, sidecar := range sidecars {
			sidecar.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
			settings.InitContainers = append(settings.InitContainers, sidecar)
		}
	}
	settings.ExtraVolumeMounts = slices.DeleteFunc(slices.Clone(old.container.VolumeMounts), func(mount corev1.VolumeMount) bool {
		return slices.Contains(installersFolders, strings.TrimSuffix(mount.MountPath, "/"))
	})
	mounts := slices.Clone(settings.ExtraVolumeMounts)
	for _, container := range slices.Concat(settings.InitContainers, sidecars) {
		mounts = append(mounts, container.VolumeMounts...)
		for _, device := range container.VolumeDevices {
			mounts = append(mounts, corev1.VolumeMount{Name: device.Name})
		}
	}
	for _, volume := range pod.Volumes {
		uses := func(mount corev1.VolumeMount) bool { return mount.Name == volume.Name }
		if !slices.ContainsFunc(mounts, uses) {
			continue
		}
		settings.ExtraVolumes = append(settings.ExtraVolumes, volume)
		if slices.ContainsFunc(old.container.VolumeMounts, uses) && !slices.ContainsFunc(settings.ExtraVolumeMounts, uses) {
			m.Warn(old.component.Path().Child("extraVolumes"), "%s is the installer's volume, which a container of yours mounts "+
				"and an uninstall empties: give that container a volume of its own", volume.Name)
		}
	}
}

// warnOfOtherFields goes by an object's JSON, so that a field which nobody thought of is not lost in silence.
func (m *migration) warnOfOtherFields(at *field.Path, title string, encoded []byte) {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(encoded, &fields)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(knownFields, name) && !slices.Contains(usualValues[name], string(fields[name])) {
			m.Warn(at, "the field %s of the %s is not carried over", name, title)
		}
	}
}
