//go:build linux

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/naming"
)

const (
	// seldom keeps a CronJob from running of its own accord, and replacing a test's snapshot.
	seldom      = `"0 0 29 2 *"`
	dailyBackup = `backups: [{name: daily, schedule: ` + seldom + `, claimName: snapshots}]`
	// steadyLeader goes with makeLeader. Busy cores can stall a member for the usual second.
	steadyLeader = `election-timeout: "5000"`
	// mostMembers is the largest size that these tests reach.
	mostMembers = 5
)

func localEtcd(k *v1alpha1.Karmada) *v1alpha1.LocalEtcd { return k.Spec.Components.Etcd.Local }

func memberName(k *v1alpha1.Karmada, ordinal int) string {
	return fmt.Sprintf("%s-%d", naming.Name(k, v1alpha1.ComponentEtcd), ordinal)
}

// etcdMember is a client of one member's JSON gateway.
func (p *controlPlane) etcdMember(ordinal int) *client {
	keys := p.secret(naming.RoleLocalEtcd)
	member := connect(p.t, kubeconfig.Config{
		Server: "https://" + memberName(p.spec, ordinal) + "." + naming.Host(p.spec, naming.Name(p.spec, v1alpha1.ComponentEtcd)) + ":2379",
		CA:     keys["etcd-ca.crt"], Cert: keys["etcd-client.crt"], Key: keys["etcd-client.key"],
	})
	member.http.Timeout = 5 * time.Second
	return member
}

func (c *client) etcdPut(key string, value []byte) error {
	return c.do("POST", "/v3/kv/put", map[string][]byte{"key": []byte(key), "value": value}, nil)
}

func (c *client) etcdStore(key string) {
	c.t.Helper()
	eventually(c.t, "writing "+key, func() error { return c.etcdPut(key, []byte("stored")) })
}

// etcdHolds requires that these, in order, are all the keys under /test/.
func (c *client) etcdHolds(keys ...string) {
	c.t.Helper()
	if got := slices.Sorted(maps.Keys(c.etcdKeys("/test/"))); !slices.Equal(got, keys) {
		c.t.Fatalf("etcd holds %v, want %v", got, keys)
	}
}

// voters waits until etcd has exactly that many members, all with a vote, and returns their IDs by ordinal.
func (p *controlPlane) voters(size int) []uint64 {
	p.t.Helper()
	ids, first := make([]uint64, size), p.etcdMember(0)
	eventually(p.t, "listing the members", func() error {
		var list json.RawMessage
		if err := first.do("POST", "/v3/cluster/member/list", `{"linearizable": true}`, &list); err != nil {
			return err
		}
		members, err := etcd.ParseMembers(list)
		for ordinal := range ids {
			i := slices.IndexFunc(members, func(m etcd.Member) bool { return m.Name == memberName(p.spec, ordinal) && !m.IsLearner })
			if i < 0 || len(members) != size {
				return fmt.Errorf("want %d voters, got %v, %w", size, members, err)
			}
			ids[ordinal] = members[i].ID
		}
		return nil
	})
	return ids
}

// makeLeader keeps the leader out of a loss. A new leader would refill an emptied member, and leave the steps nothing to do.
func (p *controlPlane) makeLeader(ids []uint64, ordinal int) {
	p.t.Helper()
	eventually(p.t, "moving the leader", func() (err error) {
		// Only the leader takes this.
		for i := range ids {
			err = p.etcdMember(i).do("POST", "/v3/maintenance/transfer-leadership", fmt.Sprintf(`{"targetID": "%d"}`, ids[ordinal]), nil)
			if err == nil {
				break
			}
		}
		return err
	})
}

// repeat runs work in the background, until the function that it returns is called or the test ends.
func repeat(t *testing.T, pause time.Duration, work func()) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(pause) {
			work()
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// witness writes through the API server, and asks every pod which cluster it is in. The
// function that it returns stops that, and fails on a lost write or a second cluster.
func (p *controlPlane) witness() (verify func()) {
	const configMaps = "/api/v1/namespaces/default/configmaps"
	var acknowledged []string
	var tries int
	stopWriting := repeat(p.t, 300*time.Millisecond, func() {
		tries++
		name := fmt.Sprint("write-", tries)
		if p.admin.do("POST", configMaps, `{"metadata": {"name": "`+name+`"}}`, nil) == nil {
			acknowledged = append(acknowledged, name)
		}
	})
	clusters, members := map[string]bool{}, make([]*client, mostMembers)
	for i := range members {
		members[i] = p.etcdMember(i)
		members[i].http.Timeout = time.Second
	}
	stopAsking := repeat(p.t, time.Second, func() {
		for _, member := range members {
			var status struct {
				Header struct {
					Cluster string `json:"cluster_id"`
				}
			}
			if member.do("POST", "/v3/maintenance/status", "{}", &status) == nil {
				clusters[status.Header.Cluster] = true
			}
		}
	})
	return func() {
		p.t.Helper()
		stopWriting()
		stopAsking()
		p.t.Logf("%d of %d writes were acknowledged", len(acknowledged), tries)
		if len(clusters) != 1 || len(acknowledged) < tries/2 {
			p.t.Errorf("the pods were in the clusters %v, or most writes failed", clusters)
		}
		// Each member is asked, since an API server's cache would hide a loss.
		for ordinal := range int(*localEtcd(p.spec).Replicas) {
			keys := p.etcdMember(ordinal).etcdKeys("/registry/configmaps/default/")
			for _, name := range acknowledged {
				if keys["/registry/configmaps/default/"+name] == nil {
					p.t.Fatalf("the member %d lacks %s", ordinal, name)
				}
			}
		}
	}
}

// createSnapshotClaim makes the claim of dailyBackup.
func (ns *namespace) createSnapshotClaim() {
	ns.t.Helper()
	ns.api.create(ns.path("persistentvolumeclaims"),
		`{"metadata": {"name": "snapshots"}, "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}`)
}

// secretNames lists the Secrets that store made.
func (c *client) secretNames() (names []string, err error) {
	var list corev1.SecretList
	// This version is served from the API server's cache.
	err = c.do("GET", secretsPath+"?resourceVersion=0", nil, &list)
	for _, secret := range list.Items {
		names = append(names, secret.Name)
	}
	return names, err
}
