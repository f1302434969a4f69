package apiserver

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/karmadagen/karmadagen/internal/credential"
)

const (
	systemLabel = "karmada.io/system"
	proxyRole   = "cluster-proxy-admin"
)

// userResources are what Kubernetes' edit and view roles gain.
var userResources = []struct {
	group     string
	resources []string
}{
	{group: "autoscaling.karmada.io", resources: withStatus("cronfederatedhpas", "federatedhpas")},
	{group: "multicluster.x-k8s.io", resources: withStatus("serviceexports", "serviceimports")},
	{group: "networking.karmada.io", resources: withStatus("multiclusteringresses", "multiclusterservices")},
	{group: "policy.karmada.io", resources: []string{"overridepolicies", "propagationpolicies"}},
	{group: "work.karmada.io", resources: withStatus("resourcebindings", "works")},
}

func withStatus(resources ...string) (all []string) {
	for _, resource := range resources {
		all = append(all, resource, resource+"/status")
	}
	return all
}

// userRoles are the roles for people.
func (b builder) userRoles() []object {
	return []object{
		b.aggregatedRole("edit", "create", "delete", "deletecollection", "patch", "update"),
		b.aggregatedRole("view", "get", "list", "watch"),
		&rbacv1.ClusterRole{
			TypeMeta:   rbacType("ClusterRole"),
			ObjectMeta: b.meta(proxyRole, systemLabel, "true"),
			Rules:      policyRules([]rule{{group: clusterGroup, resources: "clusters/proxy", verbs: "*"}}),
		},
		// Karmada lets only the subjects of such bindings through to member clusters.
		&rbacv1.ClusterRoleBinding{
			TypeMeta:   rbacType("ClusterRoleBinding"),
			ObjectMeta: b.meta(proxyRole),
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: proxyRole},
			Subjects:   []rbacv1.Subject{user(credential.Admin.CommonName)},
		},
	}
}

func (b builder) aggregatedRole(into string, verbs ...string) *rbacv1.ClusterRole {
	role := &rbacv1.ClusterRole{
		TypeMeta: rbacType("ClusterRole"),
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
