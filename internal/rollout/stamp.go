package rollout

import (
	"fmt"
	"reflect"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/checksum"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// stamper finishes a plane's objects.
type stamper struct {
	*accepted.Spec
	contents checksum.Contents
	warnings finding.List
}

// Stamp sets the ownership labels, the pods' checksums and the notes that a later render reads,
// on objects that are typed or unstructured. p.Live must be set.
func Stamp(p *accepted.Spec, objects []live.Object) (warnings []string, err error) {
	var secrets []*corev1.Secret
	for i, object := range objects {
		if live.IsNil(object) {
			return nil, fmt.Errorf("object %d is nil", i)
		} else if live.KindOf(object) != "Secret" {
			continue
		}
		secret, err := live.As[corev1.Secret](object)
		if err != nil {
			return nil, err
		}
		secrets = append(secrets, secret)
	}
	s := stamper{Spec: p, contents: checksum.After(p.Plane, p.Live, secrets...)}
	for _, object := range objects {
		if err := s.stamp(object); err != nil {
			return nil, err
		}
	}
	return s.warnings.Warnings, nil
}

func (s *stamper) stamp(object live.Object) error {
	if labels := object.GetLabels(); labels[naming.LabelManagedBy] != "" {
		labels[naming.LabelManagedBy] = s.Live.Manager
		if live.KindOf(object) != "Secret" { // Only pki sets a Secret's ownership labels.
			labels[record.LabelPlane], labels[record.LabelManager] = s.Name, s.Live.Manager
		}
		object.SetLabels(labels)
	}
	if job, ok := object.(*batchv1.CronJob); ok {
		nameAccountTwice(&job.Spec.JobTemplate.Spec.Template.Spec)
	}
	workload, err := live.AsWorkload(object)
	if workload == nil {
		return err
	}
	nameAccountTwice(&workload.Pods.Spec)
	s.contents.Stamp(workload)
	if deployment, ok := workload.Object.(*appsv1.Deployment); ok {
		s.makeRoom(deployment)
	}
	if server := s.Program(v1alpha1.ComponentAPIServer); object.GetName() == server.Name {
		s.noteOutgoing(workload, server.Component)
		s.noteSigners(workload)
	} else if etcd := s.Program(v1alpha1.ComponentEtcd); etcd != nil && object.GetName() == etcd.Name && workload.StatefulSet() != nil {
		s.noteOutgoing(workload, etcd.Component)
		s.keepQuorum(workload.StatefulSet())
	}
	if loose, ok := object.(*unstructured.Unstructured); ok {
		return copyStamps(workload.Object, loose)
	}
	return nil
}

// nameAccountTwice makes us the manager of the deprecated field too. Otherwise that would bring a dropped account back.
func nameAccountTwice(pod *corev1.PodSpec) { pod.DeprecatedServiceAccount = pod.ServiceAccountName }

// copyStamps copies only what stamp may change, so that fields which our types do not know stay.
func copyStamps(from live.Object, to *unstructured.Unstructured) error {
	fields := live.Fields(from)
	for _, text := range []string{
		"metadata.annotations", "spec.template.metadata.annotations", "spec.template.spec.serviceAccount", "spec.strategy", "spec.updateStrategy",
	} {
		at := strings.Split(text, ".")
		value, found, _ := unstructured.NestedFieldNoCopy(fields, at...)
		if was, _, _ := unstructured.NestedFieldNoCopy(to.Object, at...); found && reflect.DeepEqual(was, value) {
			continue
		}
		if !found || reflect.DeepEqual(value, map[string]any{}) {
			unstructured.RemoveNestedField(to.Object, at...)
		} else if unstructured.SetNestedField(to.Object, value, at...) != nil {
			return fmt.Errorf("the %s is malformed", live.RefOf(to))
		}
	}
	return nil
}

func (s *stamper) noteOutgoing(workload *live.Workload, c v1alpha1.Component) {
	if s.Next != nil {
		record.Annotate(workload.Object, record.AnnotationOutgoing, s.Next.Outgoing[c])
	}
}

// noteSigners says on the API server's Deployment which keys it is given to sign with.
func (s *stamper) noteSigners(server *live.Workload) {
	note := record.Signers(s.contents.Root())
	// Without the keys, keep the live annotation, unless they are being replaced: an
	// outdated one would make a later render refuse the right Secrets.
	keysMayChange := s.Karmada.Spec.KeyRotation != nil || s.Annotations[finding.AllowAnnotation] != ""
	if running := s.Live.Workload(server.Object.GetName()); note == "" && running != nil && !keysMayChange {
		note = running.Object.GetAnnotations()[record.AnnotationSigners]
	}
	record.Annotate(server.Object, record.AnnotationSigners, note)
}
