package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

const everyKind = `{networkPolicy: {}, components: {
	karmadaSearch: {podDisruptionBudgetConfig: {maxUnavailable: 1}}, etcd: {local: {defragSchedule: "0 3 * * 0"}}}}`

// oneOf names an object that everyKind gives.
func oneOf(kind schema.GroupVersionKind) string {
	return "demo-karmada-" + cmp.Or(map[string]string{"StatefulSet": "etcd", "CronJob": "etcd-defrag"}[kind.Kind], "search")
}

func TestSecondReconcileWritesNothing(t *testing.T) {
	for name, specs := range map[string][]string{
		"empty":         nil,
		"claim":         {localEtcd, threeMembers, searchOn},
		"external etcd": {externalEtcd},
		"every kind":    {localEtcd, everyKind},
		"server defaults": {`{components: {karmadaDescheduler: {}, karmadaAPIServer: {
			serviceType: NodePort, resources: {limits: {cpu: "0.5"}}, nodeSelector: {disk: ssd}, tolerations: [{operator: Exists}],
			extraVolumes: [{name: extra, secret: {secretName: extra}}],
			sidecarContainers: [{name: kms, image: kms, ports: [{containerPort: 9000}], livenessProbe: {grpc: {port: 9000}}}]}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, specs...)
			f.settle()
			f.now = f.now.Add(day)
			f.wantSteady()
		})
	}
}

func TestOwnersAndStatus(t *testing.T) {
	f := newFixture(t, localEtcd, everyKind)
	f.settle()
	resource := f.get(karmadaKind, "demo")
	for _, kind := range hostKinds {
		f.equal("control of the "+kind.Kind, metav1.IsControlledBy(f.get(kind, oneOf(kind)), resource), true)
	}
	for name, secret := range f.secrets() {
		f.equal("owners of "+name, len(secret.OwnerReferences), 0)
	}
	status := statusOf(resource)
	f.equal("secretRef", status.SecretRef, &v1alpha1.LocalSecretReference{Namespace: f.namespace, Name: adminSecret})
	f.equal("apiServerService", status.APIServerService.Name, "demo-karmada-apiserver")
}

func TestDriftIsRepaired(t *testing.T) {
	f := newFixture(t)
	f.settle()
	const name = "demo-karmada-webhook"
	for _, drift := range []struct {
		kind schema.GroupVersionKind
		edit string // none means a deletion
	}{
		{deploymentKind, `{spec: {replicas: 5}}`},
		{deploymentKind, `{metadata: {ownerReferences: null}}`},
		{deploymentKind, `{spec: {template: {spec: {securityContext: null}}}}`},
		{deploymentKind, ""},
		{serviceKind, `{spec: {selector: {matches: nothing}}}`},
	} {
		want := f.get(drift.kind, name)
		if drift.edit == "" {
			f.remove(drift.kind, name)
		} else {
			f.patch(drift.kind, name, drift.edit)
		}
		f.reconcile()
		got := f.get(drift.kind, name)
		f.equal("applies after "+drift.edit, f.count("PATCH"), 1)
		f.equal("spec after "+drift.edit, got.Object["spec"], want.Object["spec"])
		f.equal("owners after "+drift.edit, got.GetOwnerReferences(), want.GetOwnerReferences())
		f.settle()
		f.wantSteady()
	}

	// What kubectl rollout restart adds is no drift.
	f.patch(deploymentKind, name, `{spec: {template: {metadata: {annotations: {restartedAt: now}}}}}`)
	f.makeAvailable()
	f.wantSteady()
}

func TestFieldLeavesWithTheSpec(t *testing.T) {
	f := newFixture(t, `{components: {karmadaScheduler: {nodeSelector: {disk: ssd}}}}`)
	f.settle()
	f.change(`{components: {karmadaScheduler: null}}`)
	f.reconcile()
	_, kept, _ := unstructured.NestedMap(f.get(deploymentKind, "demo-karmada-scheduler").Object, "spec", "template", "spec", "nodeSelector")
	f.equal("the node selector's presence", kept, false)
}

func TestTurningThingsOff(t *testing.T) {
	f := newFixture(t, localEtcd, everyKind)
	f.settle()
	// Labels alone do not make an object ours to delete, and nothing makes a claim so.
	const labelled = `labels: {app.kubernetes.io/managed-by: karmadagen-operator, app.kubernetes.io/instance: demo}`
	owned := `ownerReferences: [{apiVersion: operator.karmada.io/v1alpha1, kind: Karmada, name: demo, controller: true,
		uid: "` + string(f.get(karmadaKind, "demo").GetUID()) + `"}]`
	claimKind := corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim")
	f.create(serviceKind, "copy", `{metadata: {`+labelled+`}, spec: {ports: [{port: 443}]}}`)
	f.create(claimKind, "data", `{metadata: {`+labelled+`, `+owned+`},
		spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`)
	before := f.secrets()

	f.change(`{networkPolicy: null, components: {karmadaSearch: null, etcd: {local: {defragSchedule: null}}}}`)
	f.reconcile()
	for _, kind := range hostKinds {
		f.equal("absence of the "+kind.Kind, f.get(kind, oneOf(kind)) == nil, kind.Kind != "StatefulSet")
	}
	policies, err := list(t.Context(), cluster, []schema.GroupVersionKind{policyKind}, client.InNamespace(f.namespace))
	f.must(err)
	f.equal("policies", len(policies), 0)
	f.equal("presence of the copy and the claim", f.get(serviceKind, "copy") != nil && f.get(claimKind, "data") != nil, true)
	delete(before, "demo-karmada-search-config")
	f.equal("Secrets", slices.Sorted(maps.Keys(f.secrets())), slices.Sorted(maps.Keys(before)))
	f.settle()
	f.wantSteady()
}

// count says how many writes of the last reconcile had a method.
func (f *fixture) count(method string) int {
	return len(slices.DeleteFunc(slices.Clone(f.writes), func(write string) bool { return !strings.HasPrefix(write, method) }))
}

func TestOtherPeoplesObjectsAreNotTaken(t *testing.T) {
	const ports = `spec: {ports: [{port: 443}]}`
	for _, c := range []struct {
		about                string
		kind                 schema.GroupVersionKind
		name, fields, reason string
	}{
		{about: "no controller", kind: serviceKind, name: "demo-karmada-webhook", fields: `{` + ports + `}`, reason: "NotOwned"},
		{about: "our labels but another controller", kind: serviceKind, name: "demo-karmada-webhook", fields: `{` + ports + `, metadata: {
			labels: {app.kubernetes.io/managed-by: karmadagen-operator, app.kubernetes.io/instance: demo},
			ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: other, uid: other, controller: true}]}}`, reason: "NotOwned"},
		{about: "a workload", kind: deploymentKind, name: "demo-karmada-scheduler", fields: `{spec: {selector: {matchLabels: {a: b}},
			template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: b}]}}}}`,
			reason: "NotOwned"},
		{about: "a generated name", kind: secretKind, name: rootSecret, fields: `{}`, reason: "NotOwned"},
		{about: "the record's name", kind: secretKind, name: recordSecret, fields: `{}`, reason: "NotOwned"},
	} {
		t.Run(c.about, func(t *testing.T) {
			f := newFixture(t)
			f.create(c.kind, c.name, c.fields)
			f.wantRefused(c.reason, c.name)
			f.remove(c.kind, c.name)
			f.reconcile()
			f.wantCondition("Applied", "True", "Applied", "")
		})
	}
}
