//go:build linux

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

// wholePlane lets one highly available plane with all ten components run at a time, since it fills two cores.
var wholePlane sync.Mutex

// highlyAvailable is that example, in a namespace that enforces Pod Security restricted.
func (ns *namespace) highlyAvailable() *v1alpha1.Karmada {
	ns.kubectl(nil, "label namespace", ns.name, "pod-security.kubernetes.io/enforce=restricted").must(ns.t)
	k := ns.own(example("highly-available")[0])
	// Several such planes must fit on small nodes.
	delete(localEtcd(k).Resources.Requests, corev1.ResourceMemory)
	localEtcd(k).Resources.Requests[corev1.ResourceCPU] = k.Settings(v1alpha1.ComponentAPIServer).Resources.Requests[corev1.ResourceCPU]
	if !hasKarmada() {
		return withReplicasOnly(k, withControllers...)
	}
	wholePlane.Lock()
	ns.t.Cleanup(wholePlane.Unlock)
	k.Spec.KarmadaVersion = karmadaTag(ns.t)
	return k
}

// bootAll starts a plane with all that is at hand, and registers Karmada if that is.
func bootAll(ns *namespace, k *v1alpha1.Karmada, o karmadagen.Options) *controlPlane {
	ns.t.Helper()
	objects := render(ns.t, k, o).Host
	p := boot(ns, k, objects, core...)
	p.update(objects)
	return p
}

// update applies a whole render at once, as a GitOps tool does, and waits for all of it.
func (p *controlPlane) update(objects []karmadagen.Object) {
	p.t.Helper()
	p.apply(objects, p.spec.Enabled()...)
	if hasKarmada() {
		p.register(karmadaCRDs)
	}
	p.wait(p.spec.Enabled()...)
}

func (p *controlPlane) rerender() []karmadagen.Object {
	p.t.Helper()
	return render(p.t, p.spec, karmadagen.Options{Existing: p.ns.secrets(), Live: p.ns.live()}).Host
}

