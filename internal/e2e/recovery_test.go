//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// startS3 runs SeaweedFS, and returns its address.
func (ns *namespace) startS3() (url string) {
	ns.kubectl([]byte(`---
{apiVersion: v1, kind: Service, metadata: {name: s3}, spec: {selector: {app: s3}, ports: [{port: 8333}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: s3, labels: {app: s3}},
 spec: {enableServiceLinks: false, volumes: [{name: data}], containers: [{
  name: s3, image: "registry.example.com/seaweedfs:v1", volumeMounts: [{name: data, mountPath: /data}],
  command: [weed, server, -dir=/data, -s3, -ip=127.0.0.1, -ip.bind=0.0.0.0, -master.volumeSizeLimitMB=64, -volume.max=50],
  env: [{name: AWS_ACCESS_KEY_ID, value: my-id}, {name: AWS_SECRET_ACCESS_KEY, value: my-key}],
  readinessProbe: {tcpSocket: {port: 8333}, periodSeconds: 1}}]}}`), "create -f -").must(ns.t)
	ns.waitPod("s3", "is ready", isReady)
	return "http://s3." + ns.name + ".svc:8333"
}

// storedObjects are all that a control plane's etcd holds, but for what every API server writes about itself.
func (p *controlPlane) storedObjects() map[string][]byte {
	keys := p.etcdMember(0).etcdKeys("/registry/")
	maps.DeleteFunc(keys, func(key string, _ []byte) bool {
		return slices.Contains([]string{"leases", "masterleases", "events"}, strings.Split(key, "/")[2])
	})
	return keys
}

func TestAPlaneComesBackFromABucket(t *testing.T) {
	takeTurn(t)
	bucket, ns := newNamespace(t).startS3(), newNamespace(t)
	person, k := newOnCall(ns), withReplicasOnly(ns.own(example("backup-to-s3")[0]), core...)
	localEtcd(k).Backups[0].Schedule = "0 0 29 2 *"
	pages := blocksOf("recovery.md", "yaml")
	person.write("s3.yaml", []byte(strings.NewReplacer("https://s3.example.com", bucket, fixture.Namespace, ns.name).Replace(pages[0].code)))
	old := person.install(k)
	old.admin.store("survives")
	token := old.admin.newToken()
	person.follow("recovery.md", "Save")
	saved := old.storedObjects()
	snapshot := ns.pods(batchv1.JobNameLabel + "=first-backup")
	snapshot = slices.DeleteFunc(snapshot, func(pod corev1.Pod) bool { return pod.Status.Phase != corev1.PodSucceeded })

	// The namespace is all that a control plane has on its host.
	ns.kubectl(nil, "delete namespace", ns.name).must(t)
	recovery := person.under("recovery.md", "Recover")[0]
	person.fails(recovery.code, "would start empty")
	check(t, yaml.UnmarshalStrict([]byte(strings.Replace(pages[1].code, "SNAPSHOT", snapshot[0].Name+".db", 1)), k))
	person.save("spec.yaml", k)
	recovery.code = recovery.code[strings.Index(recovery.code, "karmadagen apply"):]
	printed := person.run(recovery)
	t.Log(printed)
	if strings.Contains(printed, "in Karmada: create") {
		t.Error("the API server lacked objects, so it did not start on the snapshot")
	}

	old.admin.find("survives")
	old.admin.withToken(token).is(robot)
	now := ns.plane(k).storedObjects()
	for key, value := range saved {
		// An API server writes again whether it finds its aggregated servers, and its own address.
		volatile := strings.Contains(key, "/apiservices/") || strings.HasSuffix(key, "/default/kubernetes")
		if now[key] == nil || !volatile && !bytes.Equal(now[key], value) {
			t.Errorf("%s is lost or changed", key)
		}
	}
	t.Logf("%d objects were compared", len(saved))
	person.awaitStatus("")
}

func TestASnapshotFromBeforeARotationGetsTheNewCA(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person, k := newOnCall(ns), ns.coreSpec(`components: {etcd: {local: {`+claim+`, `+dailyBackup+`}}}`)
	person.install(k)
	person.follow(runbooks, "Back up")
	k.Spec.KeyRotation = &v1alpha1.KeyRotation{ID: "first", Phase: v1alpha1.RotationTrust, Keys: []v1alpha1.RotationKey{v1alpha1.RotateCA}}
	person.apply(k)
	localEtcd(k).Restore = &v1alpha1.EtcdRestore{ID: "first", ClaimName: "snapshots", File: "daily.db"}
	_, afterwards, _ := strings.Cut(person.apply(k), "start etcd from the folder")
	mustSay(t, afterwards, "in Karmada: update MutatingWebhookConfiguration", "caBundle")
}

