package apiserver

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	rbacVersion = rbacv1.GroupName + "/v1"
	systemLabel = "karmada.io/system"
	proxyRole   = "cluster-proxy-admin"
)

// userResources are what Kubernetes' edit and view roles gain.
var userResources = []struct {
	group     string
	resources []string
}{
	{"autoscaling.karmada.io", withStatus("cronfederatedhpas", "federatedhpas")},
	{"multicluster.x-k8s.io", withStatus("serviceexports", "serviceimports")},
	{"networking.karmada.io", withStatus("multiclusteringresses", "multiclusterservices")},
	{"policy.karmada.io", []string{"overridepolicies", "propagationpolicies"}},
	{"work.karmada.io", withStatus("resourcebindings", "works")},
}

func withStatus(resources ...string) (all []string) {
	for _, resource := range resources {
		all = append(all, resource, resource+"/status")
	}
	return all
}

func (b builder) appendRBAC(objects []object) []object {
	return append(objects,
		b.aggregatedRole("edit", "create", "delete", "deletecollection", "patch", "update"),
		b.aggregatedRole("view", "get", "list", "watch"),
		&rbacv1.ClusterRole{
			TypeMeta:   metav1.TypeMeta{APIVersion: rbacVersion, Kind: "ClusterRole"},
			ObjectMeta: b.meta(proxyRole, systemLabel, "true"),
			Rules:      []rbacv1.PolicyRule{{APIGroups: []string{"cluster.karmada.io"}, Resources: []string{"clusters/proxy"}, Verbs: []string{"*"}}},
		},
		// Karmada lets only the subjects of such bindings through to member clusters.
		&rbacv1.ClusterRoleBinding{
			TypeMeta:   metav1.TypeMeta{APIVersion: rbacVersion, Kind: "ClusterRoleBinding"},
			ObjectMeta: b.meta(proxyRole),
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: proxyRole},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: "system:admin"}},
		},
	)
}

func (b builder) aggregatedRole(into string, verbs ...string) *rbacv1.ClusterRole {
	role := &rbacv1.ClusterRole{
		TypeMeta: metav1.TypeMeta{APIVersion: rbacVersion, Kind: "ClusterRole"},
		ObjectMeta: b.meta("karmada-"+into,
			systemLabel, "true", "kubernetes.io/bootstrapping", "rbac-defaults", "rbac.authorization.k8s.io/aggregate-to-"+into, "true"),
		Rules: make([]rbacv1.PolicyRule, len(userResources)),
	}
	role.Annotations = map[string]string{rbacv1.AutoUpdateAnnotationKey: "true"}
	for i, r := range userResources {
		role.Rules[i] = rbacv1.PolicyRule{APIGroups: []string{r.group}, Resources: slices.Clone(r.resources), Verbs: slices.Clone(verbs)}
	}
	return role
}
