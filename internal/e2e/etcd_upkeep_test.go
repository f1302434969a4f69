//go:build linux

package e2e

import (
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/release"
)

func TestBackupsAndDefragmentation(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.spec(`networkPolicy: {}, components: {etcd: {local: {replicas: 3, ` + claim + `, defragSchedule: ` + seldom + `, backups: [
		{name: daily, schedule: ` + seldom + `, claimName: snapshots,
		 uploader: {image: "registry.k8s.io/etcd:` + release.Etcd.Default + `",
		 command: [/usr/local/bin/etcdutl, snapshot, status, -w, json, "$(BACKUP_FILE)"]}}]}}}`)
	ns.createSnapshotClaim()
	objects := render(t, k, karmadagen.Options{}).Host
	p := boot(ns, k, objects, v1alpha1.ComponentEtcd)
	p.etcdMember(0).etcdStore("/in-the-snapshot")

	succeeded, logs := ns.runCronJob("demo-karmada-etcd-backup-daily")
	if !succeeded || !strings.Contains(logs, `"totalKey":1`) {
		t.Fatalf("the uploader did not get the snapshot:\n%s", logs)
	}
	const digest = "sha256sum daily.db"
	good := ns.onClaim("snapshots", digest)
	succeeded, logs = ns.runCronJob("demo-karmada-etcd-defrag")
	if !succeeded || strings.Count(logs, "Finished defragmenting") != 3 {
		t.Errorf("not every member was defragmented:\n%s", logs)
	}

	ns.stopPods(p.pods(v1alpha1.ComponentEtcd)...)
	for _, object := range objects {
		if job, ok := object.(*batchv1.CronJob); ok && strings.HasSuffix(job.Name, "daily") {
			// The test cannot wait for the real time-out, but there must be one to shorten.
			command := job.Spec.JobTemplate.Spec.Template.Spec.InitContainers[0].Command
			command[slices.Index(command, "--command-timeout=10m")] = "--command-timeout=1s"
			job.Spec.JobTemplate.Spec.BackoffLimit = new(int32(0))
			ns.apply(job)
		}
	}
	succeeded, logs = ns.runCronJob("demo-karmada-etcd-backup-daily")
	if succeeded || strings.Contains(logs, "totalKey") || good != ns.onClaim("snapshots", digest) {
		t.Errorf("with etcd down, the run passed, uploaded or touched the last good file:\n%s", logs)
	}
}

func TestAStoredEtcdKeepsItsDataOnEveryStorage(t *testing.T) {
	t.Parallel()
	for _, storage := range []string{"format1/claims", "format1/hostpath", "format1/emptydir", "format2/claims", "format2/emptydir"} {
		t.Run(storage, func(t *testing.T) {
			takeTurn(t)
			ns := newNamespace(t)
			stored := fixture.Must(os.ReadFile("testdata/etcd-" + storage + ".yaml"))
			here := strings.NewReplacer("/HOST-PATH", "/var/lib/"+ns.name, fixture.Namespace, ns.name)
			spec, set, _ := strings.Cut(here.Replace(string(stored)), "---\n")
			k, objects := fixture.Must(v1alpha1.Decode([]byte(spec)))[0], typed(t, []byte(set))
			if path.Base(storage) == "hostpath" {
				// The compatibility page asks for this first, since the data stays on its node.
				node := map[string]string{corev1.LabelHostname: ns.someNode()}
				localEtcd(k).NodeSelector, templateOf(objects[0]).Spec.NodeSelector = node, node
			}
			for _, object := range render(t, k, karmadagen.Options{}).Host {
				switch object := object.(type) {
				case *corev1.Secret:
					delete(object.Data, record.Key)
					objects = slices.Insert(objects, 0, karmadagen.Object(object))
				case *corev1.Service:
					objects = slices.Insert(objects, 0, karmadagen.Object(object))
				}
			}
			p := boot(ns, k, objects, v1alpha1.ComponentEtcd)
			p.etcdMember(0).etcdStore("/from-before")
			before := p.uids(v1alpha1.ComponentEtcd)

			p.apply(render(t, k, karmadagen.Options{Existing: p.secrets, Live: p.ns.live()}).Host, v1alpha1.ComponentEtcd)
			p.wait(v1alpha1.ComponentEtcd)
			if path.Base(storage) == "emptydir" {
				time.Sleep(5 * time.Second) // Long enough for a rollout to begin, if one were to.
			}
			for ordinal, uid := range p.uids(v1alpha1.ComponentEtcd) {
				if restarted := uid != before[ordinal]; restarted == (path.Base(storage) == "emptydir") {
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
