package main

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

func TestUsersEtcdSecretIsNeverWritten(t *testing.T) {
	// The name is the one that a local etcd's generated Secret has.
	f := newFixture(t, externalEtcd)
	users := f.createCredentials(f.namespace, "demo-karmada-etcd-cert")
	for _, step := range []func(){
		func() {},
		func() { f.change(searchOn) },
		func() { f.now = f.now.Add(300 * day) },
		func() { f.change(searchOff) },
		func() { f.change(`{components: {etcd: {external: null, local: {}}}}`) },
	} {
		step()
		for range 6 {
			f.reconcile()
			f.makeAvailable()
		}
		f.reconcile()
		f.equal("resource version", f.secret(users.Name).ResourceVersion, users.ResourceVersion)
		f.wantSteady()
	}
	f.wantCondition("Applied", "False", "RefusedUpdate", "between local and external")
}

func TestRenewal(t *testing.T) {
	f := newFixture(t, externalEtcd) // With no members to watch over, only renewal asks to come back.
	f.createCredentials(f.namespace, "demo-karmada-etcd-cert")
	f.settle()
	result := f.reconcile()
	f.wantEvent("Normal SecretWritten", rootSecret+"/ca.crt: new")
	f.patch(secretKind, rootSecret, `{metadata: {labels: {backup: daily}, annotations: {note: kept}}}`)
	before, deployment := f.secret(rootSecret), f.get(deploymentKind, "demo-karmada-apiserver")

	k, err := v1alpha1.FromObject(f.get(karmadaKind, "demo"))
	f.must(err)
	options := karmadagen.Options{Now: f.now, ManagedBy: operatorName}
	for _, secret := range f.secrets() {
		options.Existing = append(options.Existing, *secret)
	}
	m, err := karmadagen.Render(k, options)
	f.must(err)
	f.equal("RequeueAfter", result.RequeueAfter, m.RenewAt.Sub(f.now))

	f.now = m.RenewAt.Add(-time.Minute)
	f.wantSteady()
	f.equal("RequeueAfter a minute early", f.reconcile().RequeueAfter, time.Minute)

	f.now = m.RenewAt
	f.equal("RequeueAfter once renewed", f.reconcile().RequeueAfter, result.RequeueAfter)
	f.wantEvent("Normal SecretWritten", rootSecret+"/apiserver.crt: due for renewal")
	after := f.secret(rootSecret)
	f.equal("labels", after.Labels, before.Labels)
	f.equal("annotations", after.Annotations["note"], "kept")
	f.equal("the API server's generation", f.get(deploymentKind, deployment.GetName()).GetGeneration(), deployment.GetGeneration()+1)
	f.wantSteady()
	f.now = f.now.Add(200 * day) // The first leaves have expired.
	f.wantTrusted(before.Data["ca.crt"])
}

func TestKilledBetweenAnyTwoWrites(t *testing.T) {
	for name, prepare := range map[string]func(*fixture){
		"install": func(*fixture) {},
		"update and renewal": func(f *fixture) {
			f.settle()
			f.change(`{components: {karmadaSearch: null, karmadaDescheduler: {}}}`)
			f.now = f.now.Add(300 * day)
		},
	} {
		t.Run(name, func(t *testing.T) {
			whole := newFixture(t, searchOn)
			prepare(whole)
			whole.reconcile()
			for cut := range len(whole.writes) {
				t.Run(fmt.Sprint(cut), func(t *testing.T) {
					t.Parallel()
					f := newFixture(t, searchOn)
					prepare(f)
					root := f.secret(rootSecret)
					f.limit = cut
					if _, err := f.try(); !errors.Is(err, errKilled) {
						t.Fatalf("the reconcile was not cut off: %v", err)
					}
					f.limit = -1
					if root == nil {
						root = f.secret(rootSecret)
					}

					// From the first write on, the spec is remembered.
					if cut > 0 {
						f.change(anotherDisk)
						f.reconcile()
						f.wantCondition("Applied", "False", "RefusedUpdate", "volumeData")
						f.change(`{components: {etcd: null}}`)
					}

					f.reconcile()
					after := f.secret(rootSecret)
					if root == nil {
						root = after
					}
					for _, key := range []string{"ca.key", "front-proxy-ca.key", "etcd-ca.key", "sa.key"} {
						f.equal("sameness of "+key, bytes.Equal(after.Data[key], root.Data[key]), true)
					}
					f.wantTrusted(root.Data["ca.crt"])
					f.reconcile() // Warnings about the change itself go now.
					f.wantSteady()
				})
			}
		})
	}
}

// staleClient answers reads of Secrets from an old snapshot, or with an error.
type staleClient struct {
	client.Client
	snapshot map[string]*corev1.Secret
	absent   error
}

func (c staleClient) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	secret, isSecret := object.(*corev1.Secret)
	switch {
	case !isSecret:
		return c.Client.Get(ctx, key, object, options...)
	case c.snapshot[key.Name] == nil:
		return c.absent
	}
	c.snapshot[key.Name].DeepCopyInto(secret)
	return nil
}

