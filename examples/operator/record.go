package main

import (
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
)

// The record is the last spec that the operator accepted. It is a Secret because a spec may hold passwords
// and keys. It has no owner because etcd's data outlives the resource, and must not go to another tenant.
const (
	recordSuffix    = ".applied-spec" // No generated name has a dot.
	recordField     = "spec.json"
	recordLabel     = operatorName + "/record"
	allowAnnotation = "karmadagen/allow"
)

// readRecord returns nil before the first write.
func (run *rollout) readRecord(ctx context.Context) (*v1alpha1.Karmada, error) {
	secret, err := get(ctx, run.Client, run.key(run.resource.GetName()+recordSuffix), &corev1.Secret{})
	if secret == nil {
		return nil, err
	}
	last := recordedSpec(secret)
	switch {
	case secret.Labels[naming.LabelManagedBy] != operatorName:
		return nil, refuse("NotOwned", "the Secret %s belongs to something else: move it to another name", secret.Name)
	case last == nil:
		const why = "the Secret %s holds no spec of this resource: restore it, or delete it to go on from the current spec"
		return nil, refuse("DamagedRecord", why, secret.Name)
	}
	return last, nil
}

// recordedSpec believes a record only about its own resource, since a tenant can edit it.
func recordedSpec(secret *corev1.Secret) *v1alpha1.Karmada {
	k := &v1alpha1.Karmada{}
	if json.Unmarshal(secret.Data[recordField], k) != nil || k.Namespace != secret.Namespace || k.Name+recordSuffix != secret.Name {
		return nil
	}
	return k
}

func (r *Reconciler) allRecords(ctx context.Context) (specs []*v1alpha1.Karmada, err error) {
	var secrets corev1.SecretList
	err = r.Client.List(ctx, &secrets, client.HasLabels{recordLabel})
	for _, secret := range secrets.Items {
		specs = append(specs, recordedSpec(&secret))
	}
	return specs, err
}

// encodeRecord fills in the defaults, so that a release with other ones still knows what runs.
func encodeRecord(k *v1alpha1.Karmada) []byte {
	meta := metav1.ObjectMeta{Namespace: k.Namespace, Name: k.Name, UID: k.UID}
	metav1.SetMetaDataAnnotation(&meta, allowAnnotation, k.Annotations[allowAnnotation])
	encoded, _ := json.Marshal(v1alpha1.Defaulted(&v1alpha1.Karmada{ObjectMeta: meta, Spec: k.Spec})) // A spec always encodes.
	return encoded
}

func (r *Reconciler) writeRecord(ctx context.Context, k *v1alpha1.Karmada) error {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: k.Namespace, Name: k.Name + recordSuffix}}
	_, err := ctrl.CreateOrUpdate(ctx, r.Client, secret, func() error {
		marks := labels.Set{naming.LabelManagedBy: operatorName, naming.LabelInstance: k.Name, recordLabel: "true"}
		secret.Labels, secret.Data = labels.Merge(secret.Labels, marks), map[string][]byte{recordField: encodeRecord(k)}
		return nil
	})
	return err
}
