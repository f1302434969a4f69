package kubecheck

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Environment checks the env and envFrom of the container at a path.
func (c *Checker) Environment(at *field.Path, variables []corev1.EnvVar, sources []corev1.EnvFromSource) {
	for i, env := range variables {
		at := at.Child("env").Index(i)
		if c.Require(at.Child("name"), env.Name) {
			c.variableName(at.Child("name"), env.Name)
		}
		if env.ValueFrom == nil {
			continue
		}
		if env.Value != "" {
			c.Refuse(at.Child("valueFrom"), "cannot be combined with value: keep one")
		}
		c.variableSource(at.Child("valueFrom"), env.ValueFrom)
	}
	for i, from := range sources {
		at := at.Child("envFrom").Index(i)
		if from.Prefix != "" {
			c.variableName(at.Child("prefix"), from.Prefix)
		}
		c.exactlyOne(at, "configMapRef and secretRef", from.ConfigMapRef != nil, from.SecretRef != nil)
		if from.ConfigMapRef != nil {
			c.ObjectName(at.Child("configMapRef", "name"), from.ConfigMapRef.Name)
		}
		if from.SecretRef != nil {
			c.ObjectName(at.Child("secretRef", "name"), from.SecretRef.Name)
		}
	}
}

// variableName does not quote the name: a bad one is usually NAME=value.
func (c *Checker) variableName(at *field.Path, name string) {
	if len(validation.IsRelaxedEnvVarName(name)) > 0 {
		c.Refuse(at, "must be printable ASCII without '='")
	}
}

func (c *Checker) variableSource(at *field.Path, s *corev1.EnvVarSource) {
	c.exactlyOne(at, "fieldRef, resourceFieldRef, configMapKeyRef and secretKeyRef",
		s.FieldRef != nil, s.ResourceFieldRef != nil, s.ConfigMapKeyRef != nil, s.SecretKeyRef != nil)
	if s.FileKeyRef != nil {
		c.Refuse(at.Child("fileKeyRef"), "is not stable in Kubernetes yet, and many clusters drop it: use a Secret or a ConfigMap")
	}
	c.fieldRef(at.Child("fieldRef"), s.FieldRef,
		"spec.nodeName", "spec.serviceAccountName", "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs")
	if s.ResourceFieldRef != nil {
		c.resourceRef(at.Child("resourceFieldRef"), s.ResourceFieldRef)
	}
	if ref := s.ConfigMapKeyRef; ref != nil {
		c.keyRef(at.Child("configMapKeyRef"), ref.Name, ref.Key)
	}
	if ref := s.SecretKeyRef; ref != nil {
		c.keyRef(at.Child("secretKeyRef"), ref.Name, ref.Key)
	}
}

func (c *Checker) keyRef(at *field.Path, name, key string) {
	c.ObjectName(at.Child("name"), name)
	c.RequireFormat(at.Child("key"), key, validation.IsConfigMapKey)
}

// fieldRef allows the fields that variables and volumes both can read, and more.
func (c *Checker) fieldRef(at *field.Path, ref *corev1.ObjectFieldSelector, more ...string) {
	if ref == nil {
		return
	}
	OneOf(c, at.Child("apiVersion"), ref.APIVersion, "", "v1")
	at = at.Child("fieldPath")
	name, rest, _ := strings.Cut(ref.FieldPath, "['")
	switch key, subscripted := strings.CutSuffix(rest, "']"); {
	case subscripted && name == "metadata.labels":
		c.Format(at, key, content.IsLabelKey)
	case subscripted && name == "metadata.annotations":
		c.Format(at, strings.ToLower(key), content.IsLabelKey)
	default:
		OneOf(c, at, ref.FieldPath, append(more, "metadata.name", "metadata.namespace", "metadata.uid")...)
	}
}

func (c *Checker) resourceRef(at *field.Path, ref *corev1.ResourceFieldSelector) {
	side, name, _ := strings.Cut(ref.Resource, ".")
	if side != "limits" && side != "requests" || !isHugePages(name) {
		OneOf(c, at.Child("resource"), ref.Resource,
			"limits.cpu", "limits.memory", "limits.ephemeral-storage", "requests.cpu", "requests.memory", "requests.ephemeral-storage")
	}
	switch divisor := ref.Divisor.DeepCopy(); {
	case divisor.IsZero():
	case name == "cpu":
		OneOf(c, at.Child("divisor"), divisor.String(), "1m", "1")
	default:
		OneOf(c, at.Child("divisor"), divisor.String(), "1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei")
	}
}
