//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/e2e/podrun"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

const (
	operatorName   = "karmadagen-operator"
	operatorSource = repository + "/examples/operator"

	// widgetCRD stands in for Karmada's CRDs, which are not ours to commit.
	widgetCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
spec: {group: example.com, scope: Cluster, names: {kind: Widget, plural: widgets},
versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
)

var widgetFiles = map[string][]byte{"widgets.yaml": []byte(widgetCRD)}

// operatedHost is a host cluster in which the example operator runs as a pod, with the shipped RBAC.
type operatedHost struct{ *controlPlane }

// startOperator runs one replica with no leader election, so that a killed one is replaced at once.
func startOperator(t *testing.T) operatedHost {
	t.Helper()
	return startEditedOperator(t, map[string]string{}, widgetFiles, func(d *appsv1.Deployment) {
		d.Spec.Replicas = new(int32(1))
		d.Spec.Template.Spec.Containers[0].Args = append(d.Spec.Template.Spec.Containers[0].Args, "--leader-elect=false")
	})
}

// startEditedOperator takes the programs beside etcd and Kubernetes, and the CRDs of the operator's image by file name.
func startEditedOperator(t *testing.T, binaries map[string]string, crds map[string][]byte, edit func(*appsv1.Deployment)) operatedHost {
	t.Helper()
	program := filepath.Join(t.TempDir(), operatorName)
	execute(nil, "go", "build", "-C", operatorSource, "-buildvcs=false", "-ldflags=-s -w", "-o", program, ".").must(t)
	binaries[operatorName] = program
	host := operatedHost{followedHost(t, podrun.Config{Binaries: binaries})}
	host.admin.kubectl(nil, "create", "-f", operatorSource+"/config/crd.yaml", "-f", operatorSource+"/config/rbac.yaml").must(t)

	// The runner has no images, so a volume holds what the image would.
	folder := host.cluster.ClaimDir(operatorName, "crds")
	for name, content := range crds {
		check(t, os.WriteFile(filepath.Join(folder, name), content, 0o644))
	}
	deployment := typed(t, fixture.Must(os.ReadFile(operatorSource+"/config/deployment.yaml")))[0].(*appsv1.Deployment)
	pod, source := &deployment.Spec.Template.Spec, &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "crds", ReadOnly: true}
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: "crds", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: source}})
	pod.Containers[0].VolumeMounts = append(pod.Containers[0].VolumeMounts, corev1.VolumeMount{Name: "crds", MountPath: "/crds"})
	edit(deployment)
	host.admin.create("/apis/apps/v1/namespaces/"+operatorName+"/deployments", deployment)
	host.cluster.WaitReady(operatorName, operatorName)
	return host
}

// killOperator sends SIGKILL, and returns when the pods are gone. New ones start by themselves.
func (h operatedHost) killOperator() {
	for _, pod := range h.cluster.Pods(operatorName, operatorName) {
		h.cluster.StopPod(pod)
		h.cluster.DeletePod(pod)
	}
}

// coreOnly gives no replicas to all but etcd and the API server, so that a host can run the spec without Karmada's binaries.
func coreOnly(k *v1alpha1.Karmada) *v1alpha1.Karmada {
	k = k.DeepCopy()
	for _, c := range component.All {
		if c.HasKubeconfig() && !c.Optional {
			_ = json.Unmarshal(fmt.Appendf(nil, `{"components": {%q: {"replicas": 0}}}`, c.Key), &k.Spec) // The text is valid.
		}
	}
	return k
}

func karmadasPath(k *v1alpha1.Karmada) string {
	return "/apis/" + v1alpha1.APIVersion + "/namespaces/" + k.Namespace + "/karmadas"
}

// submit creates the resource and its namespace, or replaces its spec and annotations.
func (h operatedHost) submit(k *v1alpha1.Karmada) {
	h.t.Helper()
	h.admin.createNamespace(k.Namespace)
	k = k.DeepCopy()
	k.APIVersion, k.Kind = v1alpha1.APIVersion, v1alpha1.Kind
	eventually(h.t, "submitting "+k.Name, func() error {
		var stored v1alpha1.Karmada
		if err := h.admin.do("GET", karmadasPath(k)+"/"+k.Name, nil, &stored); err != nil {
			return h.admin.do("POST", karmadasPath(k), k, nil)
		}
		k.ResourceVersion = stored.ResourceVersion
		return h.admin.do("PUT", karmadasPath(k)+"/"+k.Name, k, nil)
	})
}

// readiness is the resource's Ready condition. It is empty until the operator has judged the present spec.
func (h operatedHost) readiness(k *v1alpha1.Karmada) metav1.Condition {
	var stored v1alpha1.Karmada
	if h.admin.do("GET", karmadasPath(k)+"/"+k.Name, nil, &stored) == nil {
		if c := meta.FindStatusCondition(stored.Status.Conditions, "Ready"); c != nil && c.ObservedGeneration == stored.Generation {
			return *c
		}
	}
	return metav1.Condition{}
}

// await waits until the Ready condition has a reason, which is "Ready" when it is true, and says the text.
func (h operatedHost) await(k *v1alpha1.Karmada, reason, text string) {
	h.t.Helper()
	eventually(h.t, "waiting for "+reason, func() error {
		if c := h.readiness(k); c.Reason != reason || !strings.Contains(c.Message, text) {
			return fmt.Errorf("the resource says %s: %s", c.Reason, c.Message)
		}
		return nil
	})
}

// plane logs in to a control plane that the operator runs.
func (h operatedHost) plane(k *v1alpha1.Karmada) *controlPlane {
	h.t.Helper()
	var secrets corev1.SecretList
	check(h.t, h.admin.do("GET", "/api/v1/namespaces/"+k.Namespace+"/secrets", nil, &secrets))
	p := &controlPlane{t: h.t, cluster: h.cluster, spec: k, secrets: secrets.Items}
	p.admin = newClient(h.t, h.cluster, p.secret(naming.RoleAdmin)[naming.KubeconfigKey])
	return p
}