func (c staleClient) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	secrets, ofSecrets := list.(*corev1.SecretList)
	switch {
	case !ofSecrets:
		return c.Client.List(ctx, list, options...)
	case !apierrors.IsNotFound(c.absent):
		return c.absent
	}
	for _, secret := range c.snapshot {
		secrets.Items = append(secrets.Items, *secret.DeepCopy())
	}
	return nil
}

func TestStaleReadCannotReplaceTheCA(t *testing.T) {
	f := newFixture(t)
	f.reconcile()
	old := f.secrets()
	f.now = f.now.Add(300 * day)
	f.reconcile()
	// Its absence must not let a stale reconcile sign it with a CA that was never stored.
	f.remove(secretKind, adminSecret)
	// With a workload in sight, the render itself would refuse a new CA.
	f.remove(statefulSetKind, "demo-karmada-etcd")
	live, fresh := f.secrets(), f.r.Client
	onlyRecord := map[string]*corev1.Secret{recordSecret: live[recordSecret]}
	notFound := apierrors.NewNotFound(corev1.Resource("secrets"), "")

	for name, c := range map[string]struct {
		reads  staleClient
		failed func(error) bool
	}{
		"nothing yet":        {staleClient{fresh, nil, notFound}, apierrors.IsAlreadyExists},
		"only the record":    {staleClient{fresh, onlyRecord, notFound}, apierrors.IsAlreadyExists},
		"before the renewal": {staleClient{fresh, old, notFound}, apierrors.IsConflict},
		"a failed read":      {staleClient{fresh, onlyRecord, apierrors.NewServiceUnavailable("")}, apierrors.IsServiceUnavailable},
	} {
		f.r.Client = c.reads
		if _, err := f.try(); !c.failed(err) {
			t.Errorf("%s: the error is %v", name, err)
		}
		f.equal("Secrets after "+name, f.secrets(), live)
	}
	f.r.Client = fresh
	f.reconcile()
	f.wantTrusted(old[rootSecret].Data["ca.crt"])
}

func TestLostRootIsNotReplaced(t *testing.T) {
	f := newFixture(t)
	f.reconcile()
	f.remove(secretKind, rootSecret)
	f.wantRefused("RefusedUpdate", "a new CA would lock out")
}

func TestCertificatesAreRenewedWhileASpecIsRefused(t *testing.T) {
	f := newFixture(t)
	given, encode := f.credentials(), base64.StdEncoding.EncodeToString
	key := encode(given["tls.key"])
	f.change(fmt.Sprintf(`{components: {etcd: {external: {endpoints: ["https://etcd:2379"],
		caData: %q, certData: %q, keyData: %q}}}}`,
		encode(given["ca.crt"]), encode(given["tls.crt"]), key))
	f.settle()
	ca, server := f.secret(rootSecret).Data["ca.crt"], f.get(deploymentKind, "demo-karmada-apiserver")
	for _, refused := range []struct{ spec, reason, text string }{
		{spec: `{components: {etcd: {external: {prefix: /elsewhere}}}}`, reason: "RefusedUpdate", text: "external.prefix"},
		{spec: `{components: {karmadaScheduler: {replicas: many}}}`, reason: "InvalidSpec", text: "replicas"},
	} {
		f.change(refused.spec)
		f.wantRefused(refused.reason, refused.text)
		f.now = f.now.Add(300 * day)
		for range 4 {
			f.reconcile()
			f.makeAvailable()
		}
		f.wantCondition("Ready", "False", refused.reason, refused.text)
	}
	f.wantTrusted(ca)
	renewed := f.get(deploymentKind, server.GetName())
	f.equal("rolls of the API server", renewed.GetGeneration()-server.GetGeneration(), int64(2))
	pod := func(deployment *unstructured.Unstructured) map[string]any {
		spec, _, _ := unstructured.NestedMap(deployment.Object, "spec", "template", "spec")
		return spec
	}
	f.equal("its pod", pod(renewed), pod(server))

	said := fmt.Appendf(nil, "%v %s", f.get(karmadaKind, "demo").Object["status"], f.events())
	f.equal("a copy of the key", bytes.Contains(said, []byte(key)) || bytes.Contains(said, given["tls.key"]), false)
}

func TestCustomCAInAnotherNamespace(t *testing.T) {
	f := newFixture(t)
	ca := f.createCredentials(newNamespace(t), "ca")
	f.change(`{customCertificate: {apiServerCACert: {name: ca, namespace: ` + ca.Namespace + `}}}`)
	f.r.CANamespaces = []string{"another"}
	f.wantRefused("ForbiddenNamespace", "--ca-namespaces")
	f.r.CANamespaces = []string{"another", ca.Namespace}
	f.reconcile()
	f.wantTrusted(ca.Data["tls.crt"])
}
