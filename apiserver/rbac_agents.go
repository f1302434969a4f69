package apiserver

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The identities that karmadactl register goes through.
const (
	tokenGroup = "system:bootstrappers:karmada:default-cluster-token"
	// roleMaker creates the roles of each new agent.
	roleMaker  = "system:karmada:agent:rbac-generator"
	agentGroup = "system:karmada:agents"
	// nodeGroup is that of the agents of Karmada v1.11, which pass for kubelets.
	nodeGroup = "system:nodes"
)

var (
	fileRequests = rule{group: certificateGroup, resources: "certificatesigningrequests", verbs: "create get"}

	// agentRules and agentSecretRules are what the roles that karmadactl makes for an agent add up to.
	agentRules = []rule{
		fileRequests,
		{group: clusterGroup, resources: "clusters", verbs: read + " create delete"},
		{group: clusterGroup, resources: "clusters/status", verbs: "update"},
		{group: configGroup, resources: "resourceinterpretercustomizations resourceinterpreterwebhookconfigurations", verbs: read},
		{group: coreGroup, resources: "events", verbs: "create patch update"},
		{group: coreGroup, resources: "namespaces", verbs: "get"},
		{group: coreGroup, resources: "services", verbs: "list watch"},
		{group: leaseGroup, resources: "leases", verbs: "create get update"},
		{group: workGroup, resources: "works", verbs: read + " create delete update"},
		{group: workGroup, resources: "works/status", verbs: "patch update"},
	}
	agentSecretRules = []rule{{group: coreGroup, resources: "secrets", verbs: "create get patch"}}

	// roleMakerRules come on top of an agent's. Any token can get this identity's certificate,
	// so it is no administrator: lacking "escalate" and "bind", it can grant only what it holds.
	// It cannot delete roles either, which karmadactl tries on the running agent's when a name is taken.
	roleMakerRules = []rule{
		{group: certificateGroup, resources: "certificatesigningrequests", verbs: "delete"},
		{group: coreGroup, resources: "namespaces", verbs: "create"},
		{group: rbacv1.GroupName, resources: "clusterrolebindings clusterroles rolebindings roles", verbs: "create"},
	}
	// nodeAgentRules come on top too. An agent of v1.11 has no role of its own, and updates its Cluster.
	nodeAgentRules = []rule{{group: clusterGroup, resources: "clusters", verbs: "update"}}
)

// approval lets a request of that kind be approved by a controller, which asks whether its author may create the subresource.
func approval(kind string) rule {
	return rule{group: certificateGroup, resources: "certificatesigningrequests/" + kind, verbs: "create"}
}

// agentRoles let a bootstrap token register a member, and the member's agent work and renew its certificate.
func (b builder) agentRoles() []object {
	// karmadactl reads cluster-info before it trusts the server with the token.
	discovery := b.grant(metav1.NamespacePublic, clusterInfoName,
		[]rule{{group: coreGroup, resources: "configmaps", verbs: "get", name: clusterInfoName}},
		user("system:anonymous"), group(tokenGroup))
	if b.plane.AgentsAreNodes() {
		return slices.Concat(discovery,
			b.grant("", "bootstrap-token", []rule{fileRequests, approval("nodeclient")}, group(tokenGroup)),
			b.grant("", "node-agents", slices.Concat(agentRules, nodeAgentRules, []rule{approval("selfnodeclient")}), group(nodeGroup)),
			b.grant(clusterNamespace, "node-agents", agentSecretRules, group(nodeGroup)))
	}
	return slices.Concat(discovery,
		b.grant("", "bootstrap-token", []rule{fileRequests, approval("clusteragent")}, group(tokenGroup)),
		b.grant("", "agents", []rule{approval("selfclusteragent")}, group(agentGroup)),
		b.grant("", "agent-role-maker", slices.Concat(agentRules, roleMakerRules), user(roleMaker)),
		b.grant(clusterNamespace, "agent-role-maker", agentSecretRules, user(roleMaker)))
}