func (p *controlPlane) nodesOf(c v1alpha1.Component) (nodes []string) {
	for _, pod := range p.pods(c) {
		nodes = append(nodes, pod.Spec.NodeName)
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// drain evicts this plane's pods from a node, and leaves other tests' pods alone.
func (p *controlPlane) drain(node string) {
	p.t.Helper()
	defer func() { p.ns.kubectl(nil, "uncordon", node).must(p.t) }()
	p.ns.kubectl(nil, "drain --timeout=5m --delete-emptydir-data", node, "--pod-selector="+naming.LabelInstance+"="+p.spec.Name).must(p.t)
}

// restartGap is the pause after a member of etcd is ready again, in which DNS forgets the old address of the one before.
const restartGap = 15 * time.Second

// waitForAvailableMembers is what the manual asks between two drains.
func (p *controlPlane) waitForAvailableMembers() {
	p.t.Helper()
	p.ns.kubectl(nil, "wait --timeout=4m --for=jsonpath={.status.availableReplicas}=3",
		"statefulset/"+naming.Name(p.spec, v1alpha1.ComponentEtcd)).must(p.t)
}

// membersRestartedApart checks the last rollout, which went from the highest member down.
func (p *controlPlane) membersRestartedApart() {
	members := p.pods(v1alpha1.ComponentEtcd)
	for i, earlier := range members[1:] {
		// Its first readiness is not on record, since it may have lapsed since. It came after the start.
		started := earlier.Status.ContainerStatuses[0].State.Running.StartedAt
		next := members[i]
		if gap := next.CreationTimestamp.Sub(started.Time); gap < restartGap {
			p.t.Errorf("%s was replaced %s after %s started", next.Name, gap, earlier.Name)
		}
	}
}

func TestNoRequestFailsInDrainsRenewalAndRolls(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.highlyAvailable()
	// One on each node, so that no new pod has room until an old one has gone.
	const crowded = v1alpha1.ComponentKubeControllerManager
	k.Settings(crowded).Replicas, k.Settings(crowded).Affinity = new(int32(3)), localEtcd(k).Affinity.DeepCopy()
	k.Settings(crowded).Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution[0].LabelSelector =
		&metav1.LabelSelector{MatchLabels: naming.Selector(k, crowded)}
	p := bootAll(ns, k, karmadagen.Options{Now: time.Now().AddDate(0, 0, -300)})
	requests := p.startTraffic(p.admin.newToken())

	for _, node := range p.nodesOf(v1alpha1.ComponentEtcd) {
		requests.during("the drain of "+node, func() {
			p.drain(node)
			p.wait(k.Enabled()...)
			p.waitForAvailableMembers()
		})
	}
	if nodes := p.nodesOf(v1alpha1.ComponentEtcd); len(nodes) != 3 {
		t.Errorf("after the drains, etcd runs on %v", nodes)
	}

	rolls := func(what string, components []v1alpha1.Component) {
		before := p.uids(components...)
		requests.during(what, func() { p.update(p.rerender()) })
		if slices.ContainsFunc(p.uids(components...), func(uid string) bool { return slices.Contains(before, uid) }) {
			t.Errorf("%s left a pod as it was", what)
		}
	}
	rolls("a renewal", k.Enabled()[1:])
	for _, c := range k.Enabled() {
		k.Settings(c).Annotations = map[string]string{"example.com/roll": "1"}
	}
	rolls("a roll of every workload", k.Enabled())
	p.membersRestartedApart()
	requests.end()
}

func TestNoRequestFailsInAResize(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.highlyAvailable()
	// Five members do not keep apart on three nodes, and the drains of another test go by the name.
	k.Name, localEtcd(k).Affinity = "demo", nil
	p, person := bootAll(ns, k, karmadagen.Options{}), newOnCall(ns)
	person.install(k)
	requests := p.startTraffic(p.admin.newToken())
	resize := func(size int32) {
		localEtcd(k).Replicas = &size
		requests.during(fmt.Sprintf("a resize to %d members", size), func() { person.apply(k) })
		p.voters(int(size))
	}
	noRestarts := ns.forbidRestarts()
	resize(5)
	noRestarts()
	resize(3)
	requests.end()
}

// hold opens a request, and reads nothing of the reply until the function that it returns ends it.
func (c *client) hold(method, path string) (release func()) {
	c.t.Helper()
	eventually(c.t, "opening "+path, func() error {
		request := fixture.Must(http.NewRequestWithContext(c.t.Context(), method, c.config.Server+path, nil))
		response, err := c.http.Transport.RoundTrip(request) //nolint:bodyclose // The caller closes it, through release.
		if err != nil {
			return err
		}
		release = func() { _ = response.Body.Close() }
		if response.StatusCode != http.StatusOK {
			release()
			return statusError{code: response.StatusCode}
		}
		return nil
	})
	return release
}

// stopsCleanly deletes the pods of some servers under open watches, and returns how long the last of them took.
func (p *controlPlane) stopsCleanly(servers ...v1alpha1.Component) time.Duration {
	p.t.Helper()
	defer p.admin.hold("GET", secretsPath+"?watch=true")()
	pods := p.pods(servers...)
	// The finalizer keeps each pod's last status.
	finalizers := func(list string) {
		for _, pod := range pods {
			p.ns.kubectl(nil, "patch pod --type=merge", pod.Name, "-p", `{"metadata": {"finalizers": `+list+`}}`).must(p.t)
		}
	}
	finalizers(`["example.com/look"]`)
	defer finalizers("null")
	began := time.Now()
	for _, pod := range pods {
		check(p.t, p.ns.api.do("DELETE", p.ns.path("pods/"+pod.Name), nil, nil))
	}
	for _, pod := range pods {
		if exit := lastExit(p.ns.waitPod(pod.Name, "has ended", hasEnded)); exit.ExitCode != 0 {
			p.t.Errorf("%s ended with the code %d: %s", pod.Name, exit.ExitCode, lastWords(exit.Message))
		}
	}
	return time.Since(began)
}

func TestTheGracePeriodFollowsTheShutdownDelay(t *testing.T) {
	takeTurn(t)
	// It is longer than the grace period that the server would have without it.
	const delay = 85 * time.Second
	ns := newNamespace(t)
	k := ns.spec(`components: {karmadaAPIServer: {extraArgs: {shutdown-delay-duration: ` + delay.String() + `}}}`)
	p := boot(ns, k, render(t, k, karmadagen.Options{}).Host, core...)
	if took := p.stopsCleanly(v1alpha1.ComponentAPIServer); took < delay {
		t.Errorf("the server stopped after %s", took)
	}
}

// TestLivenessWaitsOutADefragmentation is also an outage of etcd to the servers, and search never gets its APIService.
func TestLivenessWaitsOutADefragmentation(t *testing.T) {
	takeTurn(t)
	ns, components, text := newNamespace(t), core, `leastPrivilege: false, components: {karmadaSearch: {}}`
	if hasKarmada() {
		components = append(slices.Clone(core), v1alpha1.ComponentAggregatedAPIServer, v1alpha1.ComponentSearch)
		text = karmadaVersion(t) + text
	}
	k := ns.spec(text)
	objects := render(t, k, karmadagen.Options{}).Host
	p := boot(ns, k, objects, core...)
	p.apply(objects, components...)
	p.wait(components...)
	noRestarts, member := ns.forbidRestarts(), p.etcdMember(0)

	// A defragmentation cannot end while a snapshot is being read, and this one is too large for the buffers on its way.
	for i := range 64 {
		eventually(t, "filling etcd", func() error { return member.etcdPut(fmt.Sprint("/filler/", i), make([]byte, 1<<20)) })
	}
	release := member.hold("POST", "/v3/maintenance/snapshot")
	patient, ended := p.etcdMember(0), make(chan error, 1)
	patient.http.Timeout = 0
	go func() { ended <- patient.do("POST", "/v3/maintenance/defragment", "{}", nil) }()

	// The whole of /livez fails on both, for longer than the kubelet would put up with.
	probed := func(scheme string, c v1alpha1.Component, port string) *client {
		config := p.admin.config
		config.Server = scheme + net.JoinHostPort(p.pods(c)[0].Status.PodIP, port)
		direct := connect(t, config)
		direct.http.Transport.(*http.Transport).TLSClientConfig.ServerName = "localhost"
		return direct
	}
	store, server := probed("http://", v1alpha1.ComponentEtcd, "2381"), probed("https://", v1alpha1.ComponentAPIServer, "5443")
	time.Sleep(140 * time.Second)
	if err := server.do("GET", "/livez", nil, nil); !strings.Contains(fmt.Sprint(err), "[-]etcd failed") {
		t.Errorf("the API server does not miss etcd: %v", err)
	}
	if store.do("GET", "/livez", nil, nil) == nil || len(ended) > 0 {
		t.Error("the defragmentation does not block etcd")
	}
	release()
	check(t, <-ended)
	p.admin.store("afterwards")
	noRestarts()
}
