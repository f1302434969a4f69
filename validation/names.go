package validation

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/naming"
)

func (v *verdict) names() {
	k := v.plane.Karmada
	kubecheck.OneOf(&v.Checker, field.NewPath("apiVersion"), k.APIVersion, v1alpha1.APIVersion)
	kubecheck.OneOf(&v.Checker, field.NewPath("kind"), k.Kind, v1alpha1.Kind)
	v.RequireFormat(namespacePath, k.Namespace, content.IsDNS1123Label)
	if !v.Require(namePath, k.Name) {
		return
	}

	// The aggregated server's Service has the tightest limit of all derived names:
	// it leaves room for etcd's pod names and its StatefulSet's revision label too.
	service := naming.Name(k, v1alpha1.ComponentAggregatedAPIServer)
	if over := len(service) - validation.DNS1035LabelMaxLength; over > 0 {
		v.Add(field.Invalid(namePath, k.Name, fmt.Sprintf(
			"makes the Service name %s longer than %d characters: use at most %d", service, validation.DNS1035LabelMaxLength, len(k.Name)-over)))
	} else if len(validation.IsDNS1035Label(k.Name)) > 0 {
		v.Add(field.Invalid(namePath, k.Name,
			"starts the names of Services: use lower-case letters, digits and hyphens, starting with a letter and not ending in a hyphen"))
	}
	v.domain(service)
}

func (v *verdict) domain(longestService string) {
	k := v.plane.Karmada
	domain := naming.Domain(k)
	if name, err := endpoint.SAN("svc." + domain); err != nil || name != "svc."+domain {
		v.Add(field.Invalid(domainPath, domain, "must be a DNS name such as cluster.local"))
		return
	}
	longest := naming.Host(k, longestService)
	if ref := v.plane.Program(v1alpha1.ComponentEtcd); ref != nil {
		if member := ref.Name + "-0." + naming.Host(k, ref.Name); len(member) > len(longest) {
			longest = member
		}
	}
	if len(longest) > content.DNS1123SubdomainMaxLength && len(longestService) <= validation.DNS1035LabelMaxLength {
		v.Add(field.Invalid(domainPath, domain, fmt.Sprintf(
			"makes the host name %s longer than %d characters: shorten the domain, the namespace or the name",
			longest, content.DNS1123SubdomainMaxLength)))
	}
}

func (v *verdict) references() {
	v.Add(v.plane.Clashes...)
	for _, ref := range v.plane.Secrets.Borrowed() {
		v.Warn(ref.Path, "%s is a Secret that the control plane generates, so the pod gets those keys; "+
			"if you meant one of your own, give it another name", ref.Name)
		for _, slot := range v.plane.Secrets.Generated() {
			if slot.Name() == ref.Name {
				v.borrowedKeys(ref, slot)
			}
		}
	}
	for i, pull := range v.plane.Spec.ImagePullSecrets {
		v.ObjectName(specPath.Child("imagePullSecrets").Index(i).Child("name"), pull.Name)
	}
}

func (v *verdict) borrowedKeys(ref naming.Reference, slot naming.Slot) {
	for _, key := range ref.Keys {
		if keys := slot.Keys(); !ref.Optional && !slices.Contains(keys, key) {
			v.Refuse(ref.Path, "the generated Secret %s has no key %q, so the pod would not start: it has %s", ref.Name, key,
				strings.Join(keys, ", "))
		}
	}
}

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
