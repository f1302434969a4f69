//go:build linux

package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// settled waits for Ready. Many steps take longer than one wait allows, so each new message starts another.
func (h operated) settled(k *v1alpha1.Karmada) {
	h.t.Helper()
	said := map[string]bool{}
	for ready := false; !ready; {
		eventually(h.t, "waiting for etcd's steps", func() error {
			c := h.readiness(k)
			ready = c.Status == metav1.ConditionTrue
			if ready || !said[c.Message] {
				said[c.Message] = true
				return nil
			}
			return fmt.Errorf("the resource says %s: %s", c.Reason, c.Message)
		})
	}
}

func (h operated) resize(p *controlPlane, size int32) []uint64 {
	h.t.Helper()
	localEtcd(p.spec).Replicas = &size
	h.submit(p.spec)
	h.settled(p.spec)
	return p.voters(int(size))
}

// wipe empties a member's volume under it, as a replaced disk would.
func (p *controlPlane) wipe(ordinals ...int) {
	pods := slices.DeleteFunc(p.pods(v1alpha1.ComponentEtcd), func(pod corev1.Pod) bool {
		return !slices.ContainsFunc(ordinals, func(ordinal int) bool { return pod.Name == memberName(p.spec, ordinal) })
	})
	p.ns.stopPods(pods...)
	for _, pod := range pods {
		p.ns.onClaim("etcd-data-"+pod.Name, "rm -rf ./*")
	}
	p.ns.deletePods(pods...)
}

// killed names the test, and so starts the namespace, after each of whose steps the operator is killed.
const killed = "kills"

// killedAfterEachStep runs one operator with no leader election, in a loop that starts it again sooner than the kubelet would.
func killedAfterEachStep(deployment *appsv1.DeploymentSpec, c *corev1.Container) {
	deployment.Replicas = new(int32(1))
	deployment.Template.Spec.Volumes = []corev1.Volume{{Name: "tmp"}} // an emptyDir by default
	deployment.Template.Spec.TerminationGracePeriodSeconds = new(int64(1))
	c.VolumeMounts, c.LivenessProbe, c.ReadinessProbe = []corev1.VolumeMount{{Name: "tmp", MountPath: "/tmp"}}, nil, nil
	c.Command, c.Args = []string{"/bin/sh", "-c"}, []string{`mkfifo /tmp/log
		while true; do
			/karmadagen-operator --crds=/crds > /tmp/log 2>&1 &
			while read -r line; do
				echo "$line"
				case $line in *'Took a step for etcd'*'"namespace":"` + killed + `-'*) kill -KILL $! && echo 'The operator is killed';; esac
			done < /tmp/log
			wait
		done`}
}

func operatorIsKilledAtEachStep(t *testing.T, o operator) {
	host := operated{newNamespace(t)}
	k := host.coreSpec(`networkPolicy: {}, components: {etcd: {local: {extraArgs: {` + steadyLeader + `}, ` + claim + `}}}`)
	host.submit(k)
	host.settled(k)
	p := host.plane(k)
	verify := p.witness()

	before := host.resize(p, 3)
	// The founder, whose own list of members once named only itself.
	p.makeLeader(before, 1)
	p.wipe(0)
	if after := host.resize(p, 5); after[0] == before[0] || after[1] != before[1] {
		t.Errorf("the members were %x and are %x, but only the first was to be replaced", before, after)
	}
	host.resize(p, 3)
	kills := strings.Count(o.logs(o.pods("")[0]), "The operator is killed")
	t.Logf("the operator was killed %d times", kills)
	if kills < 25 {
		t.Error("most steps went by without a kill")
	}
	verify()
}

// watchSecrets watches as an informer does, resuming after a break, and reports the status with which the server ends it.
func watchSecrets(c *client) <-chan int32 {
	var list corev1.SecretList
	check(c.t, c.do("GET", secretsPath, nil, &list))
	ended, version := make(chan int32, 1), list.ResourceVersion
	go func() {
		var status int32
		for ; status == 0 && c.t.Context().Err() == nil; time.Sleep(200 * time.Millisecond) {
			version, status = watchOnce(c, version)
		}
		ended <- status
	}()
	return ended
}

