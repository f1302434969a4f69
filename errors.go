package karmadagen

import (
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/supplied"
)

// ErrSecretMissing, for [errors.Is], means that a Secret which the render needs is
// not among the existing ones. The spec may be right: render again when it arrives.
var ErrSecretMissing = supplied.ErrMissing

// rejection is the error for what validation found. An input that cannot be read is no fault of the spec.
func rejection(k *v1alpha1.Karmada, errs field.ErrorList) error {
	if cause, ok := errs[0].BadValue.(error); ok && errs[0].Type == field.ErrorTypeInternal {
		return cause
	}
	return invalid(k, errs)
}

// refusal gives a fault of one field the form that an invalid spec has.
func refusal(k *v1alpha1.Karmada, err error) error {
	fault, ok := errors.AsType[*field.Error](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, ErrSecretMissing):
		return supplied.Missing(invalid(k, field.ErrorList{fault}))
	}
	return invalid(k, field.ErrorList{fault})
}

// invalid does what apierrors.NewInvalid does, which takes quadratic time to join many errors.
func invalid(k *v1alpha1.Karmada, errs field.ErrorList) error {
	name := ""
	if k != nil {
		name = k.Name
	}
	err := apierrors.NewInvalid(schema.GroupKind{Group: v1alpha1.Group, Kind: v1alpha1.Kind}, name, nil)
	status, faults := &err.ErrStatus, make([]string, len(errs))
	for i, fault := range errs {
		cause := metav1.StatusCause{Type: metav1.CauseType(fault.Type), Field: fault.Field, Message: fault.ErrorBody()}
		status.Details.Causes, faults[i] = append(status.Details.Causes, cause), cause.Field+": "+cause.Message
	}
	all := strings.Join(faults, ", ")
	if len(faults) > 1 {
		all = "[" + all + "]"
	}
	status.Message += ": " + all
	return err
}
