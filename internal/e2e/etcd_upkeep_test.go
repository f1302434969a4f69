//go:build linux

package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/e2e/podrun"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/record"
)

func TestBackupsAndDefragmentation(t *testing.T) {
	t.Parallel()
	k := fixture.Spec(`networkPolicy: {}, components: {etcd: {local: {replicas: 3, ` + claim + `, defragSchedule: "@weekly", backups: [
		{name: daily, schedule: "@daily", claimName: snapshots,
		 uploader: {image: etcd, command: [/usr/local/bin/etcdutl, snapshot, status, -w, json, "$(BACKUP_FILE)"]}}]}}}`)
	cluster, objects := newCluster(t, podrun.Config{}), render(t, k, karmadagen.Options{}).Host
	file := filepath.Join(cluster.ClaimDir(k.Namespace, "snapshots"), "daily.db")
	p := boot(t, cluster, k, objects, v1alpha1.ComponentEtcd)
	p.etcdMember(0).etcdStore("/in-the-snapshot")

	run := cluster.RunCronJob(k.Namespace, "demo-karmada-etcd-backup-daily")
	if !run.Succeeded || !strings.Contains(run.Logs, `"totalKey":1`) {
		t.Fatalf("the uploader did not get the snapshot: %+v", run)
	}
	good := fixture.Must(os.ReadFile(file))
	run = cluster.RunCronJob(k.Namespace, "demo-karmada-etcd-defrag")
	if !run.Succeeded || strings.Count(run.Logs, "Finished defragmenting") != 3 {
		t.Errorf("not every member was defragmented: %+v", run)
	}

	for _, pod := range p.pods(v1alpha1.ComponentEtcd) {
		cluster.StopPod(pod)
	}
	for _, object := range objects {
		if job, ok := object.(*batchv1.CronJob); ok && strings.HasSuffix(job.Name, "daily") {
			// The test cannot wait for the real time-out, but there must be one to shorten.
			command := job.Spec.JobTemplate.Spec.Template.Spec.InitContainers[0].Command
			command[slices.Index(command, "--command-timeout=10m")] = "--command-timeout=1s"
			cluster.Apply(job)
		}
	}
	run = cluster.RunCronJob(k.Namespace, "demo-karmada-etcd-backup-daily")
	if run.Succeeded || strings.Contains(run.Logs, "totalKey") || !bytes.Equal(good, fixture.Must(os.ReadFile(file))) {
		t.Errorf("with etcd down, the run passed, uploaded or touched the last good file: %+v", run)
	}
}

func TestAStoredEtcdKeepsItsDataOnEveryStorage(t *testing.T) {
	for _, storage := range []string{"claims", "hostpath", "emptydir"} {
		t.Run(storage, func(t *testing.T) {
			t.Parallel()
			stored := fixture.Must(os.ReadFile("testdata/etcd-format1/" + storage + ".yaml"))
			spec, set, _ := bytes.Cut(bytes.ReplaceAll(stored, []byte("/HOST-PATH"), []byte(t.TempDir())), []byte("---\n"))
			k := fixture.Must(v1alpha1.Decode(spec))[0]
			objects := typed(t, set)
			for _, object := range render(t, k, karmadagen.Options{}).Host {
				switch object := object.(type) {
				case *corev1.Secret:
					delete(object.Data, record.Key)
					objects = append(objects, object)
				case *corev1.Service:
					objects = append(objects, object)
				}
			}
			p := boot(t, newCluster(t, podrun.Config{}), k, objects, v1alpha1.ComponentEtcd)
			p.etcdMember(0).etcdStore("/from-before")
			before := p.uids(v1alpha1.ComponentEtcd)

			p.apply(render(t, k, karmadagen.Options{Existing: p.secrets, Live: p.live()}).Host, v1alpha1.ComponentEtcd)
			if storage == "emptydir" {
				time.Sleep(2 * time.Second) // Long enough for a rollout to begin, if one were to.
			} else {
				p.wait(v1alpha1.ComponentEtcd)
			}
			for ordinal, uid := range p.uids(v1alpha1.ComponentEtcd) {
				if restarted := uid != before[ordinal]; restarted == (storage == "emptydir") {
					t.Errorf("the member %d restarted: %v", ordinal, restarted)
				}
			}
			for ordinal := range before {
				if p.etcdMember(ordinal).etcdKeys("/")["/from-before"] == nil {
					t.Errorf("the member %d lost the data", ordinal)
				}
			}
		})
	}
}
