package kubecheck

import (
	"math"
	"path"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Volumes maps the name of each of a pod's volumes to its source.
type Volumes map[string]*corev1.VolumeSource

// Volume checks a volume, apart from whether its name is free.
func (c *Checker) Volume(at *field.Path, v *corev1.Volume) {
	c.RequireFormat(at.Child("name"), v.Name, content.IsDNS1123Label)
	sources := 0
	for f, source := range reflect.ValueOf(v.VolumeSource).Fields() {
		if !source.IsNil() {
			sources++
			c.requiredFields(at.Child(jsonName(f)), source.Elem())
		}
	}
	if sources > 1 {
		c.Refuse(at, "has more than one source: keep one")
	}
	switch {
	case v.EmptyDir != nil:
		c.EmptyDir(at.Child("emptyDir"), v.EmptyDir)
	case v.HostPath != nil:
		c.HostPath(at.Child("hostPath"), v.HostPath)
	case v.Secret != nil:
		c.ObjectName(at.Child("secret", "secretName"), v.Secret.SecretName)
		c.mode(at.Child("secret", "defaultMode"), v.Secret.DefaultMode)
		c.items(at.Child("secret", "items"), v.Secret.Items, nil)
	case v.ConfigMap != nil:
		c.ObjectName(at.Child("configMap", "name"), v.ConfigMap.Name)
		c.mode(at.Child("configMap", "defaultMode"), v.ConfigMap.DefaultMode)
		c.items(at.Child("configMap", "items"), v.ConfigMap.Items, nil)
	case v.DownwardAPI != nil:
		c.mode(at.Child("downwardAPI", "defaultMode"), v.DownwardAPI.DefaultMode)
		c.downwardItems(at.Child("downwardAPI", "items"), v.DownwardAPI.Items, nil)
	case v.Projected != nil:
		c.projected(at.Child("projected"), v.Projected)
	case v.Ephemeral != nil:
		c.ephemeral(at.Child("ephemeral", "volumeClaimTemplate"), v.Ephemeral.VolumeClaimTemplate)
	case v.NFS != nil && v.NFS.Path != "" && !path.IsAbs(v.NFS.Path):
		c.Add(field.Invalid(at.Child("nfs", "path"), v.NFS.Path, "must be an absolute path"))
	case v.CSI != nil:
		c.csi(at.Child("csi"), v.CSI)
	case v.Image != nil:
		c.Require(at.Child("image", "reference"), v.Image.Reference)
		c.PullPolicy(at.Child("image", "pullPolicy"), v.Image.PullPolicy)
	}
}

// requiredFields covers every storage driver: text or a list that JSON cannot omit is required.
func (c *Checker) requiredFields(at *field.Path, source reflect.Value) {
	for f, value := range source.Fields() {
		sized := value.Kind() == reflect.String || value.Kind() == reflect.Slice && f.Type.Elem().Kind() == reflect.String
		if sized && value.Len() == 0 && !strings.Contains(f.Tag.Get("json"), ",omitempty") {
			c.Add(field.Required(at.Child(jsonName(f)), "set it"))
		}
	}
}

func jsonName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return name
}

// EmptyDir checks an emptyDir.
func (c *Checker) EmptyDir(at *field.Path, e *corev1.EmptyDirVolumeSource) {
	if e.SizeLimit != nil && e.SizeLimit.Sign() < 0 {
		c.Add(field.Invalid(at.Child("sizeLimit"), e.SizeLimit.String(), "must not be negative"))
	}
	// The API server takes any medium, and the kubelet then fails to mount it.
	if !strings.HasPrefix(string(e.Medium), string(corev1.StorageMediumHugePagesPrefix)) {
		OneOf(c, at.Child("medium"), e.Medium, "", corev1.StorageMediumMemory, corev1.StorageMediumHugePages)
	}
}

// HostPath checks a hostPath, apart from whether it has a path.
func (c *Checker) HostPath(at *field.Path, h *corev1.HostPathVolumeSource) {
	c.noBackstep(at.Child("path"), h.Path)
	optionalOneOf(c, at.Child("type"), h.Type,
		"", "DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice")
}

