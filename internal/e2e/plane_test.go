//go:build linux

package e2e

import (
	"crypto/rand"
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
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/e2e/podrun"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

const claim = `volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}`

// core is what runs without Karmada's binaries.
var core = []v1alpha1.Component{v1alpha1.ComponentEtcd, v1alpha1.ComponentAPIServer}

func newCluster(t *testing.T, config podrun.Config) *podrun.Cluster {
	t.Helper()
	if config.Binaries == nil {
		config.Binaries = map[string]string{}
	}
	for _, name := range []string{"etcd", "kube-apiserver", "kube-controller-manager"} {
		if config.Binaries[name] == "" {
			config.Binaries[name] = binary(t, name)
		}
	}
	// The runner reports these as missing when a container asks for one.
	for _, name := range []string{"etcdctl", "etcdutl"} {
		if config.Binaries[name] == "" {
			config.Binaries[name] = filepath.Join(os.Getenv("KARMADAGEN_BIN"), name)
		}
	}
	return podrun.New(t, config)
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

// typed reads manifests of the host's kinds.
func typed(t *testing.T, manifests []byte) (objects []karmadagen.Object) {
	t.Helper()
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(
		corev1.AddToScheme, appsv1.AddToScheme, policyv1.AddToScheme, batchv1.AddToScheme, networkingv1.AddToScheme,
	)
	check(t, builder.AddToScheme(scheme))
	for _, u := range fixture.Must(v1alpha1.DecodeObjects(manifests)) {
		object := fixture.Must(scheme.New(u.GroupVersionKind()))
		check(t, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(u.Object, object, true))
		objects = append(objects, object.(karmadagen.Object))
	}
	return objects
}

// controlPlane is a running plane.
type controlPlane struct {
	t       *testing.T
	cluster *podrun.Cluster
	spec    *v1alpha1.Karmada
	secrets []corev1.Secret
	admin   *client
}

// boot applies objects, leaving out the workloads of all but the given components.
func boot(
	t *testing.T, c *podrun.Cluster, k *v1alpha1.Karmada, objects []karmadagen.Object, components ...v1alpha1.Component,
) *controlPlane {
	t.Helper()
	p := &controlPlane{t: t, cluster: c, spec: k}
	p.apply(objects, components...)
	p.wait(components...)
	return p
}

func (p *controlPlane) apply(objects []karmadagen.Object, components ...v1alpha1.Component) {
	p.t.Helper()
	var wanted []runtime.Object
	for _, object := range objects {
		_, isDeployment := object.(*appsv1.Deployment)
		runs := func(c v1alpha1.Component) bool { return naming.Name(p.spec, c) == object.GetName() }
		if !isDeployment || slices.ContainsFunc(components, runs) {
			wanted = append(wanted, object)
		}
	}
	p.cluster.Apply(wanted...)
	p.secrets = fixture.Secrets(objects)
	p.admin = newClient(p.t, p.cluster, p.secret(naming.RoleAdmin)[naming.KubeconfigKey])
}

func (p *controlPlane) wait(components ...v1alpha1.Component) {
	p.t.Helper()
	for _, c := range components {
		if slices.Contains(p.spec.Enabled(), c) {
			p.cluster.WaitReady(p.spec.Namespace, naming.Name(p.spec, c))
		}
	}
}

// live is what Options.Live takes: the plane's objects as the runner holds them, with their status.
func (p *controlPlane) live() []karmadagen.Object { return p.cluster.Live(p.spec.Namespace) }

func (p *controlPlane) pods(c v1alpha1.Component) []*podrun.Pod {
	return p.cluster.Pods(p.spec.Namespace, naming.Name(p.spec, c))
}

func (p *controlPlane) uids(c v1alpha1.Component) (uids []string) {
	for _, pod := range p.pods(c) {
		uids = append(uids, pod.UID)
	}
	return uids
}

func (p *controlPlane) secret(role naming.Role) map[string][]byte {
	plan, _ := naming.Secrets(p.spec)
	slot, _ := plan.Slot(role)
	return p.secrets[slices.IndexFunc(p.secrets, func(s corev1.Secret) bool { return s.Name == slot.Name() })].Data
}

// hostCluster is a bare API server, to stand in for the cluster that our objects are sent to.
func hostCluster(t *testing.T) *controlPlane {
	t.Helper()
	k := fixture.Spec(`components: {karmadaAPIServer: {extraArgs: {v: "0"}}}`)
	return boot(t, newCluster(t, podrun.Config{}), k, render(t, k, karmadagen.Options{}).Host, core...)
}

// followedHost is a host cluster that runs pods: its runner follows it.
func followedHost(t *testing.T, config podrun.Config) *controlPlane {
	t.Helper()
	k := fixture.Spec(`components: {karmadaAPIServer: {extraArgs: {v: "0"}}}`)
	k.Namespace = "host-system"
	host := boot(t, newCluster(t, config), k, render(t, k, karmadagen.Options{}).Host, core...)
	admin := host.admin.config
	host.cluster.Follow(podrun.Host{Server: admin.Server, CA: admin.CA, Cert: admin.Cert, Key: admin.Key})
	return host
}
