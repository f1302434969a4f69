package gitops

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fluxcd/pkg/ssa"
	"github.com/fluxcd/pkg/ssa/utils"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

func TestASecondPassChangesNothing(t *testing.T) {
	for _, example := range []string{"local-etcd", "highly-available"} {
		t.Run(example, func(t *testing.T) {
			p := newTenant(t, example)
			p.expectAll(ssa.CreatedAction, p.commit())
			p.expectAll(ssa.UnchangedAction, p.commit())
			live := p.live()
			for _, secret := range p.secrets() {
				live = append(live, &secret)
			}
			// The plane's own API server does not run, so only the host is compared.
			for _, d := range karmadagen.Diff(p.render(false), live) {
				if d.Cluster == karmadagen.ClusterHost {
					t.Error(d)
				}
			}
		})
	}
}

func TestARenewalChangesOnlyTheDeploymentsThatReadARenewedKey(t *testing.T) {
	p := newTenant(t, "highly-available")
	// The descheduler comes later than the rest, so its kubeconfig is due at another time.
	full := p.spec.DeepCopy()
	p.spec.Spec.Components.KarmadaDescheduler = nil
	p.reconcile(p.commit())
	p.spec, p.now = full, p.now.AddDate(0, 0, 150)
	p.reconcile(p.commit())
	// On day 300 each Deployment reads a renewed key, and on day 450 only the descheduler does.
	for _, want := range []int{9, 1} {
		p.now = p.now.AddDate(0, 0, 150)
		before := p.mounted()
		objects := p.commit()
		var readers []string
		for name, files := range p.mounted() {
			if files != before[name] {
				readers = append(readers, name)
			}
		}
		if len(readers) != want {
			t.Fatalf("want %d Deployments to read a renewed key, got %v", want, readers)
		}
		p.expect("changed", p.reconcile(objects)[ssa.ConfiguredAction], readers...)
	}
}

// mounted gives, for each Deployment, the content of the files that its pods get from Secrets.
func (t *tenant) mounted() map[string]string {
	secrets, files := map[string]map[string][]byte{}, map[string]string{}
	for _, secret := range t.secrets() {
		secrets[secret.Name] = secret.Data
	}
	var list appsv1.DeploymentList
	check(t.T, cluster.List(t.Context(), &list, client.InNamespace(t.spec.Namespace)))
	for _, d := range list.Items {
		for _, volume := range d.Spec.Template.Spec.Volumes {
			if from := volume.Secret; from != nil {
				for _, key := range slices.Sorted(maps.Keys(secrets[from.SecretName])) {
					if len(from.Items) == 0 || slices.ContainsFunc(from.Items, func(item corev1.KeyToPath) bool { return item.Key == key }) {
						files["Deployment/"+d.Name] += string(secrets[from.SecretName][key])
					}
				}
			}
		}
	}
	return files
}

func TestARenderAcceptsTheLabelsOfAGitOpsTool(t *testing.T) {
	p, dir := newTenant(t, "highly-available"), t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte(`
resources: [plane.yaml]
labels:
- pairs: {app.kubernetes.io/instance: an-application, app.kubernetes.io/managed-by: a-tool}
- pairs: {team: blue}
  includeTemplates: true
`), 0o600))
	build := func() []*unstructured.Unstructured {
		check(t, os.WriteFile(filepath.Join(dir, "plane.yaml"), []byte(fixture.Must(utils.ObjectsToYAML(p.commit()))), 0o600))
		built, err := exec.Command(filepath.Join(bin, "kustomize"), "build", dir).Output()
		check(t, err)
		return fixture.Must(utils.ReadObjects(bytes.NewReader(built)))
	}
	p.expectAll(ssa.CreatedAction, build())
	var set appsv1.StatefulSet
	p.get("prod-karmada-etcd", &set)
	if claim := set.Spec.VolumeClaimTemplates[0]; claim.Labels["team"] != "blue" || set.Labels[fluxGroup+"/name"] == "" ||
		set.Labels["app.kubernetes.io/instance"] != "an-application" || set.Labels["app.kubernetes.io/managed-by"] != "a-tool" {
		t.Fatalf("the StatefulSet has the labels %v, and its claim template %v", set.Labels, claim.Labels)
	}
	p.expectAll(ssa.UnchangedAction, build())
}

func (t *tenant) get(name string, into client.Object) {
	t.Helper()
	check(t.T, cluster.Get(t.Context(), client.ObjectKey{Namespace: t.spec.Namespace, Name: name}, into))
}

func TestTurningSearchOffPrunesItsObjects(t *testing.T) {
	p := newTenant(t, "highly-available")
	p.reconcile(p.commit())
	p.spec.Spec.Components.KarmadaSearch = nil
	p.expect("pruned", p.reconcile(p.commit())[ssa.DeletedAction],
		"Deployment/prod-karmada-search", "PodDisruptionBudget/prod-karmada-search", "Service/prod-karmada-search")
	p.expectAll(ssa.UnchangedAction, p.commit())
}

