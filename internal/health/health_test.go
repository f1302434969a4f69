package health_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/health"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/release"
	"github.com/karmadagen/karmadagen/validation"
)

const threeMembers = `components: {etcd: {local: {replicas: 3, backups: [{name: hourly, schedule: "0 * * * *", claimName: backups}],
  volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 8Gi}}}}}}}}`

// well is all that is seen of a healthy control plane.
type well struct {
	health.Seen
	spec *validation.Spec
}

func newWell(text string, supplied ...corev1.Secret) *well {
	k := fixture.Spec(text)
	w := &well{Seen: health.Seen{Now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), Statuses: map[string]health.MemberStatus{}}}
	w.spec, _, _ = validation.Accept(k)
	m := fixture.Must(karmadagen.Render(k, karmadagen.Options{Now: w.Now, Seed: [32]byte{1}, Existing: supplied}))
	w.Secrets = append(fixture.Secrets(m.Host), supplied...)
	for _, object := range fixture.RolledOut(m.Host) {
		_ = w.Add(object)
	}
	for _, deployment := range w.Deployments {
		w.addPod(deployment.Name+"-0", deployment.Spec.Template)
	}
	for _, set := range w.StatefulSets {
		for i := range uint64(*set.Spec.Replicas) {
			name := fmt.Sprint(set.Name, "-", i)
			w.addPod(name, set.Spec.Template)
			status := health.MemberStatus{Leader: 1, Size: 1 << 20}
			status.Header.ID = i + 1
			w.Statuses[name] = status
			peer := fmt.Sprintf("https://%s.%s.%s.svc.cluster.local:2380", name, set.Name, set.Namespace)
			w.Members = append(w.Members, etcd.Member{ID: i + 1, Name: name, PeerURLs: []string{peer}})
		}
	}
	for _, object := range m.Karmada {
		held := &unstructured.Unstructured{Object: live.Fields(object)}
		held.Object["status"] = map[string]any{"conditions": []any{map[string]any{"type": "Available", "status": "True"}}}
		w.Karmada = append(w.Karmada, held)
	}
	for _, name := range release.Of("karmada-controller-manager", "", "v1.18.2", true).Names(release.CRD) {
		crd := &unstructured.Unstructured{}
		crd.SetKind("CustomResourceDefinition")
		crd.SetName(name)
		w.Karmada = append(w.Karmada, crd)
	}
	return w
}

func (w *well) addPod(name string, template corev1.PodTemplateSpec) {
	w.Pods = append(w.Pods, corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: fixture.Namespace, Name: name, Labels: template.Labels},
		Spec:       template.Spec,
		Status: corev1.PodStatus{
			Phase:      corev1.PodRunning,
			Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
			ContainerStatuses: []corev1.ContainerStatus{
				{Name: template.Spec.Containers[0].Name, Ready: true, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}},
			},
		},
	})
}

// stop leaves a pod's container waiting, after an exit if one is given.
func (w *well) stop(program, reason string, exit *corev1.ContainerStateTerminated) *corev1.Pod {
	pod := live.Named(w.Pods, fixture.Namespace, "demo-karmada-"+program)
	status := &pod.Status.ContainerStatuses[0]
	pod.Status.Conditions, status.Ready, status.LastTerminationState.Terminated = nil, false, exit
	status.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}
	delete(w.Statuses, pod.Name)
	return pod
}

func (w *well) loseSecret(name string) {
	w.Secrets = slices.DeleteFunc(w.Secrets, func(secret corev1.Secret) bool { return secret.Name == name })
}

func (w *well) loseFromKarmada(name string) {
	w.Karmada = slices.DeleteFunc(w.Karmada, func(object *unstructured.Unstructured) bool { return object.GetName() == name })
}

