package main

import (
	"context"
	"errors"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// The API's limits, in bytes.
const (
	maxConditionMessage = 32768
	maxEventNote        = 1024
)

// progress is how far a reconcile came.
type progress struct {
	warnings []string
	// adminSecret and apiServer are set once the first stage is applied.
	adminSecret, apiServer         string
	registered, registrationFailed bool
	// waitReason and waitMessage say why the control plane is not ready, though nothing has failed.
	waitReason, waitMessage string
	// retry, unless it is zero, is when to come back before renewAt.
	retry   time.Duration
	renewAt time.Time
}

// wait keeps the first reason that it is given.
func (p *progress) wait(reason, message string) {
	if p.waitReason == "" {
		p.waitReason, p.waitMessage = reason, message
	}
}

// report writes the status if it changed, and an event for each finding that is new.
func (r *Reconciler) report(ctx context.Context, resource *unstructured.Unstructured, reached progress, failure error) error {
	old := statusOf(resource)
	status := old.DeepCopy()
	status.ObservedGeneration = resource.GetGeneration()
	if reached.adminSecret != "" {
		status.SecretRef = &v1alpha1.LocalSecretReference{Namespace: resource.GetNamespace(), Name: reached.adminSecret}
		status.APIServerService = &v1alpha1.APIServerService{Name: reached.apiServer}
	}
	for _, c := range reached.conditions(failure) {
		c.ObservedGeneration, c.LastTransitionTime = resource.GetGeneration(), metav1.NewTime(r.Now())
		meta.SetStatusCondition(&status.Conditions, c)
	}
	if equality.Semantic.DeepEqual(status, old) {
		return nil
	}
	var err error
	if resource.Object["status"], err = runtime.DefaultUnstructuredConverter.ToUnstructured(status); err != nil {
		return err
	}
	if err := r.Client.Status().Update(ctx, resource); err != nil {
		return err
	}

	announce := func(conditionType, eventType string) {
		now, was := meta.FindStatusCondition(status.Conditions, conditionType), meta.FindStatusCondition(old.Conditions, conditionType)
		if now != nil && (was == nil || was.Reason != now.Reason || was.Message != now.Message) {
			r.event(resource, nil, eventType, now.Reason, now.Message)
		}
	}
	announce("Warnings", corev1.EventTypeWarning)
	if failure != nil {
		announce("Ready", corev1.EventTypeWarning)
	} else if meta.IsStatusConditionTrue(status.Conditions, "Ready") {
		announce("Ready", corev1.EventTypeNormal)
	}
	return nil
}

// conditions leaves out those about steps that were not reached, which keep their last verdict.
func (p progress) conditions(failure error) []metav1.Condition {
	// Ready repeats the first step that is not done.
	ready := condition("Ready", true, "Ready", "every component has rolled out")
	steps := []metav1.Condition{condition("Applied", true, "Applied", ""), condition("Registered", true, "Registered", "")}
	switch refused, isRefusal := errors.AsType[refusal](failure); {
	case isRefusal:
		steps = []metav1.Condition{condition("Applied", false, refused.reason, failure.Error())}
	case p.registrationFailed:
		steps[1] = condition("Registered", false, "RegistrationFailed", failure.Error())
	case failure != nil:
		steps = []metav1.Condition{condition("Applied", false, "ApplyFailed", failure.Error())}
	case !p.registered:
		steps[1] = condition("Registered", false, p.waitReason, p.waitMessage)
	case p.waitReason != "":
		ready = condition("Ready", false, p.waitReason, p.waitMessage)
	}
	if last := steps[len(steps)-1]; last.Status == metav1.ConditionFalse {
		ready = condition("Ready", false, last.Reason, last.Message)
	}
	if len(p.warnings) > 0 {
		steps = append(steps, condition("Warnings", true, "Warnings", strings.Join(p.warnings, "\n")))
	} else if p.adminSecret != "" {
		steps = append(steps, condition("Warnings", false, "None", ""))
	}
	return append(steps, ready)
}

func condition(conditionType string, holds bool, reason, message string) metav1.Condition {
	message = truncate(message, maxConditionMessage)
	c := metav1.Condition{Type: conditionType, Status: metav1.ConditionFalse, Reason: reason, Message: message}
	if holds {
		c.Status = metav1.ConditionTrue
	}
	return c
}

// statusOf needs no valid spec, and starts afresh if the status is malformed.
func statusOf(resource *unstructured.Unstructured) *v1alpha1.KarmadaStatus {
	status := &v1alpha1.KarmadaStatus{}
	fields, _ := resource.Object["status"].(map[string]any)
	if runtime.DefaultUnstructuredConverter.FromUnstructured(fields, status) != nil {
		return &v1alpha1.KarmadaStatus{}
	}
	return status
}

// event does nothing without a note. The recorder merges events that differ
// only in their notes, so findings go in one, or name a related object.
func (r *Reconciler) event(resource, related runtime.Object, eventType, reason string, lines ...string) {
	if note := strings.Join(lines, "\n"); note != "" {
		r.Events.Eventf(resource, related, eventType, reason, "Reconcile", "%s", truncate(note, maxEventNote))
	}
}

func truncate(text string, limit int) string {
	const more = "..."
	if len(text) > limit {
		text = text[:limit-len(more)] + more
	}
	return strings.ToValidUTF8(text, "")
}
