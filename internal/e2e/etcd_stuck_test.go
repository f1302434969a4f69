//go:build linux

package e2e

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// etcdAlone is a spec of which only a local etcd has replicas.
func (ns *namespace) etcdAlone(local string) *v1alpha1.Karmada {
	return withReplicasOnly(ns.spec(`components: {etcd: {local: {`+local+`}}}`), v1alpha1.ComponentEtcd)
}

// .ci/e2e runs this with MaxUnavailableStatefulSet off and on.
func TestARevertedTemplateGetsItsPodBack(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person, k := newOnCall(ns), ns.etcdAlone(`replicas: 3, `+claim)
	p := person.install(k)
	p.etcdMember(0).etcdStore("/kept")
	before := p.uids(v1alpha1.ComponentEtcd)

	bad := k.DeepCopy()
	localEtcd(bad).EnvFrom = []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{
		Name: "absent",
	}}}}
	person.save("spec.yaml", bad)
	eventually(t, "a timeout that says why", func() error {
		printed, ok := person.paste(applyCommand + " --timeout 15s")
		if ok {
			t.Fatalf("the broken template was rolled out:\n%s", printed)
		}
		return contains(printed, "need the Secret absent, which does not exist")
	})
	ns.waitPod(memberName(k, 2), "cannot start", func(pod corev1.Pod) bool {
		return strings.Contains(fmt.Sprint(pod.Status.ContainerStatuses), "CreateContainerConfigError")
	})

	person.save("spec.yaml", k)
	t.Log(person.follow(runbooks, "Undo a change that broke a member"))
	p.wait(v1alpha1.ComponentEtcd)
	p.voters(3)
	if after := p.uids(v1alpha1.ComponentEtcd); after[0] != before[0] || after[1] != before[1] {
		t.Error("a member that worked was restarted")
	}
	if p.etcdMember(2).etcdKeys("/")["/kept"] == nil {
		t.Error("the member came back without the data")
	}
}

func TestAMemberIsCuredInTheMiddleOfAResize(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person, k := newOnCall(ns), ns.etcdAlone(claim)
	p := person.install(k)
	p.etcdMember(0).etcdStore("/test/kept")
	localEtcd(k).Replicas = new(int32(2))
	person.save("spec.yaml", k)
	person.stepUntil("start " + memberName(k, 1) + " with the list of members")
	ns.waitPod(memberName(k, 1), "exists", func(corev1.Pod) bool { return true })

	// No node has room for the only voter's next pod.
	ns.kubectl(nil, "set resources statefulset/demo-karmada-etcd --requests=memory=9Ti").must(t)
	ns.kubectl(nil, "delete pod", memberName(k, 0)).must(t)
	person.stepUntil(`see the runbook "Cure a member in the middle of a change"`)

	localEtcd(k).Resources = corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("512Mi")},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("4Gi")},
	}
	person.save("spec.yaml", k)
	person.follow(runbooks, "Cure a member in the middle of a change")
	p.voters(2)
	p.etcdMember(1).etcdHolds("/test/kept")
}

func TestALearnerThatStartsWithoutTheNotesServesNothing(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person, k := newOnCall(ns), ns.etcdAlone(claim)
	p := person.install(k)
	p.etcdMember(0).etcdStore("/test/kept")
	localEtcd(k).Replicas = new(int32(2))
	person.save("spec.yaml", k)

	// The notes are lost after the step that starts the learner was given, and before it is taken.
	step := person.under(runbooks, "Take the steps by hand")[0].code
	eventually(t, "the learner's start", func() error {
		printed, _ := person.paste(strings.Replace(step, "&& sh step.sh", "&& { grep -q 'with the list of members' step.sh || sh step.sh; }", 1))
		return contains(printed, "start "+memberName(k, 1)+" with the list of members")
	})
	ns.kubectl(nil, "delete configmap demo-karmada-etcd-state").must(t)
	person.must("sh step.sh")
	learner := ns.waitPod(memberName(k, 1), "runs", func(pod corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning })
	eventually(t, "a cluster of its own", func() error { return contains(ns.logs(learner), `"initial-cluster-state":"new"`) })

	person.fails(applyCommand+" --timeout 30s", "while the ConfigMap demo-karmada-etcd-state was lost", `"Replace a member"`)
	if slices.ContainsFunc(p.pods(v1alpha1.ComponentEtcd), func(pod corev1.Pod) bool { return pod.Name == learner.Name && isReady(pod) }) {
		t.Error("the learner would get clients")
	}
	// The one voter is the only member to check. The learner never joined, so it is not removed first, as the page's member is.
	person.must(person.under(runbooks, "Replace a member")[0].with("demo-karmada-etcd-2", "demo-karmada-etcd-0").code)
	p.voters(2)
	p.etcdMember(1).etcdHolds("/test/kept")
}

