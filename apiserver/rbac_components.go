package apiserver

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

var (
	readClusters = rule{group: clusterGroup, resources: "clusters", verbs: read}
	// The members' tokens are in Secrets, which these programs watch in every namespace.
	readSecrets  = rule{group: coreGroup, resources: "secrets", verbs: read}
	recordEvents = rule{group: coreGroup, resources: "events", verbs: "create patch"}
	// An estimator's Service is looked up before it is dialled, and only "not found" lets that go on.
	// The namespace is one of the host cluster's, so no Role can stand in it.
	findEstimators = rule{group: coreGroup, resources: "services", verbs: "get"}
)

// componentRules are all that a narrow identity may do, in every supported release.
var componentRules = map[v1alpha1.Component][]rule{
	v1alpha1.ComponentAggregatedAPIServer: {readSecrets},
	v1alpha1.ComponentMetricsAdapter:      {readClusters, readSecrets},
	v1alpha1.ComponentWebhook: {
		{group: configGroup, resources: "resourceinterpretercustomizations", verbs: read},
		{group: policyGroup, resources: "federatedresourcequotas", verbs: read},
		{group: policyGroup, resources: "federatedresourcequotas/status", verbs: "update"},
	},
	v1alpha1.ComponentScheduler: {
		readClusters, recordEvents, findEstimators,
		{group: workGroup, resources: "clusterresourcebindings resourcebindings", verbs: read + " patch"},
		{group: workGroup, resources: "clusterresourcebindings/status resourcebindings/status", verbs: "patch"},
	},
	v1alpha1.ComponentDescheduler: {
		readClusters, recordEvents, findEstimators,
		{group: workGroup, resources: "resourcebindings", verbs: read + " update"},
	},
}

// componentRoles are the rights of the components that are not administrators.
func (b builder) componentRoles() (objects []object) {
	if !b.plane.LeastPrivilege() {
		return nil
	}
	for _, login := range credential.Narrow() {
		program, rules := b.plane.Program(login.Component), componentRules[login.Component]
		if program == nil {
			continue
		}
		name, who := naming.App(program.Component), user(login.CommonName)
		switch namespace, leases := leaseRules(program); namespace {
		case "":
		case naming.SystemNamespace:
			objects = append(objects, b.grant(namespace, name, leases, who)...)
		default:
			// The user's own namespace may not exist yet, and a Role in it would fail the apply.
			rules = slices.Concat(rules, leases)
		}
		objects = append(objects, b.grant("", name, rules, who)...)
		if component.Find(program.Component).Role == component.Aggregated {
			objects = append(objects,
				b.binding("", name+":auth-delegator", "system:auth-delegator", who),
				b.binding(metav1.NamespaceSystem, name, "extension-apiserver-authentication-reader", who))
		}
	}
	return objects
}

// leaseRules let a program elect a leader where its flags say. The namespace is empty if it elects none.
func leaseRules(program *plane.Program) (namespace string, rules []rule) {
	namespace, _ = program.Flags.Get("leader-elect-resource-namespace")
	name, _ := program.Flags.Get("leader-elect-resource-name")
	name = cmp.Or(name, program.Container)
	if strings.Contains(name, "$(") {
		name = "" // known only to the kubelet
	}
	return namespace, []rule{
		{group: leaseGroup, resources: "leases", verbs: "create"},
		{group: leaseGroup, resources: "leases", verbs: "get update", name: name},
	}
}
