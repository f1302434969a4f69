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

var onLargerClaims = strings.Replace(onClaims, "1Gi", "2Gi", 1)

// onSmallClaims is three members on claims of 1Gi, whatever their template says.
func onSmallClaims(t *testing.T, template string) etcd.Observed {
	seen := running(t, "replicas: 3, "+template)
	for _, pod := range seen.Pods {
		claim := etcd.StatefulSet(accept(t, "local: {"+onClaims+"}")).Spec.VolumeClaimTemplates[0]
		claim.Namespace, claim.Name, claim.ResourceVersion = pod.Namespace, "etcd-data-"+pod.Name, "1"
		claim.Status.Phase, claim.Spec.StorageClassName = corev1.ClaimBound, new("fast")
		seen.Claims = append(seen.Claims, claim)
	}
	return seen
}

func TestClaimsGrowBeforeTheStatefulSetIsMadeAgain(t *testing.T) {
	seen := onSmallClaims(t, onClaims)
	spec := accept(t, "local: {replicas: 3, "+onLargerClaims+"}")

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

func TestAClaimThatMissedTheGrowthGrowsIfItCan(t *testing.T) {
	fast := metav1.ObjectMeta{Name: "fast"}
	for name, tc := range map[string]struct {
		classes []storagev1.StorageClass
		want    string
	}{
		"its class expands":     {[]storagev1.StorageClass{{ObjectMeta: fast, AllowVolumeExpansion: new(true)}}, "patch: grow the claim"},
		"its class does not":    {[]storagev1.StorageClass{{ObjectMeta: fast}}, "done: "},
		"its class is not seen": {nil, "done: "},
	} {
		seen := onSmallClaims(t, onLargerClaims)
		seen.StorageClasses = tc.classes
		if got := nextIn(t, "replicas: 3, "+onLargerClaims, seen); !strings.HasPrefix(got, tc.want) {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
