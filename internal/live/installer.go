package live

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// The installers whose names and selectors are not ours, as messages name them.
const (
	Helm       = "Karmada's Helm chart"
	Karmadactl = "karmadactl init"
)

// InstallerOf names the one that made an object, or is empty. For any but a Secret, Helm may mean another chart.
func InstallerOf(object Object) string {
	labels := object.GetLabels()
	_, ours := labels[record.LabelPlane]
	secret, isSecret := object.(*corev1.Secret)
	switch {
	case ours:
	case labels["karmada.io/bootstrapping"] != "":
		return Karmadactl
	// A Job of the chart makes the root Secret, which therefore has no labels.
	case isSecret && secret.Data["server-ca.crt"] != nil, !isSecret && labels[naming.LabelManagedBy] == "Helm":
		return Helm
	}
	return ""
}

// InstallersCAKey is the key of the root CA, if the Secret is an installer's root Secret.
func InstallersCAKey(secret *corev1.Secret) []byte {
	if secret.Data["karmada.key"] == nil {
		return nil
	}
	return secret.Data[map[string]string{Helm: "server-ca.key", Karmadactl: "ca.key"}[InstallerOf(secret)]]
}
