//go:build linux

package podrun

import (
	"fmt"
	"net"
	"net/url"
	"runtime"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"
)

const ns = "test"

// patch merges YAML into a value, which keeps the cases short.
func patch[T any](value *T, text string) *T {
	if err := yaml.UnmarshalStrict([]byte(strings.ReplaceAll(text, "\t", "  ")), value); err != nil {
		panic(err)
	}
	return value
}

func httpProbe(path string) *corev1.Probe {
	return &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: path, Port: intstr.FromString("http")}}}
}

// gatedProbe passes once the test has written /tmp/ready in the pod.
const gatedProbe = `readinessProbe: {httpGet: {path: "/read?arg=/tmp/ready"}}`

// inspectorTemplate takes additions to the pod and to its container.
func inspectorTemplate(name, podYAML, containerYAML string) corev1.PodTemplateSpec {
	spec := patch(&corev1.PodSpec{}, podYAML)
	spec.Containers = append(spec.Containers, *patch(&corev1.Container{
		Name:           "main",
		Command:        []string{"/bin/inspector"},
		Ports:          []corev1.ContainerPort{{Name: "http", ContainerPort: 8080}},
		ReadinessProbe: httpProbe("/hostname"),
	}, containerYAML))
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": name}}, Spec: *spec}
}

func deployment(name, podYAML, containerYAML string) *appsv1.Deployment {
	template := inspectorTemplate(name, podYAML, containerYAML)
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: name},
		Spec:       appsv1.DeploymentSpec{Selector: &metav1.LabelSelector{MatchLabels: template.Labels}, Template: template},
	}
}

func statefulSet(name string, replicas int32, podYAML, containerYAML string) *appsv1.StatefulSet {
	template := inspectorTemplate(name, podYAML, containerYAML)
	return &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: name},
		Spec: appsv1.StatefulSetSpec{
			Replicas:            &replicas,
			ServiceName:         name,
			PodManagementPolicy: appsv1.ParallelPodManagement,
			Selector:            &metav1.LabelSelector{MatchLabels: template.Labels},
			Template:            template,
		},
	}
}

func serviceFor(name, specYAML string) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: name},
		Spec:       *patch(&corev1.ServiceSpec{Selector: map[string]string{"app": name}}, specYAML),
	}
}

func secret(name, dataYAML string) *corev1.Secret {
	return patch(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: name}}, "stringData: "+dataYAML)
}

// readyPod waits for a workload and returns its first pod.
func readyPod(c *Cluster, name string) *Pod {
	c.t.Helper()
	c.WaitReady(ns, name)
	return c.Pods(ns, name)[0]
}

// ask has a pod's inspector perform an operation, waiting for it to listen.
func ask(p *Pod, operation, arg string) (answer string) {
	p.cluster.t.Helper()
	eventually(p.cluster.t, p.Name+" answers", func() bool {
		var err error
		answer, err = get(p.cluster, "http://"+net.JoinHostPort(p.IP, "8080")+"/"+operation+"?arg="+url.QueryEscape(arg))
		return err == nil
	})
	return answer
}

func expect(p *Pod, operation, arg, want string) {
	p.cluster.t.Helper()
	if got := ask(p, operation, arg); got != want {
		p.cluster.t.Errorf("%s: %s %s = %q, want %q", p.Name, operation, arg, got, want)
	}
}

func expectPart(p *Pod, operation, arg, part string) {
	p.cluster.t.Helper()
	if got := ask(p, operation, arg); !strings.Contains(got, part) {
		p.cluster.t.Errorf("%s: %s %s = %q, want %q in it", p.Name, operation, arg, got, part)
	}
}

func expectStatus(p *Pod, part string) {
	p.cluster.t.Helper()
	eventually(p.cluster.t, p.Name+" reports "+part, func() bool { return strings.Contains(p.Status(), part) })
}

func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

// settle gives the controllers time to do something that they should not.
func settle() { time.Sleep(10 * pollInterval) }

// fatalRecorder keeps a Fatalf from failing the real test.
type fatalRecorder struct {
	testing.TB
	message string
}

func (r *fatalRecorder) Fatalf(format string, args ...any) {
	r.message = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func expectFatal(t *testing.T, config Config, part string, use func(*Cluster)) {
	t.Helper()
	recorder := &fatalRecorder{TB: t}
	done := make(chan struct{})
	go func() {
		defer close(done)
		use(New(recorder, config))
	}()
	<-done
	if !strings.Contains(recorder.message, part) {
		t.Errorf("failure = %q, want %q in it", recorder.message, part)
	}
}
