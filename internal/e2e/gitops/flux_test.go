// Package gitops runs the claims of docs/tasks/gitops.md against Flux's apply engine, on an API server where no pod runs.
// The benchmark of an idle reconcile takes its live objects from the same server.
package gitops

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling"
	"github.com/fluxcd/pkg/ssa"
	"github.com/fluxcd/pkg/ssa/normalize"
	"github.com/fluxcd/pkg/ssa/utils"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

const fluxManager, fluxGroup = "kustomize-controller", "kustomize.toolkit.fluxcd.io"

var (
	bin     = os.Getenv("KARMADAGEN_BIN")
	cluster client.Client
	flux    *ssa.ResourceManager
)

func TestMain(m *testing.M) {
	if err := withServer(m); err != nil {
		fmt.Fprintln(os.Stderr, "FAIL:", err)
		os.Exit(1)
	}
}

func withServer(m *testing.M) error {
	if bin == "" {
		return errors.New("KARMADAGEN_BIN must name a folder with etcd, kube-apiserver and kustomize: run .ci/e2e, which installs them")
	}
	log.SetLogger(logr.Discard())
	server := &envtest.Environment{
		UseExistingCluster: new(false), ControlPlaneStartTimeout: 2 * time.Minute,
		ControlPlane: envtest.ControlPlane{
			Etcd:      &envtest.Etcd{Path: filepath.Join(bin, "etcd")},
			APIServer: &envtest.APIServer{Path: filepath.Join(bin, "kube-apiserver")},
		},
	}
	server.ControlPlane.APIServer.Configure().Set("service-cluster-ip-range", "10.0.0.0/16")
	defer func() { _ = server.Stop() }()
	config, err := server.Start()
	if err != nil {
		return err
	}
	cluster = fixture.Must(client.New(config, client.Options{}))
	poller := polling.NewStatusPoller(cluster, cluster.RESTMapper(), polling.Options{})
	flux = ssa.NewResourceManager(cluster, poller, ssa.Owner{Field: fluxManager, Group: fluxGroup})
	m.Run()
	return nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tenant is a control plane in a namespace of its own, and the Kustomization that applies it.
type tenant struct {
	*testing.T
	spec      *v1alpha1.Karmada
	now       time.Time
	crds      []*unstructured.Unstructured
	inventory []*unstructured.Unstructured
}

func newTenant(t *testing.T, example string) *tenant {
	ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "tenant-"}}
	check(t, cluster.Create(t.Context(), ns))
	k := fixture.Must(v1alpha1.Decode(fixture.Must(os.ReadFile("../../../examples/specs/" + example + ".yaml"))))[0]
	k.Namespace = ns.Name
	return &tenant{T: t, spec: v1alpha1.Defaulted(k), now: time.Now()}
}

func (t *tenant) secrets() []corev1.Secret {
	var list corev1.SecretList
	check(t.T, cluster.List(t.Context(), &list, client.InNamespace(t.spec.Namespace)))
	return list.Items
}

// live lists the tenant's objects but for the Secrets.
func (t *tenant) live() (objects []karmadagen.Object) {
	for _, kind := range karmadagen.ClusterHost.Kinds() {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(kind)
		check(t.T, cluster.List(t.Context(), &list, client.InNamespace(t.spec.Namespace)))
		for _, object := range list.Items {
			objects = append(objects, &object)
		}
	}
	return objects
}

func (t *tenant) render(omitSecrets bool) *karmadagen.Manifests {
	t.Helper()
	o := karmadagen.Options{Now: t.now, Existing: t.secrets(), Live: t.live(), CRDs: t.crds, OmitSecrets: omitSecrets}
	_, _ = rand.Read(o.Seed[:])
	m, err := karmadagen.Render(t.spec, o)
	check(t.T, err)
	return m
}

// commit sends the Secrets straight to the server, and then renders what Git holds.
func (t *tenant) commit() []*unstructured.Unstructured {
	t.Helper()
	for _, object := range throughYAML(t.render(false).Host) {
		if object.GetKind() == "Secret" {
			check(t.T, t.apply("kubectl", object))
		}
	}
	return throughYAML(t.render(true).Host)
}

func throughYAML(objects []karmadagen.Object) []*unstructured.Unstructured {
	return fixture.Must(utils.ReadObjects(bytes.NewReader(fixture.Must(karmadagen.Marshal(objects)))))
}

// apply is a forced server-side apply. It leaves the server's reply in object.
func (t *tenant) apply(manager string, object *unstructured.Unstructured) error {
	return cluster.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(object), client.FieldOwner(manager), client.ForceOwnership)
}

// reconcile applies objects as kustomize-controller does, and prunes the rest of its inventory. It gives "Kind/name" by action.
func (t *tenant) reconcile(objects []*unstructured.Unstructured) map[ssa.Action][]string {
	t.Helper()
	flux.SetOwnerLabels(objects, t.spec.Namespace, "flux-system")
	check(t.T, normalize.UnstructuredList(objects))
	o := ssa.DefaultApplyOptions()
	o.WaitInterval = 100 * time.Millisecond
	o.ExclusionSelector = map[string]string{fluxGroup + "/reconcile": "disabled", fluxGroup + "/ssa": "Ignore"}
	o.Cleanup.Annotations = []string{corev1.LastAppliedConfigAnnotation}
	o.Cleanup.FieldManagers = []ssa.FieldManager{{Name: "kubectl", OperationType: metav1.ManagedFieldsOperationApply}}
	for _, name := range []string{"kubectl", "before-first-apply", fluxManager} {
		updater := ssa.FieldManager{Name: name, OperationType: metav1.ManagedFieldsOperationUpdate}
		o.Cleanup.FieldManagers = append(o.Cleanup.FieldManagers, updater)
	}
	applied, err := flux.ApplyAllStaged(t.Context(), objects, o)
	check(t.T, err)

	current := applied.ToMap()
	stale := slices.DeleteFunc(t.inventory, func(u *unstructured.Unstructured) bool { return current[utils.FmtUnstructured(u)] != "" })
	deletion := ssa.DefaultDeleteOptions()
	deletion.Inclusions = flux.GetOwnerLabels(t.spec.Namespace, "flux-system")
	deletion.Exclusions = map[string]string{fluxGroup + "/prune": "disabled", fluxGroup + "/reconcile": "disabled"}
	pruned, err := flux.DeleteAll(t.Context(), stale, deletion)
	check(t.T, err)
	t.inventory = slices.Clone(objects)

	done := map[ssa.Action][]string{}
	for _, entry := range slices.Concat(applied.Entries, pruned.Entries) {
		done[entry.Action] = append(done[entry.Action], entry.ObjMetadata.GroupKind.Kind+"/"+entry.ObjMetadata.Name)
	}
	return done
}

// expectAll reconciles objects, and fails unless Flux does this to each of them and nothing else.
func (t *tenant) expectAll(action ssa.Action, objects []*unstructured.Unstructured) {
	t.Helper()
	if done := t.reconcile(objects); len(done) != 1 || len(done[action]) != len(objects) {
		t.Fatalf("want all %d objects %s, got %v", len(objects), action, done)
	}
}

func (t *tenant) expect(what string, got []string, want ...string) {
	t.Helper()
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
