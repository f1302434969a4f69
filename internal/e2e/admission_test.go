//go:build linux

package e2e

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// podOf is the pod that a workload's controller would create, or nil for another kind.
func podOf(object karmadagen.Object) *corev1.Pod {
	var template *corev1.PodTemplateSpec
	switch workload := object.(type) {
	case *appsv1.Deployment:
		template = workload.Spec.Template.DeepCopy()
	case *appsv1.StatefulSet:
		template = workload.Spec.Template.DeepCopy()
		for _, claim := range workload.Spec.VolumeClaimTemplates {
			template.Spec.Volumes = append(template.Spec.Volumes, corev1.Volume{Name: claim.Name, VolumeSource: corev1.VolumeSource{
				PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name},
			}})
		}
	default:
		return nil
	}
	pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Name, pod.Namespace, pod.Spec.ServiceAccountName = object.GetName()+"-0", object.GetNamespace(), "default"
	return pod
}

func (c *client) dryRun(object karmadagen.Object) error {
	kind := object.GetObjectKind().GroupVersionKind()
	path := "/apis/" + kind.GroupVersion().String()
	if kind.Group == "" {
		path = "/api/v1"
	}
	return c.do("POST", path+"/namespaces/"+object.GetNamespace()+"/"+strings.ToLower(kind.Kind)+"s?dryRun=All", object, nil)
}

func TestRestrictedAdmitsEveryPod(t *testing.T) {
	takeTurn(t)
	host := bareServer(t).admin
	host.create("/api/v1/namespaces", `{"metadata":{"name":"strict","labels":{"pod-security.kubernetes.io/enforce":"restricted"}}}`)
	admitted := map[string]bool{}
	for _, name := range []string{"highly-available", "authentication-webhook", "kms-plugin", "external-etcd", "members"} {
		k := example(name)[0]
		k.Namespace = "strict"
		for _, object := range render(t, k, karmadagen.Options{OmitSecrets: true}).Host {
			if pod := podOf(object); pod != nil {
				check(t, host.dryRun(pod))
				admitted[pod.Spec.Containers[0].Name] = true
			}
		}
	}
	if len(admitted) != 11 {
		t.Errorf("admitted only %v", admitted)
	}

	// The documented exception, which also shows that the namespace does enforce.
	k := fixture.Spec(`components: {etcd: {local: {volumeData: {hostPath: {path: /data}}}}}`)
	k.Namespace = "strict"
	for _, object := range render(t, k, karmadagen.Options{OmitSecrets: true}).Host {
		if _, isEtcd := object.(*appsv1.StatefulSet); isEtcd {
			if err := host.dryRun(podOf(object)); err == nil || !strings.Contains(err.Error(), "violates PodSecurity") {
				t.Errorf("etcd on a hostPath gave %v", err)
			}
		}
	}
}
