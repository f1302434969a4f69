package checksum

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
)

const (
	// annotationGenerated stands in for naming.AnnotationChecksum while a referenced Secret
	// is not known, so that a renewal still restarts the pod.
	annotationGenerated = "karmadagen/generated-checksum"
	// annotationConfigMaps changes with the ConfigMap keys that the pod reads.
	annotationConfigMaps = "karmadagen/configmaps-checksum"
)

// Contents are the Secrets and ConfigMaps that a cluster will hold: the rendered ones over those that are live.
type Contents struct {
	plane    *plane.Plane
	live     *live.Snapshot
	rendered map[string]map[string][]byte
	// generated holds the names of the generated Secrets, rendered or not.
	generated map[string]bool
}

// After gives the contents once some Secrets are applied. With none, they are what the cluster holds now.
func After(p *plane.Plane, running *live.Snapshot, rendered ...*corev1.Secret) Contents {
	c := Contents{plane: p, live: running, rendered: map[string]map[string][]byte{}, generated: map[string]bool{}}
	for _, secret := range rendered {
		c.rendered[secret.Name] = supplied.Data(secret)
	}
	for _, slot := range p.Secrets.Generated() {
		c.generated[slot.Name()] = true
	}
	return c
}

// Root is the root Secret's data, or nil if that is not known.
func (c Contents) Root() map[string][]byte {
	return c.lookup(Source{Name: c.plane.SecretName(naming.RoleRoot)})
}

func (c Contents) lookup(source Source) map[string][]byte {
	if source.ConfigMap {
		return live.DataOf(c.live.ConfigMap(source.Name))
	}
	if data, ok := c.rendered[source.Name]; ok {
		return data
	}
	return c.live.Secrets.DataOf(c.plane.Namespace, source.Name)
}

// reading lists the sources whose change must restart a workload's pods. generated is the subset of secrets that we generate.
type reading struct {
	secrets, generated, configMaps []Source
	// incomplete means that the root Secret was not given, so it is not known whether etcd's CA counts too.
	incomplete bool
}

func (c Contents) readingOf(workload *live.Workload) (r reading) {
	sources := Sources(&workload.Pods.Spec)
	if workload.StatefulSet() != nil {
		sources, r.incomplete = c.readOnceByEtcd(sources)
	}
	for _, source := range sources {
		if source.ConfigMap {
			r.configMaps = append(r.configMaps, source)
			continue
		}
		r.secrets = append(r.secrets, source)
		if c.generated[source.Name] {
			r.generated = append(r.generated, source)
		}
	}
	return r
}

// readOnceByEtcd keeps etcd's variables and its CA, since it reloads its leaves by itself.
func (c Contents) readOnceByEtcd(sources []Source) (_ []Source, incomplete bool) {
	sources = slices.DeleteFunc(sources, func(s Source) bool {
		// The notes of a resize are for members that start empty, and must not restart the others.
		return !s.Variable || s.ConfigMap && s.Name == c.plane.EtcdStateName()
	})
	stored, err := record.Parse(c.Root()[record.Key])
	if err == nil && stored.Keys.EtcdTrustChanged {
		sources = append(sources, Source{Name: c.plane.SecretName(naming.RoleLocalEtcd), Keys: []string{credential.EtcdCA.CertFile()}})
	}
	return sources, err != nil
}

// restarts is false for a StatefulSet other than etcd's, and for etcd on an emptyDir, where a restart loses the data.
func (c Contents) restarts(workload *live.Workload) bool {
	set, etcd := workload.StatefulSet(), c.plane.Program(v1alpha1.ComponentEtcd)
	return set == nil || etcd != nil && set.Name == etcd.Name && c.plane.Etcd.Local.VolumeData.EmptyDir == nil
}

// Stamp sets the checksums on a rendered workload's pods. Where it cannot make one,
// it keeps the live workload's, so that a render with fewer inputs restarts nothing.
func (c Contents) Stamp(workload *live.Workload) {
	if !c.restarts(workload) {
		return
	}
	var running map[string]string
	if current := c.live.Workload(workload.Object.GetName()); current != nil {
		running = current.Pods.Annotations
	}
	stamp := func(annotation string, sources []Source) (known bool) {
		sum, known := Sum(sources, c.lookup)
		if !known {
			sum = running[annotation]
		}
		record.Annotate(workload.Pods, annotation, sum)
		return known
	}
	read := c.readingOf(workload)
	if stamp(naming.AnnotationChecksum, read.secrets) {
		record.Annotate(workload.Pods, annotationGenerated, "")
	} else {
		stamp(annotationGenerated, read.generated)
	}
	stamp(annotationConfigMaps, read.configMaps)
	// Beside the pods' checksum, this one tells an old copy of our Secrets from an edit of the user's own.
	if workload.Object.GetName() == c.plane.Program(v1alpha1.ComponentAPIServer).Name {
		sum, _ := Sum(read.generated, c.lookup)
		if len(read.generated) == len(read.secrets) || workload.Pods.Annotations[annotationGenerated] != "" {
			sum = ""
		}
		record.Annotate(workload.Object, annotationGenerated, sum)
	}
	if sum := running[naming.AnnotationChecksum]; read.incomplete && sum != "" {
		record.Annotate(workload.Pods, naming.AnnotationChecksum, sum)
	}
}

// Match says how a live workload's checksum compares with the contents.
type Match int

// The matches.
const (
	// Unknown means that a Secret which the pods read was not given.
	Unknown Match = iota
	// Unstamped means that the pods have no checksum, and so that no render has restarted them.
	Unstamped
	// Current means that the template was made for these Secrets.
	Current
	// GeneratedDiffer means that it was made for other generated Secrets.
	GeneratedDiffer
	// AnyDiffer means that either those differ, or Secrets of the user's own.
	AnyDiffer
)

// Compare judges a live workload.
func (c Contents) Compare(workload *live.Workload) Match {
	read, isEtcd := c.readingOf(workload), workload.StatefulSet() != nil
	has, sources := workload.Pods.Annotations[naming.AnnotationChecksum], read.secrets
	if generated := workload.Pods.Annotations[annotationGenerated]; has == "" && generated != "" {
		has, sources = generated, read.generated
	}
	switch want, known := Sum(sources, c.lookup); {
	case !c.restarts(workload):
		return Current
	case has == "" && !isEtcd: // etcd has none until its CA changes.
		return Unstamped
	case !known, read.incomplete && has != want:
		return Unknown
	case has == want:
		return Current
	case len(sources) == len(read.generated):
		return GeneratedDiffer
	}
	if generated := workload.Object.GetAnnotations()[annotationGenerated]; generated != "" {
		if want, _ := Sum(read.generated, c.lookup); generated != want {
			return GeneratedDiffer
		}
	}
	return AnyDiffer
}
