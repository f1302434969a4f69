//go:build linux

package e2e

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// growingClaim is storage for one member, in a class of the namespace's name. The test cluster has no driver that would resize its volume.
func (ns *namespace) growingClaim() string {
	const class = `{"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": %q}, "provisioner": "example.com/none"}`
	ns.kubectl(fmt.Appendf(nil, class, ns.name), "create -f -").must(ns.t)
	ns.t.Cleanup(func() { ns.kubectl(nil, "delete storageclass", ns.name) })
	return ns.rootOwnedClaim() + `, podSecurityContext: {runAsUser: 0, runAsGroup: 0}`
}

func (ns *namespace) allowExpansion() {
	ns.kubectl(nil, "patch storageclass "+ns.name+" -p", `{"allowVolumeExpansion": true}`).must(ns.t)
}

// growTo edits the spec. The function that it returns checks that the change has happened around the running pod.
func (p *controlPlane) growTo(size string) (verify func()) {
	localEtcd(p.spec).VolumeData.VolumeClaim.Spec.Resources.Requests[corev1.ResourceStorage] = resource.MustParse(size)
	members := p.uids(v1alpha1.ComponentEtcd)
	return func() {
		p.t.Helper()
		p.wait(v1alpha1.ComponentEtcd)
		sizes := p.ns.kubectl(nil, "get statefulset/demo-karmada-etcd pvc/etcd-data-demo-karmada-etcd-0 -o=jsonpath={..requests.storage}")
		if got := sizes.must(p.t); got != size+" "+size || !slices.Equal(members, p.uids(v1alpha1.ComponentEtcd)) {
			p.t.Errorf("the template and the claim ask for %s, or the member restarted", got)
		}
	}
}

func TestClaimsGrowAroundRunningPods(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person := newOnCall(ns)
	p := person.install(ns.etcdAlone(ns.growingClaim()))

	verify, untouched := p.growTo("2Gi"), ns.versions()
	person.save("spec.yaml", p.spec)
	person.fails(applyCommand, "does not set allowVolumeExpansion")
	if ns.versions() != untouched {
		t.Error("something was written")
	}
	ns.allowExpansion()
	t.Log(person.follow(runbooks, "Grow the claims"))
	verify()

	verify = p.growTo("3Gi")
	person.save("spec.yaml", p.spec)
	person.stepUntil("there is no StatefulSet")
	person.must("kubectl get secrets,deployments -o json -n " + ns.name +
		" | karmadagen render -f spec.yaml --existing - | kubectl apply --server-side --force-conflicts -f -")
	verify()

	// The StatefulSet is lost before the claim has grown, so the new template says nothing of the claim.
	verify = p.growTo("4Gi")
	ns.kubectl(nil, "delete --cascade=orphan statefulset/demo-karmada-etcd").must(t)
	mustSay(t, person.apply(p.spec), "is more than the 3Gi of the claim", "grow the claim")
	verify()

	p.growTo("1Gi")
	person.save("spec.yaml", p.spec)
	person.fails(applyCommand, "cannot shrink from 4Gi")
}