func TestDeletingEverythingLeavesSecretsNamespacesAndCRDs(t *testing.T) {
	p := newTenant(t, "local-etcd")
	p.crds = fixture.Must(v1alpha1.DecodeObjects([]byte(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: works.work.karmada.io}
spec:
  group: work.karmada.io
  scope: Namespaced
  names: {kind: Work, plural: works}
  versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`)))
	// Flux applies the Secrets too, so that only their annotation saves them.
	// The one server stands in for Karmada's as well. It gets nothing that would make it call a pod.
	m := p.render(false)
	objects := slices.DeleteFunc(throughYAML(slices.Concat(m.Host, m.Karmada)), func(u *unstructured.Unstructured) bool {
		return u.GetKind() == "APIService" || strings.HasSuffix(u.GetKind(), "WebhookConfiguration")
	})
	p.reconcile(objects)
	p.reconcile(nil)
	kept := map[string]bool{"Secret": false, "Namespace": false, "CustomResourceDefinition": false}
	for _, object := range objects {
		err := cluster.Get(t.Context(), client.ObjectKeyFromObject(object), object)
		check(t, client.IgnoreNotFound(err))
		left := err == nil && object.GetDeletionTimestamp() == nil
		if _, want := kept[object.GetKind()]; left != want {
			t.Errorf("%s is left: %t", utils.FmtUnstructured(object), left)
		} else if left {
			kept[object.GetKind()] = true
		}
	}
	if slices.Contains(slices.Collect(maps.Values(kept)), false) {
		t.Errorf("not every kind is left: %v", kept)
	}
}

func TestWhatTheSpecDropsIsRemoved(t *testing.T) {
	for _, installer := range []string{"flux", "kubectl"} {
		t.Run("installed by "+installer, func(t *testing.T) {
			p := newTenant(t, "local-etcd")
			plain := p.spec.DeepCopy()
			server := p.spec.Spec.Components.KarmadaAPIServer
			server.ServiceAccountName, server.NodeSelector = "mine", map[string]string{"pool": "a"}
			server.SidecarContainers = []corev1.Container{{Name: "sidecar", Image: "example.com/sidecar:1"}}
			if installer == "kubectl" {
				for _, object := range p.commit() {
					check(t, p.apply("kubectl", object))
				}
			}
			pod := func() string {
				p.reconcile(p.commit())
				var d appsv1.Deployment
				p.get("demo-karmada-apiserver", &d)
				pod := d.Spec.Template.Spec
				return fmt.Sprintf("account=%s containers=%d nodes=%v", pod.ServiceAccountName, len(pod.Containers), pod.NodeSelector)
			}
			p.expect("before", []string{pod()}, "account=mine containers=2 nodes=map[pool:a]")
			p.spec = plain
			p.expect("after", []string{pod()}, "account= containers=1 nodes=map[]")
		})
	}
}

// Argo CD compares the claim template with the server's, and the server refuses any change to it.
func TestAClaimTemplateStoredWithoutItsTypeTakesTheRender(t *testing.T) {
	p := newTenant(t, "local-etcd")
	claim := func(set *unstructured.Unstructured) map[string]any {
		return set.Object["spec"].(map[string]any)["volumeClaimTemplates"].([]any)[0].(map[string]any)
	}
	apply := func(edit func(claim map[string]any)) (stored appsv1.StatefulSet, err error) {
		objects := p.commit()
		set := objects[slices.IndexFunc(objects, func(u *unstructured.Unstructured) bool { return u.GetKind() == "StatefulSet" })]
		edit(claim(set))
		if err = p.apply("argocd-controller", set); err == nil {
			p.expect("the server's type", []string{fmt.Sprint(claim(set)["apiVersion"], " ", claim(set)["kind"])}, "v1 PersistentVolumeClaim")
			p.get(set.GetName(), &stored)
		}
		return stored, err
	}
	before, err := apply(func(c map[string]any) { delete(c, "apiVersion"); delete(c, "kind") })
	check(t, err)
	after, err := apply(func(c map[string]any) {
		p.expect("the rendered type", []string{fmt.Sprint(c["apiVersion"], " ", c["kind"])}, "v1 PersistentVolumeClaim")
	})
	check(t, err)
	if after.Generation != before.Generation || !reflect.DeepEqual(after.Spec, before.Spec) {
		t.Errorf("generation %d has %v, and %d has %v", before.Generation, before.Spec, after.Generation, after.Spec)
	}
	_, err = apply(func(c map[string]any) { check(t, unstructured.SetNestedField(c, "b", "metadata", "annotations", "a")) })
	if !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), "updates to statefulset spec") {
		t.Errorf("a new annotation gives %v", err)
	}
}
