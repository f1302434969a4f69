package rollout_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/golden"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/rollout"
	"github.com/karmadagen/karmadagen/naming"
)

const etcdName = "demo-karmada-etcd"

func withEtcd(fields string) *v1alpha1.Karmada {
	return fixture.Spec(`components: {etcd: {local: {
		volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}, ` + fields + `}}}`)
}

// installed gives the options of a render once an earlier one has rolled out.
func installed(k *v1alpha1.Karmada) karmadagen.Options {
	o := golden.Options()
	m := fixture.Must(karmadagen.Render(k, o))
	o.Existing, o.Live = fixture.Secrets(m.Host), fixture.RolledOut(m.Host)
	return o
}

func TestEtcdsRolloutIsHeldOnlyToKeepTheQuorum(t *testing.T) {
	const same, changed, dropped = `annotations: {a: b}`, `annotations: {a: c}`, ``
	for about, tc := range map[string]struct {
		members, ready, updated, stopping int32
		midRollout, wasHeld               bool
		spec                              string
		held                              bool
	}{
		"all are ready":                  {members: 3, ready: 3, updated: 3, spec: changed},
		"one is down":                    {members: 3, ready: 2, updated: 3, spec: changed, held: true},
		"an annotation is dropped":       {members: 3, ready: 2, updated: 3, spec: dropped, held: true},
		"etcd is left alone":             {members: 3, ready: 2, updated: 3, spec: same},
		"five can spare another":         {members: 5, ready: 4, updated: 5, spec: changed},
		"five with two down":             {members: 5, ready: 3, updated: 5, spec: changed, held: true},
		"the quorum is lost already":     {members: 3, ready: 1, updated: 3, spec: changed},
		"a lone member":                  {members: 1, ready: 1, updated: 1, spec: changed},
		"a rollout broke its first":      {members: 3, ready: 2, updated: 1, midRollout: true, spec: changed},
		"a rollout broke its second":     {members: 3, ready: 2, updated: 2, midRollout: true, spec: changed, held: true},
		"its second is stopping":         {members: 3, ready: 2, updated: 1, stopping: 1, midRollout: true, spec: changed, held: true},
		"a rollout is simply under way":  {members: 3, ready: 2, updated: 2, midRollout: true, spec: same},
		"it is held, and one still down": {members: 3, ready: 2, midRollout: true, wasHeld: true, spec: same, held: true},
		"it is held, and all are back":   {members: 3, ready: 3, midRollout: true, wasHeld: true, spec: same},
	} {
		size := fmt.Sprintf("replicas: %d, ", tc.members)
		o := installed(withEtcd(size + same))
		set := fixture.Find[*appsv1.StatefulSet](o.Live, etcdName)
		set.Status.ReadyReplicas, set.Status.UpdatedReplicas = tc.ready, tc.updated
		if tc.midRollout {
			set.Status.UpdateRevision, set.Status.CurrentReplicas = "new", tc.members-tc.updated-tc.stopping
		}
		if tc.wasHeld {
			set.Spec.UpdateStrategy.Type = appsv1.OnDeleteStatefulSetStrategyType
		}
		m := fixture.Must(karmadagen.Render(withEtcd(size+tc.spec), o))
		held := fixture.Find[*appsv1.StatefulSet](m.Host, etcdName).Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType
		if told := strings.Contains(fmt.Sprint(m.Warnings), "the rollout is held"); held != tc.held || told != tc.held {
			t.Errorf("%s: held: %t, told: %t", about, held, told)
		}
	}
}

