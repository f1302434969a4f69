//go:build linux

package e2e

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

// bystander starts a pod that only listens, on the port of the webhook and the aggregated servers. It never turns ready, so
// no Service sends to it, whatever its labels.
func (ns *namespace) bystander(name string, labels map[string]string) corev1.Pod {
	pod := corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: ns.name, Name: name, Labels: labels}, Spec: corev1.PodSpec{
		Containers:     []corev1.Container{{Name: "knocker", Image: testpodImage, Args: []string{"--listen=:8443"}}},
		ReadinessGates: []corev1.PodReadinessGate{{ConditionType: "example.com/never"}},
	}}
	ns.apply(&pod)
	return ns.waitPod(name, "runs", func(pod corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning })
}

// withKnocker adds a container to a component's first pod, from which the test can dial as that pod.
func (p *controlPlane) withKnocker(c v1alpha1.Component) corev1.Pod {
	pod := p.pods(c)[0]
	p.ns.kubectl(nil, "debug --profile=restricted --container=knocker --image", testpodImage, pod.Name, "--", "sleep", "inf").must(p.t)
	return pod
}

func TestNetworkPoliciesLetInOnlyClients(t *testing.T) {
	takeTurn(t)
	ns, monitoring, elsewhere := newNamespace(t), newNamespace(t), newNamespace(t)
	k := ns.spec(`components: {etcd: {local: {replicas: 3}}}, networkPolicy: {
		apiServerFrom: [{podSelector: {matchLabels: {app: pipeline}}}],
		metricsFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ` + monitoring.name + `}}}]}`)
	p := boot(ns, k, render(t, k, karmadagen.Options{}).Host, withControllers...)
	p.controllersWork()
	// From here on, only the rendered policies count.
	ns.kubectl(nil, "delete networkpolicy gateway").must(t)

	otherPlane := fixture.Spec(``)
	otherPlane.Name = "other"
	pods := map[string]corev1.Pod{
		"etcd":               p.withKnocker(v1alpha1.ComponentEtcd),
		"apiserver":          p.withKnocker(v1alpha1.ComponentAPIServer),
		"controllers":        p.withKnocker(v1alpha1.ComponentKubeControllerManager),
		"webhook":            ns.bystander("webhook", naming.Selector(k, v1alpha1.ComponentWebhook)),
		"aggregated":         ns.bystander("aggregated", naming.Selector(k, v1alpha1.ComponentAggregatedAPIServer)),
		"job":                ns.bystander("job", plane.New(k).EtcdJobLabels()),
		"pipeline":           ns.bystander("pipeline", map[string]string{"app": "pipeline"}),
		"scraper":            monitoring.bystander("scraper", map[string]string{"app": "scraper"}),
		"neighbour":          ns.bystander("neighbour", naming.Selector(otherPlane, v1alpha1.ComponentAPIServer)),
		"namesake elsewhere": elsewhere.bystander("namesake", naming.Selector(k, v1alpha1.ComponentAPIServer)),
	}
	var addresses []string
	admitted := map[string][]string{}
	for _, target := range []struct {
		server, port string
		clients      []string
	}{
		{server: "etcd", port: "2379", clients: []string{"apiserver", "aggregated", "job"}},
		{server: "etcd", port: "2380"},
		{server: "etcd", port: "2381", clients: []string{"scraper"}},
		{server: "apiserver", port: "5443", clients: []string{"controllers", "webhook", "aggregated", "pipeline"}},
		{server: "controllers", port: "10257", clients: []string{"scraper"}},
		{server: "webhook", port: "8443", clients: []string{"apiserver"}},
		{server: "aggregated", port: "8443", clients: []string{"apiserver"}},
	} {
		address := net.JoinHostPort(pods[target.server].Status.PodIP, target.port)
		addresses = append(addresses, address)
		// A pod always reaches itself, which shows that something listens there.
		for _, name := range append(target.clients, target.server) {
			admitted[name] = append(admitted[name], address)
		}
	}
	for name, pod := range pods {
		// A network plugin takes a moment to learn of a new pod.
		eventually(t, "what "+name+" can reach", func() error {
			got := ns.kubectl(nil, "exec -c knocker -n", pod.Namespace, pod.Name, "--", "testpod", "--knock="+strings.Join(addresses, ","))
			if reached := strings.Fields(got.stdout); got.err != nil || !slices.Equal(reached, admitted[name]) {
				return fmt.Errorf("%v, and not %v %s", reached, admitted[name], got.stderr)
			}
			return nil
		})
	}
}