// rootOwnedClaim returns the storage of a spec whose one claim is a folder of root's that fsGroup does not reach.
func (ns *namespace) rootOwnedClaim() string {
	ns.kubectl(fmt.Appendf(nil, `---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: %s}, spec: {storageClassName: %[1]s, accessModes: [ReadWriteOnce],
  capacity: {storage: 1Gi}, hostPath: {path: /var/lib/%[1]s, type: DirectoryOrCreate},
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]}]}}}}`,
		ns.name, ns.someNode()), "create -f -").must(ns.t)
	ns.t.Cleanup(func() { ns.kubectl(nil, "delete --wait=false pv", ns.name) })
	return strings.Replace(claim, "accessModes", "storageClassName: "+ns.name+", accessModes", 1)
}

// someNode names one that runs pods.
func (ns *namespace) someNode() string {
	return ns.kubectl(nil, "get pods -o=jsonpath={.items[0].spec.nodeName} -n", gatewayNamespace).must(ns.t)
}

func TestAClaimThatEtcdCannotWriteIsNamed(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person, k := newOnCall(ns), ns.etcdAlone(ns.rootOwnedClaim())
	person.save("spec.yaml", k)
	person.fails(installCommand, "podSecurityContext: Forbidden: etcd's user cannot write the volume of demo-karmada-etcd-0")

	localEtcd(k).PodSecurityContext = &corev1.PodSecurityContext{RunAsUser: new(int64(0)), RunAsGroup: new(int64(0))}
	person.apply(k)
	ns.plane(k).etcdMember(0).etcdStore("/written")
}

func TestARestoreFollowsARestoreAndNeedsEtcdutl(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person, k := newOnCall(ns), ns.etcdAlone(claim+`, `+dailyBackup)
	p := person.install(k)
	p.etcdMember(0).etcdStore("/backed-up")
	person.follow(runbooks, "Back up")
	restore := func(id string) {
		localEtcd(k).Restore = &v1alpha1.EtcdRestore{ID: id, ClaimName: "snapshots", File: "daily.db"}
		person.save("spec.yaml", k)
	}
	runOn := func(repository string) {
		localEtcd(k).Restore, localEtcd(k).ImageRepository = nil, repository
		person.apply(k)
	}

	runOn("registry.example.com/etcd-without-etcdutl")
	member := p.pods(v1alpha1.ComponentEtcd)[0]
	restore("first")
	person.fails(applyCommand, "needs etcdutl, which the image registry.example.com/etcd-without-etcdutl")
	if now := p.pods(v1alpha1.ComponentEtcd); len(now) != 1 || now[0].UID != member.UID || restarts(now[0]) > 0 {
		t.Error("etcd was stopped for a restore that could not go on")
	}
	runOn("")

	restore("first")
	person.follow(runbooks, "Restore")
	eventually(t, "the end of the restore's pods", func() error {
		if left := ns.kubectl(nil, "get pods -o name").must(t); strings.Contains(left, "-restore-") || strings.Contains(left, "-check-") {
			return errors.New(left)
		}
		return nil
	})
	p.etcdMember(0).etcdStore("/lost")
	ns.kubectl(nil, "delete --wait=false pvc/etcd-data-"+member.Name+" pod/"+member.Name).must(t)
	restore("second")
	person.follow(runbooks, "Restore")
	if keys := p.etcdMember(0).etcdKeys("/"); len(keys) != 1 || keys["/backed-up"] == nil {
		t.Errorf("after the second restore etcd holds %q", keys)
	}
}