func TestTheRolloutIsHeldWhicheverToolAppliedADroppedField(t *testing.T) {
	const label = `"f:metadata": {"f:labels": {"f:app.kubernetes.io/managed-by": {}}}`
	const ownLabel = `"f:metadata": {"f:labels": {"f:karmadagen/managed-by": {}}}`
	const pods = `{"spec": {"template": {"metadata": {"annotations": {"a": "b"}}}}}`
	const field = `, "f:spec": {"f:template": {"f:metadata": {"f:annotations": {"f:a": {}}}}}`
	applied := func(manager, fields string) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{Manager: manager, Operation: "Apply", FieldsV1: metav1.NewFieldsV1("{" + fields + "}")}
	}
	us, flux := applied("karmadagen", label), applied("flux", label)
	type entries = []metav1.ManagedFieldsEntry
	for about, tc := range map[string]struct {
		managers    entries
		lastApplied string
		held        bool
	}{
		"we did, before Flux":          {managers: entries{applied("karmadagen", label+field), flux}, held: true},
		"we did, and lost a label":     {managers: entries{applied("karmadagen", ownLabel+field), flux}, held: true},
		"Flux did, before us":          {managers: entries{applied("flux", label+field), us}, held: true},
		"kubectl did, as a client":     {managers: entries{us}, lastApplied: pods, held: true},
		"it did not come with renders": {managers: entries{applied("mesh", field[1:]), us}},
	} {
		o := installed(withEtcd(`replicas: 3, annotations: {a: b}`))
		set := fixture.Find[*appsv1.StatefulSet](o.Live, etcdName)
		set.Status.ReadyReplicas, set.ManagedFields = 2, tc.managers
		metav1.SetMetaDataAnnotation(&set.ObjectMeta, corev1.LastAppliedConfigAnnotation, tc.lastApplied)
		m := fixture.Must(karmadagen.Render(withEtcd(`replicas: 3`), o))
		strategy := fixture.Find[*appsv1.StatefulSet](m.Host, etcdName).Spec.UpdateStrategy.Type
		if held := strategy == appsv1.OnDeleteStatefulSetStrategyType; held != tc.held {
			t.Errorf("%s: held: %t", about, held)
		}
	}
}

func TestTheSignerLeavesTheBundleWithTheAPIServer(t *testing.T) {
	for change, want := range map[string]string{
		`keyRotation: {id: a, phase: Trust}`:                             "API server",
		`keyRotation: {id: a, phase: Trust, keys: [serviceAccount]}`:     "components",
		`keyRotation: {id: a, phase: Trust}, kubernetesVersion: v1.35.9`: "components",
	} {
		m := fixture.Must(karmadagen.Render(fixture.Spec(change), installed(fixture.Spec(``))))
		i := slices.IndexFunc(m.Stages, func(stage karmadagen.Stage) bool {
			return slices.Contains(stage.Objects, live.Object(fixture.Find[*appsv1.Deployment](m.Host, "demo-karmada-kube-controller-manager")))
		})
		told := strings.Contains(fmt.Sprint(m.Warnings), "makes ca.crt a bundle")
		if m.Stages[i].Name != want || told == strings.Contains(change, "serviceAccount") {
			t.Errorf("{%s}: in the stage %s, told: %t", change, m.Stages[i].Name, told)
		}
	}
}

// only is a patch of the objects of one type.
func only[T live.Object](edit func(T)) func(live.Object) error {
	return func(object live.Object) error {
		if typed, ok := object.(T); ok {
			edit(typed)
		}
		return nil
	}
}

func TestAPatchComesBeforeTheChecksumsAndKeepsTheOwnership(t *testing.T) {
	k, o := fixture.Spec(``), golden.Options()
	o.Patch = only(func(d *appsv1.Deployment) {
		d.Labels, d.Spec.Template.Labels, d.Spec.Template.Spec.ServiceAccountName = map[string]string{"team": "a"}, nil, "mine"
		d.Spec.Template.Spec.Containers[0].Image += "@sha256:" + strings.Repeat("a", 64)
		d.Spec.Template.Spec.Volumes = append(d.Spec.Template.Spec.Volumes,
			corev1.Volume{Name: "mine", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "mine"}}})
	})
	sums := map[string]bool{}
	for _, text := range []string{"before", "after"} {
		o.Existing = []corev1.Secret{fixture.Secret("mine", map[string][]byte{"key": []byte(text)})}
		m := fixture.Must(karmadagen.Render(k, o))
		server := fixture.Find[*appsv1.Deployment](m.Stages[1].Objects, "demo-karmada-apiserver")
		sums[server.Spec.Template.Annotations[naming.AnnotationChecksum]] = true
		if server.Labels["team"] != "a" || live.PlaneOf(server) != "demo" || live.ManagerOf(server) != naming.DefaultManagedBy ||
			server.Spec.Template.Spec.DeprecatedServiceAccount != "mine" || server.Spec.Template.Labels[naming.LabelInstance] != "demo" {
			t.Errorf("got %v", server)
		}
	}
	if len(sums) != 2 || sums[""] {
		t.Errorf("the checksums are %v", sums)
	}
}