func TestKeepHoldsOnlyGoodSnapshots(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.etcdAlone(`backups: [{name: daily, schedule: ` + seldom + `, claimName: snapshots, keep: 2}]`)
	person := newOnCall(ns)
	p := person.install(k)
	const cronJob = "demo-karmada-etcd-backup-daily"
	retries := func(count int) {
		ns.kubectl(nil, "patch cronjob "+cronJob+" -p", fmt.Sprintf(`{"spec": {"jobTemplate": {"spec": {"backoffLimit": %d}}}}`, count)).must(t)
	}
	for _, key := range []string{"/first", "/second"} {
		p.etcdMember(0).etcdStore(key)
		if succeeded, logs := ns.runCronJob(cronJob); !succeeded {
			t.Fatal(logs)
		}
	}
	// Each try of this run takes a snapshot, and then fails to upload it.
	p.etcdMember(0).etcdStore("/third")
	localEtcd(k).Backups[0].Uploader = &corev1.Container{Image: testpodImage, Command: []string{"false"}}
	person.apply(k)
	retries(1)
	if succeeded, logs := ns.runCronJob(cronJob); succeeded {
		t.Fatal(logs)
	}
	localEtcd(k).Backups[0].Uploader = nil
	person.apply(k)
	retries(0)
	const contents = `for file in *; do echo ${file%%[0-9]*} $(grep -aoE '/(first|second|third)' $file | sort -u); done`
	const want = "daily. /first /second\ndaily.db /first /second /third\n"

	// The emptyDir goes with the pod.
	ns.deletePods(p.pods(v1alpha1.ComponentEtcd)...)
	ns.waitPod(memberName(k, 0), "is ready", isReady)
	eventually(t, "a write to the empty etcd", func() error { return p.etcdMember(0).etcdPut("/anew", nil) })
	if succeeded, logs := ns.runCronJob(cronJob); succeeded || !strings.Contains(logs, "etcd is empty or has lost data") {
		t.Errorf("a backup of the empty etcd gave:\n%s", logs)
	}
	if got := ns.onClaim("snapshots", contents); got != want {
		t.Errorf("the claim holds:\n%s", got)
	}
}

func TestARestoreThatCannotReachItsSnapshotStopsNothing(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person, k := newOnCall(ns), ns.etcdAlone(claim)
	p := person.install(k)
	ns.kubectl(fmt.Appendf(nil, `---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: %s}, spec: {storageClassName: %[1]s, accessModes: [ReadWriteOnce],
  capacity: {storage: 1Gi}, local: {path: /far},
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [far]}]}]}}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: far}, spec: {storageClassName: %[1]s, accessModes: [ReadWriteOnce],
  resources: {requests: {storage: 1Gi}}}}`, ns.name), "create -f -").must(t)
	t.Cleanup(func() { ns.kubectl(nil, "delete --wait=false pv", ns.name) })
	members := p.uids(v1alpha1.ComponentEtcd)
	localEtcd(k).Restore = &v1alpha1.EtcdRestore{ID: "first", ClaimName: "far", File: "daily.db"}
	person.save("spec.yaml", k)
	person.stepUntil("if they lie apart, use a downloader")
	if !slices.Equal(members, p.uids(v1alpha1.ComponentEtcd)) {
		t.Error("etcd was stopped")
	}
}

func TestMembersAreStillJoinedAfterARecovery(t *testing.T) {
	needKarmada(t)
	takeTurn(t)
	ns, member := newNamespace(t), startMember(t, "member1")
	member.addNode()
	person := newOnCall(ns)
	k := ns.spec(karmadaVersion(t) + `components: {etcd: {local: {` + claim + `, ` + dailyBackup + `}}}`)
	p := person.install(k)
	karmadactl{t: t, kubeconfig: p.kubeconfigFile()}.run("join", "member1", "--cluster-kubeconfig", member.kubeconfigFile())
	delivered := func(name string) (deployment appsv1.Deployment) {
		eventually(t, "the member's "+name, func() error { return member.admin.do("GET", deploymentsPath+name, nil, &deployment) })
		return deployment
	}
	p.propagate("before", 1, `{}`)
	before := delivered("before")
	person.follow(runbooks, "Back up")

	ns.kubectl(nil, "delete deployments,statefulsets,cronjobs,jobs,services,secrets --all --cascade=foreground").must(t)
	ns.kubectl(nil, "delete configmap/demo-karmada-etcd-state pvc/etcd-data-demo-karmada-etcd-0").must(t)
	localEtcd(k).Restore = &v1alpha1.EtcdRestore{ID: "first", ClaimName: "snapshots", File: "daily.db"}
	person.must("kubectl create -f root-secret.yaml")
	person.apply(k, "--crds crds.tar.gz")
	person.awaitStatus("")

	p.propagate("after", 1, `{}`)
	delivered("after")
	if now := delivered("before"); now.UID != before.UID || now.Generation != before.Generation {
		t.Error("the member's Deployment was made again, or changed")
	}
}

func operatorRecoversAndGrows(t *testing.T) {
	host := operated{newNamespace(t)}
	// A snapshot is for its writer alone, and the growing claim needs root.
	k := host.coreSpec(`components: {etcd: {local: {podSecurityContext: {runAsUser: 0, runAsGroup: 0}, ` + dailyBackup + `}}}`)
	host.createSnapshotClaim()
	host.submit(k)
	host.settled(k)
	old := host.plane(k)
	old.admin.store("survives")
	if succeeded, logs := host.runCronJob("demo-karmada-etcd-backup-daily"); !succeeded {
		t.Fatalf("the backup failed:\n%s", logs)
	}
	host.kubectl(nil, "delete karmada demo --cascade=foreground").must(t)
	host.kubectl(nil, "delete secrets --field-selector=metadata.name!=demo-karmada-cert").must(t)

	k = host.coreSpec(`components: {etcd: {local: {restore: {id: first, claimName: snapshots, file: daily.db}, ` + host.growingClaim() + `}}}`)
	host.allowExpansion()
	host.submit(k)
	host.settled(k)
	old.admin.find("survives")

	verify := host.plane(k).growTo("2Gi")
	host.submit(k)
	host.settled(k)
	verify()
}
