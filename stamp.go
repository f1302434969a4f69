package karmadagen

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/checksum"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

const (
	// annotationGenerated stands in for naming.AnnotationChecksum while a referenced Secret
	// is not known, so that a renewal still restarts the pod.
	annotationGenerated = "karmadagen/generated-checksum"
	// annotationConfigMaps changes with the ConfigMap keys that the pod reads.
	annotationConfigMaps = "karmadagen/configmaps-checksum"
)

// Stamp finishes objects as [Render] does, for someone who composes the packages
// by hand or patches a pod afterwards. It sets the ownership labels wherever there
// is a managed-by, and the checksums on the pods of Deployments and of etcd. It reads the
// Secrets among objects, and of o it reads Existing, Live and ManagedBy.
//
// Unlike the library's other functions, it changes the objects that it is given.
func Stamp(s *validation.Spec, objects []Object, o Options) error {
	p := plane.Of(s)
	if p == nil {
		return plane.ErrNotAccepted
	}
	managedBy := cmp.Or(o.ManagedBy, naming.DefaultManagedBy)
	if err := plane.CheckManagedBy(managedBy); err != nil {
		return err
	}
	if _, err := live.Sort(p.Namespace, objects); err != nil {
		return err
	}
	running, err := live.Sort(p.Namespace, o.Live)
	if err != nil {
		return fmt.Errorf("among the live objects, %w", err)
	}
	var rendered []*corev1.Secret
	for _, object := range objects {
		if secret, ok := object.(*corev1.Secret); ok {
			rendered = append(rendered, secret)
		}
	}
	newKnowledge(p, rendered, o.Existing, running).stamp(objects, managedBy)
	return nil
}

func (k knowledge) stamp(objects []Object, managedBy string) {
	for _, object := range objects {
		if labels := object.GetLabels(); labels[naming.LabelManagedBy] != "" {
			labels[naming.LabelManagedBy] = managedBy
			if kindOf(object) != "Secret" { // Whose a Secret is, only pki decides.
				labels[record.LabelPlane], labels[record.LabelManager] = k.plane.Name, managedBy
			}
			object.SetLabels(labels)
		}
		k.stampChecksums(object)
		if server, ok := object.(*appsv1.Deployment); ok && server.Name == k.plane.Program(v1alpha1.ComponentAPIServer).Name {
			k.stampSigners(server)
		}
	}
}

func (k knowledge) stampChecksums(object Object) {
	switch workload := object.(type) {
	case *appsv1.Deployment:
		k.stampPods(workload.Name, &workload.Spec.Template, checksum.Sources(&workload.Spec.Template.Spec))
	case *appsv1.StatefulSet:
		if workload.Name == naming.Name(k.plane.Karmada, v1alpha1.ComponentEtcd) {
			k.stampEtcd(workload)
		}
	}
}

// stampPods never stamps what is not known. It keeps what the live workload has
// instead, so that a render with fewer inputs restarts nothing.
func (k knowledge) stampPods(name string, template *corev1.PodTemplateSpec, sources []checksum.Source) {
	var secrets, generated, configMaps []checksum.Source
	for _, source := range sources {
		if source.ConfigMap {
			configMaps = append(configMaps, source)
			continue
		}
		secrets = append(secrets, source)
		if k.generated[source.Name] {
			generated = append(generated, source)
		}
	}
	running := k.liveAnnotations(name)
	stamp := func(annotation string, sources []checksum.Source) (known bool) {
		sum, known := checksum.Sum(sources, k.lookup)
		if !known {
			sum = running[annotation]
		}
		annotate(template, annotation, sum)
		return known
	}
	if stamp(naming.AnnotationChecksum, secrets) {
		annotate(template, annotationGenerated, "")
	} else {
		stamp(annotationGenerated, generated)
	}
	stamp(annotationConfigMaps, configMaps)
}

// stampEtcd covers only what etcd reads once: its variables and its CA. It reloads
// its leaves by itself. On an emptyDir nothing is covered, since a restart loses the data.
func (k knowledge) stampEtcd(set *appsv1.StatefulSet) {
	if local := k.plane.Etcd.Local; local == nil || local.VolumeData.EmptyDir != nil {
		return
	}
	template := &set.Spec.Template
	sources := slices.DeleteFunc(checksum.Sources(&template.Spec), func(s checksum.Source) bool {
		// The notes of a resize are for members that start empty, and must not restart the others.
		return !s.Variable || s.ConfigMap && s.Name == k.plane.EtcdStateName()
	})
	stored, err := record.Parse(k.root()[record.Key])
	if err == nil && stored.Keys.EtcdTrustChanged {
		slot, _ := k.plane.Secrets.Slot(naming.RoleLocalEtcd)
		sources = append(sources, checksum.Source{Name: slot.Name(), Keys: []string{credential.EtcdCA.CertFile()}})
	}
	k.stampPods(set.Name, template, sources)
	if running := k.liveAnnotations(set.Name)[naming.AnnotationChecksum]; err != nil && running != "" {
		annotate(template, naming.AnnotationChecksum, running)
	}
}

func (k knowledge) liveAnnotations(workload string) map[string]string {
	if _, template := k.live.Workload(workload); template != nil {
		return template.Annotations
	}
	return nil
}

// annotate removes the annotation if the value is empty.
func annotate(template *corev1.PodTemplateSpec, annotation, value string) {
	if value == "" {
		delete(template.Annotations, annotation)
	} else {
		metav1.SetMetaDataAnnotation(&template.ObjectMeta, annotation, value)
	}
}
