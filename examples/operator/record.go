package main

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

const recordField = "spec.json"

// record is the last spec that the operator began to apply. It is written
// before any object, so however a reconcile ends, none is newer than it.
//
// It is a Secret because flags and variables in a spec may hold passwords. It
// has no owner because etcd's claims outlive the resource, and must fit the next
// one of that name.
type record struct {
	// Both are nil before the first write.
	secret *corev1.Secret
	spec   *v1alpha1.Karmada
}

// recordKey has a dot, which no generated name has.
func recordKey(k *v1alpha1.Karmada) client.ObjectKey {
	return client.ObjectKey{Namespace: k.Namespace, Name: k.Name + ".applied-spec"}
}

func (r *Reconciler) readRecord(ctx context.Context, k *v1alpha1.Karmada) (record, error) {
	key, last := recordKey(k), record{&corev1.Secret{}, &v1alpha1.Karmada{}}
	if err := r.Client.Get(ctx, key, last.secret); apierrors.IsNotFound(err) {
		return record{}, nil
	} else if err != nil {
		return record{}, fmt.Errorf("reading the Secret %s: %w", key, err)
	}
	if !labelledFor(k, last.secret) {
		return record{}, notOurs("Secret", key.Name)
	}
	if err := json.Unmarshal(last.secret.Data[recordField], last.spec); err != nil {
		return record{}, refusal{"DamagedRecord", fmt.Errorf("the Secret %s holds no spec: restore it, or delete it to accept the current spec unchecked", key)}
	}
	return last, nil
}

func (r *Reconciler) writeRecord(ctx context.Context, k *v1alpha1.Karmada, last record) error {
	// Defaulted, so that a release with other defaults still knows what runs.
	kept := v1alpha1.Defaulted(&v1alpha1.Karmada{ObjectMeta: metav1.ObjectMeta{Namespace: k.Namespace, Name: k.Name}, Spec: k.Spec})
	if e := kept.ExternalEtcd(); e != nil {
		e.CAData, e.CertData, e.KeyData = nil, nil, nil
	}
	encoded, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	_, err = r.writeSecret(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: k.Namespace, Name: recordKey(k).Name, Labels: labelsFor(k)},
		Data:       map[string][]byte{recordField: encoded},
	}, last.secret)
	return err
}
