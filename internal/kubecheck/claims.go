package kubecheck

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Claim checks a claim's template.
func (c *Checker) Claim(at *field.Path, template *corev1.PersistentVolumeClaimTemplate) {
	c.Labels(at.Child("metadata", "labels"), template.Labels)
	c.Annotations(at.Child("metadata", "annotations"), template.Annotations, 0)

	spec, at := &template.Spec, at.Child("spec")
	if len(spec.AccessModes) == 0 {
		c.Add(field.Required(at.Child("accessModes"), "add one, usually ReadWriteOnce"))
	}
	for i, mode := range spec.AccessModes {
		OneOf(c, at.Child("accessModes").Index(i), mode,
			corev1.ReadWriteOnce, corev1.ReadWriteOncePod, corev1.ReadWriteMany, corev1.ReadOnlyMany)
	}
	if modes := slices.Compact(slices.Clone(spec.AccessModes)); len(modes) > 1 && slices.Contains(modes, corev1.ReadWriteOncePod) {
		c.Refuse(at.Child("accessModes"), "ReadWriteOncePod must stand alone")
	}
	if size := spec.Resources.Requests[corev1.ResourceStorage]; size.Sign() <= 0 {
		c.Add(field.Required(at.Child("resources", "requests").Key("storage"), "ask for a size above zero, such as 8Gi"))
	}
	if class := spec.StorageClassName; class != nil && *class != "" {
		c.ObjectName(at.Child("storageClassName"), *class)
	}
	if class := spec.VolumeAttributesClassName; class != nil && *class != "" {
		c.ObjectName(at.Child("volumeAttributesClassName"), *class)
	}
	optionalOneOf(c, at.Child("volumeMode"), spec.VolumeMode, corev1.PersistentVolumeFilesystem, corev1.PersistentVolumeBlock)
	c.selector(at.Child("selector"), spec.Selector)
	c.dataSources(at, spec)
}

func (c *Checker) dataSources(at *field.Path, spec *corev1.PersistentVolumeClaimSpec) {
	if spec.DataSource != nil {
		c.dataSource(at.Child("dataSource"), *spec.DataSource)
	}
	ref := spec.DataSourceRef
	if ref == nil {
		return
	}
	local := corev1.TypedLocalObjectReference{APIGroup: ref.APIGroup, Kind: ref.Kind, Name: ref.Name}
	c.dataSource(at.Child("dataSourceRef"), local)
	elsewhere := ref.Namespace != nil && *ref.Namespace != ""
	if elsewhere {
		c.Format(at.Child("dataSourceRef", "namespace"), *ref.Namespace, content.IsDNS1123Label)
	}
	if spec.DataSource != nil && (elsewhere || !equality.Semantic.DeepEqual(local, *spec.DataSource)) {
		c.Refuse(at.Child("dataSource"), "differs from dataSourceRef: keep one")
	}
}

func (c *Checker) dataSource(at *field.Path, source corev1.TypedLocalObjectReference) {
	c.Require(at.Child("name"), source.Name)
	if source.APIGroup == nil || *source.APIGroup == "" {
		OneOf(c, at.Child("kind"), source.Kind, "PersistentVolumeClaim")
		return
	}
	c.Require(at.Child("kind"), source.Kind)
	c.ObjectName(at.Child("apiGroup"), *source.APIGroup)
}

func (c *Checker) ephemeral(at *field.Path, template *corev1.PersistentVolumeClaimTemplate) {
	if template == nil {
		c.Add(field.Required(at, "set it"))
		return
	}
	if !OnlyLabelled(template.ObjectMeta) {
		c.Refuse(at.Child("metadata"), "takes only labels and annotations")
	}
	c.Claim(at, template)
}

// OnlyLabelled reports whether metadata holds nothing but labels and annotations.
func OnlyLabelled(meta metav1.ObjectMeta) bool {
	return equality.Semantic.DeepEqual(meta, metav1.ObjectMeta{Labels: meta.Labels, Annotations: meta.Annotations})
}
