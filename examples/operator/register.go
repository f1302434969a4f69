package main

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/naming"
)

// registrationKinds come and go with a component. An APIService that outlives
// its server breaks discovery, and with it the deletion of namespaces.
var registrationKinds = []schema.GroupVersionKind{
	{Group: "apiregistration.k8s.io", Version: "v1", Kind: "APIService"},
	{Version: "v1", Kind: "Service"},
}

// register applies the objects that make the new API server a Karmada.
func (r *Reconciler) register(ctx context.Context, kubeconfig []byte, objects []karmadagen.Object) error {
	// One tenant's slow API server must not hold up the others for long.
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	c, err := r.Connect(kubeconfig)
	if err != nil {
		return err
	}
	targets, err := lookUp(ctx, c, objects)
	if err != nil {
		return err
	}
	if err := apply(ctx, c, targets); err != nil {
		return err
	}
	// The resource is in another cluster and can own nothing here, so the label has to do.
	all := func(metav1.Object) bool { return true }
	return prune(ctx, c, registrationKinds, targets, all, client.InNamespace(naming.SystemNamespace), client.MatchingLabels{naming.LabelManagedBy: operatorName})
}

// connect reaches the API server by its Service's name, so it works only inside the host cluster.
func connect(kubeconfig []byte) (client.Client, error) {
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	if err != nil {
		return nil, err
	}
	config.Timeout = 15 * time.Second // Discovery takes no context.
	config.QPS = -1                   // Requests go one at a time, so throttling only adds delay.
	return client.New(config, client.Options{})
}
