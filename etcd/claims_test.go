package etcd_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

func TestClaimsGrowBeforeTheStatefulSetIsMadeAgain(t *testing.T) {
	seen := running(t, "replicas: 3, "+onClaims)
	for _, pod := range seen.Pods {
		claim := *seen.StatefulSets[0].Spec.VolumeClaimTemplates[0].DeepCopy()
		claim.Namespace, claim.Name, claim.ResourceVersion = pod.Namespace, "etcd-data-"+pod.Name, "1"
		claim.Status.Phase, claim.Spec.StorageClassName = corev1.ClaimBound, new("fast")
		seen.Claims = append(seen.Claims, claim)
	}
	spec := accept(t, "local: {replicas: 3, "+strings.Replace(onClaims, "1Gi", "2Gi", 1)+"}")

	seen.Claims[2].Spec.StorageClassName = new("fixed")
	seen.StorageClasses = []storagev1.StorageClass{{ObjectMeta: metav1.ObjectMeta{Name: "fixed"}}}
	if _, err := etcd.Next(spec, seen); !strings.Contains(fmt.Sprint(err), "fixed does not set allowVolumeExpansion") {
		t.Fatalf("the last claim's class gives %v", err)
	}
	seen.StorageClasses[0].AllowVolumeExpansion = new(true)
	for i := range seen.Claims {
		grown, applies := patch(&seen.Claims[i], fixture.Must(etcd.Next(spec, seen)).Patch)
		if !applies || grown.Spec.Resources.Requests.Storage().String() != "2Gi" {
			t.Fatalf("the claim %d did not grow", i)
		}
		seen.Claims[i] = *grown
	}
	if step := fixture.Must(etcd.Next(spec, seen)); step.Action != etcd.ActionOrphan {
		t.Errorf("got %s: %s", step.Action, step.Reason)
	}
	seen.Pods[1].Status.Conditions = nil
	if step := fixture.Must(etcd.Next(spec, seen)); step.Action != etcd.ActionWait {
		t.Errorf("with a member down, got %s: %s", step.Action, step.Reason)
	}
}
