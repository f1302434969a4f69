package apiserver

import (
	"cmp"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/release"
)

// hook is a webhook. Unless it says otherwise, it is called KIND.karmada.io, sees
// creates and updates of a namespaced resource, and has three seconds.
type hook struct {
	kind, group, resource string
	name                  string
	scope                 admissionv1.ScopeType
	only                  admissionv1.OperationType
	seconds               int32
	sideEffects           admissionv1.SideEffectClass
	// label limits it to objects that have the label.
	label string
}

const (
	policy      = "policy.karmada.io"
	work        = "work.karmada.io"
	config      = "config.karmada.io"
	autoscaling = "autoscaling.karmada.io"
	networking  = "networking.karmada.io"

	cluster = admissionv1.ClusterScope
)

var mutatingHooks = []hook{
	{kind: "propagationpolicy", group: policy, resource: "propagationpolicies"},
	{kind: "clusterpropagationpolicy", group: policy, resource: "clusterpropagationpolicies", scope: cluster},
	{kind: "overridepolicy", group: policy, resource: "overridepolicies"},
	{kind: "resourcebinding", group: work, resource: "resourcebindings", only: admissionv1.Create},
	{kind: "clusterresourcebinding", group: work, resource: "clusterresourcebindings", scope: cluster, only: admissionv1.Create},
	{kind: "work", group: work, resource: "works"},
	{kind: "federatedhpa", group: autoscaling, resource: "federatedhpas", name: autoscaling},
	{kind: "multiclusterservice", group: networking, resource: "multiclusterservices"},
}

var validatingHooks = []hook{
	{kind: "propagationpolicy", group: policy, resource: "propagationpolicies"},
	{kind: "clusterpropagationpolicy", group: policy, resource: "clusterpropagationpolicies", scope: cluster},
	{kind: "overridepolicy", group: policy, resource: "overridepolicies"},
	{kind: "clusteroverridepolicy", group: policy, resource: "clusteroverridepolicies", scope: cluster},
	{
		kind: "resourceinterpreterwebhookconfiguration", group: config, resource: "resourceinterpreterwebhookconfigurations",
		scope: cluster, name: config,
	},
	{kind: "resourceinterpretercustomization", group: config, resource: "resourceinterpretercustomizations", scope: cluster, seconds: 10},
	{kind: "federatedresourcequota", group: policy, resource: "federatedresourcequotas"},
	{kind: "multiclusteringress", group: networking, resource: "multiclusteringresses"},
	{kind: "federatedhpa", group: autoscaling, resource: "federatedhpas"},
	{kind: "cronfederatedhpa", group: autoscaling, resource: "cronfederatedhpas"},
	{kind: "multiclusterservice", group: networking, resource: "multiclusterservices"},
	{
		kind: "resourcedeletionprotection", group: "*", resource: "*", scope: admissionv1.AllScopes,
		only: admissionv1.Delete, label: "resourcetemplate.karmada.io/deletion-protected",
	},
	{kind: "resourcebinding", group: work, resource: "resourcebindings", sideEffects: admissionv1.SideEffectClassNoneOnDryRun},
	{kind: "clustertaintpolicy", group: policy, resource: "clustertaintpolicies", scope: cluster},
}

const admissionVersion = admissionv1.GroupName + "/v1"

func (b builder) mutatingWebhooks() *admissionv1.MutatingWebhookConfiguration {
	c := &admissionv1.MutatingWebhookConfiguration{
		TypeMeta:   metav1.TypeMeta{APIVersion: admissionVersion, Kind: "MutatingWebhookConfiguration"},
		ObjectMeta: b.meta("mutating-config", "app", "karmada-webhook"),
	}
	for _, w := range b.served("/mutate-", mutatingHooks) {
		c.Webhooks = append(c.Webhooks, admissionv1.MutatingWebhook{
			Name: w.Name, ClientConfig: w.ClientConfig, Rules: w.Rules, ObjectSelector: w.ObjectSelector, FailurePolicy: w.FailurePolicy,
			SideEffects: w.SideEffects, TimeoutSeconds: w.TimeoutSeconds, AdmissionReviewVersions: w.AdmissionReviewVersions,
		})
	}
	return c
}

func (b builder) validatingWebhooks() *admissionv1.ValidatingWebhookConfiguration {
	return &admissionv1.ValidatingWebhookConfiguration{
		TypeMeta:   metav1.TypeMeta{APIVersion: admissionVersion, Kind: "ValidatingWebhookConfiguration"},
		ObjectMeta: b.meta("validating-config", "app", "karmada-webhook"),
		Webhooks:   b.served("/validate-", validatingHooks),
	}
}

// served leaves out the hooks that the webhook's release lacks. Each fails closed, so one that nothing serves would stop all propagation.
func (b builder) served(verb string, hooks []hook) []admissionv1.ValidatingWebhook {
	pinned := b.plane.Release(b.plane.Program(v1alpha1.ComponentWebhook))
	webhooks := make([]admissionv1.ValidatingWebhook, 0, len(hooks))
	for _, h := range hooks {
		if pinned.Has(release.Webhook, verb+h.kind) {
			webhooks = append(webhooks, b.webhook(verb, h))
		}
	}
	return webhooks
}

func (b builder) webhook(verb string, h hook) admissionv1.ValidatingWebhook {
	operations := []admissionv1.OperationType{admissionv1.Create, admissionv1.Update}
	if h.only != "" {
		operations = []admissionv1.OperationType{h.only}
	}
	w := admissionv1.ValidatingWebhook{
		Name:         cmp.Or(h.name, h.kind+".karmada.io"),
		ClientConfig: admissionv1.WebhookClientConfig{URL: new(b.webhookURL + verb + h.kind), CABundle: slices.Clone(b.ca)},
		Rules: []admissionv1.RuleWithOperations{{
			Operations: operations,
			Rule: admissionv1.Rule{
				APIGroups: []string{h.group}, APIVersions: []string{"*"}, Resources: []string{h.resource},
				Scope: new(cmp.Or(h.scope, admissionv1.NamespacedScope)),
			},
		}},
		FailurePolicy:           new(admissionv1.Fail),
		SideEffects:             new(cmp.Or(h.sideEffects, admissionv1.SideEffectClassNone)),
		TimeoutSeconds:          new(cmp.Or(h.seconds, 3)),
		AdmissionReviewVersions: []string{"v1"},
	}
	if h.label != "" {
		labelled := metav1.LabelSelectorRequirement{Key: h.label, Operator: metav1.LabelSelectorOpExists}
		w.ObjectSelector = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{labelled}}
	}
	return w
}
