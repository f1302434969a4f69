//go:build linux

package podrun

import (
	"cmp"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// Object is any Kubernetes object.
type Object = interface {
	metav1.Object
	runtime.Object
}

// kind is a kind of object that a cluster holds.
type kind struct {
	apiVersion, resource string
	sample               Object
}

// kinds are in the order in which a host is read: a pod is read before what it
// needs, so it never starts on older settings than were written before it.
var kinds = []kind{
	{apiVersion: "v1", resource: "pods", sample: &corev1.Pod{}},
	{apiVersion: "batch/v1", resource: "jobs", sample: &batchv1.Job{}},
	{apiVersion: "batch/v1", resource: "cronjobs", sample: &batchv1.CronJob{}},
	{apiVersion: "apps/v1", resource: "statefulsets", sample: &appsv1.StatefulSet{}},
	{apiVersion: "apps/v1", resource: "deployments", sample: &appsv1.Deployment{}},
	{apiVersion: "v1", resource: "persistentvolumeclaims", sample: &corev1.PersistentVolumeClaim{}},
	{apiVersion: "v1", resource: "services", sample: &corev1.Service{}},
	{apiVersion: "networking.k8s.io/v1", resource: "networkpolicies", sample: &networkingv1.NetworkPolicy{}},
	{apiVersion: "policy/v1", resource: "poddisruptionbudgets", sample: &policyv1.PodDisruptionBudget{}},
	{apiVersion: "v1", resource: "configmaps", sample: &corev1.ConfigMap{}},
	{apiVersion: "v1", resource: "secrets", sample: &corev1.Secret{}},
	{apiVersion: "v1", resource: "serviceaccounts", sample: &corev1.ServiceAccount{}},
	{apiVersion: "v1", resource: "namespaces", sample: &corev1.Namespace{}},
}

func kindOf(object runtime.Object) (_ kind, found bool) {
	for _, k := range kinds {
		if reflect.TypeOf(k.sample) == reflect.TypeOf(object) {
			return k, true
		}
	}
	return kind{}, false
}

func (k kind) name() string { return reflect.TypeOf(k.sample).Elem().Name() }

func (k kind) groupVersionKind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(k.apiVersion, k.name())
}

// path is the URL path of the kind's objects in a namespace, or in all if that is empty.
func (k kind) path(namespace string) string {
	path := "/apis/" + k.apiVersion
	if k.apiVersion == "v1" {
		path = "/api/v1"
	}
	if namespace != "" {
		path += "/namespaces/" + namespace
	}
	return path + "/" + k.resource
}

// objectID tells an object from all others in a cluster.
type objectID struct {
	kind string
	types.NamespacedName
}

func idOf(object Object) objectID {
	k, _ := kindOf(object)
	return objectID{kind: k.name(), NamespacedName: keyOf(object)}
}

func keyOf(object metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(object.GetNamespace(), metav1.NamespaceDefault), Name: object.GetName()}
}

// Live returns copies of a namespace's objects, as an API server would hold
// them: workloads, pods and claims have their present status. Secrets are left
// out, and no defaults are filled in.
func (c *Cluster) Live(namespace string) []Object {
	c.mu.Lock()
	defer c.mu.Unlock()
	var live []Object
	for id, object := range c.objects {
		if id.Namespace != namespace || id.kind == "Secret" || id.kind == "Namespace" {
			continue
		}
		if w := c.workloads[id.NamespacedName]; w != nil && w.object == object {
			object = w.withStatus()
		}
		live = append(live, object)
	}
	for key, claim := range c.claims {
		if key.Namespace == namespace {
			live = append(live, claim.withStatus())
		}
	}
	for _, p := range c.livePods() {
		if p.Namespace == namespace {
			live = append(live, p.withStatus())
		}
	}
	for i, object := range live {
		k, _ := kindOf(object)
		live[i] = object.DeepCopyObject().(Object)
		live[i].GetObjectKind().SetGroupVersionKind(k.groupVersionKind())
	}
	slices.SortFunc(live, func(a, b Object) int {
		return cmp.Or(cmp.Compare(idOf(a).kind, idOf(b).kind), cmp.Compare(a.GetName(), b.GetName()))
	})
	return live
}
