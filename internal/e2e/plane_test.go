//go:build linux

package e2e

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

const claim = `volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}`

// core is what runs without Karmada's binaries.
var core = []v1alpha1.Component{v1alpha1.ComponentEtcd, v1alpha1.ComponentAPIServer}

// withControllers is a cluster with no nodes.
var withControllers = append(slices.Clone(core), v1alpha1.ComponentKubeControllerManager)

// withReplicasOnly gives no replicas to the other components, so that a spec can run whole without Karmada's programs.
func withReplicasOnly(k *v1alpha1.Karmada, components ...v1alpha1.Component) *v1alpha1.Karmada {
	k = k.DeepCopy()
	for _, c := range k.Enabled() {
		if !slices.Contains(components, c) {
			_ = json.Unmarshal(fmt.Appendf(nil, `{"components": {%q: {"replicas": 0}}}`, c), &k.Spec) // The text is valid.
		}
	}
	return k
}

func exampleFile(name string) string {
	return filepath.Join(repository, "examples/specs", name+".yaml")
}

func example(name string) []*v1alpha1.Karmada {
	return fixture.Must(v1alpha1.Decode(fixture.Must(os.ReadFile(exampleFile(name)))))
}

// render fills in a fresh seed, and the present time unless one is given.
func render(t *testing.T, k *v1alpha1.Karmada, o karmadagen.Options) *karmadagen.Manifests {
	t.Helper()
	if o.Now.IsZero() {
		o.Now = time.Now()
	}
	_, _ = rand.Read(o.Seed[:])
	m, err := karmadagen.Render(k, o)
	check(t, err)
	return m
}

var hostKinds = func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(
		corev1.AddToScheme, appsv1.AddToScheme, policyv1.AddToScheme, batchv1.AddToScheme, networkingv1.AddToScheme,
	)
	return fixture.Must(scheme, builder.AddToScheme(scheme))
}()

// typed reads manifests of the host's kinds.
func typed(t *testing.T, manifests []byte) (objects []karmadagen.Object) {
	t.Helper()
	for _, u := range fixture.Must(v1alpha1.DecodeObjects(manifests)) {
		object := fixture.Must(hostKinds.New(u.GroupVersionKind()))
		check(t, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(u.Object, object, true))
		objects = append(objects, object.(karmadagen.Object))
	}
	return objects
}

// controlPlane is a running plane.
type controlPlane struct {
	t       *testing.T
	ns      *namespace
	spec    *v1alpha1.Karmada
	secrets []corev1.Secret
	admin   *client
}

// boot applies objects, leaving out the Deployments of all but the given components, and waits for those.
func boot(ns *namespace, k *v1alpha1.Karmada, objects []karmadagen.Object, components ...v1alpha1.Component) *controlPlane {
	ns.t.Helper()
	p := &controlPlane{t: ns.t, ns: ns, spec: k}
	if k.Spec.NetworkPolicy != nil {
		ns.admitGateway()
	}
	// Each waits for the one before: a pod that starts too early exits, and the kubelet is then slow to try again.
	for i := range components {
		p.apply(objects, components[:i+1]...)
		p.wait(components[i])
	}
	if len(components) == 0 {
		p.apply(objects)
	}
	return p
}

// plane logs in to a control plane that something else has applied.
func (ns *namespace) plane(k *v1alpha1.Karmada) *controlPlane {
	p := &controlPlane{t: ns.t, ns: ns, spec: k, secrets: ns.secrets()}
	p.admin = newClient(ns.t, p.secret(naming.RoleAdmin)[naming.KubeconfigKey])
	return p
}

func (ns *namespace) secrets() []corev1.Secret {
	ns.t.Helper()
	var list corev1.SecretList
	check(ns.t, ns.api.do("GET", ns.path("secrets"), nil, &list))
	return list.Items
}

func (p *controlPlane) apply(objects []karmadagen.Object, components ...v1alpha1.Component) {
	p.t.Helper()
	for _, object := range objects {
		_, isDeployment := object.(*appsv1.Deployment)
		runs := func(c v1alpha1.Component) bool { return naming.Name(p.spec, c) == object.GetName() }
		if !isDeployment || slices.ContainsFunc(components, runs) {
			p.ns.apply(object)
		}
	}
	p.secrets = fixture.Secrets(objects)
	p.admin = newClient(p.t, p.secret(naming.RoleAdmin)[naming.KubeconfigKey])
}

// wait returns when the components have rolled out, and no old API server answers any more.
func (p *controlPlane) wait(components ...v1alpha1.Component) {
	p.t.Helper()
	for _, c := range components {
		switch name := naming.Name(p.spec, c); {
		case !slices.Contains(p.spec.Enabled(), c):
		case c == v1alpha1.ComponentEtcd:
			p.ns.waitReady("statefulsets", name)
		case c == v1alpha1.ComponentAPIServer:
			p.ns.waitReady("deployments", name)
			eventually(p.t, "the Service "+name, func() error {
				if len(p.ns.pods(p.selector(c))) > len(p.pods(c)) {
					return errors.New("an old pod is stopping")
				}
				return knock(theHost(p.t).dial(p.t.Context(), "tcp", naming.Host(p.spec, name)+":5443"))
			})
		default:
			p.ns.waitReady("deployments", name)
		}
	}
}

func (p *controlPlane) selector(c v1alpha1.Component) string {
	return labels.FormatLabels(naming.Selector(p.spec, c))
}

// pods leaves out those that are stopping.
func (p *controlPlane) pods(components ...v1alpha1.Component) (pods []corev1.Pod) {
	for _, c := range components {
		pods = append(pods, p.ns.current(p.selector(c))...)
	}
	return pods
}

func (p *controlPlane) uids(components ...v1alpha1.Component) (uids []string) {
	for _, pod := range p.pods(components...) {
		uids = append(uids, string(pod.UID))
	}
	return uids
}

// logs are those of a component's first pod.
func (p *controlPlane) logs(c v1alpha1.Component) string { return p.ns.logs(p.pods(c)[0]) }

// insideURL is the API server's, whatever the administrator's kubeconfig says.
func (p *controlPlane) insideURL() string {
	return "https://" + naming.Host(p.spec, naming.Name(p.spec, v1alpha1.ComponentAPIServer)) + ":5443"
}

func (p *controlPlane) secret(role naming.Role) map[string][]byte {
	plan, _ := naming.Secrets(p.spec)
	slot, _ := plan.Slot(role)
	return p.secrets[slices.IndexFunc(p.secrets, func(s corev1.Secret) bool { return s.Name == slot.Name() })].Data
}

// bareServer is an API server with no controllers and no nodes, for objects that are only to be stored.
func bareServer(t *testing.T) *controlPlane {
	t.Helper()
	ns := newNamespace(t)
	k := ns.spec(`components: {karmadaAPIServer: {extraArgs: {v: "0"}}}`)
	return boot(ns, k, render(t, k, karmadagen.Options{}).Host, core...)
}
