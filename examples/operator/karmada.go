package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen/naming"
)

// registrationKinds are those in the new API server that come and go with a component, or hold a CA bundle.
var registrationKinds = []schema.GroupVersionKind{
	{Group: "apiregistration.k8s.io", Version: "v1", Kind: "APIService"},
	{Version: "v1", Kind: "Service"},
	rbacv1.SchemeGroupVersion.WithKind("Role"),
	rbacv1.SchemeGroupVersion.WithKind("RoleBinding"),
	rbacv1.SchemeGroupVersion.WithKind("ClusterRole"),
	rbacv1.SchemeGroupVersion.WithKind("ClusterRoleBinding"),
	admissionv1.SchemeGroupVersion.WithKind("MutatingWebhookConfiguration"),
	admissionv1.SchemeGroupVersion.WithKind("ValidatingWebhookConfiguration"),
}

// readKarmada lists our objects in the new API server, if that is up. A failure
// stops nothing, since the render may be what mends it.
func (run *rollout) readKarmada(ctx context.Context) {
	server, _ := find(run.hostObjects, "Deployment", run.key(run.apiServerName())).(*unstructured.Unstructured)
	admin := run.existingSecret(run.adminSecretName())
	if server == nil || admin == nil {
		return
	}
	if available, _, _ := unstructured.NestedInt64(server.Object, "status", "availableReplicas"); available == 0 {
		return
	}
	c, err := run.logIn(admin)
	if err == nil {
		run.registrations, err = list(ctx, c, registrationKinds, client.MatchingLabels{naming.LabelManagedBy: operatorName})
	}
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "reading the control plane's API server")
		return
	}
	run.karmada = c
}

func (run *rollout) applyInKarmada(ctx context.Context, want client.Object) (live client.Object, err error) {
	if run.karmada == nil {
		if run.karmada, err = run.logIn(find(run.m.Host, "Secret", run.key(run.adminSecretName())).(*corev1.Secret)); err != nil {
			return nil, err
		}
	}
	if live, err = get(ctx, run.karmada, kindOf(want), client.ObjectKeyFromObject(want)); err != nil || upToDate(want, live) {
		return live, err
	}
	return apply(ctx, run.karmada, want, live)
}

// logIn takes only the certificates from a kubeconfig. A tenant can edit it, and so could name an address to dial or a command to run.
func (run *rollout) logIn(admin *corev1.Secret) (client.Client, error) {
	file, err := clientcmd.Load(admin.Data[naming.KubeconfigKey])
	if err != nil {
		return nil, errors.New("the administrator's kubeconfig is damaged") // The parser's message may quote a key.
	}
	config := &rest.Config{
		Host:    fmt.Sprintf("https://%s:%d", naming.Host(run.running, run.apiServerName()), apiServerPort),
		Timeout: 15 * time.Second, // Discovery takes no context.
		QPS:     -1,               // Requests go one at a time, so throttling only adds delay.
	}
	for _, cluster := range file.Clusters {
		config.CAData = cluster.CertificateAuthorityData
	}
	for _, user := range file.AuthInfos {
		config.CertData, config.KeyData = user.ClientCertificateData, user.ClientKeyData
	}
	return run.Connect(config)
}
