package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

const (
	recordField     = "spec.json"
	recordLabel     = operatorName + "/record"
	allowAnnotation = "karmadagen/allow"
)

// record is the last spec that the operator accepted. It is written before any
// object, so however a reconcile ends, none is newer than it.
//
// It is a Secret because a spec may hold passwords and keys. It has no owner
// because etcd's data outlives the resource, and must not go to another tenant.
type record struct {
	// Both are nil before the first write.
	secret *corev1.Secret
	spec   *v1alpha1.Karmada
}

// recordKey has a dot, which no generated name has.
func recordKey(resource metav1.Object) client.ObjectKey {
	return client.ObjectKey{Namespace: resource.GetNamespace(), Name: resource.GetName() + ".applied-spec"}
}

func (r *Reconciler) readRecord(ctx context.Context, resource metav1.Object) (record, error) {
	key, secret := recordKey(resource), &corev1.Secret{}
	if err := r.Client.Get(ctx, key, secret); apierrors.IsNotFound(err) {
		return record{}, nil
	} else if err != nil {
		return record{}, fmt.Errorf("reading the Secret %s: %w", key, err)
	}
	if !labelledFor(resource, secret) {
		return record{}, notOurs("Secret", key.Name)
	}
	spec := recordedSpec(secret)
	if spec == nil {
		const why = "the Secret %s holds no spec of this resource: restore it, or delete it to go on from the current spec"
		return record{}, refusal{reason: "DamagedRecord", error: fmt.Errorf(why, key)}
	}
	return record{secret: secret, spec: spec}, nil
}

// recordedSpec believes a record only about its own resource, since a tenant can edit it.
func recordedSpec(secret *corev1.Secret) *v1alpha1.Karmada {
	spec := &v1alpha1.Karmada{}
	if json.Unmarshal(secret.Data[recordField], spec) != nil || recordKey(spec) != client.ObjectKeyFromObject(secret) {
		return nil
	}
	return spec
}

func (r *Reconciler) otherRecords(ctx context.Context, k *v1alpha1.Karmada) (specs []*v1alpha1.Karmada, _ error) {
	var secrets corev1.SecretList
	if err := r.Client.List(ctx, &secrets, client.HasLabels{recordLabel}); err != nil {
		return nil, fmt.Errorf("listing the other control planes: %w", err)
	}
	for _, secret := range secrets.Items {
		if spec := recordedSpec(&secret); spec != nil && recordKey(spec) != recordKey(k) {
			specs = append(specs, spec)
		}
	}
	return specs, nil
}

func (last record) holds(k *v1alpha1.Karmada) bool {
	return last.secret != nil && bytes.Equal(last.secret.Data[recordField], encodeRecord(k))
}

// encodeRecord fills in the defaults, so that a release with other ones still knows what runs.
func encodeRecord(k *v1alpha1.Karmada) []byte {
	meta := metav1.ObjectMeta{Namespace: k.Namespace, Name: k.Name, UID: k.UID}
	metav1.SetMetaDataAnnotation(&meta, allowAnnotation, k.Annotations[allowAnnotation])
	encoded, _ := json.Marshal(v1alpha1.Defaulted(&v1alpha1.Karmada{ObjectMeta: meta, Spec: k.Spec})) // A spec always encodes.
	return encoded
}

func (r *Reconciler) writeRecord(ctx context.Context, k *v1alpha1.Karmada, last record) error {
	marks := labels.Merge(labelsFor(k), labels.Set{recordLabel: "true"})
	_, err := r.writeSecret(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: k.Namespace, Name: recordKey(k).Name, Labels: marks},
		Data:       map[string][]byte{recordField: encodeRecord(k)},
	}, last.secret)
	return err
}