func (c *Checker) csi(at *field.Path, s *corev1.CSIVolumeSource) {
	if len(s.Driver) > 63 {
		c.Add(field.TooLong(at.Child("driver"), s.Driver, 63))
	} else if s.Driver != "" {
		c.Format(at.Child("driver"), strings.ToLower(s.Driver), content.IsDNS1123Subdomain)
	}
	if s.NodePublishSecretRef != nil {
		c.ObjectName(at.Child("nodePublishSecretRef", "name"), s.NodePublishSecretRef.Name)
	}
}

func (c *Checker) mode(at *field.Path, mode *int32) {
	if mode != nil && (*mode < 0 || *mode > 0o777) {
		c.Add(field.Invalid(at, *mode, "must be from 0 to 0777 in octal, which is 511 in decimal"))
	}
}

// file checks the path of a projected file. Only a projection needs them to be unique.
func (c *Checker) file(at *field.Path, name string, taken map[string]bool) {
	if !c.Require(at, name) {
		return
	}
	c.relativePath(at, name)
	if strings.HasPrefix(name, "..") && !strings.HasPrefix(name+"/", "../") {
		c.Add(field.Invalid(at, name, "must not start with '..'"))
	}
	if taken != nil {
		c.unique(at, name, taken)
	}
}

func (c *Checker) items(at *field.Path, items []corev1.KeyToPath, taken map[string]bool) {
	for i, item := range items {
		c.Require(at.Index(i).Child("key"), item.Key)
		c.file(at.Index(i).Child("path"), item.Path, taken)
		c.mode(at.Index(i).Child("mode"), item.Mode)
	}
}

func (c *Checker) downwardItems(at *field.Path, items []corev1.DownwardAPIVolumeFile, taken map[string]bool) {
	for i, item := range items {
		at := at.Index(i)
		c.file(at.Child("path"), item.Path, taken)
		c.mode(at.Child("mode"), item.Mode)
		c.exactlyOne(at, "fieldRef and resourceFieldRef", item.FieldRef != nil, item.ResourceFieldRef != nil)
		c.fieldRef(at.Child("fieldRef"), item.FieldRef, "metadata.labels", "metadata.annotations")
		if ref := item.ResourceFieldRef; ref != nil {
			c.Require(at.Child("resourceFieldRef", "containerName"), ref.ContainerName)
			c.resourceRef(at.Child("resourceFieldRef"), ref)
		}
	}
}

func (c *Checker) projected(at *field.Path, p *corev1.ProjectedVolumeSource) {
	c.mode(at.Child("defaultMode"), p.DefaultMode)
	taken := map[string]bool{}
	for i, s := range p.Sources {
		at := at.Child("sources").Index(i)
		if s != (corev1.VolumeProjection{}) {
			c.exactlyOne(at, "the kinds of source", s.Secret != nil, s.ConfigMap != nil, s.DownwardAPI != nil,
				s.ServiceAccountToken != nil, s.ClusterTrustBundle != nil, s.PodCertificate != nil)
		}
		switch {
		case s.Secret != nil:
			c.ObjectName(at.Child("secret", "name"), s.Secret.Name)
			c.items(at.Child("secret", "items"), s.Secret.Items, taken)
		case s.ConfigMap != nil:
			c.ObjectName(at.Child("configMap", "name"), s.ConfigMap.Name)
			c.items(at.Child("configMap", "items"), s.ConfigMap.Items, taken)
		case s.DownwardAPI != nil:
			c.downwardItems(at.Child("downwardAPI", "items"), s.DownwardAPI.Items, taken)
		case s.ServiceAccountToken != nil:
			c.file(at.Child("serviceAccountToken", "path"), s.ServiceAccountToken.Path, nil)
			lifetime := s.ServiceAccountToken.ExpirationSeconds
			optionalRange(c, at.Child("serviceAccountToken", "expirationSeconds"), lifetime, 600, math.MaxUint32+1)
		}
	}
}

// Within reports whether a clean path is dir or lies under it.
func Within(file, dir string) bool {
	return file == dir || strings.HasPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}

// MaxPath is Linux's limit.
const MaxPath = 4096
