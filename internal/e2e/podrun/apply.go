//go:build linux

package podrun

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

// Apply creates or replaces Secrets, ConfigMaps, Services, Deployments and
// StatefulSets, in any order. Namespaces and PodDisruptionBudgets have no
// effect. Any other kind, and any field that is not emulated, fails the test.
//
// When Apply returns, running pods see changed Secrets and ConfigMaps in their
// volumes, and workloads with a changed template have begun to replace pods.
func (c *Cluster) Apply(objects ...runtime.Object) {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, object := range objects {
		if err := c.store(object.DeepCopyObject()); err != nil {
			name := ""
			if meta, ok := object.(metav1.Object); ok {
				name = keyOf(meta).String()
			}
			c.t.Fatalf("podrun: apply %T %s: %v", object, name, err)
		}
	}
	for _, p := range c.livePods() {
		if err := p.refreshVolumes(); err != nil {
			c.t.Fatalf("podrun: pod %s/%s: %v", p.Namespace, p.Name, err)
		}
	}
	c.reconcile()
}

func (c *Cluster) store(object runtime.Object) error {
	switch o := object.(type) {
	case *corev1.Namespace, *policyv1.PodDisruptionBudget:
		return nil
	case *corev1.Secret:
		c.secrets[keyOf(o)] = mergeData(o.Data, o.StringData)
		return nil
	case *corev1.ConfigMap:
		c.configMaps[keyOf(o)] = mergeData(o.BinaryData, o.Data)
		return nil
	case *corev1.Service:
		return c.storeService(o)
	case *appsv1.Deployment:
		return c.storeDeployment(o)
	case *appsv1.StatefulSet:
		return c.storeStatefulSet(o)
	default:
		return errors.New("this kind is not emulated")
	}
}

// secretValue returns one key of a Secret.
func (c *Cluster) secretValue(namespace, name, key string) (string, error) {
	value, ok := c.secrets[types.NamespacedName{Namespace: namespace, Name: name}][key]
	if !ok {
		return "", fmt.Errorf("key %q of Secret %q not found", key, name)
	}
	return string(value), nil
}

func keyOf(object metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(object.GetNamespace(), metav1.NamespaceDefault), Name: object.GetName()}
}

func mergeData(binary map[string][]byte, text map[string]string) map[string][]byte {
	data := map[string][]byte{}
	maps.Copy(data, binary)
	for key, value := range text {
		data[key] = []byte(value)
	}
	return data
}