func TestAPatchCannotGetPastTheGuard(t *testing.T) {
	failure := errors.New("mine")
	addFlag := func(pods *corev1.PodTemplateSpec, flag string) { pods.Spec.Containers[0].Args = []string{flag} }
	for _, tc := range []struct {
		patch func(live.Object) error
		says  string
	}{
		{patch: func(live.Object) error { return failure }, says: "patching the Secret tenant-a/demo-karmada-cert: mine"},
		{patch: only(func(s *corev1.Service) { s.Name += "-2" }), says: "renames"},
		{patch: only(func(s *corev1.Secret) { delete(s.Data, "ca.key") }), says: "more than the metadata"},
		{patch: only(func(s *corev1.Secret) { s.Immutable = new(true) }), says: "more than the metadata"},
		{patch: only(func(s *corev1.Service) { s.Spec.Selector = nil }), says: "changes the selector"},
		{patch: only(func(d *appsv1.Deployment) { d.Spec.Template.Spec.Containers[0].Image = "a:v1.31.0" }), says: "minor release"},
		{patch: only(func(s *appsv1.StatefulSet) { s.Spec.Template.Spec.Containers[0].VolumeMounts = nil }), says: "where or how"},
		{patch: only(func(s *appsv1.StatefulSet) { s.Spec.ServiceName = "other" }), says: "where or how"},
		{patch: only(func(d *appsv1.Deployment) { d.Spec.Selector = nil }), says: "changes the selector"},
		{patch: only(func(d *appsv1.Deployment) { addFlag(&d.Spec.Template, "--etcd-prefix=/b") }), says: "where or how"},
		{patch: only(func(s *appsv1.StatefulSet) { addFlag(&s.Spec.Template, "--data-dir=/tmp") }), says: "where or how"},
		{patch: only(func(s *appsv1.StatefulSet) { s.Spec.VolumeClaimTemplates = nil }), says: "where or how"},
		{patch: only(func(s *appsv1.StatefulSet) { s.Spec.Replicas = new(int32(3)) }), says: "where or how"},
	} {
		o := golden.Options()
		o.Patch = tc.patch
		_, err := karmadagen.Render(withEtcd(``), o)
		if !strings.Contains(fmt.Sprint(err), tc.says) || errors.Is(err, failure) != strings.HasSuffix(tc.says, "mine") {
			t.Errorf("want %q, got %v", tc.says, err)
		}
	}
}

func TestOnlyOurOwnLivingObjectIsDeleted(t *testing.T) {
	ref := live.NewRef("Deployment", fixture.Namespace, "demo-karmada-search")
	for _, tc := range []struct {
		plane, manager   string
		leaving, deleted bool
	}{
		{plane: "demo", manager: "mine", deleted: true}, {plane: "demo", manager: "mine", leaving: true},
		{plane: "demo", manager: "theirs"}, {plane: "other", manager: "mine"}, {plane: "demo-karmada", manager: "mine"},
	} {
		object := ref.Object()
		object.SetLabels(map[string]string{record.LabelPlane: tc.plane, record.LabelManager: tc.manager})
		if tc.leaving {
			object.SetDeletionTimestamp(new(metav1.Unix(1, 0)))
		}
		held := live.Index(live.Plane{Namespace: ref.Namespace, Name: "demo", Manager: "mine"}, nil, []live.Object{object})
		if _, deleted := (rollout.Writer{Live: held}).Delete(ref); deleted != tc.deleted {
			t.Errorf("%+v: deleted: %t", tc, deleted)
		}
	}
}
