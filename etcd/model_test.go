package etcd_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/validation"
)

const (
	onClaims       = `volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}`
	mostMembers    = 5
	snapshotWrites = 1
)

// wish is what varies in the spec.
type wish struct {
	size          int
	restore, file string
}

// world is a host cluster, the etcd in it, and a person who edits the spec.
type world struct {
	t      *testing.T
	seed   uint64
	random *rand.Rand
	specs  map[wish]*validation.Spec
	wish   wish
	story  []string
	// taken counts the steps of each kind, over all worlds.
	taken map[string]int

	ids      uint64
	set      *appsv1.StatefulSet
	revision int
	pods     [mostMembers]*pod
	claims   [mostMembers]*volume
	notes    *corev1.ConfigMap
	jobs     []batchv1.Job
	// founded holds the clusters by the --initial-cluster that they began with. Members that start with the same one meet.
	founded map[string]*raft
	// notesWereLost means that for a while nothing may have kept an empty member from beginning a cluster.
	notesWereLost bool
}

func newWorld(t *testing.T, seed uint64, specs map[wish]*validation.Spec, taken map[string]int) *world {
	return &world{t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 0)), specs: specs, taken: taken, founded: map[string]*raft{}}
}

func (w *world) fail(format string, args ...any) {
	w.t.Helper()
	w.t.Fatalf("seed %d: %s\n%s", w.seed, fmt.Sprintf(format, args...), strings.Join(slices.Compact(w.story), "\n"))
}

func (w *world) tell(format string, args ...any) {
	w.story = append(w.story, fmt.Sprintf(format, args...))
}

func (w *world) spec() *validation.Spec {
	if w.specs[w.wish] == nil {
		var restore string
		if w.wish.restore != "" {
			restore = fmt.Sprintf(", restore: {id: %s, claimName: snapshots, file: %s}", w.wish.restore, w.wish.file)
		}
		w.specs[w.wish] = accept(w.t, fmt.Sprintf("local: {replicas: %d, %s%s}", w.wish.size, onClaims, restore))
	}
	return w.specs[w.wish]
}

var modelledFlag = regexp.MustCompile(`^--(initial-|data-dir|name|listen-peer-urls)`)

// rendered leaves out of the StatefulSet what the model has no use for, which makes patching it cheap.
func (w *world) rendered() *appsv1.StatefulSet {
	set := etcd.StatefulSet(w.spec())
	full := set.Spec.Template.Spec.Containers[0]
	command := slices.DeleteFunc(full.Command, func(arg string) bool { return !modelledFlag.MatchString(arg) })
	state := full.Env[len(full.Env)-1:]
	containers := []corev1.Container{{Name: full.Name, Command: command, Env: state}}
	set.Spec.Template = corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: containers}}
	return set
}

// restores lists the IDs that the notes call finished.
func (w *world) restores() []string {
	if w.notes == nil {
		return nil
	}
	return strings.Fields(w.notes.Data["restores"])
}

func (w *world) askForRestore(file string) {
	w.wish.restore, w.wish.file = fmt.Sprint("r", len(w.jobs), "-", len(w.restores())), file
	w.tell("the spec asks for the restore %s of %s", w.wish.restore, file)
}

// copies counts the folders, outside one volume, that hold all of a cluster's writes.
func (w *world) copies(cluster *raft, outside *volume) (n int) {
	for _, claim := range w.claims {
		if claim == nil || claim == outside || claim.DeletionTimestamp != nil {
			continue
		}
		for _, data := range claim.folders {
			if data.cluster == cluster && data.writes == cluster.writes && cluster.member(data.id) != nil {
				n++
			}
		}
	}
	return n
}

func (w *world) checkNotLastCopy(claim *volume) {
	for folder, data := range claim.folders {
		// The folder of a restore that was given up holds only the snapshot, and that of a second cluster nothing.
		ran := slices.ContainsFunc(append(w.restores(), ""), func(id string) bool { return folder == plane.EtcdFolder(id) })
		if ran && !data.cluster.second && w.copies(data.cluster, claim) == 0 {
			w.fail("the claim %s held the last copy of a cluster's data", claim.Name)
		}
	}
}

// turn lets the given share of the host's pending work happen, in any order.
func (w *world) turn(share float64) {
	for _, i := range w.random.Perm(mostMembers) {
		if w.random.Float64() < share {
			w.tend(i)
		}
	}
	for i := range w.jobs {
		if w.random.Float64() < share {
			w.runJob(&w.jobs[i], share < 1 && w.random.IntN(10) == 0)
		}
	}
	w.replicate()
}

// next asks the planner, and plays the person when it needs one.
func (w *world) next(seen etcd.Observed) etcd.Step {
	step, err := etcd.Next(w.spec(), seen)
	if err == nil {
		w.tell("%s: %s", step.Action, step.Reason)
		if w.notesWereLost && strings.Contains(step.Reason, `see the runbook "Replace a member"`) {
			w.discardStuckLearner(step.Reason)
		}
		return step
	}
	w.tell("error: %v", err)
	switch says := func(text string) bool { return strings.Contains(err.Error(), text) }; {
	case says("every member has started on an empty volume"):
		w.taken["all is lost"]++
		w.askForRestore("good.db")
	case says("is missing or damaged"), says("put restore back as it was"), w.notesWereLost && says("keep that id"):
		w.taken["giving a restore up"]++
		w.wish.restore = ""
		for _, id := range w.restores() {
			w.wish.restore, w.wish.file = id, "good.db"
		}
	case says("may hold the last copy"):
		w.taken["keeping old data"]++
		for _, claim := range w.claims {
			if claim != nil && says(claim.Name) {
				claim.DeletionTimestamp = &metav1.Time{}
			}
		}
	case w.notesWereLost && says("check which claims hold the data that you want"):
		// Only an old copy can disagree with the claims here.
		w.notes = nil
	default:
		w.fail("the planner is stuck")
	}
	return etcd.Step{Action: etcd.ActionWait}
}

