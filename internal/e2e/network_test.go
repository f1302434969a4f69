//go:build linux

package e2e

import (
	"errors"
	"net"
	"slices"
	"syscall"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/e2e/podrun"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

// bystander starts a pod that only listens, on the port of the webhook and the aggregated servers.
func bystander(c *podrun.Cluster, namespace, name string, labels map[string]string) *podrun.Pod {
	listener := corev1.Container{Name: "main", Image: "token-reviewer", Args: []string{"--listen=:8443"}}
	c.Apply(&appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{listener}},
			},
		},
	})
	c.WaitReady(namespace, name)
	return c.Pods(namespace, name)[0]
}

func TestNetworkPoliciesLetInOnlyClients(t *testing.T) {
	k := fixture.Spec(`components: {etcd: {local: {replicas: 3}}}, networkPolicy: {
		apiServerFrom: [{podSelector: {matchLabels: {app: pipeline}}}],
		metricsFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]}`)
	c := newCluster(t, podrun.Config{})
	p := boot(t, c, k, render(t, k, karmadagen.Options{}).Host, withControllers...)
	p.controllersWork()

	otherPlane := fixture.Spec(``)
	otherPlane.Name = "other"
	pods := map[string]*podrun.Pod{
		"etcd":               p.pods(v1alpha1.ComponentEtcd)[0],
		"apiserver":          p.pods(v1alpha1.ComponentAPIServer)[0],
		"controllers":        p.pods(v1alpha1.ComponentKubeControllerManager)[0],
		"webhook":            bystander(c, k.Namespace, "webhook", naming.Selector(k, v1alpha1.ComponentWebhook)),
		"aggregated":         bystander(c, k.Namespace, "aggregated", naming.Selector(k, v1alpha1.ComponentAggregatedAPIServer)),
		"job":                bystander(c, k.Namespace, "job", plane.New(k).EtcdJobLabels()),
		"pipeline":           bystander(c, k.Namespace, "pipeline", map[string]string{"app": "pipeline"}),
		"scraper":            bystander(c, "monitoring", "scraper", map[string]string{"app": "scraper"}),
		"neighbour":          bystander(c, k.Namespace, "neighbour", naming.Selector(otherPlane, v1alpha1.ComponentAPIServer)),
		"namesake elsewhere": bystander(c, "tenant-b", "namesake", naming.Selector(k, v1alpha1.ComponentAPIServer)),
	}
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
		address := net.JoinHostPort(pods[target.server].IP, target.port)
		eventually(t, "a listener at "+address, func() error { return knock(c.DialContext(t.Context(), "tcp", address)) })
		for name, pod := range pods {
			err := knock(pod.DialContext(t.Context(), "tcp", address))
			if admitted := name == target.server || slices.Contains(target.clients, name); admitted && err != nil {
				t.Errorf("%s cannot reach %s on %s: %v", name, target.server, target.port, err)
			} else if !admitted && !errors.Is(err, syscall.ECONNREFUSED) {
				t.Errorf("%s dials %s on %s and gets %v", name, target.server, target.port, err)
			}
		}
	}
}

func knock(conn net.Conn, err error) error {
	if err != nil {
		return err
	}
	return conn.Close()
}
