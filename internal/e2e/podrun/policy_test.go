//go:build linux

package podrun

import (
	"net"
	"strings"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestNetworkPolicies(t *testing.T) {
	inBothFamilies(t, func(t *testing.T, c *Cluster) {
		abroad := deployment("friend", "", "")
		abroad.Namespace = "other"
		c.Apply(deployment("web", "", ""), serviceFor("web", "ports: [{port: 80, targetPort: http}]"),
			deployment("friend", "", ""), deployment("stranger", "", ""), abroad)
		c.WaitReady("other", "friend")
		web := readyPod(c, "web")
		clients := map[string]*Pod{
			"friend": readyPod(c, "friend"), "stranger": readyPod(c, "stranger"), "abroad": c.Pods("other", "friend")[0],
		}
		policy := &networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "web"}}
		expectAdmitted := func(ingress, admitted string) {
			t.Helper()
			for name, client := range clients {
				for _, address := range []string{"web.test", net.JoinHostPort(web.IP, "8080")} {
					if got := ask(client, "get", "http://"+address+"/client"); (got == client.IP) != strings.Contains(admitted, name) {
						t.Errorf("%s: %s at %s asked %s and got %q", ingress, name, client.IP, address, got)
					}
				}
			}
		}
		for ingress, admitted := range map[string]string{
			`[]`:                            "",
			`[{ports: [{port: http}]}]`:     "friend stranger abroad",
			`[{ports: [{port: 8443}]}]`:     "",
			`[{from: [{podSelector: {}}]}]`: "friend stranger",
			`[{from: [{podSelector: {matchLabels: {app: friend}}}], ports: [{port: 8080}]}]`:               "friend",
			`[{from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: other}}}]}]`:         "abroad",
			`[{from: [{namespaceSelector: {}, podSelector: {matchLabels: {app: friend}}}]}]`:               "friend abroad",
			`[{from: [{ipBlock: {cidr: "0.0.0.0/0"}}, {ipBlock: {cidr: "::/0"}}], ports: [{port: 8080}]}]`: "friend stranger abroad",
		} {
			policy.Spec = *patch(&networkingv1.NetworkPolicySpec{}, "{podSelector: {matchLabels: {app: web}}, ingress: "+ingress+"}")
			c.Apply(policy)
			expectAdmitted(ingress, admitted)
			expect(web, "get", "http://"+net.JoinHostPort(clients["friend"].IP, "8080")+"/client", web.IP)
		}
		c.Delete(policy)
		expectAdmitted("no policy", "friend stranger abroad")
	})
}
