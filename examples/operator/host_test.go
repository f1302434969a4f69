package main

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

func TestSecondReconcileWritesNothing(t *testing.T) {
	for name, specs := range map[string][]string{
		"empty":         nil,
		"claim":         {localEtcd, threeMembers, searchOn},
		"external etcd": {externalEtcd},
		"server defaults": {`{components: {karmadaDescheduler: {}, karmadaAPIServer: {
			serviceType: NodePort, resources: {limits: {cpu: "0.5"}}, nodeSelector: {disk: ssd}, tolerations: [{operator: Exists}],
			extraVolumes: [{name: extra, secret: {secretName: extra}}],
			sidecarContainers: [{name: kms, image: kms, ports: [{containerPort: 9000}], livenessProbe: {grpc: {port: 9000}}}]}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, specs...)
			f.reconcile()
			f.wantCondition("Applied", "True", "Applied", "")
			f.wantCondition("Ready", "False", "WaitingForAPIServer", "demo-karmada-apiserver")
			f.now = f.now.Add(day)
			f.wantSteady()
		})
	}
}

func TestOwnersAndStatus(t *testing.T) {
	f := newFixture(t, searchOn)
	f.reconcile()
	resource := f.get(karmadaKind, "demo")
	for _, kind := range hostKinds {
		name := "demo-karmada-search"
		if kind.Kind == "StatefulSet" {
			name = "demo-karmada-etcd"
		}
		f.equal("control of the "+kind.Kind, metav1.IsControlledBy(f.get(kind, name), resource), true)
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
	f.reconcile()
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
		f.equal("writes after "+drift.edit, len(f.writes), 1)
		f.equal("spec after "+drift.edit, got.Object["spec"], want.Object["spec"])
		f.equal("owners after "+drift.edit, got.GetOwnerReferences(), want.GetOwnerReferences())
		f.wantSteady()
	}

	// What kubectl rollout restart adds is no drift.
	f.patch(deploymentKind, name, `{spec: {template: {metadata: {annotations: {restartedAt: now}}}}}`)
	f.wantSteady()
}

func TestFieldLeavesWithTheSpec(t *testing.T) {
	f := newFixture(t, `{components: {karmadaScheduler: {nodeSelector: {disk: ssd}}}}`)
	f.reconcile()
	f.change(`{components: {karmadaScheduler: null}}`)
	f.reconcile()
	_, kept, _ := unstructured.NestedMap(f.get(deploymentKind, "demo-karmada-scheduler").Object, "spec", "template", "spec", "nodeSelector")
	f.equal("the node selector's presence", kept, false)
}

func TestTurningSearchOff(t *testing.T) {
	f := newFixture(t, localEtcd, searchOn)
	f.reconcile()
	// Labels alone do not make an object ours to delete, and nothing makes a claim so.
	const labelled = `labels: {app.kubernetes.io/managed-by: karmadagen-operator, app.kubernetes.io/instance: demo}`
	owned := `ownerReferences: [{apiVersion: operator.karmada.io/v1alpha1, kind: Karmada, name: demo, controller: true, uid: "` + string(f.get(karmadaKind, "demo").GetUID()) + `"}]`
	claimKind := corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim")
	f.create(serviceKind, "copy", `{metadata: {`+labelled+`}, spec: {ports: [{port: 443}]}}`)
	f.create(claimKind, "data", `{metadata: {`+labelled+`, `+owned+`}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`)
	before := f.secrets()

	f.change(searchOff)
	f.reconcile()
	for _, kind := range []schema.GroupVersionKind{deploymentKind, serviceKind, budgetKind} {
		f.equal("absence of search's "+kind.Kind, f.get(kind, "demo-karmada-search") == nil, true)
	}
	deletions := slices.DeleteFunc(f.writes, func(write string) bool { return !strings.HasPrefix(write, "DELETE") })
	f.equal("deletions", len(deletions), 3)
	after := f.secrets()
	delete(before, recordSecret)
	delete(after, recordSecret)
	f.equal("Secrets", after, before)
	f.wantSteady()
}

func TestOtherPeoplesObjectsAreNotTaken(t *testing.T) {
	const ports = `spec: {ports: [{port: 443}]}`
	for _, c := range []struct {
		about                string
		kind                 schema.GroupVersionKind
		name, fields, reason string
	}{
		{"no controller", serviceKind, "demo-karmada-webhook", `{` + ports + `}`, "NotOwned"},
		{"our labels but another controller", serviceKind, "demo-karmada-webhook", `{` + ports + `, metadata: {
			labels: {app.kubernetes.io/managed-by: karmadagen-operator, app.kubernetes.io/instance: demo},
			ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: other, uid: other, controller: true}]}}`, "NotOwned"},
		{"a workload", deploymentKind, "demo-karmada-scheduler", `{spec: {selector: {matchLabels: {a: b}},
			template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: b}]}}}}`, "NotOwned"},
		{"a generated name", secretKind, rootSecret, `{}`, "CannotRender"},
		{"the record's name", secretKind, recordSecret, `{}`, "NotOwned"},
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
