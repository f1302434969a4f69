package karmadagen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

// admitted describes each policy as "port: peer peer; port: peer".
func admitted(t *testing.T, spec string, managerPods ...networkingv1.NetworkPolicyPeer) map[string]string {
	policies, o := map[string]string{}, options()
	o.ManagerPods = managerPods
	for _, object := range render(t, fixture.Spec(spec), o).Host {
		policy, ok := object.(*networkingv1.NetworkPolicy)
		if !ok {
			continue
		}
		var rules []string
		for _, rule := range policy.Spec.Ingress {
			text := fmt.Sprint(rule.Ports[0].Port, ":")
			for _, peer := range rule.From {
				if peer.IPBlock != nil {
					text += " " + peer.IPBlock.CIDR
				} else if labels := peer.PodSelector.MatchLabels; labels[naming.LabelInstance] == "demo" {
					text += " " + strings.TrimPrefix(labels[naming.LabelName], "karmada-")
				}
			}
			rules = append(rules, text)
		}
		policies[strings.TrimPrefix(policy.Name, "demo-karmada-")] = strings.Join(rules, "; ")
	}
	return policies
}

func TestNetworkPoliciesAdmitOnlyClients(t *testing.T) {
	for spec, want := range map[string]map[string]string{
		``: {},
		`networkPolicy: {}, schedulerEstimators: [{cluster: one, kubeconfigSecretRef: {name: one}}],
			components: {karmadaDescheduler: {}, etcd: {external: {endpoints: ["https://etcd.example.com:2379"]}}}`: {
			"estimator-one": "10352: scheduler descheduler", "descheduler": "",
			"apiserver": "5443:", "aggregated-apiserver": "8443: apiserver", "metrics-adapter": "8443: apiserver",
			"webhook": "8443: apiserver", "kube-controller-manager": "", "controller-manager": "", "scheduler": "",
		},
		`networkPolicy: {apiServerFrom: [{ipBlock: {cidr: 192.0.2.7/24}}], metricsFrom: [{ipBlock: {cidr: 10.0.0.0/8}}]}, components: {
			karmadaSearch: {}, karmadaScheduler: {extraArgs: {metrics-bind-address: ":9090"}},
			karmadaControllerManager: {extraArgs: {metrics-bind-address: "0"}}}`: {
			"etcd": "2379: etcd apiserver aggregated-apiserver search etcd-job; 2380: etcd; 2381: 10.0.0.0/8",
			"apiserver": "5443: aggregated-apiserver metrics-adapter search webhook kube-controller-manager controller-manager scheduler " +
				"192.0.2.0/24",
			"aggregated-apiserver": "8443: apiserver", "metrics-adapter": "8443: apiserver; 8080: 10.0.0.0/8", "search": "8443: apiserver",
			"webhook": "8080: 10.0.0.0/8; 8443: apiserver", "kube-controller-manager": "10257: 10.0.0.0/8",
			"controller-manager": "", "scheduler": "9090: 10.0.0.0/8",
		},
	} {
		if diff := cmp.Diff(want, admitted(t, spec)); diff != "" {
			t.Errorf("%s:\n%s", spec, diff)
		}
	}
}

func TestTheManagerReachesOnlyEtcdAndTheAPIServer(t *testing.T) {
	const spec = `networkPolicy: {apiServerFrom: [{ipBlock: {cidr: 192.0.2.0/24}}]}`
	manager := networkingv1.NetworkPolicyPeer{IPBlock: &networkingv1.IPBlock{CIDR: "198.51.100.0/24"}}
	want := admitted(t, spec)
	want["etcd"] += "; 2379: 198.51.100.0/24"
	want["apiserver"] += "; 5443: 198.51.100.0/24"
	if diff := cmp.Diff(want, admitted(t, spec, manager)); diff != "" {
		t.Error(diff)
	}

	manager.IPBlock.CIDR = "everyone"
	o := karmadagen.Options{OmitSecrets: true, ManagerPods: []networkingv1.NetworkPolicyPeer{manager}}
	_, err := karmadagen.Render(fixture.Spec(spec), o)
	if err == nil || !strings.Contains(err.Error(), "ManagerPods[0].ipBlock.cidr") {
		t.Errorf("a bad range gives %v", err)
	}
}
