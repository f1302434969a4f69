//go:build linux

package e2e

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/validation"
)

// startExposed starts a plane whose outside address is that of its Service, which both the test and the pods can reach.
func startExposed(ns *namespace, k *v1alpha1.Karmada, components ...v1alpha1.Component) (*controlPlane, *karmadagen.Manifests) {
	t := ns.t
	t.Helper()
	spec, _, errs := validation.Accept(k)
	check(t, errs.ToAggregate())
	service := apiserver.Services(spec)[0]
	ns.apply(service)
	check(t, ns.api.do("GET", ns.path("services/"+service.Name), nil, service))
	k.Spec.Components.KarmadaAPIServer.ExternalURL = "https://" + net.JoinHostPort(service.Spec.ClusterIP, "5443")
	m := render(t, k, karmadagen.Options{})
	return boot(ns, k, m.Host, components...), m
}

func startMember(t *testing.T, name string) *controlPlane {
	t.Helper()
	ns := newNamespace(t)
	k := ns.spec(`components: {karmadaAPIServer: {extraArgs: {v: "0"}},
		kubeControllerManager: {controllers: [namespace, garbagecollector, serviceaccount-token, deployment, replicaset]}}`)
	k.Name = name
	member, _ := startExposed(ns, k, withControllers...)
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

// setPodCondition speaks for the kubelet or the scheduler that a member lacks, for the first count pods with the label, once they exist.
func (p *controlPlane) setPodCondition(count int, namespace, label, condition string) {
	p.t.Helper()
	var pods corev1.PodList
	eventually(p.t, "the pods with "+label, func() error {
		if err := p.admin.do("GET", "/api/v1/namespaces/"+namespace+"/pods?labelSelector="+label, nil, &pods); len(pods.Items) < count {
			return errors.Join(errors.New("too few yet"), err)
		}
		return nil
	})
	patch := `{"status":{"conditions":[` + condition + `]}}`
	for _, pod := range pods.Items[:count] {
		p.admin.kubectl(nil, "patch pod --subresource status", pod.Name, "-n", namespace, "-p", patch).must(p.t)
	}
}

// scrape returns a pod's metrics, or what went wrong.
func scrape(t *testing.T, scheme string, pod corev1.Pod, port string, settings *tls.Config) string {
	transport := &http.Transport{DialContext: theHost(t).dial, TLSClientConfig: settings, DisableKeepAlives: true}
	scraper, server := http.Client{Transport: transport, Timeout: requestTimeout}, scheme+"://"+net.JoinHostPort(pod.Status.PodIP, port)
	response, err := scraper.Get(server + "/metrics")
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

type karmadactl struct {
	t          *testing.T
	kubeconfig string
}

func (ctl karmadactl) run(args ...string) string {
	ctl.t.Helper()
	return theHost(ctl.t).execute(nil, karmadactlBinary(), append(args, "--kubeconfig", ctl.kubeconfig)...).must(ctl.t)
}

// register runs the command that karmadactl printed for a new token, and then the agent that the command deploys.
func (ctl karmadactl) register(printed string, member *controlPlane, name string) {
	t := ctl.t
	t.Helper()
	command := strings.Fields(printed)
	args := append(command[1:], "--cluster-name", name, "--kubeconfig", member.kubeconfigFile())
	finished := make(chan outcome, 1)
	go func() { finished <- theHost(ctl.t).execute(nil, karmadactlBinary(), args...) }()

	var agent appsv1.Deployment
	eventually(t, "the agent's Deployment", func() error {
		if len(finished) > 0 {
			t.Fatalf("karmadactl register ended early: %+v", <-finished)
		}
		return member.admin.do("GET", "/apis/apps/v1/namespaces/karmada-system/deployments/karmada-agent", nil, &agent)
	})
	var credentials corev1.Secret
	check(t, member.admin.do("GET", "/api/v1/namespaces/karmada-system/secrets/karmada-kubeconfig", nil, &credentials))

	// The member has no nodes, so its agent runs on the host, and reaches it through a kubeconfig.
	credentials.Data["member"] = member.admin.file
	pod := &agent.Spec.Template.Spec
	container := pod.Containers[0]
	*pod = corev1.PodSpec{AutomountServiceAccountToken: new(false), Volumes: pod.Volumes, Containers: []corev1.Container{{
		Name: container.Name, Image: "docker.io/karmada/karmada-agent:" + karmadaTag(t), VolumeMounts: container.VolumeMounts,
		Command: append(container.Command, "--kubeconfig=/etc/kubeconfig/member"),
	}}}
	credentials.ObjectMeta, agent.ObjectMeta = named(credentials.Name), named(agent.Name)
	member.ns.apply(&credentials, &agent)
	member.setPodCondition(1, "karmada-system", "app=karmada-agent", `{"type":"Ready","status":"True"}`)
	(<-finished).must(t)
}
