//go:build linux

package e2e

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/karmadagen/karmadagen/internal/e2e/podrun"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// leader is the operator's pod that holds the lease.
func (h operatedHost) leader() *podrun.Pod {
	h.t.Helper()
	var lease struct{ Spec struct{ HolderIdentity string } }
	check(h.t, h.admin.do("GET", "/apis/coordination.k8s.io/v1/namespaces/"+operatorName+"/leases/"+operatorName, nil, &lease))
	for _, pod := range h.cluster.Pods(operatorName, operatorName) {
		if strings.HasPrefix(lease.Spec.HolderIdentity, pod.Name+"_") {
			return pod
		}
	}
	h.t.Fatalf("the lease is held by %q", lease.Spec.HolderIdentity)
	return nil
}

func TestTheOperatorsManifestRunsAPlane(t *testing.T) {
	host := startEditedOperator(t, func(*appsv1.Deployment) {})
	k := coreOnly(fixture.Spec(`components: {etcd: {local: {` + claim + `}}}`))
	host.submit(k)
	host.await(k, "Ready", "")
	p := host.plane(k)
	p.admin.store("kept")
	eventually(t, "the CRD", func() error { return p.admin.do("GET", "/apis/example.com/v1/widgets", nil, nil) })

	first := host.leader()
	for _, pod := range host.cluster.Pods(operatorName, operatorName) {
		if works := strings.Contains(pod.Logs("operator"), "Starting workers"); works != (pod == first) {
			t.Errorf("%s leads, and for %s working is %v", first.Name, pod.Name, works)
		}
	}
	host.cluster.DeletePod(first)

	k.Spec.Components.KarmadaWebhook.Labels = map[string]string{"served-by": "the-next-leader"}
	host.submit(k)
	host.await(k, "Ready", "")
	p.admin.find("kept")
}
