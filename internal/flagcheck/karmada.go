package flagcheck

import (
	"slices"
	"strings"
)

// This file holds the flags with which a program starts, and Karmada then does not work.

// Kubernetes' controllers, each under its old name and its new one.
var (
	podMakers = [][2]string{
		{"cronjob", "cronjob-controller"}, {"daemonset", "daemonset-controller"}, {"deployment", "deployment-controller"},
		{"job", "job-controller"}, {"replicaset", "replicaset-controller"}, {"statefulset", "statefulset-controller"},
		{"replicationcontroller", "replicationcontroller-controller"},
	}
	neededControllers = []struct {
		names   [2]string
		without string
	}{
		{[2]string{"namespace", "namespace-controller"}, "no namespace is ever deleted, so no member can leave"},
		{[2]string{"garbagecollector", "garbage-collector-controller"}, "what is deleted in Karmada stays on the members"},
	}
)

func (c *command) checkKarmadaWorks(others *peers) {
	c.warnIf(others.replicas > 1 && !c.boolean("leader-elect", true),
		"is off with more than one replica, so all of them act at once and undo each other's work", "leader-elect")
	switch c.Program {
	case "kube-apiserver":
		c.checkAggregation(others)
	case "kube-controller-manager":
		c.checkKubeControllers()
	}
}

func (c *command) checkAggregation(others *peers) {
	const routing, off, users, groups = "enable-aggregator-routing", "disable-admission-plugins", "requestheader-username-headers",
		"requestheader-group-headers"
	c.refuseIf(c.boolean(routing, false),
		"has the API server look for Endpoints, and Karmada's aggregated servers have only a name, "+
			"so every APIService would fail: remove it", routing)
	for _, plugin := range []string{"MutatingAdmissionWebhook", "ValidatingAdmissionWebhook"} {
		c.refuseIf(slices.Contains(c.items(off), plugin),
			"turns "+plugin+" off, and with it Karmada's webhook, which completes and checks every policy: take it out", off)
	}
	for _, header := range [][2]string{{users, "X-Remote-User"}, {groups, "X-Remote-Group"}} {
		listed := slices.ContainsFunc(c.items(header[0]), func(name string) bool { return strings.EqualFold(name, header[1]) })
		c.refuseIf(others.frontProxy != "" && !listed,
			"must include "+header[1]+", which the API server always sends, or the aggregated servers cannot tell who calls", header[0])
	}
}

// runs reports whether kube-controller-manager runs a controller that is on by default.
func (c *command) runs(names [2]string) bool {
	items := c.items("controllers")
	named := func(sign string) bool {
		return slices.Contains(items, sign+names[0]) || slices.Contains(items, sign+names[1])
	}
	return named("") || slices.Contains(items, "*") && !named("-")
}

func (c *command) checkKubeControllers() {
	var making []string
	for _, names := range podMakers {
		if c.runs(names) {
			making = append(making, names[0])
		}
	}
	c.warnIf(len(making) > 0, "runs "+strings.Join(making, ", ")+", which would make pods inside the control plane, where none can run, "+
		"and fight Karmada over each workload's status: list only the controllers that you need", "controllers")
	for _, needed := range neededControllers {
		c.warnIf(!c.runs(needed.names), "leaves out "+needed.names[0]+", without which "+needed.without+": add it", "controllers")
	}
}
