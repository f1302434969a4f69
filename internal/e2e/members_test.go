//go:build linux

package e2e

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

const clustersPath = "/apis/cluster.karmada.io/v1alpha1/clusters/"

// TestMembersJoinInBothModes follows docs/tasks/members.md, with narrow identities and NetworkPolicies on.
func TestMembersJoinInBothModes(t *testing.T) {
	needKarmada(t)
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.spec(karmadaVersion(t) + `leastPrivilege: true, networkPolicy: {}, featureGates: {FederatedQuotaEnforcement: true},
		schedulerEstimators: [
			{cluster: member1, kubeconfigSecretRef: {name: member1-kubeconfig}},
			{cluster: member2, kubeconfigSecretRef: {name: member2-kubeconfig, key: value}}],
		components: {
			karmadaAPIServer: {` + audited + `},
			karmadaMetricsAdapter: {replicas: 1},
			karmadaDescheduler: {extraArgs: {descheduling-interval: 2s, unschedulable-threshold: 1s}},
			karmadaControllerManager: {
				extraArgs: {cluster-api-kubeconfig: /etc/cluster-api/value},
				extraVolumes: [{name: cluster-api, secret: {secretName: member2-kubeconfig}}],
				extraVolumeMounts: [{name: cluster-api, mountPath: /etc/cluster-api}]}}`)
	pushed, pulled := startMember(t, "member1"), startMember(t, "member2")
	ns.apply(auditPolicy,
		new(fixture.Secret("member1-kubeconfig", map[string][]byte{"kubeconfig": pushed.admin.file})),
		new(fixture.Secret("member2-kubeconfig", map[string][]byte{"value": pulled.admin.file})))

	p, m := startExposed(ns, k, core...)
	pulled.admin.kubectl([]byte(bareCRD("cluster.x-k8s.io", "v1beta1", "Cluster")), "apply -f -").must(t)
	p.register(karmadaCRDs)
	ns.apply(m.Host...)
	p.wait(k.Enabled()...)
	eventually(t, "the cluster API", func() error { return p.admin.do("GET", clustersPath, nil, nil) })

	for _, name := range []string{"member1", "member2"} {
		ns.waitReady("deployments", naming.Estimator(k, name))
	}

	ctl := karmadactl{t: t, kubeconfig: p.kubeconfigFile()}
	pushed.addNode()
	person := newOnCall(ns)
	person.follow("members.md", "Expose the API server")
	person.write("member1.config", pushed.admin.file)
	person.must(`export NO_PROXY= no_proxy= PATH=$KARMADA_BIN:$PATH HTTPS_PROXY=http://` + theHost(t).gateway)
	person.follow("members.md", "Push")
	ctl.register(person.follow("members.md", "Pull"), pulled, "member2")
	for _, name := range []string{"member1", "member2"} {
		p.admin.kubectl(nil, "wait --for create --timeout 2m cluster/"+name).must(t)
		p.admin.kubectl(nil, "wait --for condition=Ready --timeout 2m cluster/"+name).must(t)
	}

	p.delivers(person, pushed, pulled)
	p.underAQuota(func() { p.deschedules(pushed) })
	p.nobodyWasDenied(p.auditLog(), narrowed...)

	context := strings.TrimSpace(pushed.admin.kubectl(nil, "config current-context").must(t))
	ctl.run("unjoin", "member1", "--cluster-kubeconfig", pushed.kubeconfigFile(), "--cluster-context", context, "--wait", "3m")
	if left := p.admin.kubectl(nil, "get clusters -o name").must(t); strings.Contains(left, "member1") {
		t.Errorf("after unjoin there are %s", left)
	}

	// The second member plays the management cluster of Cluster API, and the first a cluster that it has made.
	pulled.admin.create(secretsPath, new(corev1.Secret{
		ObjectMeta: named("discovered-kubeconfig"), Data: map[string][]byte{"value": pushed.admin.file},
	}))
	pulled.admin.create("/apis/cluster.x-k8s.io/v1beta1/namespaces/default/clusters",
		`{"apiVersion":"cluster.x-k8s.io/v1beta1","kind":"Cluster","metadata":{"name":"discovered"},"status":{"phase":"Provisioned"}}`)
	eventually(t, "the discovered cluster", func() error { return p.admin.do("GET", clustersPath+"discovered", nil, nil) })
}

