// Package live is the one picture of what runs: a caller's Secrets and objects, indexed
// and converted once. It says whose an object is, and how far it has rolled out.
package live

import (
	"cmp"
	"fmt"
	"iter"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/internal/supplied"
)

// Snapshot is what the clusters hold for one control plane. It shares memory with the caller's objects, and never changes them.
type Snapshot struct {
	// Plane names the control plane, and whoever renders it.
	Plane
	// Secrets are those that the caller gave as such.
	Secrets supplied.Index

	objects map[Ref]Object
	// These are the typed ones in the plane's namespace on the host, by name.
	workloads  map[string]*Workload
	services   map[string]*corev1.Service
	configMaps map[string]*corev1.ConfigMap
}

// Workload is a Deployment or a StatefulSet, typed.
type Workload struct {
	Object Object
	Pods   *corev1.PodTemplateSpec
	Progress
}

// StatefulSet is nil for a Deployment, and if w is nil.
func (w *Workload) StatefulSet() *appsv1.StatefulSet {
	if w == nil {
		return nil
	}
	set, _ := w.Object.(*appsv1.StatefulSet)
	return set
}

// Index is a snapshot in which objects can only be looked up, by Get and All. It
// leaves out those that are nil, and takes one without a namespace to be in the plane's.
func Index(plane Plane, secrets []corev1.Secret, objects []Object) *Snapshot {
	s := &Snapshot{Plane: plane, Secrets: supplied.NewIndex(secrets, plane.Namespace)}
	s.objects = make(map[Ref]Object, len(objects)+len(secrets))
	for _, object := range objects {
		if !IsNil(object) {
			s.objects[s.place(RefOf(object))] = object
		}
	}
	for secret := range s.Secrets.All() {
		s.objects[NewRef("Secret", secret.Namespace, secret.Name)] = secret
	}
	return s
}

// New is Index, and also reads the workloads, Services and ConfigMaps. It refuses an object that cannot be used.
func New(plane Plane, secrets []corev1.Secret, objects []Object) (*Snapshot, error) {
	s := Index(plane, secrets, objects)
	s.workloads, s.services, s.configMaps = map[string]*Workload{}, map[string]*corev1.Service{}, map[string]*corev1.ConfigMap{}
	for i, object := range objects {
		if IsNil(object) {
			return nil, fmt.Errorf("object %d is nil", i)
		}
		if err := s.read(object); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Snapshot) read(object Object) error {
	switch ref := s.place(RefOf(object)); {
	case ref.Cluster != Host || ref.Namespace != s.Namespace || !ref.isKnown():
	case ref.Kind == "Deployment", ref.Kind == "StatefulSet":
		return keep(s.workloads, object, AsWorkload)
	case ref.Kind == "Service":
		return keep(s.services, object, As[corev1.Service])
	case ref.Kind == "ConfigMap":
		return keep(s.configMaps, object, As[corev1.ConfigMap])
	}
	return nil
}

func keep[T any](byName map[string]*T, object Object, convert func(Object) (*T, error)) error {
	typed, err := convert(object)
	if err != nil {
		return fmt.Errorf("%w: pass it as the cluster holds it", err)
	}
	if other, twice := byName[object.GetName()]; twice && !equality.Semantic.DeepEqual(other, typed) {
		return fmt.Errorf("the %s %s is given twice, with different contents: keep the one that the cluster holds",
			KindOf(object), object.GetName())
	}
	byName[object.GetName()] = typed
	return nil
}

// AsWorkload is nil for an object that is neither a Deployment nor a StatefulSet.
func AsWorkload(object Object) (*Workload, error) {
	switch ref := RefOf(object); {
	case ref.isKnown() && ref.Kind == "Deployment":
		deployment, err := As[appsv1.Deployment](object)
		if err != nil {
			return nil, err
		}
		return &Workload{Object: deployment, Pods: &deployment.Spec.Template, Progress: deploymentProgress(deployment)}, nil
	case ref.isKnown() && ref.Kind == "StatefulSet":
		set, err := As[appsv1.StatefulSet](object)
		if err != nil {
			return nil, err
		}
		return &Workload{Object: set, Pods: &set.Spec.Template, Progress: statefulSetProgress(set)}, nil
	}
	return nil, nil
}

func (s *Snapshot) place(ref Ref) Ref {
	if ref.Cluster == Host {
		ref.Namespace = cmp.Or(ref.Namespace, s.Namespace)
	}
	return ref
}

// Get finds an object of either cluster as it was given, or nil.
func (s *Snapshot) Get(ref Ref) Object { return s.objects[s.place(ref)] }

// All yields every object, Secrets included, in no fixed order.
func (s *Snapshot) All() iter.Seq2[Ref, Object] { return maps.All(s.objects) }

// Workload is nil if there is none of that name, or if it is no part of this control plane.
func (s *Snapshot) Workload(name string) *Workload {
	if workload := s.workloads[name]; workload != nil && s.Owner(workload.Object) != Foreign {
		return workload
	}
	return nil
}

// Service is nil if there is none of that name, or if it is no part of this control plane.
func (s *Snapshot) Service(name string) *corev1.Service {
	if service := s.services[name]; service != nil && s.Owner(service) != Foreign {
		return service
	}
	return nil
}

// ConfigMaps lists those in the plane's namespace, in no fixed order.
func (s *Snapshot) ConfigMaps() (all []corev1.ConfigMap) {
	for _, configMap := range s.configMaps {
		all = append(all, *configMap)
	}
	return all
}

// ConfigMap finds one in the plane's namespace, or nil.
func (s *Snapshot) ConfigMap(name string) *corev1.ConfigMap { return s.configMaps[name] }

// DataOf holds a ConfigMap's text and binary data together. It is nil only if the ConfigMap is.
func DataOf(configMap *corev1.ConfigMap) map[string][]byte {
	if configMap == nil {
		return nil
	}
	data := map[string][]byte{}
	maps.Copy(data, configMap.BinaryData)
	for key, text := range configMap.Data {
		data[key] = []byte(text)
	}
	return data
}

// Claim finds one in the plane's namespace, or nil.
func (s *Snapshot) Claim(name string) Object { return s.Get(NewRef("PersistentVolumeClaim", "", name)) }

// CRD finds one in the control plane's API server, or nil.
func (s *Snapshot) CRD(name string) *unstructured.Unstructured {
	if object := s.Get(NewRef("CustomResourceDefinition", "", name)); object != nil {
		return &unstructured.Unstructured{Object: Fields(object)}
	}
	return nil
}
