//go:build linux

package e2e

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/release"
)

// These tests show that the guard reads a real controller's status as it should, and that its advice works.

func TestAMemberThatIsDownHoldsTheRollout(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	ns.apply(&corev1.Secret{ObjectMeta: named("settings")})
	person, k := newOnCall(ns), ns.etcdAlone(`replicas: 3, envFrom: [{secretRef: {name: settings}}], `+claim)
	p := person.install(k)
	ns.kubectl(nil, "delete secret/settings pod/"+memberName(k, 0)).must(t)
	ns.waitPod(memberName(k, 0), "cannot start", func(pod corev1.Pod) bool {
		return strings.Contains(fmt.Sprint(pod.Status.ContainerStatuses), "CreateContainerConfigError")
	})
	before := p.uids(v1alpha1.ComponentEtcd)

	// kubectl's apply leaves the dropped field, which the tool holds, and makes kubectl the last manager to have applied.
	localEtcd(k).EnvFrom = nil
	person.save("spec.yaml", k)
	mustSay(t, person.must("kubectl get secrets,statefulsets -n "+ns.name+" -o yaml > live.yaml && "+
		"karmadagen render -f spec.yaml --existing live.yaml | kubectl apply --server-side --force-conflicts -f -"), "the rollout is held")
	time.Sleep(5 * time.Second)
	if !slices.Equal(before, p.uids(v1alpha1.ComponentEtcd)) {
		t.Fatal("a pod was replaced while a member was down")
	}
	p.etcdMember(1).etcdStore("/written-with-two")

	t.Log(person.follow(runbooks, "Change etcd while a member is down"))
	p.wait(v1alpha1.ComponentEtcd)
	pods := p.pods(v1alpha1.ComponentEtcd)
	if slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.Spec.Containers[0].EnvFrom != nil }) {
		t.Error("a member has kept the old template")
	}
	if !pods[0].CreationTimestamp.Before(&pods[2].CreationTimestamp) {
		t.Error("a working member was replaced before the broken one, so the quorum was lost")
	}
	if p.etcdMember(0).etcdKeys("/")["/written-with-two"] == nil {
		t.Error("the member came back without the data")
	}
}

func TestAnUpgradeThatNeverRollsOutDoesNotCount(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := v1alpha1.Defaulted(withReplicasOnly(ns.spec(`components: {etcd: {local: {`+claim+`}}}`), core...))
	p := boot(ns, k, render(t, k, karmadagen.Options{}).Host, core...)
	p.admin.store("kept")
	ahead := func(minors int) *v1alpha1.Karmada {
		next := k.DeepCopy()
		for _, c := range []v1alpha1.Component{v1alpha1.ComponentEtcd, v1alpha1.ComponentAPIServer, v1alpha1.ComponentKubeControllerManager} {
			version, _ := release.Parse(k.Settings(c).ImageTag)
			// No image has this patch release.
			next.Settings(c).ImageTag = fmt.Sprintf("v%d.%d.99", version.Major, version.Minor+minors)
		}
		return next
	}
	seen := func() karmadagen.Options {
		return karmadagen.Options{Now: time.Now(), Existing: ns.secrets(), Live: ns.live()}
	}
	p.apply(render(t, ahead(1), seen()).Host, core...)
	eventually(t, "pods of both that cannot start", func() error {
		if pods := ns.kubectl(nil, "get pods").must(t); len(regexp.MustCompile(`ErrImage|ImagePull`).FindAllString(pods, -1)) != 2 {
			return errors.New(pods)
		}
		return nil
	})

	if _, err := karmadagen.Render(ahead(2), seen()); strings.Count(fmt.Sprint(err), "has not rolled out") != 2 {
		t.Errorf("to skip the release that never ran gives %v", err)
	}
	p.apply(render(t, k, seen()).Host, core...)
	p.wait(core...)
	p.admin.find("kept")
}

func TestEtcdComesBackUnderANewCA(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.etcdAlone(`replicas: 3, ` + claim)
	p := boot(ns, k, render(t, k, karmadagen.Options{}).Host, v1alpha1.ComponentEtcd)
	p.etcdMember(0).etcdStore("/kept")

	lost := karmadagen.Options{Now: time.Now(), Live: ns.live()}
	_, err := karmadagen.Render(k, lost)
	if !strings.Contains(fmt.Sprint(err), "deleting all its pods together") {
		t.Fatal(err)
	}
	k.Annotations = map[string]string{finding.AllowAnnotation: fixture.Waivers(err)}
	p.apply(render(t, k, lost).Host)
	ns.kubectl(nil, "delete pods --selector", p.selector(v1alpha1.ComponentEtcd)).must(t)
	p.wait(v1alpha1.ComponentEtcd)
	for ordinal := range 3 {
		if p.etcdMember(ordinal).etcdKeys("/")["/kept"] == nil {
			t.Errorf("the member %d has lost its data", ordinal)
		}
	}
}
