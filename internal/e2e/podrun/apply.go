//go:build linux

package podrun

import (
	"errors"
	"fmt"
	"maps"
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

// Apply creates or replaces Secrets, ConfigMaps, Services, NetworkPolicies,
// claims, Deployments, StatefulSets, Jobs and CronJobs, in any order. A
// Namespace counts for its labels. ServiceAccounts and PodDisruptionBudgets have
// no effect. Any other kind, and any field that is not emulated, fails the test.
//
// When Apply returns, running pods see changed Secrets and ConfigMaps in their
// volumes, and workloads with a changed template have begun to replace pods.
func (c *Cluster) Apply(objects ...runtime.Object) {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, given := range objects {
		_, isPod := given.(*corev1.Pod)
		if _, found := kindOf(given); !found || isPod {
			c.t.Fatalf("podrun: apply %T: this kind is not emulated", given)
		}
		object := given.DeepCopyObject().(Object)
		c.admit(object)
		if err := c.store(object); err != nil {
			c.t.Fatalf("podrun: apply %T %s: %v", object, keyOf(object), err)
		}
	}
	if err := c.takeEffect(); err != nil {
		c.t.Fatalf("podrun: %v", err)
	}
}

// Delete removes objects, of which only the kind and name are read. A
// workload's pods terminate afterwards, and a claim goes once no pod has it.
func (c *Cluster) Delete(objects ...runtime.Object) {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, object := range objects {
		if _, found := kindOf(object); !found {
			c.t.Fatalf("podrun: delete %T: this kind is not emulated", object)
		}
		c.remove(idOf(object.(Object)))
	}
	if err := c.takeEffect(); err != nil {
		c.t.Fatalf("podrun: %v", err)
	}
}

// admit sets the metadata that an API server would.
func (c *Cluster) admit(object Object) {
	old := c.objects[idOf(object)]
	if old == nil {
		c.objectsCreated++
		object.SetUID(types.UID(fmt.Sprintf("object-%d", c.objectsCreated)))
		object.SetCreationTimestamp(metav1.Now().Rfc3339Copy())
		object.SetGeneration(1)
		return
	}
	object.SetUID(old.GetUID())
	object.SetCreationTimestamp(old.GetCreationTimestamp())
	object.SetGeneration(old.GetGeneration())
	was, is := reflect.ValueOf(old).Elem().FieldByName("Spec"), reflect.ValueOf(object).Elem().FieldByName("Spec")
	if was.IsValid() && !equality.Semantic.DeepEqual(was.Interface(), is.Interface()) {
		object.SetGeneration(old.GetGeneration() + 1)
	}
}

func (c *Cluster) store(object Object) (err error) {
	switch o := object.(type) {
	case *corev1.PersistentVolumeClaim:
		return c.storeClaim(o)
	case *corev1.Secret:
		c.secrets[keyOf(o)] = mergeData(o.Data, o.StringData)
	case *corev1.ConfigMap:
		c.configMaps[keyOf(o)] = mergeData(o.BinaryData, o.Data)
	case *corev1.Service:
		err = c.storeService(o)
	case *networkingv1.NetworkPolicy:
		err = checkPolicy(o)
	case *appsv1.Deployment:
		err = c.storeDeployment(o)
	case *appsv1.StatefulSet:
		err = c.storeStatefulSet(o)
	case *batchv1.Job:
		err = c.storeJob(o)
	case *batchv1.CronJob:
		err = checkFields(&o.Spec, cronJobFields)
	}
	if err == nil {
		c.objects[idOf(object)] = object
	}
	return err
}

func (c *Cluster) remove(id objectID) {
	key := id.NamespacedName
	if w := c.workloads[key]; w != nil && w.object == c.objects[id] {
		w.deletePods()
		delete(c.workloads, key)
	}
	delete(c.objects, id)
	switch id.kind {
	case "Secret":
		delete(c.secrets, key)
	case "ConfigMap":
		delete(c.configMaps, key)
	case "Service":
		c.removeService(key)
	case "PersistentVolumeClaim":
		if claim := c.claims[key]; claim != nil && claim.object.DeletionTimestamp == nil {
			claim.object.DeletionTimestamp = new(metav1.Now())
		}
	case "Pod":
		if p := c.podNamed(key); p != nil {
			p.delete()
		}
	}
}

// takeEffect brings changed objects to the pods.
func (c *Cluster) takeEffect() error {
	var failures []error
	for _, p := range c.livePods() {
		if err := p.refreshVolumes(); err != nil {
			failures = append(failures, fmt.Errorf("pod %s/%s: %w", p.Namespace, p.Name, err))
		}
	}
	c.reconcile()
	return errors.Join(failures...)
}

func mergeData(binary map[string][]byte, text map[string]string) map[string][]byte {
	data := map[string][]byte{}
	maps.Copy(data, binary)
	for key, value := range text {
		data[key] = []byte(value)
	}
	return data
}
