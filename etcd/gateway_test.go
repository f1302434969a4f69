package etcd_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/pki"
)

func describe(call etcd.Call) string {
	return strings.ReplaceAll(fmt.Sprintf("%s %s", call.URL, call.Body), ".demo-karmada-etcd.tenant-a.svc.cluster.local", "")
}

func TestOnlyReadyMembersAreAskedForTheList(t *testing.T) {
	const local = "replicas: 5, " + onClaims
	pods := running(t, local).Pods
	for i := range pods[:4] {
		pods[i].Status.PodIP = "192.0.2.1"
	}
	pods[0].Status.Conditions, pods[2].Name = nil, "someone-elses"
	var got []string
	for _, call := range etcd.MemberLists(accept(t, "local: {"+local+"}"), pods) {
		got = append(got, describe(call))
	}
	const list = `:2379/v3/cluster/member/list {"linearizable":true}`
	if want := []string{"https://demo-karmada-etcd-1" + list, "https://demo-karmada-etcd-3" + list}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if calls := etcd.MemberLists(nil, pods); calls != nil {
		t.Errorf("no spec gives %v", calls)
	}
}

func TestAChangeOfMembershipComesAsACall(t *testing.T) {
	const member = "https://demo-karmada-etcd-0:2379/v3/cluster/member/"
	for _, tc := range []struct{ now, storedScheme, want string }{
		{now: "replicas: 3", storedScheme: "https", want: member + `add {"peerURLs":["https://demo-karmada-etcd-1:2380"],"isLearner":true}`},
		{now: "replicas: 3", storedScheme: "http", want: member + `update {"ID":"1","peerURLs":["https://demo-karmada-etcd-0:2380"]}`},
		{now: "replicas: 1", storedScheme: "https", want: " "},
	} {
		seen := running(t, onHostPath)
		seen.Members[0].PeerURLs[0] = strings.Replace(seen.Members[0].PeerURLs[0], "https", tc.storedScheme, 1)
		if got := describe(fixture.Must(etcd.Next(accept(t, "local: {"+tc.now+", "+onHostPath+"}"), seen)).Call); got != tc.want {
			t.Errorf("%+v gives %s", tc, got)
		}
	}
}

func TestTLSConfigOfALocalEtcd(t *testing.T) {
	spec := accept(t, "local: {}")
	generated := fixture.Must(pki.Secrets(spec, pki.Options{Now: time.Unix(1e9, 0), Seed: pki.Seed{1}})).Secrets
	config, err := etcd.TLSConfig(spec, fixture.Secrets(generated))
	if err != nil || config.RootCAs == nil || config.Certificates[0].Leaf.Subject.CommonName != "karmada-etcd-client" {
		t.Errorf("got %v", err)
	}
	if _, err := etcd.TLSConfig(spec, []corev1.Secret{}); err == nil || !strings.Contains(err.Error(), "demo-karmada-etcd-cert") {
		t.Errorf("without the Secret: %v", err)
	}
}
