package apiserver

import (
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	rbacVersion = rbacv1.GroupName + "/v1"
	// ownPrefix keeps our roles apart from those of Karmada's installers. A binding's
	// role cannot change, so sharing a name with one of theirs could fail an apply.
	ownPrefix = "karmadagen:"

	read = "get list watch"

	coreGroup        = ""
	certificateGroup = "certificates.k8s.io"
	clusterGroup     = "cluster.karmada.io"
	configGroup      = "config.karmada.io"
	leaseGroup       = "coordination.k8s.io"
	policyGroup      = "policy.karmada.io"
	workGroup        = "work.karmada.io"
)

// rule is a PolicyRule whose lists are joined by spaces. With no name it covers every object.
type rule struct{ group, resources, verbs, name string }

func policyRules(rules []rule) []rbacv1.PolicyRule {
	built := make([]rbacv1.PolicyRule, len(rules))
	for i, r := range rules {
		built[i] = rbacv1.PolicyRule{APIGroups: []string{r.group}, Resources: strings.Fields(r.resources), Verbs: strings.Fields(r.verbs)}
		if r.name != "" {
			built[i].ResourceNames = []string{r.name}
		}
	}
	return built
}

func user(name string) rbacv1.Subject {
	return rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: name}
}

func group(name string) rbacv1.Subject {
	return rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: name}
}

// grant is a role and its binding: in one namespace or, if that is empty, in all.
func (b builder) grant(namespace, name string, rules []rule, to ...rbacv1.Subject) []object {
	meta := b.meta(ownPrefix + name)
	meta.Namespace = namespace
	var role object
	if namespace == "" {
		role = &rbacv1.ClusterRole{TypeMeta: rbacType("ClusterRole"), ObjectMeta: meta, Rules: policyRules(rules)}
	} else {
		role = &rbacv1.Role{TypeMeta: rbacType("Role"), ObjectMeta: meta, Rules: policyRules(rules)}
	}
	return []object{role, b.binding(namespace, name, meta.Name, to...)}
}

// binding refers to a Role of the namespace or, if that is empty, to a ClusterRole.
func (b builder) binding(namespace, name, role string, to ...rbacv1.Subject) object {
	meta := b.meta(ownPrefix + name)
	meta.Namespace = namespace
	ref := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role}
	if namespace == "" {
		return &rbacv1.ClusterRoleBinding{TypeMeta: rbacType("ClusterRoleBinding"), ObjectMeta: meta, RoleRef: ref, Subjects: to}
	}
	ref.Kind = "Role"
	return &rbacv1.RoleBinding{TypeMeta: rbacType("RoleBinding"), ObjectMeta: meta, RoleRef: ref, Subjects: to}
}

func rbacType(kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: rbacVersion, Kind: kind}
}
