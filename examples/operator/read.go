package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/naming"
)

// readHost stops at any failure, since what is left out would pass for absent.
func (run *rollout) readHost(ctx context.Context) (err error) {
	namespaces := sets.New(run.resource.GetNamespace())
	for _, ref := range run.spec.Secrets().Referenced() {
		namespaces.Insert(ref.Namespace)
	}
	for namespace := range namespaces {
		var secrets corev1.SecretList
		if err := run.Client.List(ctx, &secrets, client.InNamespace(namespace)); err != nil {
			return err
		}
		run.options.Existing = append(run.options.Existing, secrets.Items...)
	}
	root, _ := run.spec.Secrets().Slot(naming.RoleRoot)
	run.options.Adopt = run.Adopt && slices.ContainsFunc(run.options.Existing, func(s corev1.Secret) bool { return s.Name == root.Name() })
	core := corev1.SchemeGroupVersion.WithKind
	kinds := append(karmadagen.ClusterHost.Kinds(), core("PersistentVolumeClaim"), core("Pod"), batchv1.SchemeGroupVersion.WithKind("Job"))
	if run.onHost, err = list(ctx, run.Client, kinds, client.InNamespace(run.resource.GetNamespace())); err != nil {
		return err
	}
	service, err := get(ctx, run.Client, run.key(run.apiServer()), &corev1.Service{})
	var nodes corev1.NodeList
	if service != nil && service.Spec.Type == corev1.ServiceTypeNodePort {
		err = run.Client.List(ctx, &nodes)
	}
	run.options.Server = apiserver.OutsideURL(run.spec, run.options.Existing, service, nodes.Items)
	return err
}

// readKarmada reads the CRDs and our objects in the new API server, and returns a client of it.
func (run *rollout) readKarmada(ctx context.Context) (client.Client, error) {
	server, err := get(ctx, run.Client, run.key(run.apiServer()), &appsv1.Deployment{})
	if server == nil || server.Status.AvailableReplicas == 0 {
		return nil, cmp.Or(err, errors.New("the API server is not up"))
	}
	admin, err := apiserver.Admin(run.spec, run.options.Existing)
	if err != nil {
		return nil, err
	}
	c, err := run.Connect(&rest.Config{
		Host:            admin.Server,
		TLSClientConfig: rest.TLSClientConfig{CAData: admin.CA, CertData: admin.Cert, KeyData: admin.Key},
		Timeout:         15 * time.Second, // Discovery takes no context.
		QPS:             -1,               // Requests go one at a time, so throttling only adds delay.
	}, client.Options{})
	if err != nil {
		return nil, err
	}
	crd := schema.FromAPIVersionAndKind("apiextensions.k8s.io/v1", "CustomResourceDefinition")
	labelled := slices.DeleteFunc(karmadagen.ClusterKarmada.Kinds(), func(kind schema.GroupVersionKind) bool { return kind == crd })
	ours, err := list(ctx, c, labelled, client.MatchingLabels{naming.LabelManagedBy: operatorName})
	crds, crdsErr := list(ctx, c, []schema.GroupVersionKind{crd})
	run.inKarmada = append(ours, crds...)
	return c, cmp.Or(err, crdsErr)
}

// diagnose finds the cause that karmadagen status would give, from what was read before the writes.
func (run *rollout) diagnose(ctx context.Context) error {
	warnings, err := list(ctx, run.Client, []schema.GroupVersionKind{corev1.SchemeGroupVersion.WithKind("Event")},
		client.InNamespace(run.resource.GetNamespace()), client.MatchingFields{"type": corev1.EventTypeWarning})
	if err != nil {
		return err
	}
	run.fault, err = run.Diagnose(run.spec, karmadagen.Evidence{
		Now: run.Now(), Secrets: run.options.Existing, Host: append(warnings, run.onHost...),
		Karmada: run.inKarmada, KarmadaErr: run.unreachable,
		Ask: func(_ *corev1.Pod, url string, login *tls.Config, body []byte) (int, []byte, error) {
			return ask(url, login, body, 5*time.Second)
		},
	})
	if run.fault != nil {
		run.retry = cmp.Or(run.retry, 5*retryUnwatched) // No watch sees a pod, or an alarm of etcd.
	}
	return err
}

func empty(kind schema.GroupVersionKind) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	return object
}

// get returns nil for an object that is absent, or cannot be read.
func get[T client.Object](ctx context.Context, c client.Reader, key client.ObjectKey, into T) (none T, _ error) {
	if err := c.Get(ctx, key, into); err != nil {
		return none, client.IgnoreNotFound(err)
	}
	return into, nil
}

func list(ctx context.Context, c client.Reader, kinds []schema.GroupVersionKind, in ...client.ListOption) ([]karmadagen.Object, error) {
	var objects []karmadagen.Object
	for _, kind := range kinds {
		found := &unstructured.UnstructuredList{}
		found.SetGroupVersionKind(kind)
		if err := c.List(ctx, found, in...); err != nil {
			return nil, fmt.Errorf("listing each %s: %w", kind.Kind, err)
		}
		for _, object := range found.Items {
			objects = append(objects, &object)
		}
	}
	return objects, nil
}
