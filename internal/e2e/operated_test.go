//go:build linux

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

const (
	operatorName   = "karmadagen-operator"
	operatorSource = repository + "/examples/operator"
)

// operator is the example operator's Deployment, with the shipped RBAC. It serves the whole cluster, so there is one.
type operator struct{ *namespace }

func installOperator(t *testing.T) operator {
	t.Helper()
	o := operator{useNamespace(t, operatorName)}
	o.kubectl(nil, "apply --server-side", "-f", operatorSource+"/config/crd.yaml", "-f", operatorSource+"/config/rbac.yaml").must(t)
	eventually(t, "the CRD", func() error { return o.kubectl(nil, "get karmadas").err })
	return o
}

// run applies the shipped Deployment with an edit, and waits until only its pods are left.
func (o operator) run(t *testing.T, edit func(*appsv1.DeploymentSpec, *corev1.Container)) operator {
	t.Helper()
	o = operator{&namespace{t: t, name: o.name, api: o.api}}
	deployment := typed(t, fixture.Must(os.ReadFile(operatorSource+"/config/deployment.yaml")))[0].(*appsv1.Deployment)
	edit(&deployment.Spec, &deployment.Spec.Template.Spec.Containers[0])
	o.kubectl(nil, "delete deployments --all --cascade=foreground").must(t)
	o.apply(deployment)
	o.waitReady("deployments", operatorName)
	return o
}

// operated is a namespace whose Karmada resources the operator serves.
type operated struct{ *namespace }

func karmadasPath(k *v1alpha1.Karmada) string {
	return "/apis/" + v1alpha1.APIVersion + "/namespaces/" + k.Namespace + "/karmadas"
}

// submit creates the resource, or replaces its spec and annotations.
func (h operated) submit(k *v1alpha1.Karmada) {
	h.t.Helper()
	if k.Spec.NetworkPolicy != nil {
		h.admitGateway()
	}
	k = k.DeepCopy()
	k.APIVersion, k.Kind = v1alpha1.APIVersion, v1alpha1.Kind
	eventually(h.t, "submitting "+k.Name, func() error {
		var stored v1alpha1.Karmada
		if err := h.api.do("GET", karmadasPath(k)+"/"+k.Name, nil, &stored); err != nil {
			return h.api.do("POST", karmadasPath(k), k, nil)
		}
		k.ResourceVersion = stored.ResourceVersion
		return h.api.do("PUT", karmadasPath(k)+"/"+k.Name, k, nil)
	})
}

// readiness is the resource's Ready condition. It is empty until the operator has judged the present spec.
func (h operated) readiness(k *v1alpha1.Karmada) metav1.Condition {
	var stored v1alpha1.Karmada
	if h.api.do("GET", karmadasPath(k)+"/"+k.Name, nil, &stored) == nil {
		if c := meta.FindStatusCondition(stored.Status.Conditions, "Ready"); c != nil && c.ObservedGeneration == stored.Generation {
			return *c
		}
	}
	return metav1.Condition{}
}

// await waits until the Ready condition has a reason, which is "Ready" when it is true, and says the text.
func (h operated) await(k *v1alpha1.Karmada, reason, text string) {
	h.t.Helper()
	eventually(h.t, "waiting for "+reason, func() error {
		if c := h.readiness(k); c.Reason != reason || !strings.Contains(c.Message, text) {
			return fmt.Errorf("the resource says %s: %s", c.Reason, c.Message)
		}
		return nil
	})
}