// take carries out a fresh step, which must not cost the quorum unless it stops etcd for a restore.
func (w *world) take(step etcd.Step) {
	w.taken[strings.TrimSuffix(fmt.Sprintf("%s %T", step.Action, step.Object), " <nil>")]++
	before := w.serving()
	w.carryOut(step)
	if len(before) > 0 && !w.hasQuorum(before[0]) && !strings.Contains(step.Reason, "another folder") {
		w.fail("the step cost the quorum")
	}
}

// misfortune is one thing going wrong, or one edit of the spec.
func (w *world) misfortune() {
	i := w.random.IntN(mostMembers)
	switch w.random.IntN(16) {
	case 0, 1, 2:
		w.wish.size = 1 + i
		w.tell("the spec asks for %d members", w.wish.size)
	case 3:
		w.askForRestore([]string{"good.db", "good.db", "damaged.db"}[w.random.IntN(3)])
	case 4, 5:
		w.tell("the pod %d is evicted", i)
		w.pods[i] = nil
	case 6, 7, 8:
		// Raft promises nothing once a write's last copy is gone, or once too many members forget.
		serving := w.serving()
		if w.claims[i] == nil || len(serving) == 0 || serving[0].voters() < 2 || w.copies(serving[0], nil) < serving[0].voters() ||
			w.votersUp(serving[0]) < serving[0].voters() {
			return
		}
		w.tell("the volume %d is lost", i)
		w.lose(i)
	case 9:
		w.tell("every volume is lost")
		for i := range w.claims {
			w.lose(i)
		}
	case 10:
		w.tell("a render that knows nothing of what runs is applied")
		w.setSpec(w.rendered().Spec)
	}
}

// lose empties a volume in place, or takes its claim and pod with it.
func (w *world) lose(i int) {
	if w.claims[i] == nil || w.random.IntN(2) == 0 {
		w.claims[i], w.pods[i] = nil, nil
		return
	}
	clear(w.claims[i].folders)
	if w.pods[i] != nil {
		w.pods[i].serves = nil
	}
}

// settle runs the steps on a host where nothing goes wrong.
func (w *world) settle() {
	for range 300 {
		w.turn(1)
		step := w.next(w.observe())
		if step.Action != etcd.ActionDone {
			w.take(step)
			continue
		}
		if serving := w.serving(); len(serving) != 1 || w.votersUp(serving[0]) != w.wish.size || len(serving[0].members) != w.wish.size {
			w.fail("done, but the members are not as the spec says")
		}
		if !equality.Semantic.DeepEqual(w.set.Spec, w.rendered().Spec) || w.set.Annotations[plane.EtcdHeldAnnotation] != "" {
			w.fail("done, but a render would change the StatefulSet")
		}
		return
	}
	w.fail("the steps do not end")
}

func (w *world) live() {
	w.set = w.rendered()
	w.set.Generation = 1
	w.settle()
	w.story = w.story[:0]
	last := etcd.Step{Action: etcd.ActionWait}
	for range 10 + w.random.IntN(60) {
		if w.random.IntN(4) == 0 {
			w.misfortune()
		}
		w.turn(0.7)
		seen := w.observe()
		switch w.random.IntN(10) {
		case 0:
			w.tell("the last step is repeated")
			w.carryOut(last)
		case 1:
			w.tell("the member list times out")
			seen.Members = nil
			w.take(w.next(seen))
		case 2:
			w.next(seen)
			w.tell("the operator is killed before it acts")
		default:
			last = w.next(seen)
			w.take(last)
		}
	}
	w.tell("nothing more goes wrong")
	w.settle()
}

// TestThePlannerSurvivesAnyOrderOfFailures fails on a second cluster, a lost write, a
// deleted last copy, a step that costs the quorum, and steps that never end.
func TestThePlannerSurvivesAnyOrderOfFailures(t *testing.T) {
	specs, taken := map[wish]*validation.Spec{}, map[string]int{}
	for seed := range uint64(2000) {
		w := newWorld(t, seed, specs, taken)
		w.wish.size = 1 + w.random.IntN(mostMembers)
		w.live()
	}
	for _, kind := range []string{
		"add learner", "promote", "remove member", "patch *v1.StatefulSet", "patch *v1.ConfigMap", "create *v1.Job", "delete *v1.Pod",
		"create *v1.PersistentVolumeClaim", "patch *v1.PersistentVolumeClaim", "delete *v1.PersistentVolumeClaim",
		"all is lost", "giving a restore up", "keeping old data",
	} {
		if taken[kind] < 20 {
			t.Errorf("only %d worlds came to %q", taken[kind], kind)
		}
	}
}
