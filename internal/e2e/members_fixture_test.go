//go:build linux

package e2e

import (
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/internal/e2e/podrun"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// kubernetesComponents run without Karmada's binaries, and make a cluster with no nodes.
var kubernetesComponents = append(slices.Clone(core), v1alpha1.ComponentKubeControllerManager)

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: name} }

// startExposed starts a plane whose outside address is that of its Service, which both the test and the pods can reach.
func startExposed(
	t *testing.T, c *podrun.Cluster, k *v1alpha1.Karmada, components ...v1alpha1.Component,
) (*controlPlane, *karmadagen.Manifests) {
	t.Helper()
	spec, _, errs := validation.Accept(k)
	check(t, errs.ToAggregate())
	service := apiserver.Services(spec)[0]
	c.Apply(service)
	// Connecting a UDP socket looks the name up and sends nothing.
	connection := fixture.Must(c.DialContext(t.Context(), "udp", naming.Host(k, service.Name)+":5443"))
	k.Spec.Components.KarmadaAPIServer.ExternalURL = "https://" + connection.RemoteAddr().String()
	check(t, connection.Close())

	p, m := &controlPlane{t: t, cluster: c, spec: k}, render(t, k, karmadagen.Options{})
	p.apply(m.Host, components...)
	return p, m
}

func startMember(t *testing.T, c *podrun.Cluster, name string) *controlPlane {
	t.Helper()
	k := fixture.Spec(`components: {karmadaAPIServer: {extraArgs: {v: "0"}},
		kubeControllerManager: {controllers: [namespace, garbagecollector, serviceaccount-token, deployment, replicaset]}}`)
	k.Namespace = name
	member, _ := startExposed(t, c, k, kubernetesComponents...)
	return member
}

func (p *controlPlane) kubeconfigFile() string { return writeFile(p.t, "kubeconfig", p.admin.file) }

// addNode gives a member room for replicas. No pod ever runs there.
func (p *controlPlane) addNode() {
	p.t.Helper()
	p.admin.create("/api/v1/nodes", `{"metadata":{"name":"node"},"status":{"conditions":[{"type":"Ready","status":"True"}],
		"capacity":{"cpu":"32","memory":"64Gi","pods":"110"},"allocatable":{"cpu":"32","memory":"64Gi","pods":"110"}}}`)
	p.admin.kubectl(nil, "taint node node node.kubernetes.io/not-ready-").must(p.t)
}

// setPodCondition speaks for the kubelet or the scheduler that a member lacks, once a pod with the label exists.
func (p *controlPlane) setPodCondition(namespace, label, condition string) {
	p.t.Helper()
	var pods corev1.PodList
	eventually(p.t, "a pod with "+label, func() error {
		if err := p.admin.do("GET", "/api/v1/namespaces/"+namespace+"/pods?labelSelector="+label, nil, &pods); len(pods.Items) == 0 {
			return errors.Join(errors.New("none yet"), err)
		}
		return nil
	})
	patch := `{"status":{"conditions":[` + condition + `]}}`
	p.admin.kubectl(nil, "patch pod --subresource status", pods.Items[0].Name, "-n", namespace, "-p", patch).must(p.t)
}

// scrape returns a pod's metrics, or what went wrong.
func scrape(server string, settings *tls.Config) string {
	scraper := http.Client{Transport: &http.Transport{TLSClientConfig: settings, DisableKeepAlives: true}, Timeout: 15 * time.Second}
	response, err := scraper.Get(server + "/metrics")
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

type karmadactl struct {
	t                  *testing.T
	binary, kubeconfig string
}

func (ctl karmadactl) run(args ...string) string {
	ctl.t.Helper()
	return execute(nil, ctl.binary, append(args, "--kubeconfig", ctl.kubeconfig)...).must(ctl.t)
}

// register runs the command that karmadactl prints for a new token, and then the agent that the command deploys.
func (ctl karmadactl) register(member *controlPlane, name string) {
	t := ctl.t
	t.Helper()
	command := strings.Fields(ctl.run("token", "create", "--print-register-command"))
	args := append(command[1:], "--cluster-name", name, "--kubeconfig", member.kubeconfigFile())
	finished := make(chan outcome, 1)
	go func() { finished <- execute(nil, ctl.binary, args...) }()

	var agent appsv1.Deployment
	eventually(t, "the agent's Deployment", func() error {
		if len(finished) > 0 {
			t.Fatalf("karmadactl register ended early: %+v", <-finished)
		}
		return member.admin.do("GET", "/apis/apps/v1/namespaces/karmada-system/deployments/karmada-agent", nil, &agent)
	})
	var credentials corev1.Secret
	check(t, member.admin.do("GET", "/api/v1/namespaces/karmada-system/secrets/karmada-kubeconfig", nil, &credentials))

	// The runner mounts no service-account token, so the agent reaches its own cluster through a kubeconfig.
	credentials.Data["member"] = member.admin.file
	pod := &agent.Spec.Template.Spec
	container := pod.Containers[0]
	*pod = corev1.PodSpec{AutomountServiceAccountToken: new(false), Volumes: pod.Volumes, Containers: []corev1.Container{{
		Name: container.Name, Image: container.Image, VolumeMounts: container.VolumeMounts,
		Command: append(container.Command, "--kubeconfig=/etc/kubeconfig/member"),
	}}}
	member.cluster.Apply(&credentials, &agent)
	member.setPodCondition("karmada-system", "app=karmada-agent", `{"type":"Ready","status":"True"}`)
	(<-finished).must(t)
}
