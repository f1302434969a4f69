package main

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// controller runs a control plane for each Karmada resource.
type controller struct {
	host    client.Client // It must not be cached.
	connect func(*rest.Config, client.Options) (client.Client, error)
	crds    []*unstructured.Unstructured
}

func (c controller) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	resource := &unstructured.Unstructured{}
	resource.SetGroupVersionKind(schema.FromAPIVersionAndKind(v1alpha1.APIVersion, v1alpha1.Kind))
	if err := c.host.Get(ctx, request.NamespacedName, resource); err != nil || resource.GetDeletionTimestamp() != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	k, err := v1alpha1.FromObject(resource)
	if err != nil {
		return ctrl.Result{}, err
	}
	spec, _, faults := validation.Accept(k) // This is for the login below. Render checks the spec against what runs.
	if len(faults) > 0 {
		return ctrl.Result{}, faults.ToAggregate()
	}

	// Read. Stop if that fails: Render assumes that an object which it is not given does not exist.
	var secrets corev1.SecretList
	objects, err := listKinds(ctx, c.host, karmadagen.ClusterHost, client.InNamespace(k.Namespace))
	if err = errors.Join(err, c.host.List(ctx, &secrets, client.InNamespace(k.Namespace))); err != nil {
		return ctrl.Result{}, err
	}
	options := karmadagen.Options{Now: time.Now(), Existing: secrets.Items, Live: objects, CRDs: c.crds, ManagedBy: "mine"}
	_, _ = rand.Read(options.Seed[:])
	clusters := map[karmadagen.Cluster]client.Client{karmadagen.ClusterHost: c.host}
	// The new API server may not be up yet. That is no error, since the first stages start it.
	if admin, err := apiserver.Admin(spec, secrets.Items); err == nil {
		login := rest.TLSClientConfig{CAData: admin.CA, CertData: admin.Cert, KeyData: admin.Key}
		inner, err := c.connect(&rest.Config{Host: admin.Server, TLSClientConfig: login, Timeout: 5 * time.Second}, client.Options{})
		if err == nil {
			objects, err = listKinds(ctx, inner, karmadagen.ClusterKarmada, client.MatchingLabels{naming.LabelManagedBy: "mine"})
		}
		if err == nil {
			clusters[karmadagen.ClusterKarmada], options.Live = inner, append(options.Live, objects...)
		}
	}

	// Decide.
	m, err := karmadagen.Render(k, options)
	if err != nil {
		return ctrl.Result{}, err
	}
	stages, prune, err := karmadagen.Writes(m, options, metav1.NewControllerRef(resource, resource.GroupVersionKind()))
	if err != nil {
		return ctrl.Result{}, err
	}

	// Write one stage after another, as far as the first that is not ready.
	for _, writes := range append(stages, prune) {
		allReady := true
		for _, write := range writes {
			if clusters[write.Cluster] == nil {
				return ctrl.Result{RequeueAfter: 2 * time.Second}, nil
			}
			if err := sendWrite(ctx, clusters[write.Cluster], write); err != nil {
				return ctrl.Result{}, err
			}
			ready, _ := karmadagen.Ready(write.Object)
			allReady = allReady && (ready || write.Action == karmadagen.ActionDelete)
		}
		if !allReady {
			return ctrl.Result{RequeueAfter: 2 * time.Second}, nil
		}
	}
	return ctrl.Result{RequeueAfter: max(time.Until(m.RenewAt), time.Second)}, nil
}

// sendWrite leaves the server's reply in write.Object.
func sendWrite(ctx context.Context, c client.Client, write karmadagen.Write) error {
	switch write.Action {
	case karmadagen.ActionCreate:
		return c.Create(ctx, write.Object)
	case karmadagen.ActionUpdate:
		return c.Update(ctx, write.Object)
	case karmadagen.ActionApply:
		return c.Apply(ctx, client.ApplyConfigurationFromUnstructured(write.Object),
			&client.ApplyOptions{FieldManager: "mine", Force: &write.Force})
	case karmadagen.ActionDelete:
		return client.IgnoreNotFound(c.Delete(ctx, write.Object, client.Preconditions{UID: new(write.Object.GetUID())}))
	}
	return nil
}

func listKinds(ctx context.Context, c client.Client, cluster karmadagen.Cluster, in client.ListOption) (all []karmadagen.Object, _ error) {
	for _, kind := range cluster.Kinds() {
		found := &unstructured.UnstructuredList{}
		found.SetGroupVersionKind(kind)
		options := []client.ListOption{in}
		if kind.Kind == "CustomResourceDefinition" {
			options = nil // CRDs have no label of ours, so list them all.
		}
		if err := c.List(ctx, found, options...); err != nil {
			return nil, err
		}
		for i := range found.Items {
			all = append(all, &found.Items[i])
		}
	}
	return all, nil
}

// runController reconciles until ctx ends. archive is the crds.tar.gz of the Karmada release that the specs name.
func runController(ctx context.Context, config *rest.Config, archive io.Reader) error {
	crds, crdsErr := apiserver.DecodeCRDs(archive)
	host, hostErr := client.New(config, client.Options{})
	mgr, err := ctrl.NewManager(config, ctrl.Options{Metrics: server.Options{BindAddress: "0"}})
	if err = errors.Join(err, crdsErr, hostErr); err != nil {
		return err
	}
	resource := &unstructured.Unstructured{}
	resource.SetGroupVersionKind(schema.FromAPIVersionAndKind(v1alpha1.APIVersion, v1alpha1.Kind))
	err = ctrl.NewControllerManagedBy(mgr).Named("mine").For(resource).Complete(controller{host: host, connect: client.New, crds: crds})
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}
