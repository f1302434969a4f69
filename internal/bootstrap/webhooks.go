package bootstrap

import (
	"cmp"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	{kind: "resourceinterpreterwebhookconfiguration", group: config, resource: "resourceinterpreterwebhookconfigurations", scope: cluster, name: config},
	{kind: "resourceinterpretercustomization", group: config, resource: "resourceinterpretercustomizations", scope: cluster, seconds: 10},
	{kind: "federatedresourcequota", group: policy, resource: "federatedresourcequotas"},
	{kind: "multiclusteringress", group: networking, resource: "multiclusteringresses"},
	{kind: "federatedhpa", group: autoscaling, resource: "federatedhpas"},
	{kind: "cronfederatedhpa", group: autoscaling, resource: "cronfederatedhpas"},
	{kind: "multiclusterservice", group: networking, resource: "multiclusterservices"},
	{kind: "resourcedeletionprotection", group: "*", resource: "*", scope: admissionv1.AllScopes, only: admissionv1.Delete, label: "resourcetemplate.karmada.io/deletion-protected"},
	{kind: "resourcebinding", group: work, resource: "resourcebindings", sideEffects: admissionv1.SideEffectClassNoneOnDryRun},
}

const admissionVersion = admissionv1.GroupName + "/v1"

func (b builder) mutatingWebhooks() *admissionv1.MutatingWebhookConfiguration {
	c := &admissionv1.MutatingWebhookConfiguration{
		TypeMeta:   metav1.TypeMeta{APIVersion: admissionVersion, Kind: "MutatingWebhookConfiguration"},
		ObjectMeta: b.meta("mutating-config", "app", "karmada-webhook"),
		Webhooks:   make([]admissionv1.MutatingWebhook, len(mutatingHooks)),
	}
	for i, h := range mutatingHooks {
		w := b.webhook("/mutate-", h)
		c.Webhooks[i] = admissionv1.MutatingWebhook{
			Name: w.Name, ClientConfig: w.ClientConfig, Rules: w.Rules, ObjectSelector: w.ObjectSelector, FailurePolicy: w.FailurePolicy,
			SideEffects: w.SideEffects, TimeoutSeconds: w.TimeoutSeconds, AdmissionReviewVersions: w.AdmissionReviewVersions,
		}
	}
	return c
}

func (b builder) validatingWebhooks() *admissionv1.ValidatingWebhookConfiguration {
	c := &admissionv1.ValidatingWebhookConfiguration{
		TypeMeta:   metav1.TypeMeta{APIVersion: admissionVersion, Kind: "ValidatingWebhookConfiguration"},
		ObjectMeta: b.meta("validating-config", "app", "karmada-webhook"),
		Webhooks:   make([]admissionv1.ValidatingWebhook, len(validatingHooks)),
	}
	for i, h := range validatingHooks {
		c.Webhooks[i] = b.webhook("/validate-", h)
	}
	return c
}

// hookValues is all that one webhook points at, in one allocation instead of eleven.
type hookValues struct {
	url                                     string
	failure                                 admissionv1.FailurePolicyType
	scope                                   admissionv1.ScopeType
	sideEffects                             admissionv1.SideEffectClass
	seconds                                 int32
	reviews, groups, apiVersions, resources [1]string
	operations                              [2]admissionv1.OperationType
	rules                                   [1]admissionv1.RuleWithOperations
}

func (b builder) webhook(verb string, h hook) admissionv1.ValidatingWebhook {
	v := &hookValues{
		url:         b.webhookURL + verb + h.kind,
		failure:     admissionv1.Fail,
		scope:       cmp.Or(h.scope, admissionv1.NamespacedScope),
		sideEffects: cmp.Or(h.sideEffects, admissionv1.SideEffectClassNone),
		seconds:     cmp.Or(h.seconds, 3),
		reviews:     [1]string{"v1"},
		groups:      [1]string{h.group},
		apiVersions: [1]string{"*"},
		resources:   [1]string{h.resource},
		operations:  [2]admissionv1.OperationType{cmp.Or(h.only, admissionv1.Create), admissionv1.Update},
	}
	v.rules[0] = admissionv1.RuleWithOperations{
		Operations: v.operations[:],
		Rule:       admissionv1.Rule{APIGroups: v.groups[:], APIVersions: v.apiVersions[:], Resources: v.resources[:], Scope: &v.scope},
	}
	if h.only != "" {
		v.rules[0].Operations = v.operations[:1]
	}
	w := admissionv1.ValidatingWebhook{
		Name:                    cmp.Or(h.name, h.kind+".karmada.io"),
		ClientConfig:            admissionv1.WebhookClientConfig{URL: &v.url, CABundle: slices.Clone(b.ca)},
		Rules:                   v.rules[:],
		FailurePolicy:           &v.failure,
		SideEffects:             &v.sideEffects,
		TimeoutSeconds:          &v.seconds,
		AdmissionReviewVersions: v.reviews[:],
	}
	if h.label != "" {
		w.ObjectSelector = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: h.label, Operator: metav1.LabelSelectorOpExists}}}
	}
	return w
}