func (p *controlPlane) propagate(name string, replicas int, placement string) {
	p.t.Helper()
	p.admin.create(deploymentsPath, fmt.Sprintf(`{"metadata":{"name":%[1]q},"spec":{"replicas":%d,"selector":{"matchLabels":{"app":%[1]q}},
		"template":{"metadata":{"labels":{"app":%[1]q}},
		"spec":{"containers":[{"name":"app","image":"app","resources":{"requests":{"cpu":"1"}}}]}}}}`, name, replicas))
	p.admin.create("/apis/policy.karmada.io/v1alpha1/namespaces/default/propagationpolicies", fmt.Sprintf(`{
		"apiVersion":"policy.karmada.io/v1alpha1","kind":"PropagationPolicy","metadata":{"name":%[1]q},
		"spec":{"resourceSelectors":[{"apiVersion":"apps/v1","kind":"Deployment","name":%[1]q}],"placement":%s}}`, name, placement))
}

// delivers sends two replicas to each member.
func (p *controlPlane) delivers(person onCall, members ...*controlPlane) {
	t := p.t
	t.Helper()
	steps := person.under("members.md", "Deliver a workload")
	person.run(steps[0])

	for _, member := range members {
		name := member.spec.Name
		eventually(t, "the Deployment in "+name, func() error { return member.admin.do("GET", deploymentsPath+"web", nil, nil) })
		member.setPodCondition(2, "default", "app=web", `{"type":"Ready","status":"True"}`)
		eventually(t, "the proxy to "+name, func() error {
			return p.admin.do("GET", clustersPath+name+"/proxy"+deploymentsPath+"web", nil, nil)
		})
		p.estimatorReplied(name, "MaxAvailableReplicas")
	}
	eventually(t, "the status of both members", func() error {
		var web appsv1.Deployment
		err := p.admin.do("GET", deploymentsPath+"web", nil, &web)
		if err != nil || web.Status.Replicas != 4 || web.Status.AvailableReplicas != 4 {
			return errors.Join(fmt.Errorf("the status is %+v", web.Status), err)
		}
		return nil
	})
	person.run(steps[1])
}

// underAQuota checks that the webhook keeps count of the CPU that some work asks for.
func (p *controlPlane) underAQuota(work func()) {
	t := p.t
	t.Helper()
	p.admin.create("/apis/policy.karmada.io/v1alpha1/namespaces/default/federatedresourcequotas", `{
		"apiVersion":"policy.karmada.io/v1alpha1","kind":"FederatedResourceQuota","metadata":{"name":"all"},
		"spec":{"overall":{"cpu":"99"}}}`)
	p.admin.kubectl(nil, "wait --for jsonpath={.status.overall.cpu}=99 --timeout 2m federatedresourcequota/all").must(t)
	work()
	if !slices.ContainsFunc(p.auditLog(), func(event auditEvent) bool {
		return strings.Contains(event.User.Username, "webhook") && strings.Contains(event.RequestURI, "federatedresourcequotas/all/status")
	}) {
		t.Error("the webhook did not update the quota")
	}
}

func (p *controlPlane) estimatorReplied(cluster, question string) {
	p.t.Helper()
	pod := p.ns.current("karmadagen/cluster=" + cluster)[0]
	eventually(p.t, "a reply from the estimator of "+cluster, func() error {
		return contains(scrape(p.t, "http", pod, "8080", nil), `estimating_request_total{result="success",type="`+question+`"}`)
	})
}

// deschedules leaves a replica unschedulable, which only an estimator can tell the descheduler.
func (p *controlPlane) deschedules(member *controlPlane) {
	p.t.Helper()
	p.propagate("stuck", 1, `{"clusterAffinity":{"clusterNames":["member1"]},"replicaScheduling":{"replicaSchedulingType":"Divided",
		"replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}`)
	member.setPodCondition(1, "default", "app=stuck",
		`{"type":"PodScheduled","status":"False","reason":"Unschedulable","lastTransitionTime":"2020-01-01T00:00:00Z"}`)
	p.estimatorReplied("member1", "GetUnschedulableReplicas")
	eventually(p.t, "the descheduler's event", func() error {
		return contains(p.admin.kubectl(nil, "get events").stdout, "DescheduleBindingSucceed")
	})
}
