package main

import (
	"cmp"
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

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
)

// The API's limits, in bytes.
const (
	maxConditionMessage = 32768
	maxEventNote        = 1024
)

// progress is how far a reconcile came.
type progress struct {
	warnings []string
	// applied means that the first stage on the host is written.
	applied, registered, registrationFailed bool
	// reason and message say why the control plane is not ready.
	reason, message string
	// fault is what karmadagen status would say of it.
	fault *karmadagen.Fault
	// retry, unless it is zero, is when to come back before a certificate is due.
	retry time.Duration
}

// wait keeps the first reason that it is given.
func (p *progress) wait(reason, message string) {
	p.reason, p.message = cmp.Or(p.reason, reason), cmp.Or(p.message, message)
}

// report writes the status if it changed, and an event for each finding that is new.
func (run *rollout) report(ctx context.Context, failure error) (err error) {
	old := statusOf(run.resource)
	status := old.DeepCopy()
	status.ObservedGeneration = run.resource.GetGeneration()
	if run.applied {
		admin, _ := run.spec.Secrets().Slot(naming.RoleAdmin)
		status.SecretRef = &v1alpha1.LocalSecretReference{Namespace: admin.Namespace(), Name: admin.Name()}
		status.APIServerService = &v1alpha1.APIServerService{Name: run.apiServer()}
	}
	for _, c := range run.conditions(failure) {
		c.ObservedGeneration, c.LastTransitionTime = status.ObservedGeneration, metav1.NewTime(run.Now())
		meta.SetStatusCondition(&status.Conditions, c)
	}
	if equality.Semantic.DeepEqual(status, old) {
		return nil
	}
	if run.resource.Object["status"], err = runtime.DefaultUnstructuredConverter.ToUnstructured(status); err != nil {
		return err
	}
	if err := run.Client.Status().Update(ctx, run.resource); err != nil {
		return err
	}
	for _, c := range status.Conditions {
		was := meta.FindStatusCondition(old.Conditions, c.Type)
		switch {
		case was != nil && was.Reason == c.Reason && was.Message == c.Message:
		case c.Type == "Warnings", c.Type == "Ready" && failure != nil:
			run.event(nil, corev1.EventTypeWarning, c.Reason, c.Message)
		case c.Type == "Ready" && c.Status == metav1.ConditionTrue:
			run.event(nil, corev1.EventTypeNormal, c.Reason, c.Message)
		}
	}
	return nil
}

// conditions leaves out those about steps that were not reached, which keep their last verdict.
func (p progress) conditions(failure error) (all []metav1.Condition) {
	if refused, ok := errors.AsType[refusal](failure); ok {
		p.reason, p.message = refused.reason, failure.Error()
	} else if p.registrationFailed {
		p.reason, p.message = "RegistrationFailed", failure.Error()
	} else if failure != nil {
		p.reason, p.message = "ApplyFailed", failure.Error()
	}
	add := func(conditionType string, holds bool, ifSo string) {
		c := metav1.Condition{Type: conditionType, Status: metav1.ConditionTrue, Reason: conditionType, Message: ifSo}
		if !holds {
			c.Status, c.Reason, c.Message = metav1.ConditionFalse, p.reason, p.message
		}
		c.Message = truncate(c.Message, maxConditionMessage)
		all = append(all, c)
	}
	hostIsDone := failure == nil || p.registrationFailed
	add("Applied", hostIsDone, "")
	if hostIsDone {
		add("Registered", p.registered, "")
	}
	if len(p.warnings) > 0 {
		add("Warnings", true, strings.Join(p.warnings, "\n"))
	} else if p.applied {
		all = append(all, metav1.Condition{Type: "Warnings", Status: metav1.ConditionFalse, Reason: "None"})
	}
	if p.fault != nil {
		// During a rollout, the stage that is waited for says more than a workload that is still missing.
		if !p.fault.Passing || p.reason == "" {
			p.reason, p.message = p.fault.Reason, ""
		}
		p.message = strings.TrimSuffix(p.fault.Cause+"; "+p.message, "; ")
	}
	add("Ready", p.reason == "", "every component has rolled out")
	return all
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
func (run *rollout) event(related runtime.Object, eventType, reason string, lines ...string) {
	if note := strings.Join(lines, "\n"); note != "" {
		run.Events.Eventf(run.resource, related, eventType, reason, "Reconcile", "%s", truncate(note, maxEventNote))
	}
}

func truncate(text string, limit int) string {
	const more = "..."
	if len(text) > limit {
		text = text[:limit-len(more)] + more
	}
	return strings.ToValidUTF8(text, "")
}
