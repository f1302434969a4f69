package validation

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
)

// maxClusterName is Karmada's limit.
const maxClusterName = 48

// estimators checks what an entry has beside the common settings.
func (v *verdict) estimators() {
	seen := map[string]bool{}
	for i := range v.plane.Spec.SchedulerEstimators {
		entry, at := &v.plane.Spec.SchedulerEstimators[i], v1alpha1.ComponentSchedulerEstimator.Path().Index(i)
		if seen[entry.Cluster] {
			v.Add(field.Invalid(at.Child("cluster"), entry.Cluster, "already has an estimator: keep one entry, and raise its replicas"))
		} else {
			v.clusterName(at.Child("cluster"), entry.Cluster)
		}
		seen[entry.Cluster] = true

		ref, at := entry.KubeconfigSecretRef, at.Child("kubeconfigSecretRef")
		v.ObjectName(at.Child("name"), ref.Name)
		v.Format(at.Child("key"), ref.Key, validation.IsConfigMapKey)
		if ref.Namespace != "" && ref.Namespace != v.plane.Namespace {
			v.Add(field.Invalid(at.Child("namespace"), ref.Namespace,
				"a pod mounts only Secrets of its own namespace: copy the Secret there"))
		}
	}
}

func (v *verdict) clusterName(at *field.Path, cluster string) {
	service := naming.Estimator(v.plane.Karmada, cluster)
	switch {
	case cluster == "":
		v.Add(field.Required(at, "set the member's name"))
	case len(cluster) > maxClusterName || len(content.IsDNS1123Label(cluster)) > 0:
		v.Add(field.Invalid(at, cluster, fmt.Sprintf(
			"must be a member's name: at most %d lower-case letters, digits and inner hyphens", maxClusterName)))
	case len(service) > validation.DNS1035LabelMaxLength:
		v.Add(field.Invalid(at, cluster, fmt.Sprintf(
			"makes the Service name %s longer than %d characters: join the member under a shorter name",
			service, validation.DNS1035LabelMaxLength)))
	case len(naming.Host(v.plane.Karmada, service)) > content.DNS1123SubdomainMaxLength:
		v.Add(field.Invalid(at, cluster, "makes the estimator's host name too long for DNS: join the member under a shorter name"))
	}
}
