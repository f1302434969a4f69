package etcd_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/validation"
)

// settled is a new cluster of three.
func settled(t *testing.T) *world {
	w := newWorld(t, 1, map[wish]*validation.Spec{}, map[string]int{})
	w.wish.size = 3
	w.rebuild()
	w.settle()
	return w
}

// restoredTwice comes with copies of its notes from before each restore.
func restoredTwice(t *testing.T) (w *world, oldNotes []*corev1.ConfigMap) {
	w = settled(t)
	for range 2 {
		oldNotes = append(oldNotes, w.notes.DeepCopy())
		w.askForRestore("good.db")
		w.settle()
	}
	return w, oldNotes
}

// rebuild leaves what Git and the claims hold.
func (w *world) rebuild() {
	w.notes, w.set = nil, w.rendered()
	w.set.Generation = 1
}

func (w *world) renewUIDs() {
	for _, claim := range w.claims {
		if claim != nil {
			claim.UID = w.meta("").UID
		}
	}
}

func (w *world) unmark() {
	for _, claim := range w.claims {
		if claim != nil {
			claim.Annotations = nil
		}
	}
}

func TestNoLossOfTheNotesLeadsToOldData(t *testing.T) {
	for name, harm := range map[string]func(*world, []*corev1.ConfigMap){
		"gone":                                      func(w *world, _ []*corev1.ConfigMap) { w.notes = nil },
		"from before both restores":                 func(w *world, old []*corev1.ConfigMap) { w.notes = old[0] },
		"from before the last":                      func(w *world, old []*corev1.ConfigMap) { w.notes = old[1] },
		"rebuilt from Git":                          func(w *world, _ []*corev1.ConfigMap) { w.rebuild() },
		"made again by a backup tool":               func(w *world, _ []*corev1.ConfigMap) { w.renewUIDs() },
		"written by a release that marked no claim": func(w *world, _ []*corev1.ConfigMap) { w.unmark() },
		"both": func(w *world, _ []*corev1.ConfigMap) {
			w.unmark()
			w.renewUIDs()
		},
		"gone, and no claim is marked": func(w *world, _ []*corev1.ConfigMap) {
			w.unmark()
			w.notes = nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, old := restoredTwice(t)
			data, wanted := w.serving()[0], w.wish
			harm(w, old)
			w.jobs = nil
			clear(w.pods[:])

			w.wish.restore = ""
			for range 10 {
				w.turn(1)
				step, err := etcd.Next(w.spec(), w.observe())
				if err != nil {
					break
				}
				w.take(step)
			}
			if _, err := etcd.Next(w.spec(), w.observe()); !strings.Contains(fmt.Sprint(err), "runs on the data of the restore "+wanted.restore) {
				t.Errorf("a spec without the restore gives %v", err)
			}

			w.wish = wanted
			w.settle()
			if len(w.jobs) > 0 || w.serving()[0] != data {
				t.Errorf("%d Jobs ran, or other data is served", len(w.jobs))
			}
			// The model fails if the claim of the member that leaves and comes back is deleted by a step.
			for _, w.wish.size = range []int{2, 3} {
				w.settle()
			}
			if w.taken["keeping old data"] == 0 {
				t.Error("the claim with the old data was not kept")
			}
		})
	}
}

// discardStuckLearner is the runbook, for a person who has waited long enough to see that the learner has a folder and does not join.
func (w *world) discardStuckLearner(reason string) {
	for i, p := range w.pods {
		if p != nil && strings.Contains(reason, "learner "+p.Name) && p.volume.folders[p.flag("data-dir")] != nil {
			w.taken["discarding a learner's claim"]++
			w.tell("the claim %d is discarded", i)
			w.claims[i], w.pods[i] = nil, nil
		}
	}
}

// TestTheNotesCanBeLostAtAnyMoment fails as the test of any order of failures does. An empty member
// may begin a cluster of its own here, but that must never serve, and the steps must say how to go on.
func TestTheNotesCanBeLostAtAnyMoment(t *testing.T) {
	specs, taken := map[wish]*validation.Spec{}, map[string]int{}
	for seed := range uint64(600) {
		w := newWorld(t, seed, specs, taken)
		w.wish.size = 1 + w.random.IntN(mostMembers)
		w.rebuild()
		w.settle()
		copies := []*corev1.ConfigMap{w.notes}
		for range 45 {
			switch i := w.random.IntN(mostMembers); w.random.IntN(24) {
			case 0, 1:
				w.wish.size = 1 + i
				w.tell("the spec asks for %d members", w.wish.size)
			case 2:
				w.askForRestore("good.db")
			case 3:
				w.tell("the pod %d is evicted", i)
				w.pods[i] = nil
			case 4:
				w.tell("the notes are lost")
				w.notes, w.notesWereLost = nil, true
			case 5:
				w.tell("an old copy of the notes is put back")
				w.notes, w.notesWereLost = copies[w.random.IntN(len(copies))], true
			}
			w.turn(0.8)
			w.take(w.next(w.observe()))
			copies = append(copies, w.notes)
		}
		w.settle()
	}
	if n := taken["discarding a learner's claim"]; n < 5 {
		t.Errorf("only %d learners were stuck", n)
	}
}

func TestNotesOfAnotherControlPlaneStopTheSteps(t *testing.T) {
	w, _ := restoredTwice(t)
	w.notes.Data["restores"] = "unheard-of"
	if _, err := etcd.Next(w.spec(), w.observe()); !strings.Contains(fmt.Sprint(err), "from another control plane") {
		t.Errorf("got %v", err)
	}
}

func TestEtcdRunsUntilTheSnapshotIsInPlace(t *testing.T) {
	w, _ := restoredTwice(t)
	w.askForRestore("good.db")
	for w.claims[0].folders[plane.EtcdFolder(w.wish.restore)] == nil {
		if *w.set.Spec.Replicas != 3 {
			t.Fatal("etcd was stopped")
		}
		w.take(w.next(w.observe()))
		w.turn(1)
	}
}

func TestARestoreThatIsGivenUpEndsThoughItsNotesAreLost(t *testing.T) {
	w := settled(t)
	data := w.serving()[0]
	for w.askForRestore("good.db"); *w.set.Spec.Replicas > 0; w.turn(1) {
		w.take(w.next(w.observe()))
	}
	w.notes, w.wish.restore = nil, ""
	if w.settle(); w.serving()[0] != data {
		t.Error("other data is served")
	}
}

func TestTheIDOfARestoreThatWasGivenUpIsSpent(t *testing.T) {
	w := settled(t)
	for w.askForRestore("good.db"); *w.set.Spec.Replicas > 0; w.turn(1) {
		w.take(w.next(w.observe()))
	}
	givenUp := w.wish
	w.wish.restore = ""
	w.settle()
	w.wish = givenUp
	if _, err := etcd.Next(w.spec(), w.observe()); !strings.Contains(fmt.Sprint(err), "was given up,") {
		t.Errorf("got %v", err)
	}
}

func TestARecoveryCannotBeGivenUpForAnEmptyStore(t *testing.T) {
	w := settled(t)
	w.askForRestore("damaged.db")
	w.rebuild()
	clear(w.claims[:])
	clear(w.pods[:])
	w.turn(1)
	w.wish.restore = ""
	if _, err := etcd.Next(w.spec(), w.observe()); !strings.Contains(fmt.Sprint(err), "would start empty") {
		t.Errorf("got %v", err)
	}
}