func (w *well) failBackup(ago time.Duration) {
	w.CronJobs[0].UID, w.CronJobs[0].Status.LastSuccessfulTime = "hourly", &metav1.Time{Time: w.Now.Add(-time.Hour)}
	w.Jobs = []batchv1.Job{{
		ObjectMeta: metav1.ObjectMeta{Name: "run", CreationTimestamp: metav1.Time{Time: w.Now.Add(-ago)},
			OwnerReferences: []metav1.OwnerReference{{UID: "hourly", Controller: new(true)}}},
		Status: batchv1.JobStatus{Conditions: []batchv1.JobCondition{{Type: batchv1.JobFailed, Status: corev1.ConditionTrue}}},
	}}
}

func TestTheFirstCauseIsNamed(t *testing.T) {
	badFlag := &corev1.ContainerStateTerminated{ExitCode: 1, Message: "Error: unknown flag: --x\nUsage:\n  lots"}
	for name, tc := range map[string]struct {
		harm         func(*well)
		reason, says string
	}{
		"nothing":            {harm: func(*well) {}},
		"an empty namespace": {func(w *well) { w.Seen = health.Seen{} }, "NotInstalled", "neither the Secret"},
		"no root Secret":     {func(w *well) { w.loseSecret("demo-karmada-cert") }, "RootSecretMissing", "demo-karmada-cert"},
		"no webhook Secret":  {func(w *well) { w.loseSecret("demo-karmada-webhook-cert") }, "SecretMissing", "demo-karmada-webhook-cert"},
		"an expiry hides the crashes": {func(w *well) {
			w.Now = w.Now.AddDate(2, 0, 0)
			w.stop("apiserver-0", "CrashLoopBackOff", badFlag)
		}, "CertificateExpired", "expired on 2027-01-01"},
		"a bad flag": {func(w *well) { w.stop("scheduler-0", "CrashLoopBackOff", badFlag) }, "Crashing", "code 1: Error: unknown flag: --x"},
		"the API server hides its clients": {func(w *well) {
			w.stop("scheduler-0", "CrashLoopBackOff", badFlag)
			w.stop("apiserver-0", "ImagePullBackOff", nil)
		}, "ImagePull", "demo-karmada-apiserver-0"},
		"too little memory": {func(w *well) {
			w.stop("apiserver-0", "CrashLoopBackOff", &corev1.ContainerStateTerminated{Reason: "OOMKilled"})
		}, "OutOfMemory", "demo-karmada-apiserver-0"},
		"no node": {func(w *well) {
			w.stop("webhook-0", "", nil).Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: "False", Message: "full"}}
		}, "Unschedulable", "fits no node: full"},
		"two members down": {func(w *well) {
			w.Members = nil
			w.stop("etcd-1", "CrashLoopBackOff", badFlag)
			w.stop("etcd-2", "CrashLoopBackOff", badFlag)
		}, "Crashing", "etcd has no quorum: the pod demo-karmada-etcd-1"},
		"emptied members, between two exits": {func(w *well) {
			notes := corev1.ConfigMap{Data: map[string]string{"members": "0 1 2", plane.EtcdStateKey(""): plane.EtcdExists}}
			notes.Namespace, notes.Name = fixture.Namespace, "demo-karmada-etcd-state"
			w.Members, w.ConfigMaps = nil, []corev1.ConfigMap{notes}
			for _, member := range []string{"etcd-0", "etcd-1", "etcd-2"} {
				pod := w.stop(member, "", &corev1.ContainerStateTerminated{ExitCode: 1, Message: "cannot fetch cluster info from peer urls"})
				pod.Status.ContainerStatuses[0].State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
			}
		}, "EtcdNeedsAPerson", "every member has started on an empty volume"},
		"members that have no leader": {func(w *well) {
			w.Members, w.Statuses = nil, map[string]health.MemberStatus{"demo-karmada-etcd-0": {}}
		}, "NoQuorum", "have no leader"},
		"members that cannot be asked": {func(w *well) {
			w.Members, w.Statuses, w.EtcdErr = nil, nil, errors.New("forbidden")
		}, "CouldNotAsk", "etcd could not be asked"},
		"a growing cluster that cannot be asked": {func(w *well) {
			w.Members, w.Statuses, w.EtcdErr = nil, nil, errors.New("forbidden")
			w.Pods = w.Pods[:len(w.Pods)-2]
		}, "CouldNotAsk", "etcd could not be asked"},
		"a full database": {func(w *well) {
			w.Statuses["demo-karmada-etcd-0"] = health.MemberStatus{Leader: 1, Errors: []string{"memberID:1 alarm:NOSPACE "}}
		}, "DatabaseFull", "quota"},
		"a silent API server": {func(w *well) { w.KarmadaErr = errors.New("refused") }, "CouldNotAsk", "the API server"},
		"no CRD":              {func(w *well) { w.loseFromKarmada("works.work.karmada.io") }, "CRDsMissing", "works.work.karmada.io"},
		"no APIService":       {func(w *well) { w.loseFromKarmada("v1alpha1.cluster.karmada.io") }, "APIServiceUnavailable", "cluster"},
		"a failed backup":     {func(w *well) { w.failBackup(time.Minute) }, "BackupFailed", "hourly"},
		"a mended backup":     {harm: func(w *well) { w.failBackup(2 * time.Hour) }},
	} {
		w := newWell(threeMembers)
		tc.harm(w)
		report, got := health.Check(w.spec, &w.Seen), health.Fault{}
		if report.Fault != nil {
			got = *report.Fault
		}
		if got.Reason != tc.reason || !strings.Contains(got.Cause, tc.says) || report.Healthy != (got.Next == "") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAnExternalEtcdIsJudgedByTheAPIServer(t *testing.T) {
	w := newWell(`components: {etcd: {external: {endpoints: ["http://etcd.example.com:2379"]}}}`)
	if report := health.Check(w.spec, &w.Seen); !report.Healthy || report.Etcd != nil {
		t.Errorf("a healthy one gives %+v", report)
	}
	w.stop("apiserver-0", "", nil)
	w.Readyz = "[+]ping ok\n[-]etcd failed: reason withheld"
	if report := health.Check(w.spec, &w.Seen); report.Healthy || report.Fault.Reason != "EtcdUnreachable" {
		t.Errorf("one that is down gives %+v", report.Fault)
	}
}

func TestOnlyItsOwnerCanRenewASuppliedCA(t *testing.T) {
	end := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	ca := fixture.CA("theirs", nil, fixture.Valid(end.AddDate(-9, 0, 0), end))
	w := newWell(`customCertificate: {apiServerCACert: {name: theirs}}`, fixture.TLS("theirs", ca, ca))
	if report := health.Check(w.spec, &w.Seen); report.RenewAt.Before(end) {
		t.Errorf("apply is said to be due on %s", report.RenewAt)
	}
	w.Now = end.Add(time.Hour)
	if report := health.Check(w.spec, &w.Seen); report.Healthy || !strings.Contains(report.Fault.Next, "the Secret theirs") {
		t.Errorf("got %+v", report.Fault)
	}
}

func TestAnEmptySecretIsNotMissing(t *testing.T) {
	w := newWell(`components: {karmadaScheduler: {envFrom: [{secretRef: {name: extra}}]}}`, fixture.Secret("extra", nil))
	if report := health.Check(w.spec, &w.Seen); !report.Healthy {
		t.Errorf("got %+v", report.Fault)
	}
}

func TestAStatefulSetWithoutContainersHasTheUsualQuota(t *testing.T) {
	w := newWell(threeMembers)
	w.StatefulSets[0].Spec.Template.Spec.Containers = nil
	if report := health.Check(w.spec, &w.Seen); report.Etcd.QuotaBytes != 2<<30 {
		t.Errorf("got %+v", report.Etcd)
	}
}
