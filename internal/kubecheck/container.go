package kubecheck

import (
	"fmt"
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Container checks one that joins a pod, apart from whether its name is free. It adds its own to the pod's hostPorts.
func (c *Checker) Container(at *field.Path, container *corev1.Container, volumes Volumes, hostPorts map[string]bool) {
	c.container(at, container, volumes, hostPorts)
	if container.RestartPolicy != nil || len(container.RestartPolicyRules) > 0 {
		c.Refuse(at.Child("restartPolicy"), "sidecars run as ordinary containers, which always restart: remove it, or use initContainers")
	}
}

// InitContainer is [Checker.Container] for one that starts first.
func (c *Checker) InitContainer(at *field.Path, container *corev1.Container, volumes Volumes) {
	// They start one at a time, so two may name the same host port.
	c.container(at, container, volumes, map[string]bool{})
	optionalOneOf(c, at.Child("restartPolicy"), container.RestartPolicy, corev1.ContainerRestartPolicyAlways)
	if len(container.RestartPolicyRules) > 0 {
		c.Refuse(at.Child("restartPolicyRules"), "is not stable in Kubernetes yet, and many clusters drop it: remove it")
	}
	if container.RestartPolicy == nil {
		c.runsOnce(at, container)
	}
}

// runsOnce refuses what only a container that keeps running may have.
func (c *Checker) runsOnce(at *field.Path, container *corev1.Container) {
	const advice = "is only for a container that keeps running: remove it, or set restartPolicy: Always"
	set := map[string]bool{
		"lifecycle":      container.Lifecycle != nil,
		"livenessProbe":  container.LivenessProbe != nil,
		"readinessProbe": container.ReadinessProbe != nil,
		"startupProbe":   container.StartupProbe != nil,
	}
	for _, name := range SortedKeys(set) {
		if set[name] {
			c.Refuse(at.Child(name), advice)
		}
	}
	for i, policy := range container.ResizePolicy {
		if policy.RestartPolicy == corev1.RestartContainer {
			c.Refuse(at.Child("resizePolicy").Index(i), advice)
		}
	}
}

func (c *Checker) container(at *field.Path, container *corev1.Container, volumes Volumes, hostPorts map[string]bool) {
	c.RequireFormat(at.Child("name"), container.Name, content.IsDNS1123Label)
	if c.Require(at.Child("image"), container.Image) && strings.TrimSpace(container.Image) != container.Image {
		c.Refuse(at.Child("image"), "has space around it: remove that")
	}
	c.PullPolicy(at.Child("imagePullPolicy"), container.ImagePullPolicy)
	OneOf(c, at.Child("terminationMessagePolicy"), container.TerminationMessagePolicy, "", "File", "FallbackToLogsOnError")
	resized := map[string]bool{}
	for i, policy := range container.ResizePolicy {
		at := at.Child("resizePolicy").Index(i)
		OneOf(c, at.Child("resourceName"), policy.ResourceName, corev1.ResourceCPU, corev1.ResourceMemory)
		OneOf(c, at.Child("restartPolicy"), policy.RestartPolicy, corev1.NotRequired, corev1.RestartContainer)
		c.unique(at, string(policy.ResourceName), resized)
	}
	c.ports(at.Child("ports"), container.Ports, hostPorts)
	c.Environment(at, container.Env, container.EnvFrom)
	c.Resources(at.Child("resources"), container.Resources)
	c.Mounts(at.Child("volumeMounts"), container.VolumeMounts, volumes, container.SecurityContext)
	c.devices(at.Child("volumeDevices"), container, volumes)
	c.probes(at, container)
	if container.SecurityContext != nil {
		c.Security(at.Child("securityContext"), container.SecurityContext)
	}
}

// PullPolicy checks an image's pull policy.
func (c *Checker) PullPolicy(at *field.Path, policy corev1.PullPolicy) {
	OneOf(c, at, policy, "", corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
}

func (c *Checker) ports(at *field.Path, ports []corev1.ContainerPort, hostPorts map[string]bool) {
	names := map[string]bool{}
	for i, port := range ports {
		at := at.Index(i)
		if port.Name != "" {
			c.Format(at.Child("name"), port.Name, validation.IsValidPortName)
			c.unique(at.Child("name"), port.Name, names)
		}
		c.Range(at.Child("containerPort"), int64(port.ContainerPort), 1, math.MaxUint16)
		c.Range(at.Child("hostPort"), int64(port.HostPort), 0, math.MaxUint16)
		OneOf(c, at.Child("protocol"), port.Protocol, "", corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP)
		if port.Protocol == "" {
			port.Protocol = corev1.ProtocolTCP
		}
		if port.HostPort != 0 {
			c.unique(at.Child("hostPort"), fmt.Sprintf("%s:%d/%s", port.HostIP, port.HostPort, port.Protocol), hostPorts)
		}
	}
}

// Mounts checks the mounts of a container with the given security context.
func (c *Checker) Mounts(at *field.Path, mounts []corev1.VolumeMount, volumes Volumes, security *corev1.SecurityContext) {
	paths := map[string]bool{}
	for i, m := range mounts {
		at := at.Index(i)
		if c.Require(at.Child("name"), m.Name) && volumes[m.Name] == nil {
			c.Add(field.Invalid(at.Child("name"), m.Name, "names no volume of this pod: add it to extraVolumes"))
		}
		if c.Require(at.Child("mountPath"), m.MountPath) {
			c.unique(at.Child("mountPath"), m.MountPath, paths)
		}
		c.relativePath(at.Child("subPath"), m.SubPath)
		c.relativePath(at.Child("subPathExpr"), m.SubPathExpr)
		if m.SubPath != "" && m.SubPathExpr != "" {
			c.Refuse(at.Child("subPathExpr"), "cannot be combined with subPath: keep one")
		}
		propagation := corev1.MountPropagationNone
		if m.MountPropagation != nil {
			propagation = *m.MountPropagation
		}
		OneOf(c, at.Child("mountPropagation"), propagation, "None", "HostToContainer", "Bidirectional")
		if propagation == corev1.MountPropagationBidirectional && !privileged(security) {
			c.Refuse(at.Child("mountPropagation"), "Bidirectional needs a privileged container")
		}
		optionalOneOf(c, at.Child("recursiveReadOnly"), m.RecursiveReadOnly, "Disabled", "IfPossible", "Enabled")
		recursive := m.RecursiveReadOnly != nil && *m.RecursiveReadOnly != corev1.RecursiveReadOnlyDisabled
		if recursive && (!m.ReadOnly || propagation != corev1.MountPropagationNone) {
			c.Refuse(at.Child("recursiveReadOnly"), "needs readOnly: true and no mountPropagation")
		}
	}
}

func (c *Checker) devices(at *field.Path, container *corev1.Container, volumes Volumes) {
	names, paths := map[string]bool{}, map[string]bool{}
	for _, m := range container.VolumeMounts {
		names[m.Name], paths[m.MountPath] = true, true
	}
	for i, device := range container.VolumeDevices {
		at := at.Index(i)
		if source := volumes[device.Name]; source == nil || source.PersistentVolumeClaim == nil && source.Ephemeral == nil {
			c.Add(field.Invalid(at.Child("name"), device.Name, "must name a persistentVolumeClaim or ephemeral volume of this pod"))
		}
		c.unique(at.Child("name"), device.Name, names)
		if c.Require(at.Child("devicePath"), device.DevicePath) {
			c.unique(at.Child("devicePath"), device.DevicePath, paths)
			c.noBackstep(at.Child("devicePath"), device.DevicePath)
		}
	}
}