// watchOnce returns the last version seen, and the status of an error event if one came.
func watchOnce(c *client, version string) (last string, status int32) {
	url, patient := c.config.Server+secretsPath+"?watch=true&resourceVersion="+version, &http.Client{Transport: c.http.Transport}
	response, err := patient.Do(fixture.Must(http.NewRequestWithContext(c.t.Context(), http.MethodGet, url, nil)))
	if err != nil {
		return version, 0
	}
	defer func() { _ = response.Body.Close() }()
	var event struct {
		Object struct {
			Code     int32
			Metadata metav1.ListMeta
		}
	}
	events := json.NewDecoder(response.Body)
	for event.Object.Code == 0 {
		if err := events.Decode(&event); err != nil {
			break
		}
	}
	return cmp.Or(event.Object.Metadata.ResourceVersion, version), event.Object.Code
}

func operatorRestores(t *testing.T) {
	host := operated{newNamespace(t)}
	k := host.coreSpec(`networkPolicy: {}, components: {etcd: {local: {replicas: 3, extraArgs: {` + steadyLeader + `},
		` + claim + `, ` + dailyBackup + `}}}`)
	host.createSnapshotClaim()
	host.submit(k)
	host.settled(k)
	p := host.plane(k)
	p.admin.store("deleted-later")
	p.admin.store("kept")
	if succeeded, logs := host.runCronJob("demo-karmada-etcd-backup-daily"); !succeeded {
		t.Fatalf("the backup failed:\n%s", logs)
	}
	p.admin.store("written-later")
	check(t, p.admin.do("DELETE", secretsPath+"/deleted-later", nil, nil))

	// etcdutl snapshot status does not notice one flipped bit.
	host.onClaim("snapshots", `cp daily.db damaged.db; chmod a+r damaged.db
		middle=$(($(wc -c < daily.db) / 2)); byte=$(od -An -tu1 -N1 -j $middle daily.db)
		printf "\\$(printf %o $((byte ^ 1)))" | dd of=damaged.db bs=1 conv=notrunc seek=$middle
		test $(cmp -l daily.db damaged.db | wc -l) = 1`)
	members, servers := p.uids(v1alpha1.ComponentEtcd), p.uids(v1alpha1.ComponentAPIServer)
	localEtcd(k).Restore = &v1alpha1.EtcdRestore{ID: "first", ClaimName: "snapshots", File: "damaged.db"}
	host.submit(k)
	host.await(k, "EtcdNeedsAPerson", "is missing or damaged")
	p.admin.find("written-later")
	entries := strings.Fields(host.onClaim("etcd-data-"+memberName(k, 0), "ls"))
	if !slices.Equal(members, p.uids(v1alpha1.ComponentEtcd)) || len(entries) != 1 {
		t.Errorf("the damaged snapshot restarted a member, or left %v", entries)
	}

	ended := watchSecrets(p.admin)
	localEtcd(k).Restore = nil
	host.submit(k)
	host.settled(k)
	p.wipe(0, 1, 2)
	host.await(k, "EtcdNeedsAPerson", "every member has started on an empty volume")
	localEtcd(k).Restore = &v1alpha1.EtcdRestore{ID: "first", ClaimName: "snapshots", File: "daily.db"}
	host.submit(k)
	host.settled(k)
	p.voters(3)

	eventually(t, "waiting for the API server's cache", func() error {
		if names, err := p.admin.secretNames(); !slices.Equal(names, []string{"deleted-later", "kept"}) {
			return fmt.Errorf("it lists %v, %w", names, err)
		}
		return nil
	})
	p.admin.find("deleted-later")
	select {
	case code := <-ended:
		if code != http.StatusGone {
			t.Errorf("the watch ended with %d, which does not make a client list again", code)
		}
	case <-time.After(2 * time.Minute):
		t.Error("a watcher from before the restore was never told to list again")
	}
	p.admin.store("written-after")
	restarted := slices.ContainsFunc(p.pods(v1alpha1.ComponentAPIServer), func(pod corev1.Pod) bool { return restarts(pod) > 0 })
	if restarted || !slices.Equal(servers, p.uids(v1alpha1.ComponentAPIServer)) {
		t.Error("the API server restarted, so this shows nothing about a running one")
	}

	// The restore's Job has used this claim.
	before := p.voters(3)
	p.makeLeader(before, 1)
	host.kubectl(nil, "delete --wait=false pvc/etcd-data-"+memberName(k, 0)+" pod/"+memberName(k, 0)).must(t)
	eventually(t, "the first member's replacement", func() error {
		if p.voters(3)[0] == before[0] {
			return errors.New("it has its old ID")
		}
		return nil
	})
	host.settled(k)
	const key = "/registry/secrets/default/kept"
	if p.etcdMember(0).etcdKeys(key)[key] == nil {
		t.Error("the new member lacks the data")
	}
}
